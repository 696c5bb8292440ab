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

// guessRetyped adds help and a fix to a value of the wrong type, where its plain conversion is not what is wanted.
func guessRetyped(p *lint.Pass, problem tree.SchemaError, f *lint.Finding) {
	n, schema := problem.Node, problem.Schema
	if f.Help == "" && len(schema.Enum) > 0 && len(schema.Enum) <= 12 {
		f.Help = "use " + text.QuoteList(schema.EnumValues(), "or")
	}
	if f.Fixes != nil || p.Doc.Broken() || n.Style != tree.JSON {
		return
	}
	if suggestion := suggestScalar(n, schema); suggestion != "" {
		f.Fixes = lint.UnsafeFix("Change to "+suggestion, text.Edit{Span: n.Span, New: suggestion})
	} else if key := keyToHold(n, schema); key != "" {
		f.Fixes = lint.UnsafeFix("Put it under "+text.Quote(key), text.Insert(n.Span.Start, "{"+tree.QuoteJSON(key)+": "), text.Insert(n.Span.End, "}"))
	} else if words := n.Strings(); n.Name() == "command" && len(words) > 1 && p.Kind.Is(model.KindMCP|model.KindSidecar) {
		f.Help, f.Fixes = `put the executable in "command", and the rest in "args"`, SplitCommandLine(n, words, n.Parent.Get("args"))
	}
}

// suggestScalar returns the JSON for a yes or a no, or for a known mistake, that was written in another type.
func suggestScalar(n *tree.Node, schema *tree.Schema) string {
	written := strings.ToLower(n.Text)
	for _, mistake := range schema.Mistakes {
		if len(schema.Enum) > 0 && mistake.Written == written && mistake.Suggestion != "" {
			return tree.QuoteJSON(mistake.Suggestion)
		}
	}
	switch {
	case schema.Kinds != tree.Bool:
	case slices.Contains([]string{"yes", "on", "1"}, written):
		return "true"
	case slices.Contains([]string{"no", "off", "0"}, written):
		return "false"
	}
	return ""
}

// keyToHold returns the key that a registry's bare path, or its bare list of entries, belongs under.
func keyToHold(n *tree.Node, schema *tree.Schema) string {
	switch {
	case n.Is(tree.String) && schema.Field("path") != nil && schema.Field("path").Missing.Level != 0:
		return "path"
	case n.Is(tree.Array) && schema.Field("entries") != nil:
		return "entries"
	}
	return ""
}
