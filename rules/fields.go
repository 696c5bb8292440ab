package rules

import (
	"cmp"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// These rules report what the walker found when it compared a file with its shape in the host table.

var fieldType = shapeRule("field-type", "value has the wrong type", tree.WrongType)

var fieldValue = shapeRule("field-value", "value is not one that the field accepts", tree.WrongValue)

var fieldUnknown = shapeRule("field-unknown", "key is misspelt, or means nothing here", tree.UnknownKey)

var fieldMissing = shapeRule("field-missing", "required key is missing or empty", tree.MissingKey)

var fieldRepeated = shapeRule("field-repeated", "key appears twice in one object", tree.RepeatedKey)

func shapeRule(name, summary string, kind tree.ProblemKind) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: lint.Error, Kinds: withContent, Run: func(p *lint.Pass) {
		for _, problem := range p.Problems {
			// After a syntax error, a key that seems to be missing may only have been lost.
			if problem.Kind == kind && (kind != tree.MissingKey || !p.Doc.Broken()) {
				p.Report(problemFinding(p, problem))
			}
		}
		if kind == tree.WrongValue {
			for _, r := range p.Invalid {
				p.Report(remarked(r))
			}
		}
	}}
}

func problemFinding(p *lint.Pass, problem tree.Problem) lint.Finding {
	f := lint.Finding{
		Severity: lint.SeverityOf(problem.Effect.Harm),
		Span:     problem.Span(),
		Message:  problem.Message(),
		Help:     problem.Advice(),
		Fixes:    lint.FixesOf(problem.Repair(p.Doc)),
	}
	if problem.Kind == tree.MissingKey && problem.Node.Is(tree.Object) && problem.Node.Parent == nil && p.Frontmatter.Opening.Len() > 0 {
		f.Span = p.Frontmatter.Opening
	}
	if problem.Kind == tree.WrongType {
		guessRetyped(p, problem, &f)
	}
	if p.Kind == model.KindSettings && problem.Kind == tree.UnknownKey && problem.Node.Parent.Name() == "rules" {
		f.Message, f.Help = "there is no rule named "+text.Quote(problem.Node.Name()), cmp.Or(f.Help, "aglint rules lists them")
	}
	if problem.Other != nil {
		f.Related = []lint.Related{{Span: problem.Other.Key.Inner(), Message: "it is repeated here"}}
	}
	return f
}
