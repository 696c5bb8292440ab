package analysis

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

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
	w := &workspace{options: options, rules: options.Rules, entries: map[string]*entry{}}
	if w.rules == nil {
		w.rules = rules.All()
	}
	w.rules = slices.Clone(w.rules)
	slices.SortStableFunc(w.rules, func(a, b *lint.Rule) int { return int(a.Stage) - int(b.Stage) })
	w.buffers.Store(&map[string]string{})
	w.found, w.configs.byPath = &discovered{}, map[string]*parsedConfig{}
	return w
}

// workspace implements session.Session.
type workspace struct {
	options session.Options
	rules   []*lint.Rule                      // by stage
	buffers atomic.Pointer[map[string]string] // replaced whole, so that FS needs no lock

	mu      sync.Mutex
	folders []string        // being checked
	files   map[string]bool // named beside them
	above   map[string]bool // see foldersAbove
	entries map[string]*entry
	nearby  nearby
	configs configCache
	found   *discovered // the last discovery
	view    *view       // of the update under way

	readByOthers sync.Map // every path whose content ever mattered to more than its own entry
}

func (w *workspace) FS() model.FS { return &view{workspace: w} }

// begin starts an update, with a fresh view of the disk. The caller unlocks.
func (w *workspace) begin() {
	w.mu.Lock()
	w.view = &view{workspace: w}
}

func (w *workspace) Load(ctx context.Context, paths ...string) (session.Update, error) {
	w.begin()
	defer w.mu.Unlock()
	w.folders, w.files = nil, map[string]bool{}
	for _, path := range paths {
		if w.FS().Stat(path).IsDir() {
			w.folders = append(w.folders, path)
		} else {
			w.files[path] = true
		}
	}
	w.above = w.view.foldersAbove()
	w.configs.forget(func(*dependencies) bool { return true })
	update := w.rediscover(ctx, func(*entry) bool { return true })
	return update, ctx.Err()
}

func (w *workspace) SetBuffer(path, text string) session.Update {
	return w.editBuffer(path, func(buffers map[string]string) { buffers[path] = text })
}

func (w *workspace) DropBuffer(path string) session.Update {
	return w.editBuffer(path, func(buffers map[string]string) { delete(buffers, path) })
}

// editBuffer is the path of a keystroke, which costs the files that read this one, unless it decides what else is loaded.
func (w *workspace) editBuffer(path string, edit func(map[string]string)) session.Update {
	w.begin()
	defer w.mu.Unlock()
	buffers := maps.Clone(*w.buffers.Load())
	_, wasOpen := buffers[path]
	edit(buffers)
	w.buffers.Store(&buffers)
	if _, isOpen := buffers[path]; isOpen != wasOpen { // a file may exist only while it is open
		return w.apply(changesOnDisk(path), w.namingMatters(path))
	}
	c := keystroke(path)
	if _, matters := w.readByOthers.Load(path); matters || c.toIgnoreRules || !w.options.Incremental {
		return w.apply(c, false)
	} else if e := w.entries[path]; e != nil {
		return w.check([]*entry{e})
	}
	return session.Update{}
}

func (w *workspace) Changed(paths ...string) session.Update {
	w.begin()
	defer w.mu.Unlock()
	return w.apply(changesOnDisk(paths...), false)
}

// apply does again all that the changes make stale.
func (w *workspace) apply(c *changes, mustRediscover bool) session.Update {
	isStale := func(d *dependencies) bool { return !w.options.Incremental || w.view.isStale(d, c) }
	w.nearby.changed = isStale(&w.nearby.dependsOn)
	if w.configs.forget(isStale) || mustRediscover || isStale(&w.found.dependsOn) {
		return w.rediscover(context.Background(), func(e *entry) bool { return isStale(&e.dependsOn) })
	}
	var dirty []*entry
	for _, e := range w.entries {
		if isStale(&e.dependsOn) {
			dirty = append(dirty, e)
		}
	}
	return w.check(dirty)
}

func (w *workspace) Watch(paths ...string) {
	w.begin()
	defer w.mu.Unlock()
	for _, path := range paths {
		w.view.watchAround(w.view.links.Names(path))
	}
}

func (w *workspace) SetRunResults(ran *model.File, runResults *model.RunResults) session.Update {
	w.begin()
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
		if !w.isInFolders(path) && disk.Contains(w.options.Dir, path) {
			return append(slices.Clone(w.folders), w.options.Dir)
		}
	}
	return w.folders
}
