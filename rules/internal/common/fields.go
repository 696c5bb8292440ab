package common

import (
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/rules/internal/shared"
)

// These rules report what the walker found when it compared a file with its schema in Antigravity's facts.

var fieldType = schemaRule("field-type", "value has the wrong type", tree.WrongType)

var fieldValue = schemaRule("field-value", "value is not one that the field accepts", tree.WrongValue)

var fieldUnknown = schemaRule("field-unknown", "key is misspelt, or means nothing here", tree.UnknownKey)

var fieldMissing = schemaRule("field-missing", "required key is missing or empty", tree.MissingKey)

var fieldRepeated = schemaRule("field-repeated", "key appears twice in one object", tree.RepeatedKey)

func schemaRule(name, summary string, kind tree.SchemaErrorKind) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: lint.Error, Kinds: withContent, Run: func(p *lint.Pass) {
		for _, problem := range p.SchemaErrors {
			// After a syntax error, a key that seems to be missing may only have been lost.
			if problem.Kind == kind && (kind != tree.MissingKey || !p.Doc.Broken()) {
				p.Report(shared.SchemaFinding(p, problem))
			}
		}
		if kind == tree.WrongValue {
			for _, r := range p.Invalid {
				p.Report(shared.FindingOf(r))
			}
		}
	}}
}
