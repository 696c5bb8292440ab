package analysis

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// entry is all that a session keeps of one file.
type entry struct {
	discovery.Found
	walked   bool // a walk finds it, open or not
	declared bool

	file       *model.File
	crash      error // of its parser
	dependsOn  dependencies
	runResults *model.RunResults
	ignores    map[*config.Ignore]bool // the entries of the settings that applied to it, and whether each matched
	result     *session.Result
}

// is reports whether a discovery gave the same place and settings again.
func (e *entry) is(found discovery.Found) bool {
	if (e.Misplaced == nil) != (found.Misplaced == nil) || e.Misplaced != nil && *e.Misplaced != *found.Misplaced {
		return false
	}
	found.Misplaced = e.Misplaced
	return e.Found == found
}

// nameKey is a name under which two files would clash.
type nameKey struct {
	kind        model.Kind
	among, name string
}

func nameKeyOf(f *model.File) (id nameKey, ok bool) {
	if f == nil || f.Name == "" || f.Misplaced != nil {
		return id, false
	}
	id = nameKey{f.Kind, f.Workspace, f.Name}
	switch {
	case f.Plugin != "" && f.Kind != model.KindPlugin:
		id.among = filepath.Join(f.Plugin, "plugin.json") // not the folder, which may be a workspace too
	case f.Scope == model.Global:
		id.among = ""
	case f.Scope == model.NotInstalled:
		id.among = filepath.Dir(f.Dir())
	}
	return id, true
}

// inParallel calls do for each entry, on as many threads as there are.
func inParallel(entries []*entry, do func(*entry)) {
	const batch, worthAThread = 4, 16 // waking a thread costs as much as several small files
	var next atomic.Int64
	work := func() {
		for start := next.Add(batch) - batch; start < int64(len(entries)); start = next.Add(batch) - batch {
			for _, e := range entries[start:min(start+batch, int64(len(entries)))] {
				do(e)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(entries)/worthAThread) {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// check parses and checks the dirty entries, and checks again those that share a name with them or with the gone.
func (w *workspace) check(dirty, gone []*entry) session.Update {
	names := map[nameKey]bool{}
	for _, e := range slices.Concat(dirty, gone) {
		if id, ok := nameKeyOf(e.file); ok {
			if w.duplicates[id] = slices.DeleteFunc(w.duplicates[id], func(o *entry) bool { return o == e }); len(w.duplicates[id]) == 0 {
				delete(w.duplicates, id)
			}
			names[id] = true
		}
		delete(w.readsMore, e)
	}
	w.parseAll(dirty)
	for _, e := range dirty {
		if id, ok := nameKeyOf(e.file); ok {
			if w.duplicates[id] = append(w.duplicates[id], e); len(w.duplicates[id]) > 1 {
				names[id] = true
			}
		}
	}
	for id := range names {
		slices.SortFunc(w.duplicates[id], func(a, b *entry) int { return cmp.Compare(a.Path, b.Path) })
		for _, e := range w.duplicates[id] {
			if e.result != nil { // else it is dirty already
				dirty = append(dirty, e)
			}
		}
	}
	update := w.checkAll(dirty, gone...)
	for _, e := range gone {
		update.Removed = append(update.Removed, e.Path)
	}
	return update
}

// checkAll runs the rules. Config files come last, since they report what matched nothing in the others.
func (w *workspace) checkAll(entries []*entry, gone ...*entry) session.Update {
	loads := &loadCache{}
	settingsFiles := map[string]bool{}
	var others []*entry
	for _, e := range entries {
		if e.Kind == model.KindConfig {
			settingsFiles[e.Path] = true
		} else {
			others = append(others, e)
		}
	}
	var mu sync.Mutex
	inParallel(others, func(e *entry) {
		before := e.ignores
		if w.runRules(e, loads); !maps.Equal(before, e.ignores) {
			mu.Lock()
			settingsFiles[e.Config.Path] = true
			mu.Unlock()
		}
	})
	for _, e := range gone {
		settingsFiles[e.Config.Path] = settingsFiles[e.Config.Path] || len(e.ignores) > 0
	}
	for path, isStale := range settingsFiles {
		if e := w.entries[path]; e != nil && isStale {
			w.runRules(e, loads)
			others = append(others, e)
		}
	}
	update := session.Update{Checked: make([]*session.Result, len(others))}
	for i, e := range others {
		if update.Checked[i] = e.result; len(e.dependsOn.read) > 0 {
			w.readsMore[e] = true
		}
	}
	return update
}
