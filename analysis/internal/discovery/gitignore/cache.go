package gitignore

import (
	"path/filepath"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
)

// FileName is the name of an ignore file.
const FileName = ".gitignore"

// OfRepository returns the rules with which a repository starts, whatever lies above it.
func OfRepository(files model.FS, top string) *Rules {
	content, _ := files.Read(filepath.Join(top, ".git", "info", "exclude")) // there need be none
	return (*Rules)(nil).With(top, content)
}

// Cache answers for single paths, and remembers the folders above them. It is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	folders map[string]folder
}

type folder struct {
	rules   *Rules
	ignored bool
}

// Ignored reports whether git would ignore a path, or a folder above it.
func (c *Cache) Ignored(files model.FS, path string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	above := c.folder(files, filepath.Dir(path))
	return above.ignored || above.rules != nil && above.rules.Ignores(path, files.Stat(path).IsDir())
}

func (c *Cache) folder(files model.FS, dir string) folder {
	f, known := c.folders[dir]
	if known {
		return f
	}
	if files.Stat(disk.Child(dir, ".git")).Exists() {
		f.rules = OfRepository(files, dir)
	} else if parent := filepath.Dir(dir); parent != dir {
		f = c.folder(files, parent)
		f.ignored = f.ignored || f.rules.Ignores(dir, true)
	}
	content, _ := files.Read(disk.Child(dir, FileName))
	if f.rules = f.rules.With(dir, content); c.folders == nil {
		c.folders = map[string]folder{}
	}
	c.folders[dir] = f
	return f
}
