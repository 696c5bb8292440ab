package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/discovery/gitignore"
)

// changes are paths that changed on disk. A folder stands for all that is in it.
type changes struct {
	paths       map[string]bool
	parents     map[string]bool
	ignoreFiles bool
}

func newChanges(paths []string) changes {
	c := changes{paths: map[string]bool{}, parents: map[string]bool{}}
	for _, path := range paths {
		c.paths[path] = true
		c.ignoreFiles = c.ignoreFiles || isIgnoreFile(path)
		for dir := filepath.Dir(path); !c.parents[dir]; dir = filepath.Dir(dir) {
			c.parents[dir] = true // a new file may come with new folders, of which an editor says nothing
		}
	}
	return c
}

func isIgnoreFile(path string) bool { return filepath.Base(path) == gitignore.FileName }

func (c changes) cover(path string) bool {
	for !c.paths[path] {
		i := strings.LastIndexByte(path, filepath.Separator)
		if i <= 0 {
			return false
		}
		path = path[:i]
	}
	return true
}

func (c changes) touch(e *entry) bool {
	matters := func(path string) bool { return c.parents[path] || c.cover(path) }
	return c.cover(e.Path) || c.cover(e.Real) || c.ignoreFiles && e.dependsOn.ignores || slices.ContainsFunc(e.dependsOn.read, c.cover) ||
		slices.ContainsFunc(e.dependsOn.examined, matters) || slices.ContainsFunc(e.dependsOn.listed, matters)
}
