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
	part   text.Span // of the file, which shown stands for
	shown  string    // the text with its secrets hidden; made on first use
}

// excerpt returns the line of a finding in three printable parts: before its span, inside it, and after.
// A long line is cut to the part around the span.
func (s *source) excerpt(at Location) (before, inside, after string) {
	const width, lead = 110, 36
	if line := s.lines.Line(at.Start.Line - 1); s.masked == nil || !s.part.Covers(line) {
		s.part = contextOf(s.file, line)
		s.shown = s.file.Masked(s.part)
		s.masked = text.NewLines(s.shown)
	}
	n, start := at.Start.Line-1-s.lines.Position(s.part.Start, text.Bytes).Line, at.Start.Column-1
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

// contextOf returns the whole lines that could show a word on this line to be a secret. In prose they are its
// paragraph and the one before; elsewhere they are all that there is.
func contextOf(f *model.File, line text.Span) text.Span {
	if f.Body.Len() == 0 {
		return text.Span{End: len(f.Text)}
	}
	part := text.Span{End: len(f.Text)}
	from := max(line.End, f.Body.Start)
	if n := strings.Index(f.Text[from:], "\n\n"); n >= 0 {
		part.End = from + n
	}
	own := max(strings.LastIndex(f.Text[:line.Start], "\n\n"), 0)
	if before := strings.LastIndex(f.Text[:own], "\n\n"); before >= f.Body.Start {
		part.Start = before + 1
	}
	return part
}

func printable(s string) string { return text.Printable(strings.ReplaceAll(s, "\t", "    ")) }
