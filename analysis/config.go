package analysis

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// configCache keeps each settings file parsed once, so that a changed pointer means changed settings.
type configCache struct {
	mu     sync.Mutex
	byPath map[string]*parsedConfig
}

type parsedConfig struct {
	file      *model.File // nil for the defaults
	settings  *config.Config
	dependsOn dependencies
}

func (c *configCache) forget(isStale func(*dependencies) bool) (forgot bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.byPath)
	maps.DeleteFunc(c.byPath, func(_ string, parsed *parsedConfig) bool { return isStale(&parsed.dependsOn) })
	return len(c.byPath) < before
}

// settingsIn returns the settings in a file, or for "" the defaults. The options override both.
func (w *workspace) settingsIn(path string) *config.Config {
	path = cmp.Or(w.options.ConfigFile, path)
	c := &w.settings
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.byPath[path]; known != nil {
		return known.settings
	}
	parsed := &parsedConfig{settings: config.Default()}
	if path != "" {
		parsed.file = w.parseAlone(model.FileInfo{Path: path, Kind: model.KindConfig}, w.env(parsed.settings, w.view.recording(&parsed.dependsOn)))
		parsed.settings = config.Of(parsed.file)
	}
	parsed.settings.Target.Version = cmp.Or(w.options.TargetVersion, parsed.settings.Target.Version)
	parsed.settings.Baseline = cmp.Or(w.options.Baseline, parsed.settings.Baseline)
	c.byPath[path] = parsed
	return parsed.settings
}

func (w *workspace) Around(dir string) (string, *antigravity.Target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	root, settings := w.finder(w.view.recording(nil)).Around(dir)
	return root, settings.Target
}

func (w *workspace) Config() (files []*model.File) {
	w.settings.mu.Lock()
	defer w.settings.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(w.settings.byPath)) {
		if f := w.settings.byPath[path].file; f != nil {
			files = append(files, f)
		}
	}
	return files
}
