package model

import (
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

// Settings is one of Antigravity's own settings files: the CLI's, the user's config.json, or a project's.
type Settings struct {
	ListsAt        []string     // the keys that lead to the permission lists
	Lists          *tree.Node   // the object that holds them, or nil
	MisplacedLists []*tree.Node // members that are or hold permission lists, where none is read

	Sidecars, Plugins map[string]*tree.Node // config.json's entries
}

// Settings returns the file's settings, or nil for another kind.
func (f *File) Settings() *Settings {
	settings, _ := f.Content.(*Settings)
	return settings
}

// SidecarEntry returns a sidecar's entry in config.json, or nil. manifest is that of its plugin, if any.
func (s *Settings) SidecarEntry(sidecar *Sidecar, manifest *File) *tree.Node {
	if entry := s.Sidecars[sidecar.ID]; entry != nil || manifest == nil {
		return entry
	}
	return s.Sidecars[manifest.Tree().Get("name").Str()+"/"+sidecar.Name] // no source says whether the id holds the folder or the name
}

// EnablesPlugin reports whether the plugin in a folder is on, by config.json or else by its manifest.
func (s *Settings) EnablesPlugin(dir string, manifest *File) bool {
	if enabled, ok := s.Plugins[filepath.Base(dir)].Get("enabled").Boolean(); ok {
		return enabled
	}
	return !manifest.Tree().Get("disabled").True()
}

// HostOf splits a URL into its host, with any port, and its path.
func HostOf(target string) (name, path string) {
	if _, rest, found := strings.Cut(target, "://"); found {
		target = rest
	}
	name, path, _ = strings.Cut(target, "/")
	return name, path
}
