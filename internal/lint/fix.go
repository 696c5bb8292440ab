package lint

import (
	"slices"

	"github.com/aglint/aglint/internal/text"
)

// Edits gathers the fixes of sorted findings that can be applied together, and counts them.
// A fix that touches what another changes waits for the next round, when it is worked out afresh.
func Edits(src string, findings []Finding, unsafe bool) (edits []text.Edit, fixes int) {
	taken := make([]bool, len(src)+1)
	clashes := func(e text.Edit) bool { return slices.Contains(taken[e.Span.Start:e.Span.End+1], true) }
	for i := range findings {
		fix := findings[i].Fix(unsafe)
		if fix == nil || slices.ContainsFunc(fix.Edits, clashes) {
			continue
		}
		for _, e := range fix.Edits {
			for at := e.Span.Start; at < max(e.Span.End, e.Span.Start+1); at++ {
				taken[at] = true
			}
		}
		edits = append(edits, fix.Edits...)
		fixes++
	}
	return edits, fixes
}
