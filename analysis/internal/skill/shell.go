package skill

import (
	"strings"

	"github.com/aglint/aglint/analysis/internal/markdown"
	"github.com/aglint/aglint/internal/text"
)

func mayRunScript(code string) bool {
	return strings.Contains(code, "scripts/") || strings.Contains(code, "skills/")
}

func (r *resolver) codeBlock(markdown.Item) {}

func (r *resolver) commands(span, around text.Span) {
	for _, word := range strings.Fields(span.In(r.file.Text)) {
		if start := span.Start + strings.Index(span.In(r.file.Text), word); isLiteral(word) && isScript(word) && concernsSkill(word) {
			r.add(markdown.Literal(r.file.Text, text.Span{Start: start, End: start + len(word)}), mention{form: executed, around: around})
			return
		}
	}
}
