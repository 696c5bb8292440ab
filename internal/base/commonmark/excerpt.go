package commonmark

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Most of a body names no file, and goldmark need not read it. An unindented line after a blank one ends every
// paragraph, list item and quote, so the passage that it begins can affect later ones only by opening or closing
// a fence or a comment. An excerpt therefore has the passages that are wanted, and of the others only what might do
// that. goldmark still decides what everything in it is. A fuzz test holds it to the result for the whole body.

// excerpt returns the lines of part that decide what is at some sorted offsets.
func excerpt(src string, part text.Span, wanted []int) (kept []text.Span) {
	last := wanted[len(wanted)-1]
	wanted = append(markersWithContext(src, text.Span{Start: part.Start, End: last}), wanted...)
	slices.Sort(wanted)
	keep := func(s text.Span) {
		for len(kept) > 0 && kept[len(kept)-1].End >= s.Start {
			s.Start, kept = min(s.Start, kept[len(kept)-1].Start), kept[:len(kept)-1]
		}
		kept = append(kept, s)
	}
	passage, isWanted, afterBlank, closing := part.Start, false, false, ""
	for line := (text.Span{Start: part.Start, End: part.Start}); line.End < part.End; {
		line = text.Span{Start: line.End, End: part.End}
		if n := strings.IndexByte(line.In(src), '\n'); n >= 0 {
			line.End = line.Start + n + 1
		}
		s := line.In(src)
		if afterBlank && s[0] > ' ' {
			if isWanted {
				keep(line) // it may end code that a list holds and no fence closes
			}
			passage, isWanted = line.Start, false
		}
		for ; len(wanted) > 0 && wanted[0] < line.End; wanted = wanted[1:] {
			isWanted = true
		}
		if afterBlank = s == "\n" || s == "\r\n"; isWanted {
			keep(text.Span{Start: passage, End: line.End})
		} else if len(wanted) > 0 && isFence(s) {
			keep(line)
		} else if fence := strings.TrimLeft(s, " "); len(wanted) == 0 && isFence(fence) && strings.Trim(fence, "`~ \t\r\n") == "" && s != closing {
			keep(line) // it may end the last code that is wanted
			closing = s
		}
	}
	return kept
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
