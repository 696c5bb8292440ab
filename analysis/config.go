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
	config    *config.Config
	dependsOn dependencies
}

func (c *configCache) forget(isStale func(*dependencies) bool) (forgot bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.byPath)
	maps.DeleteFunc(c.byPath, func(_ string, parsed *parsedConfig) bool { return isStale(&parsed.dependsOn) })
	return len(c.byPath) < before
}

// configIn returns the settings in a file, or for "" the defaults. The options override both.
func (w *workspace) configIn(path string) *config.Config {
	path = cmp.Or(w.options.ConfigFile, path)
	c := &w.configs
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.byPath[path]; known != nil {
		return known.config
	}
	parsed := &parsedConfig{config: config.Default()}
	if path != "" {
		parsed.file = w.parseAlone(model.FileInfo{Path: path, Kind: model.KindConfig}, w.env(parsed.config, w.view.recording(&parsed.dependsOn)))
		parsed.config = config.Of(parsed.file)
	}
	parsed.config.Target.Version = cmp.Or(w.options.TargetVersion, parsed.config.Target.Version)
	parsed.config.Baseline = cmp.Or(w.options.Baseline, parsed.config.Baseline)
	c.byPath[path] = parsed
	return parsed.config
}

func (w *workspace) TargetIn(dir string) *antigravity.Target {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.finder(w.view.recording(nil)).ConfigIn(dir).Target
}

func (w *workspace) Config() (files []*model.File) {
	w.configs.mu.Lock()
	defer w.configs.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(w.configs.byPath)) {
		if f := w.configs.byPath[path].file; f != nil {
			files = append(files, f)
		}
	}
	return files
}
