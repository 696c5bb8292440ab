package analysis

import (
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/analysis/internal/discovery/gitignore"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
)

// aspect is what was asked about a path.
type aspect uint8

const (
	ofContent aspect = iota
	ofPresence
	ofEntries
	ofIgnoring
)

// dependency is one thing that was asked of the disk.
type dependency struct {
	aspect aspect
	names  []string // the path as written, then as each link on its way rewrites it
	answer uint64   // a digest; none for content, which is stale whenever its file is written
}

// dependencies are all that one result rests on.
type dependencies struct {
	mu        sync.Mutex
	list      []dependency
	decisions []*decision
}

func (d *dependencies) add(more ...dependency) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.list = append(d.list, more...)
}

// decision is a conclusion that discovery drew from a few files, such as "this hooks.json is another tool's".
// When they change it is drawn again, and only another conclusion makes discovery stale.
type decision struct {
	dependencies
	decide     func(discovery.Disk) any
	conclusion any
}

// recorder is a view that notes what it is asked. Each folder is watched before it is looked into,
// so that a change is either read or reported.
type recorder struct {
	*view
	into *dependencies // nil when nothing will ask
	own  string        // the file whose parser and rules ask, or ""
}

// recording returns the disk as one parser, rule or discovery sees it.
func (v *view) recording(into *dependencies) recorder {
	if !v.options.Incremental {
		into = nil
	}
	return recorder{view: v, into: into}
}

// note runs ask, and records the digest that it returns.
func (r recorder) note(about aspect, path string, ask func() uint64) {
	if r.into == nil {
		ask()
		return
	}
	names := r.links.Names(path)
	r.watchAround(names)
	r.into.add(dependency{about, names, ask()})
}

// listed is listings.tell, unless the answer is to be recorded: then the path must be watched, and looked at after that.
func (r recorder) listed(path string) (entry model.Entry, known bool) {
	if _, isOpen := r.buffer(path); isOpen || r.options.Incremental {
		return model.Entry{}, false
	}
	return r.listings.tell(path)
}

func (r recorder) Stat(path string) (entry model.Entry) {
	if entry, known := r.listed(path); known {
		return entry
	}
	r.note(ofPresence, path, func() uint64 {
		entry = r.view.Stat(path)
		return maphash.Comparable(seed, entry)
	})
	return entry
}

func (r recorder) Read(path string) (text string, err error) {
	if entry, known := r.listed(path); known && !entry.Exists() {
		return "", fs.ErrNotExist
	} else if r.into != nil && path != r.own {
		r.readByOthers.Store(path, nil)
	}
	r.note(ofContent, path, func() uint64 {
		text, err = r.view.Read(path)
		return 0
	})
	return text, err
}

func (r recorder) List(dir string) []string {
	r.note(ofEntries, dir, func() uint64 {
		r.watch(dir, true)
		return r.listings.of(dir).digest
	})
	return r.view.List(dir)
}

func (r recorder) Ignored(path string) (is bool) {
	r.note(ofIgnoring, path, func() uint64 {
		is = r.ignores.Ignored(r.recording(&dependencies{}), path) // watches the ignore files; see changes.toIgnoreRules
		return maphash.Comparable(seed, is)
	})
	return is
}

func (r recorder) Entries(dir string, keep bool) ([]disk.Entry, error) {
	if r.into != nil {
		r.watch(dir, false)
	}
	list, err := disk.List(dir)
	if r.into != nil {
		r.into.add(dependency{ofEntries, r.links.Names(dir), digestOf(list, err)})
	} else if keep {
		r.listings.keep(dir, newListing(list, err))
	}
	return list, err
}

func (r recorder) Decide(decide func(discovery.Disk) any) any {
	if r.into == nil {
		return decide(r)
	}
	d := &decision{decide: decide}
	if d.conclusion = decide(r.recording(&d.dependencies)); len(d.list)+len(d.decisions) > 0 {
		r.into.mu.Lock()
		defer r.into.mu.Unlock()
		r.into.decisions = append(r.into.decisions, d)
	}
	return d.conclusion
}

// isStale reports whether the changes alter anything that a result rests on.
func (v *view) isStale(d *dependencies, c *changes) bool {
	return slices.ContainsFunc(d.list, func(dep dependency) bool { return c.touch(dep) && v.differs(dep) }) ||
		slices.ContainsFunc(d.decisions, func(made *decision) bool {
			if !v.isStale(&made.dependencies, c) {
				return false
			}
			made.dependencies = dependencies{}
			return !reflect.DeepEqual(made.conclusion, made.decide(v.recording(&made.dependencies)))
		})
}

// differs asks again.
func (v *view) differs(dep dependency) bool {
	var now dependencies
	switch r, path := v.recording(&now), dep.names[0]; dep.aspect {
	case ofPresence:
		r.Stat(path)
	case ofEntries:
		r.List(path)
	case ofIgnoring:
		r.Ignored(path)
	default:
		return true
	}
	return now.list[0].answer != dep.answer || !slices.Equal(now.list[0].names, dep.names)
}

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
