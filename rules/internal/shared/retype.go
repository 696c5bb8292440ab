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
