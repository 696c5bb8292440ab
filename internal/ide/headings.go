package ide

import (
	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/text"
)

// sections nests each heading under the last higher one. The last section goes on until end.
func sections(all []commonmark.Heading, end int) []Symbol {
	var symbols []Symbol
	for len(all) > 0 {
		h, next := all[0], 1
		for next < len(all) && all[next].Level > h.Level {
			next++
		}
		span := text.Span{Start: h.Line.Start, End: end}
		if next < len(all) {
			span.End = all[next].Line.Start
		}
		symbols = append(symbols, Symbol{Name: symbolName(h.Title), Kind: HeadingSymbol, Span: span, Head: h.Line, Children: sections(all[1:next], span.End)})
		all = all[next:]
	}
	return symbols
}
