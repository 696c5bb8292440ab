package suite

import (
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
)

// The statuses that a report may give.
const (
	Pass = "PASS"
	Fail = "FAIL"
)

// Statuses are all four. The last two say that the product was not checked.
var Statuses = []string{Pass, Fail, "BLOCKED", "ABORTED"}

// StatusLine is a line of a report that gives a status, with or without a bullet and bold.
type StatusLine struct {
	Word    string
	Line    text.Span
	IsExact bool // "Status: WORD" and nothing else
}

// IsKnown reports whether the word is one of Statuses.
func (s StatusLine) IsKnown() bool { return slices.Contains(Statuses, s.Word) }

// Report is what a report says of its status. One runner reads its last line, and a later one its first status line.
type Report struct {
	Last    StatusLine   // Word is "" when the last line is no status line
	Earlier []StatusLine // those with a known word
}

// Status returns the word of a well-formed last line, or "".
func (r Report) Status() string {
	if r.Last.IsExact && r.Last.IsKnown() {
		return r.Last.Word
	}
	return ""
}

// Conflicts returns the earlier lines that disagree with the last.
func (r Report) Conflicts() []StatusLine {
	return slices.DeleteFunc(slices.Clone(r.Earlier), func(s StatusLine) bool { return !r.Last.IsKnown() || s.Word == r.Last.Word })
}

// ParseReport finds the status lines of a report.
func ParseReport(src string) Report {
	var r Report
	end := text.Trim(src, text.Span{End: len(src)}).End
	for at := 0; at < end; at = text.NextLine(src, at) {
		if r.Last.IsKnown() {
			r.Earlier = append(r.Earlier, r.Last)
		}
		line := text.LineAt(src[:end], at)
		r.Last = StatusLine{Line: line, Word: statusIn(line.In(src))}
		r.Last.IsExact = line.In(src) == "Status: "+r.Last.Word
	}
	return r
}

func statusIn(line string) string {
	label, rest, _ := strings.Cut(line, ":")
	if !strings.EqualFold(strings.Trim(label, " \t-*_"), "status") {
		return ""
	}
	words := strings.Fields(strings.Trim(rest, " \t*_`."))
	if len(words) != 1 {
		return ""
	}
	return strings.ToUpper(words[0])
}

// ReportName is the name of a report's file: <id>-<target>-<YYYYMMDD-HHMMSS>[-<attempt>].md.
type ReportName struct {
	Subject string // the id and the target, which only a manifest can tell apart
	Time    time.Time
	Attempt string
}

// ParseReportName reads such a name.
func ParseReportName(name string) (r ReportName, ok bool) {
	const layout = "-20060102-150405"
	stem, isMarkdown := strings.CutSuffix(name, ".md")
	if i := strings.LastIndexByte(stem, '-'); i >= 0 && len(stem)-i == len("-001") {
		stem, r.Attempt = stem[:i], stem[i+1:]
	}
	if !isMarkdown || len(stem) <= len(layout) {
		return r, false
	}
	var err error
	r.Subject = stem[:len(stem)-len(layout)]
	r.Time, err = time.Parse(layout, stem[len(r.Subject):])
	return r, err == nil
}
