package antigravity

import "github.com/aglint/aglint/internal/base/tree"

const (
	permissionDocs     = "official, antigravity.google/docs/permissions"
	permissionMeasured = "measured on CLI 1.1.27, in issue 548 of google-antigravity/antigravity-cli"
)

// PermissionTarget is what stands between the brackets of a permission rule.
type PermissionTarget uint8

// Each kind of target is matched in its own way.
const (
	CommandTarget PermissionTarget = iota + 1
	FileTarget
	HostTarget
	ToolTarget
)

// PermissionAction is the word that opens a permission rule.
type PermissionAction struct {
	Name       string
	Target     PermissionTarget
	Doc        string
	ReplacedBy string   // set for one that is deprecated
	Foreign    []string // what tools, and other agents, call it
}

// PermissionActions are all the actions. Evidence: official, the permissions page.
var PermissionActions = []PermissionAction{
	{Name: "command", Target: CommandTarget, Foreign: []string{"Bash", "Shell", "PowerShell", "run_command", "run_shell_command", "exec"},
		Doc: "Commands that start with these words. After `regex:`, each word is a regular expression."},
	{Name: "read_file", Target: FileTarget, Foreign: []string{"Read", "view_file", "list_dir", "grep_search", "find_by_name", "Grep", "Glob"},
		Doc: "A path and all that is beneath it. Denying it denies writing too."},
	{Name: "write_file", Target: FileTarget, Foreign: []string{"Write", "Edit", "edit_file", "write_to_file", "replace_file_content"},
		Doc: "A path and all that is beneath it. Allowing it allows reading too."},
	{Name: "read_url", Target: HostTarget, Foreign: []string{"WebFetch", "web_fetch", "read_url_content"}, Doc: "A host and its subdomains."},
	{Name: "execute_url", Target: HostTarget, Doc: "A host that the browser may act on."},
	{Name: "download_url", Target: HostTarget, Doc: "A host that the desktop app's browser may download from."},
	{Name: "mcp", Target: ToolTarget, Foreign: []string{"call_mcp_tool"}, Doc: "`server/tool`, `server/*` or `*`. A plugin's server is `plugin_server`."},
	{Name: "unsandboxed", Target: CommandTarget, ReplacedBy: "command", Doc: "Deprecated: ignored, except on business and enterprise accounts."},
}

// RegexPrefixSince is the version from which a command rule is literal unless it starts with "regex:".
const RegexPrefixSince Version = 1_000_013

var permissionList = &tree.Schema{Kinds: tree.Array, Items: &tree.Schema{Kinds: tree.String, Role: tree.PermissionRole}}

// permissionLists holds no other key. Evidence: measured on CLI 1.5.9.
var permissionLists = &tree.Schema{
	Kinds: tree.Object,
	Fields: []tree.Field{
		{Name: "allow", Schema: permissionList, Evidence: permissionDocs, Doc: "What the agent may do without asking, unless `ask` or `deny` covers it."},
		{Name: "ask", Schema: permissionList, Evidence: permissionDocs, Doc: "What the agent must ask about, unless `deny` covers it."},
		{Name: "deny", Schema: permissionList, Evidence: permissionDocs, Doc: "What the agent may never do. It beats the other two lists."},
	},
	Mistakes: []tree.Mistake{
		{Written: "allowed", Suggestion: "allow", Safe: true},
		{Written: "allowlist", Suggestion: "allow", Safe: true},
		{Written: "denied", Suggestion: "deny", Safe: true},
		{Written: "denylist", Suggestion: "deny", Safe: true},
		{Written: "block", Suggestion: "deny", Safe: true},
		{Written: "defaultMode", Help: `the mode is set by "agentMode" and "toolPermission", at the top of the CLI's settings.json`},
		{Written: "additionalDirectories", Help: "allow read_file(FOLDER) or write_file(FOLDER) instead"},
	},
}

