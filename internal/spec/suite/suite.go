// Package suite holds the conventions of Shiplight's agent tests, which both the linter and the gate follow.
// They are not Google's, and Antigravity reads none of these files.
package suite

import (
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// The names that the runner gives its files.
const (
	ManifestName  = "agent-test-suites.json"
	ManifestDir   = "tests/agent"
	ReportsFolder = "agent-test-reports"
)

var (
	refused   = tree.Consequence{Level: tree.Error, Text: "the runner refuses the whole manifest"}
	defaulted = tree.Consequence{Level: tree.Warning, Text: "the runner silently uses the default"}
)

// ManifestFormat is agent-test-suites.json.
var ManifestFormat = &antigravity.Format{
	Syntax:      antigravity.JSON,
	Doc:         "Suites of agent tests. Every top-level key names a suite.",
	Skeleton:    "{\n  \"${1:smoke}\": [\n    {\"id\": \"${2:my-case}\", \"case\": \"tests/agent/${3:my-case}.md\"}\n  ]\n}\n",
	Unparseable: refused,
	BOM:         antigravity.Support{Before: tree.Warning},
	Schema: &tree.Schema{
		Kinds: tree.Object, NotNull: true, Wrong: refused,
		Unknown:  tree.Consequence{Level: tree.Warning, Text: "the runner ignores it"},
		Repeated: tree.Consequence{Level: tree.Warning, Text: "the runner drops this one"},
		Values: &tree.Schema{Kinds: tree.Array, NotNull: true, Items: &tree.Schema{
			Kinds: tree.Object, NotNull: true,
			Fields: []tree.Field{
				{Name: "id", Schema: tree.AnyString, Missing: refused, Doc: "Names the case's reports, in lower case with dashes."},
				{Name: "case", Schema: tree.AnyPath, Missing: refused, Doc: "The case file, from the folder in which the runner starts."},
				{Name: "required", Schema: &tree.Schema{Kinds: tree.Bool, NotNull: true, Wrong: defaulted}, Default: "true", Doc: "Whether the suite fails unless this case passes."},
				{Name: "timeout_minutes", Schema: &tree.Schema{Kinds: tree.Number, NotNull: true, Wrong: defaulted}, Default: "30", Doc: "How long the case may run."},
			},
			Mistakes: []tree.Mistake{
				{Written: "timeout", Suggestion: "timeout_minutes"},
				{Written: "optional", Help: `write "required": false`},
				{Written: "path", Suggestion: "case", Safe: true},
				{Written: "file", Suggestion: "case", Safe: true},
				{Written: "name", Suggestion: "id"},
			},
		}},
	},
}

// TextFormat is a case or a report. The runner pastes the one into a prompt, and reads a line of the other.
var TextFormat = &antigravity.Format{Syntax: antigravity.Markdown}

// ID returns an id as the runner writes it: in lower case, with one dash for each run of other characters than a-z and 0-9.
func ID(written string) string {
	isOther := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	return strings.Join(strings.FieldsFunc(strings.ToLower(written), isOther), "-")
}
