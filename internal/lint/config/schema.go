package config

import (
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// FormatOf returns the format of a kind of file. That of .aglint.yaml is made here, since its schema names the rules.
func FormatOf(kind model.Kind, rules []*lint.Rule) *antigravity.Format {
	if kind != model.KindConfig {
		return kind.Info().Format
	}
	refused := tree.Consequence{Level: tree.Error}
	threshold := []tree.Choice{{Value: "note"}, {Value: "warning"}, {Value: "error"}}
	synonyms := []tree.Mistake{{Written: "warn", Suggestion: "warning", Safe: true}, {Written: "info", Suggestion: "note", Safe: true}}
	severity := &tree.Schema{Kinds: tree.String, NotNull: true, Enum: append([]tree.Choice{{Value: "off"}}, threshold...), Mistakes: synonyms}
	severities := &tree.Schema{Kinds: tree.Object}
	ruleName := &tree.Schema{Kinds: tree.String}
	for _, r := range rules {
		severities.Fields = append(severities.Fields, tree.Field{Name: r.Name, Schema: severity, Doc: r.Summary, Default: r.Severity.String()})
		ruleName.Enum = append(ruleName.Enum, tree.Choice{Value: r.Name, Doc: r.Summary})
	}
	listOf := func(item *tree.Schema) *tree.Schema { return &tree.Schema{Kinds: tree.Array, Items: item} }
	entries := func(fields ...tree.Field) *tree.Schema {
		return listOf(&tree.Schema{Kinds: tree.Object, NotNull: true, Fields: fields})
	}
	platform := &tree.Schema{
		Kinds:    tree.String,
		Enum:     []tree.Choice{{Value: antigravity.Linux}, {Value: antigravity.Darwin, Doc: "macOS"}, {Value: antigravity.Windows, Doc: "Turns on the cmd.exe checks."}},
		Mistakes: []tree.Mistake{{Written: "macos", Suggestion: antigravity.Darwin, Safe: true}},
	}
	return &antigravity.Format{
		Syntax:      antigravity.YAML,
		Doc:         "Settings for aglint. Each file uses its nearest one, and paths in it start at its own folder.",
		Skeleton:    "version: 1\nrules:\n  ${1:skill-name-mismatch}: ${2:\"off\"}\n",
		Unparseable: refused,
		BOM:         antigravity.Support{Since: antigravity.Always},
		Schema: &tree.Schema{Kinds: tree.Object, Wrong: refused, Unknown: refused, Repeated: refused, Fields: []tree.Field{
			{Name: "version", Schema: tree.AnyInteger, Default: "1", Doc: "The version of this file's format."},
			{
				Name: "target-version", Default: antigravity.Newest.String(), Doc: "The Antigravity CLI version to check for.",
				Schema: &tree.Schema{Kinds: tree.String, Hints: []tree.Choice{{Value: antigravity.Newest.String(), Doc: "The newest known."}}},
			},
			{Name: "platforms", Schema: listOf(platform), Default: "linux, darwin and the system in use", Doc: "The systems that commands must work on."},
			{Name: "fail-on", Schema: &tree.Schema{Kinds: tree.String, Enum: threshold, Mistakes: synonyms}, Default: "error", Doc: "The lowest severity that makes a run exit 1."},
			{Name: "baseline", Schema: tree.AnyPath, Doc: "A file of accepted findings to hide, made by `aglint check --write-baseline FILE`."},
			{Name: "exclude", Schema: listOf(tree.AnyPath), Doc: "Globs of files and folders that are not checked, even when named."},
			{Name: "rules", Schema: severities, Doc: "A severity for each rule, or `off`."},
			{Name: "overrides", Doc: "Severities for some paths only. A later entry wins.", Schema: entries(
				tree.Field{Name: "paths", Schema: listOf(tree.AnyPath), Missing: refused, Doc: "Globs of the files and folders that it is for."},
				tree.Field{Name: "rules", Schema: severities, Missing: refused, Doc: "A severity for each rule, or `off`."},
			)},
			{Name: "ignore", Doc: "Findings to suppress, for files that cannot hold a comment.", Schema: entries(
				tree.Field{Name: "rule", Schema: ruleName, Missing: refused, Doc: "The rule to suppress."},
				tree.Field{Name: "path", Schema: tree.AnyPath, Missing: refused, Doc: "The file, or a glob."},
				tree.Field{Name: "at", Schema: tree.AnyString, Default: "the whole file", Doc: "A JSON Pointer; it covers all that is below it."},
				tree.Field{Name: "reason", Schema: tree.AnyString, Missing: refused, Doc: "Why the finding is wrong or accepted."},
			)},
			{Name: "known", Doc: "Names that are newer than this release of aglint.", Schema: &tree.Schema{Kinds: tree.Object, Fields: []tree.Field{
				{Name: "events", Schema: tree.StringList, Doc: "Hook events to accept."},
				{Name: "tools", Schema: tree.StringList, Doc: "Tool names to accept."},
			}}},
			{Name: "policies", Schema: listOf(tree.AnyPath), Default: defaultPolicies, Doc: "Globs of the Python files in which SDK policies are looked for."},
		}},
	}
}
