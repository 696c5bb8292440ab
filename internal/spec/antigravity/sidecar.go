package antigravity

import "github.com/aglint/aglint/internal/base/tree"

const (
	sidecarDocs     = "official, antigravity.google/docs/sidecars"
	sidecarReported = "reported by antigravity-meta-plugin-kit"
	sidecarInBinary = "reported, from strings in the desktop app's binary"

	ignoredKeyText = "Antigravity ignores it"
)

var (
	// doubtful is for a fact that is only reported, or whose consequence no source gives.
	doubtful   = tree.Consequence{Level: tree.Warning}
	ignoredKey = tree.Consequence{Level: tree.Warning, Text: ignoredKeyText}

	// untried is for leniency that no source has tried.
	untried = Support{Before: tree.Note}
)

// SidecarFormat is sidecar.json.
var SidecarFormat = &Format{
	Syntax: JSON,
	Doc:    "A program that Antigravity keeps running, or runs on a schedule. Its working folder is the one that holds this file.",
	Skeleton: `{
  "description": "${1:What it does}",
  "builtin": "schedule",
  "args": ["CRON_TZ=${2:UTC} ${3:0 9 * * 1-5}", "agentapi", "new-conversation", "--", "${4:The prompt}"]
}
`,
	Unparseable: tree.Consequence{Level: tree.Error, Text: "the sidecar cannot start"},
	Comments:    Support{Since: Always, After: tree.Note},
	BOM:         untried,
	Evidence:    sidecarDocs + "; CLI changelog 1.4.3 and 1.4.4",
	Schema: &tree.Schema{
		Kinds: tree.Object, NotNull: true, Wrong: tree.Consequence{Level: tree.Error}, Unknown: ignoredKey, Repeated: doubtful,
		Fields: []tree.Field{
			{Name: "command", Schema: tree.AnyPath, Evidence: sidecarDocs, Doc: "The executable alone; its arguments go in `args`. Give this or `builtin`, not both."},
			{Name: "builtin", Schema: sidecarBuiltin, Evidence: sidecarDocs, Doc: "A program of Antigravity's own, in place of `command`."},
			{Name: "args", Schema: tree.StringList, Evidence: sidecarDocs, Doc: "The arguments. For `schedule`: a cron expression, then the command and its arguments."},
			{Name: "restart_policy", Aliases: []string{"restartPolicy"}, Schema: restartPolicy, Default: "always", Evidence: sidecarDocs, Doc: "When the program is started again after it ends. Keep `always` for a schedule."},
			{Name: "env", Schema: tree.StringMap, Evidence: sidecarDocs, Doc: "Environment variables for the program."},
			{Name: "description", Schema: tree.AnyString, Evidence: sidecarDocs, Doc: "What the sidecar does."},
			{Name: "display_name", Aliases: []string{"displayName"}, Schema: tree.AnyString, Evidence: sidecarDocs, Doc: "Its name in the desktop app."},
			{Name: "arguments", Schema: &tree.Schema{Kinds: tree.Array, Items: sidecarArgument}, Evidence: sidecarDocs, Doc: "Values that the user fills in. The prompt and `workspace_uris` refer to one as `${key}`."},
			{Name: "agent_permissions", Aliases: []string{"agentPermissions"}, Schema: agentPermissions, Evidence: sidecarDocs, Doc: "What the conversations that it starts may do. Anything else is denied without asking."},
			{Name: "has_web_ui", Aliases: []string{"hasWebUi"}, Schema: reportedBool, Evidence: sidecarReported, Doc: "Whether the program serves pages for the desktop app to show."},
			{Name: "ui_config", Aliases: []string{"uiConfig"}, Schema: sidecarUI, Evidence: sidecarInBinary, Doc: "The pages that it adds to the desktop app."},
			{Name: "disabled", Schema: reportedBool, Default: "false", Evidence: sidecarReported, Doc: "Turns the sidecar off."},
			{Name: "sandbox", Schema: &tree.Schema{Kinds: tree.Object, Open: true, Wrong: doubtful, Fields: []tree.Field{
				{Name: "read_write_paths", Aliases: []string{"readWritePaths"}, Schema: tree.StringList, Evidence: sidecarReported, Doc: "Paths that the program may change."},
			}}, Evidence: sidecarReported, Doc: "Limits on the program. Most of its keys are unknown."},
			{Name: "$schema", Hidden: true},
		},
		Mistakes: []tree.Mistake{
			{Written: "cmd", Suggestion: "command"},
			{Written: "restart", Suggestion: "restart_policy", Safe: true},
			{Written: "environment", Suggestion: "env", Safe: true},
			{Written: "permissions", Suggestion: "agent_permissions"},
			{Written: "name", Suggestion: "display_name", Help: `a sidecar's id is its folder's name; "display_name" sets the name that the desktop app shows`},
			{Written: "schedule", Help: scheduleHelp},
			{Written: "cron", Help: scheduleHelp},
			{Written: "timezone", Help: `put the zone before the cron fields, as in "CRON_TZ=Europe/Lisbon 0 9 * * *"`},
			{Written: "cwd", Help: sidecarFolderHelp},
			{Written: "working_directory", Help: sidecarFolderHelp},
			{Written: "enabled", Help: sidecarSwitchHelp},
			{Written: "projectId", Help: sidecarSwitchHelp},
			{Written: "access_grants", Help: `move it into "agent_permissions"`},
			{Written: "workspace_uris", Help: `move it into "agent_permissions"`},
		},
	},
}

