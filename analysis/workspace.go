package analysis

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aglint/aglint/analysis/internal/discovery/gitignore"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

// Open starts a session with nothing loaded.
//
// It is wiring for aglint and aglsp: it names internal types, and may change in any release.
func Open(options session.Options) session.Session {
	w := &workspace{options: options, rules: options.Rules, entries: map[string]*entry{}, readsMore: map[*entry]bool{}}
	if w.rules == nil {
		w.rules = rules.All()
	}
	w.rules = slices.Clone(w.rules)
	slices.SortStableFunc(w.rules, func(a, b *lint.Rule) int { return int(a.Stage) - int(b.Stage) })
	w.buffers.Store(&map[string]string{})
	return w
}

// workspace implements session.Session.
type workspace struct {
	options session.Options
	rules   []*lint.Rule                      // by stage
	buffers atomic.Pointer[map[string]string] // replaced whole, so that FS needs no lock

	mu        sync.Mutex
	folders   []string        // being checked
	files     map[string]bool // named beside them
	entries   map[string]*entry
	nearby    nearby
	readsMore map[*entry]bool // the few entries that read files besides their own
	settings  configCache
	ignores   gitignore.Cache
}

func (w *workspace) FS() model.FS { return overlay{w} }

func (w *workspace) Load(ctx context.Context, paths ...string) (session.Update, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders, w.files = nil, map[string]bool{}
	for _, path := range paths {
		if w.FS().Stat(path).IsDir() {
			w.folders = append(w.folders, path)
		} else {
			w.files[path] = true
		}
	}
	w.forgetDisk(func(string) bool { return true })
	update := w.rediscover(ctx, func(*entry) bool { return true })
	return update, ctx.Err()
}

func (w *workspace) SetBuffer(path, text string) session.Update {
	return w.editBuffer(path, func(buffers map[string]string) { buffers[path] = text })
}

func (w *workspace) DropBuffer(path string) session.Update {
	return w.editBuffer(path, func(buffers map[string]string) { delete(buffers, path) })
}

// editBuffer is the path of a keystroke, which costs one file unless that file decides what else is loaded.
func (w *workspace) editBuffer(path string, edit func(map[string]string)) session.Update {
	w.mu.Lock()
	defer w.mu.Unlock()
	buffers := maps.Clone(*w.buffers.Load())
	_, wasOpen := buffers[path]
	edit(buffers)
	w.buffers.Store(&buffers)
	_, isOpen := buffers[path]

	isSettings := w.forgetDisk(func(p string) bool { return p == path })
	if isOpen != wasOpen {
		if _, err := disk.Mode(path); err != nil { // the file exists only while it is open
			return w.rediscover(context.Background(), newChanges([]string{path}).touch)
		}
	}
	e := w.entries[path]
	stale := func(other *entry) bool {
		return other.Path == path || slices.Contains(other.dependsOn.read, path) || other.dependsOn.ignores && isIgnoreFile(path)
	}
	if isSettings || isIgnoreFile(path) || w.changesPlace(e, path, isOpen) {
		return w.rediscover(context.Background(), stale)
	}
	var dirty []*entry
	for other := range w.readsMore {
		if other != e && stale(other) {
			dirty = append(dirty, other)
		}
	}
	if e != nil {
		dirty = append(dirty, e)
	}
	return w.refresh(dirty)
}

// changesPlace reports whether opening, editing or closing a file may change what it is taken for.
func (w *workspace) changesPlace(e *entry, path string, isOpen bool) bool {
	switch {
	case e != nil && !isOpen:
		return !e.walked || e.Misplaced != nil || e.Scope == model.NotInstalled
	case e != nil && (e.declared || e.Misplaced == nil && !e.Kind.Is(model.KindPolicy|model.KindHooks|model.KindMCP)),
		e != nil && e.Misplaced == nil && e.Scope != model.NotInstalled:
		return false // its content has no say
	case !isOpen:
		return false
	}
	found, isOurs := w.finder().File(path, true)
	return isOurs != (e != nil && (e.Misplaced == nil || !e.Misplaced.Layout)) || isOurs && !e.is(found)
}

func (w *workspace) Changed(paths ...string) session.Update {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes := newChanges(paths)
	reshaped := w.forgetDisk(changes.cover)
	finder := w.finder()
	for _, path := range paths {
		if e := w.entries[path]; e == nil {
			reshaped = reshaped || finder.Shapes(path)
		} else {
			_, err := disk.Mode(path)
			reshaped = reshaped || err != nil || !e.walked || e.Scope == model.NotInstalled
		}
	}
	var dirty []*entry
	for _, e := range w.entries {
		if changes.touch(e) {
			dirty = append(dirty, e)
			reshaped = reshaped || !changes.paths[e.Path] && changes.cover(e.Path) || e.Kind.Info().Declares || e.Misplaced != nil
		}
	}
	if reshaped {
		return w.rediscover(context.Background(), changes.touch)
	}
	return w.refresh(dirty)
}

// forgetDisk drops what was remembered of changed files, and reports whether settings were among them.
func (w *workspace) forgetDisk(changed func(path string) bool) bool {
	w.ignores.Forget()
	return w.settings.forget(changed)
}

func (w *workspace) SetRunResults(ran *model.File, runResults *model.RunResults) session.Update {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entries[ran.Path]
	if e == nil || e.file.Text != ran.Text {
		return session.Update{}
	}
	e.runResults = runResults
	return w.checkAll([]*entry{e})
}

func (w *workspace) Result(path string) *session.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e := w.entries[path]; e != nil {
		return e.result
	}
	return nil
}

func (w *workspace) Results() []*session.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	results := make([]*session.Result, 0, len(w.entries))
	for _, e := range w.entries {
		results = append(results, e.result)
	}
	slices.SortFunc(results, func(a, b *session.Result) int { return strings.Compare(a.File.Path, b.File.Path) })
	return results
}

// isNamed reports whether the user named or opened this very file.
func (w *workspace) isNamed(path string) bool {
	_, isOpen := (*w.buffers.Load())[path]
	return isOpen || w.files[path]
}

// named returns the files that the user named or opened.
func (w *workspace) named() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(*w.buffers.Load())), maps.Keys(w.files))
}

// anchors returns the folders being checked, and the working folder if a named file lies in it and in none of those.
func (w *workspace) anchors() []string {
	for _, path := range w.named() {
		isCovered := slices.ContainsFunc(w.folders, func(dir string) bool { return disk.Contains(dir, path) })
		if !isCovered && disk.Contains(w.options.Dir, path) {
			return append(slices.Clone(w.folders), w.options.Dir)
		}
	}
	return w.folders
}
