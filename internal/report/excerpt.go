package report

import (
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/text"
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

// columns returns how many cells of a terminal s takes.
func columns(s string) int {
	n := 0
	for _, r := range s {
		switch {
		case r < 0x300:
			n++
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case isWide(r):
			n += 2
		default:
			n++
		}
	}
	return n
}

// isWide covers the East Asian scripts and emoji by block, which is exact enough to place an underline.
func isWide(r rune) bool {
	for _, block := range [...][2]rune{
		{0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},
		{0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD},
	} {
		if block[0] <= r && r <= block[1] {
			return true
		}
	}
	return false
}
