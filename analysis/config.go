package analysis

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
)

// configCache keeps each settings file parsed once, so that a changed pointer means changed settings.
type configCache struct {
	mu       sync.Mutex
	files    map[string]*model.File
	settings map[string]*config.Config
}

func (c *configCache) forget(changed func(path string) bool) (forgot bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for path := range c.files {
		if changed(path) {
			delete(c.files, path)
			delete(c.settings, path)
			forgot = true
		}
	}
	return forgot
}

// settingsIn returns the settings in a file, or for "" the defaults. The options override both.
func (w *workspace) settingsIn(path string) *config.Config {
	path = cmp.Or(w.options.ConfigFile, path)
	c := &w.settings
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.settings[path]; known != nil {
		return known
	}
	if c.settings == nil {
		c.files, c.settings = map[string]*model.File{}, map[string]*config.Config{}
	}
	settings := config.Default()
	if path != "" {
		c.files[path] = w.parseAlone(model.FileInfo{Path: path, Kind: model.KindConfig}, &model.Env{FS: w.FS(), Target: settings.Target})
		settings = config.Of(c.files[path])
	}
	settings.Target.Version = cmp.Or(w.options.TargetVersion, settings.Target.Version)
	c.settings[path] = settings
	return settings
}

func (w *workspace) Config() []*model.File {
	w.settings.mu.Lock()
	defer w.settings.mu.Unlock()
	return slices.SortedFunc(maps.Values(w.settings.files), func(a, b *model.File) int { return cmp.Compare(a.Path, b.Path) })
}
