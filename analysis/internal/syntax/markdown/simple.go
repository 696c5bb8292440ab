package markdown

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// scanSimple reads the commonest body many times faster than goldmark: one in which block structure cannot
// hide anything, and every backtick and bracket closes on its own line. ok is false for any other.
// A fuzz test holds it to what goldmark gives.
func scanSimple(items []Item, src string, body text.Span) (_ []Item, ok bool) {
	s := body.In(src)
	if len(s) > maxBody || strings.Contains(s, "    ") || strings.Contains(s, "~~~") || strings.Contains(s, "``") {
		return nil, false
	}
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\t', '\\', '<', '@':
			return nil, false
		case '\r':
			if !strings.HasPrefix(s[i:], "\r\n") {
				return nil, false
			}
		case '`':
			end := closing(s, i+1, '`')
			if end < 0 {
				return nil, false
			}
			items = appendCode(items, src, text.Span{Start: i + 1, End: end}.Shift(body.Start), body.Start+i)
			i = end
		case '[':
			link, isLink := simpleLink(s, i)
			if !isLink {
				return nil, false
			}
			i = link.Span.End
			link.Span, link.Start = link.Span.Shift(body.Start), link.Start+body.Start
			items = append(items, link)
		}
	}
	return items, true
}

// closing returns the offset of the next end, or -1 if anything with a meaning of its own comes first.
func closing(s string, from int, end byte) int {
	for i := from; i < len(s); i++ {
		switch c := s[i]; {
		case c == end:
			return i
		case c < ' ', end != '`' && (c == '`' || c == '[' || c == '<' || c == '\\'), end == ')' && (c == ' ' || c == '('):
			return -1
		}
	}
	return -1
}

// simpleLink reads [label](destination) from the bracket at start.
func simpleLink(s string, start int) (Item, bool) {
	label := closing(s, start+1, ']')
	if label < 0 || !strings.HasPrefix(s[label:], "](") {
		return Item{}, false
	}
	destination := text.Span{Start: label + len("](")}
	destination.End = closing(s, destination.Start, ')')
	if start > 0 && s[start-1] == '!' {
		start--
	}
	return Item{Kind: Link, Span: destination, Start: start}, destination.Len() > 0
}
