package analysis

import (
	"slices"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

func (w *workspace) Fixed(path string, unsafe bool) (fixed string, fixes int) {
	// One fix can reveal the next, as when a pasted file is migrated. Real files need a handful of rounds.
	const mostRounds = 25
	w.begin()
	defer w.mu.Unlock()
	e := w.entries[path]
	if e == nil {
		return "", 0
	}
	for range mostRounds {
		fix, n := lint.Merge(e.file.Text, slices.Concat(e.result.Findings, e.result.Known), unsafe)
		if n == 0 {
			break
		}
		next := w.redraft(e, fix.Apply(e.file))
		if next.file.ReadError != nil || next.file.Saved() == e.file.Saved() || isBroken(next.file) && !isBroken(e.file) {
			break // no fix is worth a file that no longer parses
		}
		w.runRules(next, &loadCache{})
		e, fixes = next, fixes+n
	}
	return e.file.Saved(), fixes
}

func isBroken(f *model.File) bool {
	return f.Doc != nil && f.Doc.Broken() || slices.ContainsFunc(f.Traces(), func(t *model.Trace) bool {
		return slices.ContainsFunc(t.Unread, func(u model.UnreadScript) bool { return u.File == f.Path })
	})
}
