// Package text holds what every layer needs to speak of source text: spans, edits, positions,
// spelling, and the escaping and masking that make users' text safe to show.
package text

import (
	"cmp"
	"slices"
	"strings"
)

// BOM is the UTF-8 byte order mark. It is cut off when a file is read, and put back when the file is written.
const BOM = "\uFEFF"

// Span is the half-open range of byte offsets [Start, End). The zero Span stands for a whole file.
type Span struct{ Start, End int }

// Len returns the number of bytes in s.
func (s Span) Len() int { return s.End - s.Start }

// In returns the part of src that s covers.
func (s Span) In(src string) string { return src[s.Start:s.End] }

// Shift returns s moved by n bytes.
func (s Span) Shift(n int) Span { return Span{s.Start + n, s.End + n} }

// Touches reports whether a cursor at offset is in s or at one of its ends.
func (s Span) Touches(offset int) bool { return s.Start <= offset && offset <= s.End }

// Covers reports whether all of inner lies in s.
func (s Span) Covers(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Edit replaces a span with new text.
type Edit struct {
	Span Span
	New  string
}

// Insert returns the edit that puts s at offset.
func Insert(offset int, s string) Edit { return Edit{Span{offset, offset}, s} }

// Apply returns src with the edits made. They must not overlap; insertions at one offset keep their order.
func Apply(src string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End)
	})
	var out strings.Builder
	out.Grow(len(src))
	done := 0
	for _, e := range edits {
		out.WriteString(src[done:e.Span.Start])
		out.WriteString(e.New)
		done = e.Span.End
	}
	out.WriteString(src[done:])
	return out.String()
}

// CutBOM splits what was read from a file into its byte order mark, if it has one, and its text.
func CutBOM(saved string) (mark, rest string) {
	rest = strings.TrimPrefix(saved, BOM)
	return saved[:len(saved)-len(rest)], rest
}

// Newline returns the line ending that src uses.
func Newline(src string) string {
	if i := strings.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// LineAt returns the line that holds offset, without its ending.
func LineAt(src string, offset int) Span {
	line := Span{strings.LastIndexAny(src[:offset], "\r\n") + 1, len(src)}
	if n := strings.IndexAny(src[offset:], "\r\n"); n >= 0 {
		line.End = offset + n
	}
	return line
}

// NextLine returns the offset of the line after the one that holds offset, or len(src).
func NextLine(src string, offset int) int {
	for ; offset < len(src); offset++ {
		if src[offset] == '\n' || src[offset] == '\r' && !strings.HasPrefix(src[offset+1:], "\n") {
			return offset + 1
		}
	}
	return len(src)
}

// Indent returns the spaces and tabs that open the line which holds offset.
func Indent(src string, offset int) string {
	line := src[strings.LastIndexAny(src[:offset], "\r\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Trim returns s without the white space at its ends.
func Trim(src string, s Span) Span {
	const blank = " \t\r\n"
	s.Start = s.End - len(strings.TrimLeft(s.In(src), blank))
	s.End = s.Start + len(strings.TrimRight(s.In(src), blank))
	return s
}

// Unix returns s without a byte order mark and with LF for each CRLF, so that it compares alike on every system.
func Unix(s string) string { return strings.ReplaceAll(strings.TrimPrefix(s, BOM), "\r\n", "\n") }
