// Package report turns results into the output formats.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
)

// Report is the outcome of a run, in the shape of the JSON output.
type Report struct {
	Version    int         `json:"version"`
	Findings   []Finding   `json:"findings"`
	Summary    Summary     `json:"summary"`
	Statistics []RuleCount `json:"statistics,omitzero"` // set by CountRules
	InFull     bool        `json:"-"`                   // text shows each finding whole, even one that many files share
	Brief      bool        `json:"-"`                   // text shows only each finding's message and help
}

// Summary counts what was checked and found.
type Summary struct {
	Files     int `json:"files"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Notes     int `json:"notes"`
	Fixed     int `json:"fixed,omitempty"`
	Baselined int `json:"baselined,omitempty"`
	Stale     int `json:"stale,omitempty"` // records of a baseline that no longer match
}

// Finding is a finding with its file and positions.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Location
	Message string    `json:"message"`
	Help    string    `json:"help"`
	Details []string  `json:"details,omitempty"`
	Related []Related `json:"related,omitempty"`
	Fixes   []Fix     `json:"fixes"`

	source   *source
	original *lint.Finding
}

// Location is a range in a file.
type Location struct {
	Path  string   `json:"path"`
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Position counts from 1, and columns in code points.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Related is a second place that a finding is about.
type Related struct {
	Location
	Message string `json:"message"`
}

// Fix names a fix.
type Fix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
}

// New gathers the findings of results, with paths relative to dir.
func New(dir string, results []*session.Result) *Report {
	r := &Report{Version: 1, Findings: []Finding{}, Summary: Summary{Files: len(results)}}
	for _, result := range results {
		if r.Summary.Baselined += len(result.Known); len(result.Findings) == 0 {
			continue
		}
		src := &source{file: result.File, lines: text.NewLines(result.File.Text)}
		for i := range result.Findings {
			r.add(dir, src, &result.Findings[i])
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Path, b.Path) })
	return r
}

func (r *Report) add(dir string, src *source, f *lint.Finding) {
	from, to := src.lines.Position(f.Span.Start, text.CodePoints), src.lines.Position(f.Span.End, text.CodePoints)
	out := Finding{
		Rule: f.Rule, Severity: f.Severity.String(), Location: locate(dir, src.file.Path, from, to),
		Message: f.Message, Help: f.Help, Details: f.Details, Fixes: []Fix{}, source: src, original: f,
	}
	for _, other := range f.Related {
		out.Related = append(out.Related, Related{locate(dir, other.Path, other.From, other.To), other.Message})
	}
	for _, fix := range f.Fixes {
		out.Fixes = append(out.Fixes, Fix{fix.Title, fix.Safe})
	}
	r.Findings = append(r.Findings, out)
	switch f.Severity {
	case lint.Error:
		r.Summary.Errors++
	case lint.Warning:
		r.Summary.Warnings++
	default:
		r.Summary.Notes++
	}
}

func locate(dir, path string, from, to text.Position) Location {
	return Location{disk.Display(dir, path), Position{from.Line + 1, from.Column + 1}, Position{to.Line + 1, to.Column + 1}}
}

// RuleCount is how often a rule fired.
type RuleCount struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"` // the highest
	Count    int    `json:"count"`
	Fixable  int    `json:"fixable"` // by a safe fix
}

// CountRules fills in the statistics, the most frequent rule first.
func (r *Report) CountRules() {
	index := map[string]int{}
	r.Statistics = []RuleCount{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if _, ok := index[f.Rule]; !ok {
			index[f.Rule], r.Statistics = len(index), append(r.Statistics, RuleCount{Rule: f.Rule})
		}
		c := &r.Statistics[index[f.Rule]]
		c.Count, c.Severity = c.Count+1, max(lint.SeverityNamed(c.Severity), lint.SeverityNamed(f.Severity)).String()
		if f.hasSafeFix() {
			c.Fixable++
		}
	}
	slices.SortFunc(r.Statistics, func(a, b RuleCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule)) })
}

// StatisticsLines returns the statistics as a table.
func (r *Report) StatisticsLines() (lines []string) {
	for _, c := range r.Statistics {
		line := fmt.Sprintf("%*d  %-7s  %s", len(fmt.Sprint(r.Statistics[0].Count)), c.Count, c.Severity, c.Rule)
		if c.Fixable > 0 {
			line += fmt.Sprintf(" (%d fixable)", c.Fixable)
		}
		lines = append(lines, line)
	}
	return lines
}

func (f *Finding) hasSafeFix() bool {
	return slices.ContainsFunc(f.Fixes, func(fix Fix) bool { return fix.Safe })
}
