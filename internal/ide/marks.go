package ide

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// Hint is a few words that an editor shows inside the text.
type Hint struct {
	Offset int
	Label  string
}

// Hints puts a schedule into plain English.
func Hints(f *model.File) []Hint {
	sidecar := f.Sidecar()
	if sidecar == nil || sidecar.Schedule == nil || sidecar.Schedule.English == "" {
		return nil
	}
	schedule := sidecar.Schedule
	label := strings.TrimSuffix(schedule.English, " ("+schedule.Zone+")") // the zone stands beside it, and editors cut long hints
	return []Hint{{schedule.Node.Span.End, text.Printable(label)}}
}

// Lens is a place from which something can be run: a handler or a case.
type Lens struct {
	File    *model.File
	Span    text.Span
	Handler *model.Handler
	Case    *model.Case
}

// Lenses returns the handlers of a file that Antigravity may run, or its cases.
func Lenses(r *session.Result) []Lens {
	var lenses []Lens
	for _, h := range r.Handlers() {
		lenses = append(lenses, Lens{File: r.File, Span: h.Node.Span, Handler: h})
	}
	for _, c := range r.File.Cases() {
		lenses = append(lenses, Lens{File: r.File, Span: c.Node.Span, Case: c})
	}
	return lenses
}