// UserConfigFormat is ~/.gemini/config/config.json, which Antigravity writes too.
var UserConfigFormat = &Format{
	Syntax:      JSON,
	Doc:         "Which sidecars and plugins are on, and the permissions that hold everywhere.",
	Skeleton:    "{\n  \"sidecars\": {\n    \"${1:name}\": {\"enabled\": true, \"projectId\": \"${2:id}\"}\n  }\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error, Text: "Antigravity cannot read these settings"},
	Comments:    Support{Before: tree.Warning},
	BOM:         Support{Since: 1_002_016},
	Evidence:    sidecarDocs + "; CLI changelog 1.2.16",
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: tree.Consequence{Level: tree.Error}, Unknown: ignoredKey, Repeated: doubtful,
		Fields: []tree.Field{
			{Name: "sidecars", Evidence: sidecarDocs, Doc: "An entry for each sidecar, by its folder's name, or `plugin/name`. A sidecar is off until it is enabled here.",
				Schema: &tree.Schema{Kinds: tree.Object, Values: &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
					{Name: "enabled", Schema: tree.AnyBool, Default: "false", Evidence: sidecarDocs, Doc: "Whether the sidecar runs."},
					{Name: "projectId", Aliases: []string{"project_id"}, Schema: tree.AnyString, Evidence: sidecarDocs, Doc: "The project in which `agentapi` starts conversations."},
					{Name: "schemaVersion", Hidden: true},
				}}}},
			{Name: "plugins", Evidence: "measured on CLI 1.5.17 by antigravity-meta-plugin-kit", Doc: "An entry for each plugin, by the name of its folder, not of its manifest.",
				Schema: &tree.Schema{Kinds: tree.Object, Values: &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
					{Name: "enabled", Schema: tree.AnyBool, Evidence: "official, CLI changelog 1.1.11", Doc: "Whether the plugin loads. It overrides the manifest's `disabled`."},
				}}}},
			{Name: "userSettings", Evidence: permissionMeasured, Doc: "The desktop app's settings.", Schema: &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
				{Name: "globalPermissionGrants", Schema: permissionLists, Evidence: permissionMeasured, Doc: "Permission rules for every project, and for scheduled runs."},
			}}},
		},
		Mistakes: []tree.Mistake{hooksInSettings, serversInSettings},
	},
}

// ProjectFormat is a file in ~/.gemini/config/projects, which Antigravity writes.
var ProjectFormat = &Format{
	Syntax:      JSON,
	Doc:         "One project of the desktop app, with permissions that outrank the CLI's settings.",
	Skeleton:    "{\n  \"permissionGrants\": {\n    \"permissionGrants\": {\"allow\": [\"command(${1:git status})\"]}\n  }\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error},
	Comments:    Support{Before: tree.Warning},
	BOM:         untried,
	Evidence:    permissionMeasured + "; CLI changelog 1.0.12",
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: doubtful, Unknown: ignoredKey, Repeated: doubtful,
		Fields: []tree.Field{
			{Name: "permissionGrants", Evidence: permissionMeasured, Doc: "Holds the lists, under the same key again.", Schema: &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
				{Name: "permissionGrants", Schema: permissionLists, Evidence: permissionMeasured, Doc: "Permission rules for this project."},
			}}},
		},
	},
}

// RepoConfigFormat is .gemini/config.json in a repository.
var RepoConfigFormat = &Format{
	Syntax:      JSON,
	Doc:         "Names a folder of the repository for each person's own customizations.",
	Skeleton:    "{\n  \"personal_customization_dir\": \"${1:people}/{user}\"\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error},
	Comments:    untried,
	BOM:         untried,
	Evidence:    discoveryDocs,
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: tree.Consequence{Level: tree.Error}, Unknown: ignoredKey, Repeated: doubtful,
		Fields: []tree.Field{{
			Name: "personal_customization_dir", Schema: tree.AnyPath, Evidence: discoveryDocs,
			Doc: "A path from the repository root, in which `{user}` stands for the login name. The `.agents` folder inside it is loaded too.",
		}},
	},
}
