// Package coverage says which handlers a run of cases reached, and with which decisions.
package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// broken stands among the decisions for a crash, a timeout or an invalid reply.
const broken = "broken"

// Report is the "coverage" of aglint test's JSON output.
type Report struct {
	Covered  int        `json:"covered"`
	Total    int        `json:"total"`
	Handlers []*Handler `json:"handlers"`

	byPlace map[place]*Handler
}

// Handler is what the cases showed of one handler.
type Handler struct {
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Hook      string   `json:"hook"`
	Event     string   `json:"event"`
	Cases     []string `json:"cases"`     // the names of those that ran it
	Decisions []string `json:"decisions"` // sorted; "none" is no decision
}

// place identifies a handler, also when its file was parsed twice.
type place struct {
	path   string
	offset int
}

func placeOf(h contract.Handler) place { return place{h.File.Path, h.Command.Span.Start} }

// New returns a report in which no case has reached these handlers. One may be listed twice. Paths are shown from dir.
func New(handlers []contract.Handler, dir string) *Report {
	r := &Report{Handlers: []*Handler{}, byPlace: map[place]*Handler{}}
	lines := map[string]*text.Lines{}
	for _, h := range handlers {
		if lines[h.File.Path] == nil {
			lines[h.File.Path] = text.NewLines(h.File.Text)
		}
		if at := placeOf(h); r.byPlace[at] == nil {
			r.byPlace[at] = &Handler{
				Path: disk.Display(dir, at.path), Line: lines[at.path].Position(at.offset, text.CodePoints).Line + 1,
				Hook: h.File.MaskedLike(h.Hook.Name), Event: h.Event.Name, Cases: []string{}, Decisions: []string{},
			}
			r.Handlers = append(r.Handlers, r.byPlace[at])
		}
	}
	slices.SortStableFunc(r.Handlers, func(a, b *Handler) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	r.Total = len(r.Handlers)
	return r
}

// Add notes that a case ran a handler. A run that this machine kept from answering counts for nothing.
func (r *Report) Add(caseName string, run *contract.Run) {
	h := r.byPlace[placeOf(run.Handler)]
	if h == nil || run.Blocked() {
		return
	}
	if len(h.Cases) == 0 {
		r.Covered++
	}
	if !slices.Contains(h.Cases, caseName) {
		h.Cases = append(h.Cases, caseName)
	}
	decision := run.Reply.Decision
	if run.Broken() != "" {
		decision = broken
	}
	if i, found := slices.BinarySearch(h.Decisions, decision); !found {
		h.Decisions = slices.Insert(h.Decisions, i, decision)
	}
}

// gap says what the cases leave untested, or is "".
func (h *Handler) gap() string {
	gave := func(decisions ...string) bool {
		return slices.ContainsFunc(decisions, func(d string) bool { return slices.Contains(h.Decisions, d) })
	}
	stops := gave(antigravity.Deny, antigravity.DenyUnlessPrior, antigravity.ForceAsk)
	passes := gave(antigravity.NoDecision, antigravity.Ask, antigravity.Allow, antigravity.AutoApprove)
	switch {
	case len(h.Cases) == 0:
		return "no case reaches it"
	case h.Event != antigravity.PreToolUse.Name || stops && passes:
		return ""
	case passes:
		return "never seen to deny a call"
	case stops:
		return "never seen to let a call through"
	}
	return "never seen to deny a call, or to let one through"
}

// Lines returns the report for a terminal. mark is applied to what is untested.
func (r *Report) Lines(mark func(string) string) []string {
	lines := []string{fmt.Sprintf("Coverage: the cases reach %d of %s", r.Covered, text.Count(r.Total, "handler"))}
	for _, h := range r.Handlers {
		var parts []string
		if len(h.Cases) > 0 {
			parts = append(parts, fmt.Sprintf("%s (%s)", text.Count(len(h.Cases), "case"), strings.Join(h.Decisions, ", ")))
		}
		if gap := h.gap(); gap != "" {
			parts = append(parts, mark(gap))
		}
		lines = append(lines, text.Printable(fmt.Sprintf("  %s:%d: %s %s: ", h.Path, h.Line, h.Hook, h.Event))+strings.Join(parts, "; "))
	}
	return lines
}
