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

func (w *workspace) Draft(path, text string) *model.File {
	w.begin()
	defer w.mu.Unlock()
	if e := w.entries[path]; e != nil {
		return w.redraft(e, text).file
	}
	return &model.File{}
}

// redraft parses a file as if it had another text, outside the session's own bookkeeping.
func (w *workspace) redraft(e *entry, text string) *entry {
	next := &entry{Found: e.Found, reachers: e.reachers, loaded: e.loaded, file: &model.File{FileInfo: e.FileInfo}}
	guard(next, func() {
		env := w.envOf(next)
		env.FS = withText{env.FS, e.Path, text}
		next.file = w.parseText(e.FileInfo, env, text, nil)
		w.followScripts(next, env, &loadCache{})
	})
	return next
}

// withText is a disk on which one file has another text, since a script is read by way of its hooks file.
type withText struct {
	model.FS
	path, text string
}

func (w withText) Read(path string) (string, error) {
	if path == w.path {
		return w.text, nil
	}
	return w.FS.Read(path)
}
