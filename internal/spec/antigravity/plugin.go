package antigravity

import "github.com/aglint/aglint/internal/base/tree"

const (
	pluginDocs     = "official, antigravity.google/docs/build-plugins"
	pluginMeasured = "measured on CLI 1.5.17 by antigravity-meta-plugin-kit"
)

// Limits of a manifest. Evidence: official, the build-plugins page.
const (
	MostSuggestedPrompts = 3
	SmallestLogo         = 128 // pixels a side

	SkillsStringSince Version = 1_004_005 // before it, "skills" had to be a list
)

// ReservedDisplayNames should not open a plugin's display name.
var ReservedDisplayNames = []string{"Antigravity", "Gemini", "Claude", "Cursor"}

// LogoExtensions are the kinds of image that a logo may be.
var LogoExtensions = []string{".svg", ".png", ".jpg", ".jpeg", ".webp"}

// PluginComponent is a part of a plugin that other tools declare in the manifest, and Antigravity finds by its place.
type PluginComponent struct{ Key, Place string }

// PluginComponents lists them all.
var PluginComponents = []PluginComponent{
	{"mcpServers", "mcp_config.json"}, {"hooks", "hooks.json"}, {"rules", "rules"}, {"agents", "agents"},
	{"sidecars", "sidecars"}, {"commands", "skills"},
}

var pluginDropped = tree.Consequence{Level: tree.Error, Text: "Antigravity loads nothing from the plugin"}

var vitalString = &tree.Schema{Kinds: tree.String, Wrong: pluginDropped}

