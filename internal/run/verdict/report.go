package verdict

import (
	"fmt"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
)

// Report is a verdict as it is shown, and as it is written in JSON.
type Report struct {
	Outcome permission.Outcome `json:"outcome"`
	By      string             `json:"by"`
	Reason  string             `json:"reason"`
	Place
	Assumes []string `json:"assumes"`
	Notes   []string `json:"notes,omitempty"`
	Parts   []Part   `json:"parts,omitempty"`
}

// Place is where a rule, a setting or a hook is written. A default has none.
type Place struct {
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Part is one command of a chain.
type Part struct {
	Command string `json:"command"`
	Rule    string `json:"rule,omitempty"` // as a phrase; none if no rule covers it
	Unsure  bool   `json:"unsure,omitempty"`
}

// ReportOf writes paths from dir.
func ReportOf(v permission.Verdict, dir string) *Report {
	r := &Report{Outcome: v.Outcome, By: v.By, Reason: text.Mask(v.Reason), Assumes: append([]string{}, v.Assumes...), Notes: v.Notes}
	if v.Node != nil {
		r.Place = Place{disk.Display(dir, v.File.Path), v.Line()}
	}
	for _, part := range v.Parts {
		shown := Part{Command: part.Command, Unsure: part.Unsure}
		if part.Rule != nil {
			shown.Rule = part.Rule.String()
		}
		r.Parts = append(r.Parts, shown)
	}
	return r
}

// String is the verdict in one line.
func (r *Report) String() string { return string(r.Outcome) + ", " + r.Because() }

// Because is the rest of that line after the outcome.
func (r *Report) Because() string {
	if r.Path == "" {
		return text.Printable("because " + r.Reason)
	}
	return text.Printable(fmt.Sprintf("because %s (%s:%d)", r.Reason, r.Path, r.Line))
}

// Details are the lines that go with it: the parts of a chain, what does not count, and what was assumed.
func (r *Report) Details() (lines []string) {
	const mostParts = 20
	for _, part := range r.Parts[:min(len(r.Parts), mostParts)] {
		switch {
		case part.Rule == "":
			lines = append(lines, "not covered: "+part.Command)
		case part.Unsure:
			lines = append(lines, "may be covered: "+part.Command+", by "+part.Rule)
		default:
			lines = append(lines, "covered: "+part.Command+", by "+part.Rule)
		}
	}
	if more := len(r.Parts) - mostParts; more > 0 {
		lines = append(lines, "and "+text.Count(more, "more part"))
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+text.Printable(note))
	}
	for _, assumption := range r.Assumes {
		lines = append(lines, "assumes: "+text.Printable(assumption))
	}
	return lines
}
