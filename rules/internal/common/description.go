package common

import (
	"fmt"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

var descriptionCut = &lint.Rule{
	Name:     "yaml-description-cut",
	Summary:  "unquoted # turns the rest of a description into a comment",
	Severity: lint.Warning,
	Kinds:    model.KindSkill | model.KindRule | model.KindWorkflow | model.KindAgent,
	Run:      checkDescriptionCut,
}

func checkDescriptionCut(p *lint.Pass) {
	description := p.Tree().Get("description")
	lost := shared.LostToComment(p, description)
	if lost.Len() == 0 {
		return
	}
	whole := description.Text + p.Text[description.Span.End:lost.End]
	f := lint.Finding{
		Span:    lost,
		Message: fmt.Sprintf("YAML takes %s for a comment, so the description ends before it", text.Quote(lost.In(p.Text))),
		Help:    "put the description in quotes",
		Fixes:   lint.UnsafeFix("Quote the description", text.Edit{Span: text.Span{Start: description.Span.Start, End: lost.End}, New: tree.ScalarYAML(whole)}),
	}
	// A sentence that starts before the # and ends after it can have been meant only whole.
	f.Fixes[0].Safe = strings.HasSuffix(whole, ".") && !strings.HasSuffix(description.Text, ".")
	p.Report(f)
}
