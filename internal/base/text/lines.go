package text

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Unit is what a column counts.
type Unit uint8

// The command line counts code points; an editor chooses among all three.
const (
	CodePoints Unit = iota
	UTF16
	Bytes
)

// Position is a line and a column, both from 0.
type Position struct{ Line, Column int }

// stride bounds the text that one conversion scans on a line longer than longLine, so that many findings there stay cheap.
const stride, longLine = 64, 2048

// Lines converts between offsets and positions. LF, CRLF and CR end a line.
type Lines struct {
	src    string
	starts []int
	counts [][2]int // code points and UTF-16 units before each multiple of stride; nil without a long line
}

// NewLines indexes src.
func NewLines(src string) *Lines {
	l := &Lines{src: src, starts: make([]int, 1, strings.Count(src, "\n")+1)}
	hasCR, longest := strings.Contains(src, "\r"), 0
	for at := 0; at < len(src); {
		start := at
		if hasCR {
			at = NextLine(src, at)
		} else if at += strings.IndexByte(src[at:], '\n') + 1; at == start {
			at = len(src)
		}
		if longest = max(longest, at-start); src[at-1] == '\n' || src[at-1] == '\r' {
			l.starts = append(l.starts, at)
		}
	}
	var total [2]int
	for at := 0; at <= len(src) && longest > longLine; at += stride {
		l.counts = append(l.counts, total)
		block := src[at:min(at+stride, len(src))]
		total[CodePoints] += count(block, CodePoints)
		total[UTF16] += count(block, UTF16)
	}
	return l
}

// count goes by leading bytes, so that s may begin or end inside a character.
func count(s string, unit Unit) int {
	n := 0
	for i := range len(s) {
		switch {
		case s[i] >= 0xF0 && unit == UTF16:
			n += 2
		case utf8.RuneStart(s[i]):
			n++
		}
	}
	return n
}

// between counts the units from one offset to another.
func (l *Lines) between(from, to int, unit Unit) int {
	before := func(at int) int { return l.counts[at/stride][unit] + count(l.src[at-at%stride:at], unit) }
	switch {
	case unit == Bytes:
		return to - from
	case l.counts == nil:
		return count(l.src[from:to], unit)
	}
	return before(to) - before(from)
}

// Count returns the number of lines. Text that ends in a line ending has an empty last line.
func (l *Lines) Count() int { return len(l.starts) }

// Line returns the span of line n, without its ending.
func (l *Lines) Line(n int) Span {
	if n+1 == len(l.starts) {
		return Span{l.starts[n], len(l.src)}
	}
	return Span{l.starts[n], l.starts[n] + len(strings.TrimRight(l.src[l.starts[n]:l.starts[n+1]], "\r\n"))}
}

// Position returns where offset is.
func (l *Lines) Position(offset int, unit Unit) Position {
	offset = min(max(offset, 0), len(l.src))
	n := sort.SearchInts(l.starts, offset+1) - 1
	return Position{n, l.between(l.starts[n], min(offset, l.Line(n).End), unit)}
}

// Offset returns the offset of p. A position past the end of its line, or of the text, means that end;
// one inside a character means the start of that character.
func (l *Lines) Offset(p Position, unit Unit) int {
	if p.Line >= len(l.starts) {
		return len(l.src)
	}
	line := l.Line(max(p.Line, 0))
	at := line.Start + sort.Search(line.Len(), func(i int) bool { return l.between(line.Start, line.Start+i+1, unit) > p.Column })
	for at > line.Start && at < line.End && !utf8.RuneStart(l.src[at]) {
		at--
	}
	return at
}
