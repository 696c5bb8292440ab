package report

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// source is a file that has findings.
type source struct {
	file   *model.File
	lines  *text.Lines
	masked *text.Lines
	shown  string // the text with its secrets hidden; made on first use
}

// excerpt returns the line of a finding in three printable parts: before its span, inside it, and after.
// A long line is cut to the part around the span.
func (s *source) excerpt(at Location) (before, inside, after string) {
	const width, lead = 110, 36
	if s.masked == nil {
		s.shown = s.file.Masked()
		s.masked = text.NewLines(s.shown)
	}
	n, start := at.Start.Line-1, at.Start.Column-1
	offset := func(column int) int { return s.masked.Offset(text.Position{Line: n, Column: column}, text.CodePoints) }
	line := s.masked.Line(n)
	first := 0
	if offset(width) < line.End && start > 2*lead {
		first = start - lead
	}
	from, to, last := offset(start), line.End, offset(first+width)
	if at.End.Line == at.Start.Line {
		to = offset(at.End.Column - 1)
	}
	to = min(to, last)
	before, inside, after = printable(s.shown[offset(first):from]), printable(s.shown[from:to]), printable(s.shown[to:last])
	if first > 0 {
		before = "…" + before
	}
	if last < line.End {
		after += "…"
	}
	return before, inside, after
}

func printable(s string) string { return text.Printable(strings.ReplaceAll(s, "\t", "    ")) }
