package antigravity

import "github.com/aglint/aglint/internal/base/tree"

// Neither format is documented, so nothing in them gives an error but broken JSON.
const authReported = "reported by antigravity-meta-plugin-kit, for CLI 1.5.17"

// The values of a provider that need a further key.
const (
	OAuthProvider = "oauth2"
	EnvDelivery   = "env"
)

func reportedField(name string, schema *tree.Schema, doc string) tree.Field {
	return tree.Field{Name: name, Schema: schema, Evidence: authReported, Doc: doc}
}

func needed(field tree.Field) tree.Field {
	field.Missing = doubtful
	return field
}

func openObject(fields ...tree.Field) *tree.Schema {
	return &tree.Schema{Kinds: tree.Object, Open: true, Fields: fields}
}

func oneOf(values ...string) *tree.Schema {
	schema := &tree.Schema{Kinds: tree.String}
	for _, value := range values {
		schema.Enum = append(schema.Enum, tree.Choice{Value: value})
	}
	return schema
}

var authProvider = openObject(
	needed(reportedField("type", oneOf(OAuthProvider, "api_key", "bearer", "basic"), "How the user signs in.")),
	reportedField(OAuthProvider, openObject(
		needed(reportedField("authorizeUrl", tree.AnyString, "The https URL at which the user signs in.")),
		needed(reportedField("tokenUrl", tree.AnyString, "The https URL that gives out tokens.")),
		needed(reportedField("clientId", tree.AnyString, "The id of the OAuth client.")),
		reportedField("scopes", tree.StringList, "The scopes to ask for."),
	), "The OAuth client, for that type."),
	reportedField("delivery", oneOf(EnvDelivery, "header", "file"), "How the credential reaches a program."),
	reportedField("env", tree.StringMap, "Variables to set, each with a placeholder such as `{access_token}` or `{api_key}`."),
	reportedField("domains", tree.StringList, "The hosts that the credential is for."),
	reportedField("clis", tree.StringList, "The programs that it is for."),
	reportedField("identity", openObject(
		needed(reportedField("url", tree.AnyString, "An https URL that describes the account.")),
		needed(reportedField("jsonPath", tree.AnyString, "Where the account's name is in its answer.")),
	), "How to find out who is signed in."),
)

// AuthFormat is a plugin's auth.json, which Antigravity's own validator does not look at.
var AuthFormat = &Format{
	Syntax:      JSON,
	Doc:         "The accounts that a plugin's users sign in to.",
	Skeleton:    "{\n  \"providers\": {\n    \"${1:name}\": {\"type\": \"api_key\", \"delivery\": \"env\", \"env\": {\"${2:API_KEY}\": \"{api_key}\"}}\n  }\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error},
	Comments:    Support{Before: tree.Warning},
	BOM:         untried,
	Evidence:    authReported,
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: doubtful, Unknown: doubtful, Repeated: doubtful,
		Fields: []tree.Field{needed(reportedField("providers", &tree.Schema{Kinds: tree.Object, Values: authProvider}, "An entry for each account, by a name of your choice."))},
	},
}

var (
	entrySkipped = tree.Consequence{Level: tree.Warning, Text: "Antigravity skips this plugin"}

	archiveSource = &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: tree.Consequence{Level: tree.Warning, Text: "Antigravity cannot read the marketplace"},
		Fields: []tree.Field{
			{Name: "type", Missing: entrySkipped, Evidence: pluginMeasured, Doc: "Only `archive` is supported, not `git` or `github`.",
				Schema: &tree.Schema{Kinds: tree.String, Wrong: entrySkipped, Enum: []tree.Choice{{Value: "archive"}}}},
			{Name: "url", Schema: tree.AnyString, Missing: entrySkipped, Evidence: pluginMeasured, Doc: "The https URL of the archive."},
			{Name: "sha256", Schema: tree.AnyString, Missing: entrySkipped, Evidence: pluginMeasured, Doc: "The archive's hash, as 64 hexadecimal digits."},
		},
	}
)

// MarketplaceFormat is marketplace.json. Other tools have files of that name, with other sources.
var MarketplaceFormat = &Format{
	Syntax:      JSON,
	Doc:         "A list of plugins that can be installed.",
	Skeleton:    "{\n  \"name\": \"${1:name}\",\n  \"plugins\": [$2]\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error},
	Comments:    Support{Before: tree.Warning},
	BOM:         untried,
	Evidence:    pluginMeasured,
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: doubtful, Unknown: doubtful, Repeated: doubtful,
		Fields: []tree.Field{
			needed(reportedField("name", tree.AnyString, "The name of the marketplace.")),
			needed(reportedField("plugins", &tree.Schema{Kinds: tree.Array, Items: openObject(
				needed(reportedField("name", tree.AnyString, "The plugin's name.")),
				reportedField("version", tree.AnyString, "Its version."),
				reportedField("description", tree.AnyString, "What it does."),
				tree.Field{Name: "source", Schema: archiveSource, Missing: entrySkipped, Evidence: pluginMeasured, Doc: "The archive to install, with `type`, `url` and `sha256`."},
			)}, "An entry for each plugin.")),
		},
	},
}
