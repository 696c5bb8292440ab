package discovery

import (
	"context"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// walker lists folders in parallel.
type walker struct {
	*Finder
	mu      sync.Mutex
	wake    sync.Cond
	pending []visit
	busy    int
	hired   int
	workers sync.WaitGroup
	result  harvest
}

// visit is a folder to list. It is only stepped into then, by the goroutine that takes it.
type visit struct {
	parent *folder
	name   string // "" for parent itself, which is settled already
	real   string // where it leads, if it is a link
}

// harvest is what listing folders gave.
type harvest struct {
	found   []Found
	folders []visit
	links   []visit
}

// walk returns the files at and below a settled folder. Links to folders are followed only where
// Antigravity would follow them, in rounds and in order, so that every run gives the same result.
func (f *Finder) walk(ctx context.Context, top *folder) []Found {
	w := &walker{Finder: f, pending: []visit{{parent: top}}}
	w.wake.L = &w.mu
	followed := map[string]bool{}
	for len(w.pending) > 0 && ctx.Err() == nil {
		w.hired = 0
		w.work(ctx)
		w.workers.Wait()
		w.follow(followed)
	}
	return withoutGroups(w.result.found)
}

func (w *walker) work(ctx context.Context) {
	const mostTaken = 32    // taking several at a time keeps the lock quiet
	const worthAThread = 12 // waking one costs as much as listing a few folders
	var h harvest
	var taken []visit
	w.mu.Lock()
	for {
		for len(w.pending) == 0 && w.busy > 0 {
			w.wake.Wait()
		}
		if len(w.pending) == 0 {
			break
		}
		rest := len(w.pending) - min(mostTaken, 1+len(w.pending)/16)
		taken, w.pending = append(taken[:0], w.pending[rest:]...), w.pending[:rest]
		w.busy++
		w.mu.Unlock()
		for _, v := range taken {
			if ctx.Err() == nil {
				w.list(v, &h)
			}
		}
		w.mu.Lock()
		w.busy--
		w.pending, h.folders = append(w.pending, h.folders...), h.folders[:0]
		w.wake.Broadcast()
		if len(w.pending) > worthAThread && w.hired < runtime.GOMAXPROCS(0)-1 {
			w.hired++
			w.workers.Go(func() { w.work(ctx) })
		}
	}
	w.result.found, w.result.links = append(w.result.found, h.found...), append(w.result.links, h.links...)
	w.mu.Unlock()
}

func (h *harvest) add(found Found, ok bool) {
	if ok {
		h.found = append(h.found, found)
	}
}

func (w *walker) list(v visit, h *harvest) {
	d := v.parent
	if v.name != "" {
		if d = w.step(v.parent, v.name); v.real != "" {
			d.real = v.real
		}
		if w.skips(d) {
			return
		}
	}
	entries, err := w.FS.Entries(d.path, d.inSkills || d.container != "" || v.name == "")
	if err != nil {
		h.add(w.unwalkable(d, disk.Cause(err)))
		return
	}
	var found marks
	isSkill := false
	for _, e := range entries {
		found |= markOf(e.Name)
		isSkill = isSkill || e.Name == skillName && d.inSkills && d.name() != "skills"
	}
	if v.name != "" {
		w.settle(d, found)
	}
	for _, e := range entries {
		if !isSkill || !e.Type.IsDir() || e.Name == skillName {
			w.entry(d, e, h, !isSkill)
		} else {
			w.pages(d, e.Name, 1, h)
		}
	}
	h.add(w.incomplete(d, entries))
}

func (w *walker) entry(d *folder, e disk.Entry, h *harvest, descend bool) {
	found, isOurs := w.classify(d, e.Name, false)
	isLink := e.Type&fs.ModeSymlink != 0
	switch {
	case isOurs && (!e.Type.IsDir() || d.container != "" && found.Misplaced == nil):
		if isLink {
			found.Real = w.resolved(found.Path)
		}
		h.add(found, true)
	case e.Type.IsDir():
		h.folders = append(h.folders, visit{parent: d, name: e.Name})
	case isLink && descend && (d.container != "" && d.isScanned(e.Name) || d.inUserFolder || slices.Contains(antigravity.RootNames, e.Name)):
		h.links = append(h.links, visit{parent: d, name: e.Name})
	case e.Type.IsRegular():
		h.add(w.folderAsText(d, e.Name))
	}
}

// isScanned reports whether Antigravity would look into a subfolder of this name.
func (d *folder) isScanned(name string) bool {
	section := d.section
	if d.depth == 0 {
		section = name
	}
	return d.depth <= 2 && slices.Contains([]string{"skills", "rules", "workflows", "global_workflows", "agents", "plugins", "sidecars"}, section)
}

// skips reports whether a walk leaves a folder out.
func (f *Finder) skips(d *folder) bool {
	name := d.name()
	isItem := d.depth == 2 && d.container != "" && d.parent.isScanned(name) // a skill may be called "vendor"
	switch {
	case d.foreign, name == ".git", name == "node_modules", d.config.Excludes(d.path):
		return true
	case name == "vendor" || name == "testdata" || !f.InFixtures && isFixtures(d):
		return !isItem && d.parent.name() != "skills"
	case d.root != "" && (d.depth == 0 || d.parent.isScanned(name)), d.inUserFolder:
		return false // Antigravity loads it, ignored or not
	}
	return d.parent.ignores.Ignores(d.path, true)
}

// isFixtures recognises a folder of inputs for a project's tests, which are often broken on purpose.
func isFixtures(d *folder) bool {
	plain := func(d *folder) string { return strings.ToLower(strings.Trim(d.name(), "_.")) }
	switch name := plain(d); name {
	case "testdata", "test-data", "test_data":
		return true
	case "invalid", "broken", "bad", "malformed", "data", "resources", "samples", "snapshots":
		return d.name() == "__snapshots__" || slices.Contains([]string{"test", "tests", "spec", "e2e"}, plain(d.parent))
	default:
		return strings.HasSuffix(name, "fixtures") || name == "fixture"
	}
}

// follow queues the links that were met, each target once for each role that it is linked in.
func (w *walker) follow(followed map[string]bool) {
	links := w.result.links
	w.result.links = nil
	slices.SortFunc(links, func(a, b visit) int { return strings.Compare(a.parent.child(a.name), b.parent.child(b.name)) })
	for _, v := range links {
		d := w.step(v.parent, v.name)
		mode, err := disk.Mode(d.path)
		v.real = w.resolved(d.path)
		role := v.real + "\x00" + d.section + "\x00" + string(rune(d.depth))
		switch {
		case w.skips(d) || err == nil && !mode.IsDir() || followed[role]:
		case disk.IsAbsent(err):
			if d.depth <= 2 && filepath.Ext(v.name[1:]) == "" {
				w.result.add(w.unwalkable(d, "it is a symbolic link to something that does not exist"))
			}
		case err != nil:
			w.result.add(w.unwalkable(d, disk.Cause(err)))
		case disk.Contains(v.real, v.parent.real) && !w.isSkillOrPlugin(d):
			w.result.add(w.unwalkable(d, "it is a symbolic link that forms a loop"))
		default:
			followed[role] = true
			w.pending = append(w.pending, v)
		}
	}
}

// isSkillOrPlugin recognises a repository that links itself into its own customization folder, to try itself out.
func (w *walker) isSkillOrPlugin(d *folder) bool {
	return d.isItemOf("skills") && w.exists(d.child(skillName)) || d.isItemOf("plugins") && w.manifestIn(d.path) != ""
}

func (f *Finder) resolved(path string) string {
	f.FS.Stat(path) // records the links on its way
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
