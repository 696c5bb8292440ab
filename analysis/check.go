package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/config"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/session"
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
	const batch = 4
	var next atomic.Int64
	work := func() {
		for start := next.Add(batch) - batch; start < int64(len(entries)); start = next.Add(batch) - batch {
			for _, e := range entries[start:min(start+batch, int64(len(entries)))] {
				do(e)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (len(entries)+batch-1)/batch) - 1 {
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

func (w *workspace) reader(kind model.Kind) *model.Reader {
	if i := slices.IndexFunc(w.readers, func(r model.Reader) bool { return r.Kind == kind }); i >= 0 {
		return &w.readers[i]
	}
	if kind != model.KindStray {
		return &model.Reader{Kind: kind, Format: &host.Format{}}
	}
	return nil
}

func (w *workspace) env(settings *config.Settings, files model.FS) *model.Env {
	return &model.Env{FS: files, Target: settings.Target, Home: w.options.Home}
}

// envOf returns the environment of one entry, which notes its questions if anything will ask about them.
func (w *workspace) envOf(e *entry) *model.Env {
	if w.options.Incremental {
		return w.env(e.Settings, &e.asked)
	}
	return w.env(e.Settings, w.FS())
}

// parseAll parses in parallel. The kinds that are read in a batch wait for one another.
func (w *workspace) parseAll(entries []*entry) {
	inParallel(entries, func(e *entry) {
		previous := e.file
		e.asked, e.result, e.crash = questions{overlay: overlay{w}}, nil, nil
		e.file = &model.File{Place: e.Place}
		if comparesWithTwin(e) {
			e.asked.read = []string{e.Stray.To}
		}
		reader := w.reader(e.Kind)
		if e.Fault != "" {
			e.file.Fault = &model.Remark{Message: e.Fault}
		} else if reader != nil {
			guard(e, func() {
				content, err := w.FS().Read(e.Path)
				if e.file = read(e.Place, reader.Format, content, err); reader.Batch == nil {
					parse(reader, e.file, w.envOf(e))
				}
			})
		}
		if previous != nil && previous.Text != e.file.Text {
			e.observed = nil
		}
	})
	for i := range w.readers {
		if reader := &w.readers[i]; reader.Batch != nil {
			w.parseBatch(reader, entries)
		}
	}
}

func (w *workspace) parseBatch(reader *model.Reader, entries []*entry) {
	var batch []*entry
	var files []*model.File
	for _, e := range entries {
		if e.Kind == reader.Kind && e.file.Fault == nil {
			batch, files = append(batch, e), append(files, e.file)
		}
	}
	if len(batch) > 0 {
		guard(batch[0], func() { reader.Batch(files) })
		inParallel(batch, func(e *entry) { guard(e, func() { parse(reader, e.file, w.envOf(e)) }) })
	}
}

func parse(reader *model.Reader, f *model.File, env *model.Env) {
	if f.Fault == nil && reader.Parse != nil {
		reader.Parse(f, env)
	}
}

// guard keeps a parser's panic to its own file.
func guard(e *entry, parse func()) {
	defer func() {
		if x := recover(); x != nil {
			e.crash = fmt.Errorf("the parser crashed on %s: %v", e.Path, x)
			e.file.Fault = &model.Remark{Message: "the file was not checked, because aglint crashed on it"}
		}
	}()
	parse()
}

// parseAlone parses one file outside the session's own bookkeeping.
func (w *workspace) parseAlone(place model.Place, env *model.Env) *model.File {
	content, err := env.FS.Read(place.Path)
	return w.parseText(place, env, content, err)
}

func (w *workspace) parseText(place model.Place, env *model.Env, content string, err error) *model.File {
	reader := cmp.Or(w.reader(place.Kind), &model.Reader{Format: &host.Format{}})
	f := read(place, reader.Format, content, err)
	if reader.Batch != nil && f.Fault == nil {
		reader.Batch([]*model.File{f})
	}
	parse(reader, f, env)
	return f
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
