package analysis

import (
	"cmp"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
)

// listings are the folders that one update has listed and kept.
type listings struct {
	mu       sync.RWMutex
	byFolder map[string]*listing
}

// listing is what a folder holds. One that cannot be listed holds nothing.
type listing struct {
	names    []string // sorted
	digest   uint64
	isWhole  bool
	foldOnce sync.Once
	folded   []string // names in lower case, sorted
}

func newListing(entries []disk.Entry, err error) *listing {
	l := &listing{names: make([]string, len(entries)), digest: digestOf(entries, err), isWhole: err == nil}
	for i, e := range entries {
		l.names[i] = e.Name
	}
	return l
}

var seed = maphash.MakeSeed()

// digestOf is the same for two listings only if they have the same entries, in any order.
func digestOf(entries []disk.Entry, err error) uint64 {
	sum := maphash.Comparable(seed, err == nil)
	for _, e := range entries {
		sum += maphash.Comparable(seed, e)
	}
	return sum
}

func (all *listings) of(dir string) *listing {
	all.mu.RLock()
	l := all.byFolder[dir]
	if all.mu.RUnlock(); l == nil {
		l = all.keep(dir, newListing(disk.List(dir)))
	}
	return l
}

// keep returns the first listing that it was given for a folder, so that all who ask get one answer.
func (all *listings) keep(dir string, l *listing) *listing {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byFolder == nil {
		all.byFolder = map[string]*listing{}
	}
	l = cmp.Or(all.byFolder[dir], l)
	all.byFolder[dir] = l
	return l
}

// tell returns what is at a path if the listings show it: a folder that was listed, or nothing because the nearest
// such folder above lacks it. A missing path is looked for from several folders, and this spares a system call for each.
func (all *listings) tell(path string) (entry model.Entry, known bool) {
	all.mu.RLock()
	defer all.mu.RUnlock()
	for dir, name := path, ""; ; {
		if l := all.byFolder[dir]; l != nil && dir == path {
			return model.Entry{Presence: model.Present, Mode: fs.ModeDir}, l.isWhole
		} else if l != nil {
			return model.Entry{Presence: model.Missing}, l.lacks(name)
		}
		i := strings.LastIndexByte(dir, filepath.Separator)
		if i <= 0 {
			return model.Entry{}, false
		}
		dir, name = dir[:i], dir[i+1:]
	}
}

// lacks is true only for a name that no file system could take for one that is there: some ignore case or how an
// accent is encoded, and Windows has short names such as PROGRA~1 and ignores a final dot.
func (l *listing) lacks(name string) bool {
	if _, isThere := slices.BinarySearch(l.names, name); isThere || !l.isWhole || name == "" || strings.HasSuffix(name, ".") ||
		strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r >= '~' || r == ':' || r == '/' }) {
		return false
	}
	l.foldOnce.Do(func() {
		l.folded = make([]string, len(l.names))
		for i, other := range l.names {
			l.folded[i] = strings.ToLower(other)
		}
		slices.Sort(l.folded)
	})
	_, isThere := slices.BinarySearch(l.folded, strings.ToLower(name))
	return !isThere
}