const (
	scheduleHelp      = `write "builtin": "schedule", and put the cron expression first in "args"`
	sidecarFolderHelp = "a sidecar always runs in its own folder"
	sidecarSwitchHelp = `this belongs in the sidecar's entry under "sidecars" in ~/` + GlobalRoot + "/config.json"
)

var reportedBool = &tree.Schema{Kinds: tree.Bool, Wrong: doubtful}

var sidecarBuiltin = &tree.Schema{
	Kinds:    tree.String,
	Enum:     []tree.Choice{{Value: "schedule", Doc: "Runs a command at the times of a cron expression."}},
	Mistakes: []tree.Mistake{{Written: "cron", Suggestion: "schedule", Safe: true}},
}

var restartPolicy = &tree.Schema{
	Kinds: tree.String,
	Enum: []tree.Choice{
		{Value: "always", Doc: "Whenever it ends."},
		{Value: "on-failure", Doc: "When it ends with an error."},
		{Value: "never", Doc: "It runs once."},
	},
	Mistakes: []tree.Mistake{
		{Written: "no", Suggestion: "never", Safe: true},
		{Written: "none", Suggestion: "never", Safe: true},
		{Written: "on-error", Suggestion: "on-failure", Safe: true},
		{Written: "unless-stopped", Suggestion: "always"},
	},
}

var sidecarArgument = &tree.Schema{
	Kinds: tree.Object,
	Fields: []tree.Field{
		{Name: "key", Schema: tree.AnyString, Missing: tree.Consequence{Level: tree.Error, Text: "nothing can refer to this argument"}, Evidence: sidecarDocs, Doc: "The name that `${key}` refers to."},
		{Name: "description", Schema: tree.AnyString, Evidence: sidecarDocs, Doc: "What the user should give."},
		{Name: "string_arg", Aliases: []string{"stringArg"}, Evidence: sidecarDocs, Doc: "Makes the argument a text.", Schema: &tree.Schema{Kinds: tree.Object, Fields: []tree.Field{
			{Name: "default_value", Aliases: []string{"defaultValue"}, Schema: tree.AnyString, Evidence: sidecarDocs, Doc: "The text when the user gives none."},
		}, Mistakes: []tree.Mistake{{Written: "default", Suggestion: "default_value", Safe: true}}}},
		{Name: "workspace_arg", Aliases: []string{"workspaceArg"}, Schema: tree.AnyObject, Evidence: sidecarDocs, Doc: "Makes the argument a workspace that the user picks. Write `{}`."},
	},
	Mistakes: []tree.Mistake{{Written: "name", Suggestion: "key", Safe: true}},
}

