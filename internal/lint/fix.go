package lint

import (
	"slices"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Merge gathers the fixes of sorted findings that can be applied together into one, and counts them.
// A fix that meets what another changes waits for the next round, when it is worked out afresh.
func Merge(src string, findings []Finding, unsafe bool) (all Fix, fixes int) {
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
		all.Edits, all.DropsBOM = append(all.Edits, fix.Edits...), all.DropsBOM || fix.DropsBOM
		fixes++
	}
	return all, fixes
}

// Apply returns a file as it would be saved after the fix.
func (fix *Fix) Apply(f *model.File) string {
	if fix.DropsBOM {
		return text.Apply(f.Text, fix.Edits)
	}
	return f.BOM + text.Apply(f.Text, fix.Edits)
}

// mayDamage reports whether a fix edits text whose meaning is in doubt, or would lose a byte that is not UTF-8.
func (p *Pass) mayDamage(fix Fix) bool {
	return p.Conflict.Len() > 0 || slices.ContainsFunc(fix.Edits, func(e text.Edit) bool {
		return p.Doc.Guessed(e.Span) || !utf8.ValidString(e.Span.In(p.Text)) && utf8.ValidString(e.New)
	})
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
