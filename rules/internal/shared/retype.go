package shared

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// guessRetyped adds help and a fix to a value of the wrong type, where its plain conversion is not what is wanted.
func guessRetyped(p *lint.Pass, problem tree.Problem, f *lint.Finding) {
	n, shape := problem.Node, problem.Shape
	if f.Help == "" && len(shape.Enum) > 0 && len(shape.Enum) <= 12 {
		f.Help = "use " + text.QuoteList(shape.EnumValues(), "or")
	}
	if f.Fixes != nil || p.Doc.Broken() || n.Style != tree.JSON {
		return
	}
	if meant := scalarMeant(n, shape); meant != "" {
		f.Fixes = lint.UnsafeFix("Change to "+meant, text.Edit{Span: n.Span, New: meant})
	} else if key := keyToHold(n, shape); key != "" {
		f.Fixes = lint.UnsafeFix("Put it under "+text.Quote(key), text.Insert(n.Span.Start, "{"+tree.QuoteJSON(key)+": "), text.Insert(n.Span.End, "}"))
	} else if words := wordsIn(n); n.Name() == "command" && len(words) > 1 && p.Kind.Is(model.KindMCP|model.KindSidecar) {
		f.Help, f.Fixes = `put the executable in "command", and the rest in "args"`, SplitCommandLine(n, words, n.Parent.Get("args"))
	}
}

// scalarMeant returns the JSON for a yes or a no, or for a known mistake, that was written in another type.
func scalarMeant(n *tree.Node, shape *tree.Shape) string {
	written := strings.ToLower(n.Text)
	for _, mistake := range shape.Mistakes {
		if len(shape.Enum) > 0 && mistake.Written == written && mistake.Meant != "" {
			return tree.QuoteJSON(mistake.Meant)
		}
	}
	switch {
	case shape.Kinds != tree.Bool:
	case slices.Contains([]string{"yes", "on", "1"}, written):
		return "true"
	case slices.Contains([]string{"no", "off", "0"}, written):
		return "false"
	}
	return ""
}

// keyToHold returns the key that a registry's bare path, or its bare list of entries, belongs under.
func keyToHold(n *tree.Node, shape *tree.Shape) string {
	switch {
	case n.Is(tree.String) && shape.Field("path") != nil && shape.Field("path").Missing.Harm != 0:
		return "path"
	case n.Is(tree.Array) && shape.Field("entries") != nil:
		return "entries"
	}
	return ""
}

// wordsIn returns the items of a list of strings, and nil for anything else.
func wordsIn(list *tree.Node) []string {
	var words []string
	for _, item := range list.Elements() {
		if !item.Is(tree.String) {
			return nil
		}
		words = append(words, item.Text)
	}
	return words
}
