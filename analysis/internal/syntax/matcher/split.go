package matcher

import (
	"iter"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// split returns the flags that open a pattern, and its alternatives. regexp/syntax cannot give them:
// it keeps no positions, and factors common prefixes out.
func split(pattern string) (flags string, alternatives []model.Alternative) {
	if strings.HasPrefix(pattern, "(?i)") {
		flags = "(?i)"
	}
	whole := text.Span{Start: len(flags), End: len(pattern)}
	rest := whole.In(pattern)
	if strings.Count(rest, "(?") > strings.Count(rest, "(?:") || strings.Contains(rest, `\Q`) { // these reach across a "|"
		return flags, []model.Alternative{{Text: rest, Span: whole}}
	}
	return flags, alternativesIn(pattern, whole, 0)
}

func alternativesIn(pattern string, span text.Span, depth int) (all []model.Alternative) {
	const deepest = 4
	add := func(part text.Span) {
		part = withoutAnchors(pattern, part)
		if inner, ok := insideGroup(pattern, part); ok && depth < deepest {
			all = append(all, alternativesIn(pattern, inner, depth+1)...)
		} else if part.Len() > 0 {
			all = append(all, model.Alternative{Text: part.In(pattern), Span: part})
		}
	}
	start, open := span.Start, 0
	for at, c := range operators(pattern, span) {
		switch {
		case c == '(':
			open++
		case c == ')':
			open--
		case open == 0:
			add(text.Span{Start: start, End: at})
			start = at + 1
		}
	}
	add(text.Span{Start: start, End: span.End})
	return all
}

// operators yields the parentheses and bars of a span that are neither escaped nor in a character class.
func operators(pattern string, span text.Span) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		inClass := false
		for at := span.Start; at < span.End; at++ {
			switch c := pattern[at]; {
			case c == '\\':
				at++
			case c == '[' || c == ']':
				inClass = c == '['
			case !inClass && (c == '(' || c == ')' || c == '|') && !yield(at, c):
				return
			}
		}
	}
}

func withoutAnchors(pattern string, span text.Span) text.Span {
	if strings.HasPrefix(span.In(pattern), "^") {
		span.Start++
	}
	if s := span.In(pattern); strings.HasSuffix(s, "$") && !strings.HasSuffix(s, `\$`) {
		span.End--
	}
	return span
}

// insideGroup returns the content of a span that is one group from end to end.
func insideGroup(pattern string, span text.Span) (inner text.Span, ok bool) {
	opening := "("
	if s := span.In(pattern); strings.HasPrefix(s, "(?:") {
		opening = "(?:"
	} else if !strings.HasPrefix(s, "(") {
		return span, false
	}
	open := 0
	for at, c := range operators(pattern, span) {
		switch c {
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				return text.Span{Start: span.Start + len(opening), End: at}, at == span.End-1
			}
		}
	}
	return span, false
}

// unbalanced returns the parenthesis that has no partner.
func unbalanced(pattern string) text.Span {
	whole := text.Span{End: len(pattern)}
	var open []int
	for at, c := range operators(pattern, whole) {
		switch {
		case c == '(':
			open = append(open, at)
		case c == ')' && len(open) == 0:
			return text.Span{Start: at, End: at + 1}
		case c == ')':
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return whole
	}
	return text.Span{Start: open[0], End: open[0] + 1}
}
