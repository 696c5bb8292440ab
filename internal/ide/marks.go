package ide

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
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
	Span    text.Span
	Handler *model.Handler
	Case    *model.Case
}

// Lenses returns the enabled handlers of a file that Antigravity loads, or its hook cases.
func Lenses(f *model.File) []Lens {
	var lenses []Lens
	if hooks := f.Hooks(); hooks != nil && !hooks.Discarded && f.Misplaced == nil {
		for _, h := range hooks.Handlers {
			if h.Hook.Enabled {
				lenses = append(lenses, Lens{Span: h.Node.Span, Handler: h})
			}
		}
	}
	for _, c := range f.Cases() {
		if c.Kind == model.HookCase {
			lenses = append(lenses, Lens{Span: c.Node.Span, Case: c})
		}
	}
	return lenses
}
