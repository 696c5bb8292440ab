package analysis

import (
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/aglint/aglint/analysis/internal/discovery/gitignore"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/model"
)

// view is the disk under the unsaved buffers, for the length of one update. It implements model.FS,
// and remembers what many files ask alike.
type view struct {
	*workspace
	links    disk.Links
	ignores  gitignore.Cache
	listings listings
	parsed   sync.Map // by discovery.Found, a file that discovery had to parse; see keepParsed
	watched  sync.Map // the folders that were given to Options.Watch
}

func (v *view) buffer(path string) (string, bool) {
	content, open := (*v.buffers.Load())[path]
	return content, open
}

func (v *view) Stat(path string) model.Entry {
	mode, err := disk.Mode(path)
	if err == nil {
		return model.Entry{Presence: model.Present, Mode: mode}
	}
	if !disk.IsAbsent(err) {
		return model.Entry{}
	}
	if _, open := v.buffer(path); open {
		return model.Entry{Presence: model.Present, Mode: fs.FileMode(0o644)}
	}
	return model.Entry{Presence: model.Missing}
}

func (v *view) Read(path string) (string, error) {
	content, open := v.buffer(path)
	switch {
	case !open:
		return disk.Read(path, model.MaxFileSize)
	case len(content) > model.MaxFileSize:
		return "", disk.ErrTooLarge
	}
	return content, nil
}

func (v *view) List(dir string) []string { return v.listings.of(dir).names }

func (v *view) Ignored(path string) bool { return v.ignores.Ignored(v, path) }

// foldersAbove returns the folders that hold the checked ones and lie outside their repositories.
func (v *view) foldersAbove() map[string]bool {
	above := map[string]bool{}
	for _, dir := range v.folders {
		inside := loader.Folders(v, dir)
		for _, top := range v.links.Names(inside[len(inside)-1]) {
			for ; top != filepath.Dir(top); top = filepath.Dir(top) {
				above[filepath.Dir(top)] = true
			}
		}
	}
	return above
}

// watchAround asks for a watch on the folder of each of a path's names.
func (v *view) watchAround(names []string) {
	if v.options.Watch == nil {
		return
	}
	for _, name := range names {
		dir := filepath.Dir(name)
		// Folders above the project are busy, and macOS guards parts of the home folder. Only a file there is worth a watch.
		isAbove := v.above[dir] || disk.Contains(dir, v.options.Home)
		if !isAbove || v.Stat(name).Exists() && !v.Stat(name).IsDir() {
			v.watch(dir, true)
		}
	}
}

func (v *view) watch(dir string, needed bool) {
	type request struct {
		dir    string
		needed bool
	}
	if v.options.Watch == nil {
		return
	}
	// A second caller waits, or it could look before the watch is set.
	once, _ := v.watched.LoadOrStore(request{dir, needed}, new(sync.Once))
	once.(*sync.Once).Do(func() {
		names := v.links.Names(dir)
		v.options.Watch(names[len(names)-1], needed)
	})
}
