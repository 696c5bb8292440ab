package commonmark

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Most of a body names no file, and goldmark need not read it. An unindented line after a blank one, or a heading or bullet, ends every
// paragraph, list item and quote, so the passage that it begins can affect later ones only by opening or closing
// a fence or a comment. An excerpt therefore has the passages that are wanted, and of the others only what might do
// that. goldmark still decides what everything in it is. A fuzz test holds it to the result for the whole body.

// excerpt returns the lines of part that decide what is at some sorted offsets.
func excerpt(src string, part text.Span, wanted []int) (kept lines) {
	wanted = append(markersWithContext(src, text.Span{Start: part.Start, End: wanted[len(wanted)-1]}), wanted...)
	slices.Sort(wanted)
	passage, isWanted, afterBlank := part.Start, false, false
	for line := lineFrom(src, part.Start, part); line.Len() > 0; line = lineFrom(src, line.End, part) {
		s := line.In(src)
		if afterBlank && s[0] > ' ' || interrupts(s) {
			if isWanted {
				kept.add(line) // it may end code that a list holds and no fence closes
			}
			if passage, isWanted = line.Start, false; len(wanted) == 0 {
				kept.addClosingFences(src, text.Span{Start: line.End, End: part.End})
				break
			}
		}
		for ; len(wanted) > 0 && wanted[0] < line.End; wanted = wanted[1:] {
			isWanted = true
		}
		if afterBlank = s == "\n" || s == "\r\n"; isWanted {
			kept.add(text.Span{Start: passage, End: line.End})
		} else if isFence(s) {
			kept.add(line)
		}
	}
	return kept
}

func lineFrom(src string, start int, part text.Span) text.Span {
	if n := strings.IndexByte(src[start:part.End], '\n'); n >= 0 {
		return text.Span{Start: start, End: start + n + 1}
	}
	return text.Span{Start: start, End: part.End}
}

// lines are runs of whole lines, in order.
type lines []text.Span

func (l *lines) add(s text.Span) {
	for n := len(*l) - 1; n >= 0 && (*l)[n].End >= s.Start; n-- {
		s.Start, *l = min(s.Start, (*l)[n].Start), (*l)[:n]
	}
	*l = append(*l, s)
}

// addClosingFences adds what may end the last code that is wanted. If one line does not, its like will not either.
func (l *lines) addClosingFences(src string, rest text.Span) {
	startsFence := func(at int) bool { return isFence(src[at:]) && src[at-1] <= ' ' }
	starts := append(Find(src, rest, '`', startsFence), Find(src, rest, '~', startsFence)...)
	slices.Sort(starts)
	previous := ""
	for _, at := range starts {
		line := lineFrom(src, at, rest)
		if line.Start = len(strings.TrimRight(src[:at], " ")); src[line.Start-1] == '\n' && line.In(src) != previous && strings.Trim(line.In(src), "`~ \t\r\n") == "" {
			l.add(line)
			previous = line.In(src)
		}
	}
}

// interrupts recognises an unindented heading or bullet, which needs no blank line before it.
func interrupts(line string) bool {
	rest := line
	switch line[0] {
	case '-', '*':
		rest = line[1:]
	case '#':
		rest = strings.TrimLeft(line, "#")
	}
	marker := len(line) - len(rest)
	return marker > 0 && marker <= 6 && len(rest) > 1 && rest[0] == ' ' && rest[1] > ' '
}

func isFence(s string) bool { return strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~") }

// markersWithContext returns the offsets of what may open or close a comment, or a fence that is in a list or a quote.
func markersWithContext(src string, part text.Span) []int {
	isInnerFence := func(at int) bool {
		return isFence(src[at:]) && at > part.Start && src[at-1] != '\n' && src[at-1] != src[at]
	}
	return slices.Concat(
		Find(src, part, '`', isInnerFence), Find(src, part, '~', isInnerFence),
		Find(src, part, '<', func(at int) bool { return strings.HasPrefix(src[at:], "<!--") }),
		Find(src, part, '>', func(at int) bool { return strings.HasSuffix(src[:at], "--") }),
	)
}

// Find returns the offsets in part at which c occurs and a test holds.
func Find(src string, part text.Span, c byte, holds func(at int) bool) (offsets []int) {
	for at := part.Start; ; at++ {
		n := strings.IndexByte(src[at:part.End], c)
		if n < 0 {
			return offsets
		}
		if at += n; holds(at) {
			offsets = append(offsets, at)
		}
	}
}
