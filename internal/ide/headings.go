package ide

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// heading is a line of Markdown that begins with one to six "#".
type heading struct {
	level int
	title string
	line  text.Span
}

// headings returns the first few headings of a Markdown body, apart from those in fenced code.
func headings(src string, body text.Span, most int) []heading {
	var found []heading
	fence := ""
	for at := body.Start; at < body.End && len(found) < most; at = text.NextLine(src, at) {
		line := text.Span{Start: at, End: max(at, text.LineAt(src, at).End)}
		s := strings.TrimSpace(line.In(src))
		if s == "" {
			continue
		}
		rest := strings.TrimLeft(s, s[:1])
		marker := s[:len(s)-len(rest)]
		isCode := strings.HasPrefix(line.In(src), "    ") || src[at] == '\t'
		switch {
		case fence != "":
			if rest == "" && strings.HasPrefix(marker, fence) {
				fence = ""
			}
		case strings.HasPrefix(marker, "~~~"), strings.HasPrefix(marker, "```") && !strings.Contains(rest, "`"):
			fence = marker
		case s[0] == '#' && len(marker) <= 6 && !isCode && strings.IndexAny(rest, " \t") == 0:
			if open := strings.TrimRight(rest, "#"); strings.HasSuffix(open, " ") {
				rest = open
			}
			found = append(found, heading{len(marker), rest, line})
		}
	}
	return found
}

// sections nests each heading under the last higher one. The last section goes on until end.
func sections(all []heading, end int) []Symbol {
	var symbols []Symbol
	for len(all) > 0 {
		h, next := all[0], 1
		for next < len(all) && all[next].level > h.level {
			next++
		}
		span := text.Span{Start: h.line.Start, End: end}
		if next < len(all) {
			span.End = all[next].line.Start
		}
		symbols = append(symbols, Symbol{Name: symbolName(h.title), Kind: HeadingSymbol, Span: span, Head: h.line, Children: sections(all[1:next], span.End)})
		all = all[next:]
	}
	return symbols
}
