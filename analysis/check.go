package analysis

import (
	"maps"
	"sync"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// entry is all that a session keeps of one file.
type entry struct {
	discovery.Found
	walked   bool      // a walk finds it, open or not
	reachers []reacher // of a script

	file       *model.File
	isUnparsed bool // file had only its text after readEntry
	summary    *loader.Summary
	loaded     *loader.Outcome
	crash      error // of its parser
	dependsOn  dependencies
	ofParser   int // how many of those its parser has; the rest are its rules'
	runResults *model.RunResults
	ignores    map[*config.Ignore]bool // the entries of the settings that applied to it, and whether each matched
	result     *session.Result
	early      *session.Result // see checkEarly
}

// is reports whether a discovery gave the same place and settings again.
func (e *entry) is(found discovery.Found) bool {
	if (e.Misplaced == nil) != (found.Misplaced == nil) || e.Misplaced != nil && *e.Misplaced != *found.Misplaced {
		return false
	}
	found.Misplaced = e.Misplaced
	return e.Found == found
}

func (w *workspace) check(dirty []*entry) session.Update {
	w.parseAll(dirty, w.options.FindingsOnly)
	return w.checkParsed(dirty, nil)
}

// checkParsed checks the dirty entries, and checks again those on which they or the gone have an effect.
func (w *workspace) checkParsed(dirty, gone []*entry) session.Update {
	dirty = append(dirty, w.reload(dirty, len(gone) > 0)...)
	dirty, done := w.finishEarly(dirty)
	update := w.checkAll(dirty, gone...)
	update.Checked = append(update.Checked, done...)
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
		update.Checked[i] = e.result
	}
	return update
}

// Rules run once the loader has seen every file, and a library's skills are many megabytes of text. But all that
// the loader changes in a skill's findings is whether it has duplicates. So with Options.FindingsOnly a skill is
// checked as soon as it is parsed, and the few that turn out to have a duplicate are read again.

func (w *workspace) checkEarly(e *entry, loads *loadCache) {
	e.summary, e.loaded, e.ofParser = w.loader().Summarize(e.file, e.Config.Target), nil, len(e.dependsOn.list)
	w.runRules(e, loads)
	if e.early, e.result = e.result, nil; len(e.early.Findings)+len(e.early.Known) == 0 {
		*e.file = model.File{FileInfo: e.FileInfo}
	}
	e.file.References, e.file.Content = nil, nil
}

// finishEarly returns the entries whose rules have yet to run, and the results of the others.
func (w *workspace) finishEarly(entries []*entry) (rest []*entry, done []*session.Result) {
	var again []*entry
	for _, e := range entries {
		switch {
		case e.early == nil:
			rest = append(rest, e)
		case len(e.loaded.Duplicates) > 0:
			again = append(again, e)
		default:
			e.result, e.early.Loaded = e.early, e.loaded
			done = append(done, e.result)
		}
	}
	w.parseAll(again, false)
	return append(rest, again...), done
}
