// Package suite parses the manifest, the cases and the reports of agent-test suites.
package suite

import (
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/suite"
)

// ParseManifest reads agent-test-suites.json.
func ParseManifest(f *model.File, env *model.Env) {
	suites := &model.Suites{Base: f.Workspace}
	if base, isUsual := strings.CutSuffix(f.Dir(), filepath.FromSlash("/"+suite.ManifestDir)); isUsual {
		suites.Base = base
	}
	f.Content = suites
	if f.Doc.Broken() {
		f.SchemaErrors = nil // a malformed manifest gets one finding, for its syntax
	}
	for _, list := range f.Tree().Members() {
		if !list.Is(tree.Array) {
			continue
		}
		s := &model.Suite{Node: list}
		for _, node := range list.Items {
			if node.Is(tree.Object) {
				s.Entries = append(s.Entries, parseEntry(f, env, node, suites.Base))
			}
		}
		suites.All = append(suites.All, s)
	}
}

func parseEntry(f *model.File, env *model.Env, node *tree.Node, base string) *model.SuiteEntry {
	required, isBoolean := node.Get("required").Boolean()
	entry := &model.SuiteEntry{Node: node, ID: suite.ID(node.Get("id").Str()), Required: required || !isBoolean}
	path := node.Get("case")
	if strings.TrimSpace(path.Str()) == "" {
		return entry
	}
	entry.Case = &model.Reference{Span: path.Inner(), Written: path.Text, Rewrite: func(to string) text.Edit { return path.Set(to) }}
	entry.Case.Resolve(env.FS, base)
	f.References = append(f.References, entry.Case)
	if entry.Case.Exists() && !entry.Case.IsDir() && disk.Contains(base, entry.Case.Path) {
		f.Declared = append(f.Declared, model.DeclaredPath{Path: entry.Case.Path, Kind: model.KindSuiteCase})
	}
	return entry
}

// ParseReport reads the status lines of a report.
func ParseReport(f *model.File, _ *model.Env) { f.Content = suite.ParseReport(f.Text) }
