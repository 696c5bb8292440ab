// Package shared holds what several families of rules use. A family never imports another.
package shared

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// RuleFor returns the function with which a family declares its rules for one kind of file.
func RuleFor(kind model.Kind) func(name, summary string, severity lint.Severity, run func(*lint.Pass)) *lint.Rule {
	return func(name, summary string, severity lint.Severity, run func(*lint.Pass)) *lint.Rule {
		return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: kind, Run: run}
	}
}

// SchemaFinding reports a difference from the schema.
func SchemaFinding(p *lint.Pass, problem tree.SchemaError) lint.Finding {
	f := lint.Finding{
		Severity: lint.SeverityOf(problem.Consequence.Level),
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
	if p.Kind == model.KindConfig && problem.Kind == tree.UnknownKey && problem.Node.Parent.Name() == "rules" {
		f.Message, f.Help = "there is no rule named "+text.Quote(problem.Node.Name()), cmp.Or(f.Help, "aglint rules lists them")
	}
	if problem.Other != nil {
		f.Related = []lint.Related{{Span: problem.Other.Key.Inner(), Message: "it is repeated here"}}
	}
	return f
}

// FindingOf reports what a parser had to say.
func FindingOf(r model.Message) lint.Finding {
	return lint.Finding{Span: r.Span, Message: r.Text, Help: r.Help}
}

// SuggestName adds what a part of a string was probably meant as, if any of names is close, and reports whether one is.
func SuggestName(f *lint.Finding, node *tree.Node, start, end int, names []string) bool {
	suggestion, unambiguous := text.Nearest(node.Text[start:end], names)
	if suggestion != "" {
		f.Help = "did you mean " + text.Quote(suggestion) + "?"
		f.Fixes = []lint.Fix{{Title: "Change to " + text.Quote(suggestion), Safe: unambiguous, Edits: []text.Edit{node.Replace(start, end, suggestion)}}}
	}
	return suggestion != ""
}

// AsGuess marks the fixes of a finding as unsafe.
func AsGuess(f *lint.Finding) {
	for i := range f.Fixes {
		f.Fixes[i].Safe = false
	}
}

// BorrowedTool recognises another product's tool in any case, and with arguments as in Bash(git:*).
func BorrowedTool(name string) *antigravity.ForeignTool {
	name, _, _ = strings.Cut(name, "(")
	if foreign := antigravity.ForeignToolNamed(name); foreign != nil {
		return foreign
	}
	if i := slices.IndexFunc(antigravity.ForeignTools, func(t antigravity.ForeignTool) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return &antigravity.ForeignTools[i]
	}
	return nil
}