// PluginFormat is plugin.json. Only four fields are measured to stop the plugin when their type is wrong.
var PluginFormat = &Format{
	Syntax:      JSON,
	Doc:         "Makes its folder a plugin. The components are found by their place in that folder, and are not declared here.",
	Skeleton:    "{\n  \"name\": \"${1:my-plugin}\",\n  \"version\": \"${2:0.1.0}\",\n  \"description\": \"${3:What it adds}\"\n}\n",
	Unparseable: pluginDropped,
	Comments:    Support{Since: Always, After: tree.Note}, // agy plugin install refuses them
	BOM:         Support{Since: 1_005_011},
	Evidence:    pluginDocs + "; measured on CLI 1.1.25 by skillsaw; " + pluginMeasured,
	Schema: &tree.Schema{
		Kinds: tree.Object, Wrong: doubtful, Unknown: ignoredKey, Repeated: pluginDropped,
		Fields: []tree.Field{
			{Name: "name", Schema: vitalString, Default: "the folder's name", Evidence: pluginDocs, Doc: "Lower-case words joined by hyphens. Installing and publishing need it."},
			{Name: "displayName", Aliases: []string{"display_name"}, Schema: tree.AnyString, Evidence: pluginDocs, Doc: "The name that people see. It should not start with Antigravity, Gemini, Claude or Cursor."},
			{Name: "description", Schema: vitalString, Evidence: pluginDocs, Doc: "What the plugin adds, best in 120 to 160 characters."},
			{Name: "version", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "Its version, best as `1.2.3`."},
			{Name: "logo", Schema: &tree.Schema{Kinds: tree.String, Role: tree.PathRole, Wrong: pluginDropped}, Evidence: pluginDocs, Doc: "A square SVG, PNG, JPEG or WebP image of at least 128 pixels, by its path in the plugin."},
			{Name: "suggestedPrompts", Aliases: []string{"suggested_prompts"}, Schema: tree.StringList, Evidence: pluginDocs, Doc: "At most three prompts to try."},
			{Name: "skills", Schema: &tree.Schema{Kinds: tree.String | tree.Array, Role: tree.PathRole, Items: tree.AnyPath}, Evidence: pluginDocs, Doc: "Folders of skills, besides `skills`."},
			{Name: "disabled", Schema: &tree.Schema{Kinds: tree.Bool, Wrong: pluginDropped}, Default: "false", Evidence: pluginDocs, Doc: "Whether it is off when first installed. The user's config.json overrides it."},
			{Name: "author", Evidence: pluginDocs, Doc: "A name, or an object.", Schema: &tree.Schema{Kinds: tree.String | tree.Object, Open: true, Repeated: doubtful, Fields: []tree.Field{
				{Name: "name", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "The author's name."},
				{Name: "email", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "The author's address."},
				{Name: "url", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "An https URL."},
			}}},
			{Name: "homepage", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "An https URL."},
			{Name: "repository", Evidence: pluginDocs, Doc: "An https URL, or an object.", Schema: &tree.Schema{Kinds: tree.String | tree.Object, Open: true, Repeated: doubtful, Fields: []tree.Field{
				{Name: "type", Schema: tree.AnyString, Evidence: pluginMeasured, Doc: "Such as `git`."},
				{Name: "url", Schema: tree.AnyString, Evidence: pluginMeasured, Doc: "An https URL."},
			}}},
			{Name: "license", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "An SPDX identifier, such as `MIT`."},
			{Name: "keywords", Schema: tree.StringList, Evidence: pluginDocs, Doc: "Words to find it by."},
			{Name: "category", Schema: tree.AnyString, Since: "1.5.3", Evidence: "official, CLI changelog 1.5.3", Doc: "Its category in the marketplace."},
			{Name: "extensions", Schema: pluginExtensions, Evidence: pluginDocs, Doc: "An object of settings for each vendor, under its reversed domain name."},
			{Name: "$schema", Schema: &tree.Schema{Kinds: tree.String, Hints: []tree.Choice{{Value: "https://antigravity.google/schemas/v1/plugin.json"}}}, Evidence: pluginDocs, Doc: "The schema, for editors."},
			{Name: "source", Aliases: []string{"sourcePath", "source_path"}, Hidden: true},
		},
		Mistakes: []tree.Mistake{
			{Written: "mcpServers", Help: "declare the servers in mcp_config.json, at the top of the plugin"},
			{Written: "hooks", Help: "declare the hooks in hooks.json, at the top of the plugin"},
			{Written: "rules", Help: "rules are loaded from the plugin's rules folder, or through a rules.json beside it"},
			{Written: "agents", Help: "agents are loaded from the plugin's agents folder, or through an agents.json beside it"},
			{Written: "sidecars", Help: "sidecars are loaded from the plugin's sidecars folder, or through a sidecars.json beside it"},
			{Written: "commands", Help: `a plugin has no commands; make each a skill with "disable-model-invocation: true"`},
			{Written: "variables", Help: "declare variables on the server that uses them, in mcp_config.json"},
			{Written: "interface", Help: `this is Codex's; Antigravity reads "displayName", "logo" and "suggestedPrompts" at the top level`},
			{Written: "enabled", Help: `write "disabled", with the opposite value`},
			{Written: "icon", Suggestion: "logo"},
			{Written: "title", Suggestion: "displayName"},
			{Written: "tags", Suggestion: "keywords"},
		},
	},
}

var pluginExtensions = &tree.Schema{Kinds: tree.Object, Repeated: doubtful, Values: tree.AnyObject, Fields: []tree.Field{
	{Name: "com.google.antigravity", Evidence: pluginDocs, Doc: "Antigravity's own.", Schema: &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
		{Name: "contextProviders", Evidence: providerEvidence, Doc: "Sources of context that the user can mention.",
			Schema: &tree.Schema{Kinds: tree.Array | tree.Object, Items: contextProvider, Values: contextProvider}},
	}}},
}}

const providerEvidence = "official, CLI changelog 1.4.6"

var contextProvider = &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
	{Name: "label", Schema: tree.AnyString, Missing: tree.Consequence{Level: tree.Error}, Evidence: providerEvidence, Doc: "The name that the user sees."},
	{Name: "command", Missing: tree.Consequence{Level: tree.Error}, Evidence: providerEvidence, Doc: "The program that gives the context."},
}}
