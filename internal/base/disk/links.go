package disk

import (
	"os"
	"path/filepath"
	"sync"
)

// Links follows symbolic links, and remembers where folders lead. It is safe for concurrent use.
type Links struct{ folders sync.Map }

// Names returns a clean path, and then what it becomes as each link on its way is followed. The last is the real path.
// Nothing need exist: a link that leads nowhere still names what would fix it.
func (l *Links) Names(path string) []string {
	mostLinks := 40 // as Linux has it; any more form a loop
	return l.names(path, &mostLinks)
}

func (l *Links) names(path string, linksLeft *int) (all []string) {
	dir := filepath.Dir(path)
	if dir == path {
		return []string{path}
	}
	dirs, known := l.folders.Load(dir)
	if !known {
		dirs = l.names(dir, linksLeft)
		l.folders.Store(dir, dirs)
	}
	all = append(all, path)
	for _, other := range dirs.([]string)[1:] {
		all = append(all, Child(other, filepath.Base(path)))
	}
	last := all[len(all)-1]
	target, err := os.Readlink(last)
	if err != nil || *linksLeft == 0 {
		return all
	}
	*linksLeft--
	return append(all, l.names(Abs(filepath.Dir(last), target), linksLeft)...)
}

// AllNames returns the names of several paths.
func AllNames(paths ...string) (all []string) {
	var l Links
	for _, path := range paths {
		all = append(all, l.Names(path)...)
	}
	return all
}
