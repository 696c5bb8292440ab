package analysis

import "github.com/aglint/aglint/internal/model"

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
		w.followScripts(next, env)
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
