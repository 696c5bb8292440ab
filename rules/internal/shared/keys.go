package shared

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// AddKeys returns the fix that puts keys and their values, given in turn, at the top of the frontmatter.
func AddKeys(p *lint.Pass, title string, pairs ...string) []lint.Fix {
	newline, root := text.Newline(p.Text), p.Tree()
	var entries []string
	for pair := range slices.Chunk(pairs, 2) {
		entries = append(entries, pair[0]+": "+tree.ScalarYAML(pair[1]))
	}
	var edit text.Edit
	switch {
	case p.Frontmatter.State == model.NoFrontmatter:
		edit = text.Insert(0, "---"+newline+strings.Join(entries, newline)+newline+"---"+newline+newline)
	case len(root.Members()) > 0 && root.Style == tree.Flow:
		edit = text.Insert(root.Span.Start+1, strings.Join(entries, ", ")+", ")
	case len(root.Members()) > 0:
		first := root.Items[0].Whole().Start
		indent := text.Indent(p.Text, first)
		edit = text.Insert(text.LineAt(p.Text, first).Start, indent+strings.Join(entries, newline+indent)+newline)
	default:
		edit = text.Insert(p.Frontmatter.YAML.Start, strings.Join(entries, newline)+newline)
	}
	return lint.UnsafeFix(title, edit)
}

// IsMisspelt reports whether an unknown key of the top level was taken for one of these.
func IsMisspelt(p *lint.Pass, keys ...string) bool {
	return slices.ContainsFunc(p.SchemaErrors, func(problem tree.SchemaError) bool {
		return problem.Kind == tree.UnknownKey && problem.Node.Parent == p.Tree() && slices.Contains(keys, problem.Suggestion)
	})
}

// IsSet reports whether a member is there, and is neither null nor a blank string.
func IsSet(n *tree.Node) bool {
	return n != nil && !n.Is(tree.Null) && (!n.Is(tree.String) || strings.TrimSpace(n.Text) != "")
}

// ManifestOf returns the manifest in a plugin's folder, or nil.
func ManifestOf(p *lint.Pass, plugin string) *model.File {
	if plugin == "" {
		return nil
	}
	for _, sub := range append(slices.Clone(antigravity.ManifestFolders), ".") {
		if manifest := p.Load(filepath.Join(plugin, sub, "plugin.json"), model.KindPlugin); manifest != nil {
			return manifest
		}
	}
	return nil
}

// NameSpan returns the value of a file's "name", or the whole file if it has none.
func NameSpan(f *model.File) text.Span {
	if name := f.Tree().Get("name"); name != nil {
		return name.Inner()
	}
	return text.Span{}
}
