package shared

import (
	"fmt"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
)

// LostToComment returns what follows an unquoted value and was meant as part of it: "#42", or "# of rows" in
// mid-sentence. A spaced comment that starts with a capital, or follows a finished sentence, is taken as meant.
func LostToComment(p *lint.Pass, value *tree.Node) text.Span {
	if !value.Is(tree.String) || value.Style != tree.Plain || !strings.HasPrefix(strings.TrimLeft(p.Text[value.Span.End:], " \t"), "#") {
		return text.Span{}
	}
	rest := text.Trim(p.Text, text.Span{Start: value.Span.End, End: text.LineAt(p.Text, value.Span.End).End})
	comment := rest.In(p.Text)
	if spaced, ok := strings.CutPrefix(comment, "# "); ok {
		if strings.HasSuffix(value.Text, ".") || !strings.HasSuffix(spaced, ".") || spaced[:1] != strings.ToLower(spaced[:1]) {
			return text.Span{}
		}
	}
	return rest
}

// ReportDuplicates reports a name that other files of the kind have too.
func ReportDuplicates(p *lint.Pass, noun, consequence string) {
	if len(p.Duplicates) == 0 {
		return
	}

	other := p.Duplicates[0]
	f := lint.Finding{Span: NameSpan(p.File), Severity: lint.Note}
	for _, duplicate := range p.Duplicates {
		if f.Severity == lint.Note && !isSameText(duplicate.Text, p.Text) {
			f.Severity, other = lint.Warning, duplicate
		}
		f.Related = append(f.Related, p.Relate(duplicate, NameSpan(duplicate), "the other "+noun))
	}
	f.Message = fmt.Sprintf("another %s is also named %s, %s", noun, text.Quote(p.Name), consequence)
	f.Help = "rename or remove this one or " + ShownPath(p, other.Path)
	if f.Severity == lint.Note {
		f.Message = fmt.Sprintf("the %s %s has an identical copy", noun, text.Quote(p.Name))
		f.Help = "keep this one or " + ShownPath(p, other.Path) + ", so that the two cannot drift apart"
	}
	p.Report(f)
}

func isSameText(a, b string) bool {
	plain := func(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")) }
	return a == b || plain(a) == plain(b)
}

// Truncation describes a text that is cut at an offset.
func Truncation(p *lint.Pass, subject, advice string, size, limit, cutAt int) lint.Finding {
	return lint.Finding{
		Span:    text.LineAt(p.Text, cutAt),
		Message: fmt.Sprintf("%s over %s bytes, so the agent sees nothing after this line", subject, text.Number(limit)),
		Help:    fmt.Sprintf("it has at least %s bytes; %s", text.Number(size), advice),
	}
}