var agentPermissions = &tree.Schema{
	Kinds: tree.Object,
	Fields: []tree.Field{
		{Name: "workspace_uris", Aliases: []string{"workspaceUris"}, Schema: tree.StringList, Evidence: sidecarDocs, Doc: "The workspaces, each as `file:///absolute/path` or `${key}`."},
		{Name: "access_grants", Aliases: []string{"accessGrants"}, Schema: permissionList, Evidence: sidecarDocs, Doc: "Permission rules to allow, such as `command(git status)`."},
		{Name: "allows_user_interactions", Aliases: []string{"allowsUserInteractions"}, Schema: reportedBool, Evidence: "reported", Doc: "Whether a run may ask the user."},
	},
	Mistakes: []tree.Mistake{{Written: "allow", Suggestion: "access_grants", Safe: true}},
}

var sidecarUI = &tree.Schema{Kinds: tree.Object, Open: true, Wrong: doubtful, Fields: []tree.Field{
	{Name: "display_name", Aliases: []string{"displayName"}, Schema: tree.AnyString, Evidence: sidecarInBinary, Doc: "Its name in the desktop app."},
	{Name: "views", Evidence: sidecarInBinary, Doc: "The pages.", Schema: &tree.Schema{Kinds: tree.Array, Items: &tree.Schema{Kinds: tree.Object, Open: true, Fields: []tree.Field{
		{Name: "path", Schema: tree.AnyString, Evidence: sidecarInBinary, Doc: "The page's path on the sidecar's server."},
		{Name: "title", Schema: tree.AnyString, Evidence: sidecarInBinary, Doc: "The page's title."},
		{Name: "url", Schema: tree.AnyString, Evidence: sidecarInBinary, Doc: "The page's address."},
		{Name: "file_extensions", Aliases: []string{"fileExtensions"}, Schema: tree.StringList, Evidence: sidecarInBinary, Doc: "The files that it opens, each with its leading dot."},
		{Name: "entrypoint", Evidence: sidecarInBinary, Doc: "Where the desktop app shows it.", Schema: &tree.Schema{Kinds: tree.String, Enum: []tree.Choice{
			{Value: "SIDECAR_UI_ENTRYPOINT_AUX_PANE", Doc: "Beside the conversation."},
			{Value: "SIDECAR_UI_ENTRYPOINT_FULL_PANE", Doc: "In place of the conversation."},
		}}},
	}}}},
}}

// AgentCommand is a subcommand of agentapi, the program that Antigravity puts on a sidecar's PATH.
type AgentCommand struct {
	Name     string
	Flags    []string // each takes a value
	Operands []string // what the required arguments are
	Usage    string
}

// NewConversation is the subcommand that starts an agent.
const NewConversation = "new-conversation"

// AgentCommands are the known subcommands; App 2.35 may have more. Evidence: official, the sidecars page, and
// measured from the help text of App 2.29.
var AgentCommands = []AgentCommand{
	{NewConversation, []string{"model", "title", "profile"}, []string{"prompt"}, "[--model=M] [--title=T] [--profile=P] [--] PROMPT"},
	{"send-message", []string{"title"}, []string{"conversation id", "message"}, "[--title=T] CONVERSATION_ID MESSAGE"},
	{"get-conversation-metadata", nil, []string{"conversation id"}, "CONVERSATION_ID"},
}

// AgentModelTiers are the values of agentapi's --model besides a model's id.
var AgentModelTiers = []string{"flash_lite", "flash", "pro"}

// CommonSchedules are cron expressions for an editor to offer.
var CommonSchedules = []tree.Choice{
	{Value: "0 9 * * 1-5", Doc: "At 09:00 on Monday to Friday"},
	{Value: "0 9 * * *", Doc: "At 09:00 every day"},
	{Value: "0 3 * * *", Doc: "At 03:00 every day"},
	{Value: "0 * * * *", Doc: "Every hour, on the hour"},
	{Value: "*/15 * * * *", Doc: "Every 15 minutes"},
	{Value: "0 */6 * * *", Doc: "At 00:00, 06:00, 12:00 and 18:00 every day"},
	{Value: "0 9 * * 1", Doc: "At 09:00 on Monday"},
	{Value: "0 9 1 * *", Doc: "At 09:00 on the 1st of every month"},
}
