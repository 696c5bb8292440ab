package lint

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
)

// Edits gathers the fixes of sorted findings that can be applied together, and counts them.
// A fix that meets what another changes waits for the next round, when it is worked out afresh.
func Edits(src string, findings []Finding, unsafe bool) (edits []text.Edit, fixes int) {
	taken := make(claims, 2*len(src)+3)
	for i := range findings {
		fix := findings[i].Fix(unsafe)
		if fix == nil || slices.ContainsFunc(fix.Edits, func(e text.Edit) bool { return slices.Contains(taken.of(e), true) }) {
			continue
		}
		for _, e := range fix.Edits {
			claimed := taken.of(e)
			for at := range claimed {
				claimed[at] = true
			}
		}
		edits = append(edits, fix.Edits...)
		fixes++
	}
	return edits, fixes
}

// claims has two places for each byte, its halves, so that replacements may be neighbours
// while an insertion, which takes half of the byte on either side, meets both.
type claims []bool

func (c claims) of(e text.Edit) claims {
	if e.Span.Len() == 0 {
		return c[2*e.Span.Start : 2*e.Span.Start+2]
	}
	return c[2*e.Span.Start+1 : 2*e.Span.End+1]
}
