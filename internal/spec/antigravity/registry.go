package antigravity

import "github.com/aglint/aglint/internal/base/tree"

const discoveryDocs = "official, antigravity.google/docs/customization-discovery"

// Versions in which registries changed, by the CLI changelog.
const (
	RegistryOneLevelSince Version = 1_002_010 // before it, an entry's folder was scanned at every depth
	RegistryConfinedSince Version = 1_005_002 // a workspace's skills and plugins must lie inside its repository
)

// RegistryFormat is skills.json, rules.json and the other RegistryNames.
var RegistryFormat = &Format{
	Syntax:      JSON,
	Doc:         "More places to load one kind of customization from, besides its standard folder.",
	Skeleton:    "{\n  \"entries\": [{\"path\": \"${1:team/skills}\"}]\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error, Text: "Antigravity skips the whole file"},
	Comments:    Support{Before: tree.Warning}, // refused by 1.1.25, and not tried since
	BOM:         Support{Before: tree.Warning},
	Evidence:    discoveryDocs + "; measured on CLI 1.1.25 by skillsaw",
	Schema: &tree.Schema{
		Kinds: tree.Object, Wrong: tree.Consequence{Level: tree.Error}, Unknown: ignoredKey, Repeated: lastWins,
		Fields: []tree.Field{
			{Name: "entries", Schema: registryEntries, Evidence: discoveryDocs, Doc: "Folders to scan, one level deep, or single items."},
			{Name: "inherits", Schema: registryEntries, Evidence: discoveryDocs, Doc: "Registry files of the same kind, whose entries are loaded too."},
			{Name: "exclude", Schema: tree.StringList, Evidence: discoveryDocs, Doc: "Names to hide, wherever they are loaded from. They are literal."},
			{Name: "$schema", Hidden: true},
		},
		Mistakes: []tree.Mistake{
			{Written: "extends", Suggestion: "inherits"},
			{Written: "paths", Help: registryHelp},
			{Written: "skills", Help: registryHelp},
			{Written: "rules", Help: registryHelp},
			{Written: "agents", Help: registryHelp},
			{Written: "plugins", Help: registryHelp},
		},
	},
}

const registryHelp = `list the folders as "entries": [{"path": "…"}]`

var lastWins = tree.Consequence{Level: tree.Warning, Text: "only the last one counts"}

var registryEntries = &tree.Schema{Kinds: tree.Array, Items: &tree.Schema{
	Kinds: tree.Object,
	Fields: []tree.Field{
		{Name: "path", Schema: tree.AnyPath, Missing: tree.Consequence{Level: tree.Error, Text: "the entry loads nothing"}, Evidence: discoveryDocs,
			Doc: "A path from the folder that holds `.agents`, else from the repository root. `~` is not expanded."},
		{Name: "include_only", Schema: tree.StringList, Evidence: discoveryDocs, Doc: "The only names to load. A nested item loads only when its path is named here."},
		{Name: "exclude", Schema: tree.StringList, Evidence: discoveryDocs, Doc: "Names not to load. They are literal."},
	},
	Mistakes: []tree.Mistake{
		{Written: "include", Suggestion: "include_only", Safe: true},
		{Written: "dir", Suggestion: "path", Safe: true},
	},
}}
