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
	walked  bool // a walk finds it, open or not
	adopted bool

	file     *model.File
	crash    error // of its parser
	asked    questions
	observed *model.Observations
	ignores  map[*config.Ignore]bool // the entries of the settings that applied to it, and whether each matched
	result   *session.Result
}

// is reports whether a discovery gave the same place and settings again.
func (e *entry) is(found discovery.Found) bool {
	if (e.Stray == nil) != (found.Stray == nil) || e.Stray != nil && *e.Stray != *found.Stray {
		return false
	}
	found.Stray = e.Stray
	return e.Found == found
}

// identity is a name under which two files would clash.
type identity struct {
	kind        model.Kind
	among, name string
}

func identityOf(f *model.File) (id identity, ok bool) {
	if f == nil || f.Name == "" || f.Stray != nil {
		return id, false
	}
	id = identity{f.Kind, f.Workspace, f.Name}
	switch {
	case f.Plugin != "" && f.Kind != model.KindPlugin:
		id.among = filepath.Join(f.Plugin, "plugin.json") // not the folder, which may be a workspace too
	case f.Scope == model.Global:
		id.among = ""
	case f.Scope == model.Library:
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

// check parses and judges the dirty entries, and judges again those that share a name with them or with the gone.
func (w *workspace) check(dirty, gone []*entry) session.Update {
	names := map[identity]bool{}
	for _, e := range slices.Concat(dirty, gone) {
		if id, ok := identityOf(e.file); ok {
			if w.namesakes[id] = slices.DeleteFunc(w.namesakes[id], func(o *entry) bool { return o == e }); len(w.namesakes[id]) == 0 {
				delete(w.namesakes, id)
			}
			names[id] = true
		}
		delete(w.readsMore, e)
	}
	w.parseAll(dirty)
	for _, e := range dirty {
		if id, ok := identityOf(e.file); ok {
			if w.namesakes[id] = append(w.namesakes[id], e); len(w.namesakes[id]) > 1 {
				names[id] = true
			}
		}
	}
	for id := range names {
		slices.SortFunc(w.namesakes[id], func(a, b *entry) int { return cmp.Compare(a.Path, b.Path) })
		for _, e := range w.namesakes[id] {
			if e.result != nil { // else it is dirty already
				dirty = append(dirty, e)
			}
		}
	}
	update := w.judgeAll(dirty, gone...)
	for _, e := range gone {
		update.Removed = append(update.Removed, e.Path)
	}
	return update
}

// judgeAll runs the rules. Settings files come last, since they report what matched nothing in the others.
func (w *workspace) judgeAll(entries []*entry, gone ...*entry) session.Update {
	loads := &loadCache{}
	settingsFiles := map[string]bool{}
	var others []*entry
	for _, e := range entries {
		if e.Kind == model.KindSettings {
			settingsFiles[e.Path] = true
		} else {
			others = append(others, e)
		}
	}
	var mu sync.Mutex
	inParallel(others, func(e *entry) {
		before := e.ignores
		if w.judge(e, loads); !maps.Equal(before, e.ignores) {
			mu.Lock()
			settingsFiles[e.Settings.Path] = true
			mu.Unlock()
		}
	})
	for _, e := range gone {
		settingsFiles[e.Settings.Path] = settingsFiles[e.Settings.Path] || len(e.ignores) > 0
	}
	for path, isStale := range settingsFiles {
		if e := w.entries[path]; e != nil && isStale {
			w.judge(e, loads)
			others = append(others, e)
		}
	}
	update := session.Update{Checked: make([]*session.Result, len(others))}
	for i, e := range others {
		if update.Checked[i] = e.result; len(e.asked.read) > 0 {
			w.readsMore[e] = true
		}
	}
	return update
}
