package analysis

import (
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// Rules run once the loader has seen every file, and a library's skills are many megabytes of text. But all that
// the loader changes in a skill's findings is whether it has duplicates. So with Options.FindingsOnly a skill is
// checked as soon as it is parsed, and the few that turn out to have a duplicate are read again.

func (w *workspace) checkEarly(e *entry, loads *loadCache) {
	e.summary, e.loaded, e.ofParser = w.loader().Summarize(e.file, e.Config.Target), nil, len(e.dependsOn.list)
	w.runRules(e, loads)
	if e.early, e.result = e.result, nil; len(e.early.Findings)+len(e.early.Known) == 0 {
		*e.file = model.File{FileInfo: e.FileInfo}
	}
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
