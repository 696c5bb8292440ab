package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/discovery/gitignore"
	"github.com/aglint/aglint/internal/base/disk"
)

// changes are paths that changed. A folder stands for all that is in it.
type changes struct {
	typedIn        string // for a keystroke, which changes nothing but this file's content
	paths, parents map[string]bool
	toIgnoreRules  bool
}

func changesOnDisk(paths ...string) *changes {
	c := &changes{paths: map[string]bool{}, parents: map[string]bool{}}
	for _, path := range disk.AllNames(paths...) {
		c.paths[path] = true
		c.toIgnoreRules = c.toIgnoreRules || holdsIgnoreRules(path)
		for dir := filepath.Dir(path); !c.parents[dir]; dir = filepath.Dir(dir) {
			c.parents[dir] = true // a new file may come with new folders, of which an editor says nothing
		}
	}
	return c
}

func keystroke(path string) *changes {
	return &changes{typedIn: path, toIgnoreRules: holdsIgnoreRules(path)}
}

func holdsIgnoreRules(path string) bool {
	return filepath.Base(path) == gitignore.FileName || strings.Contains(filepath.ToSlash(path)+"/", "/.git/")
}

// touch reports whether the answer to a dependency may have changed.
func (c *changes) touch(dep dependency) bool {
	switch {
	case dep.aspect == ofIgnoring && c.toIgnoreRules:
		return true
	case c.typedIn != "":
		return dep.aspect == ofContent && dep.names[0] == c.typedIn
	}
	return slices.ContainsFunc(dep.names, func(name string) bool { return c.parents[name] || c.cover(name) })
}

func (c *changes) cover(path string) bool {
	for !c.paths[path] {
		i := strings.LastIndexByte(path, filepath.Separator)
		if i <= 0 {
			return false
		}
		path = path[:i]
	}
	return true
}
