package antigravity

import "github.com/aglint/aglint/internal/base/tree"

const (
	settingsDocs      = "official, antigravity.google/docs/settings and /docs/cli/reference"
	settingsChangelog = "official, the CLI's changelog"
)

var (
	settingsError   = tree.Consequence{Level: tree.Error, Text: "the CLI stops at a Settings Error screen"}
	hooksInSettings = tree.Mistake{
		Written: "hooks", Help: "move them to ~/" + GlobalRoot + "/hooks.json, each under a name of its own",
		Consequence: tree.Consequence{Level: tree.Warning, Text: "these hooks never run"},
	}
	serversInSettings = tree.Mistake{Written: "mcpServers", Help: "servers belong in ~/" + GlobalRoot + "/mcp_config.json", Consequence: doubtful}
)

// CLISettingsFormat is the CLI's settings.json. New keys arrive often, so an unknown one counts only if it looks like a typo.
var CLISettingsFormat = &Format{
	Syntax:      JSON,
	Doc:         "The settings of the Antigravity CLI, with its modes and permission lists.",
	Skeleton:    "{\n  \"permissions\": {\n    \"allow\": [\"command(${1:git status})\"]\n  }\n}\n",
	Unparseable: tree.Consequence{Level: tree.Error, Text: "the CLI cannot read these settings, and refuses to save any"},
	Comments:    Support{Before: tree.Warning},
	BOM:         Support{Since: 1_005_008},
	Evidence:    settingsDocs + "; CLI changelog 1.1.16 and 1.5.8; the Settings Error screen was measured on CLI 1.5.9",
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: settingsError, Unknown: ignoredKey, Repeated: doubtful,
		Fields: cliSettings,
		Mistakes: []tree.Mistake{
			hooksInSettings, serversInSettings,
			{Written: "enableTelemetry", Help: "the CLI never reads this key", Consequence: tree.Consequence{Level: tree.Note}},
			{Written: "trustedFolders", Suggestion: "trustedWorkspaces"},
			{Written: "approvalMode", Help: `the keys for this are "agentMode" and "toolPermission"`},
			{Written: "defaultMode", Help: `the keys for this are "agentMode" and "toolPermission"`},
		},
	},
}

var cliSettings = []tree.Field{
	{Name: "permissions", Schema: permissionLists, Evidence: permissionDocs, Doc: "Rules written as `action(target)`. Deny beats ask, and ask beats allow."},
	{Name: AgentModeKey, Default: "auto from 1.5.7, and before that the empty string", Evidence: settingsDocs,
		Doc: "How much runs unasked when no rule matches. The empty string is review mode, which asks about every command and write.",
		Schema: &tree.Schema{Kinds: tree.String, Enum: []tree.Choice{
			{Value: AutoMode, Doc: "Runs commands in a sandbox, and edits the workspace. A second model reviews commands that leave the sandbox."},
			{Value: ""},
			{Value: AcceptEdits, Doc: "Edits the workspace, and asks about commands."},
			{Value: "plan", Doc: "Tells the agent to plan first. It forbids nothing, and asks as review mode does."},
		}, Mistakes: []tree.Mistake{
			{Written: "default", Help: `write "" for the mode that the menu calls default, or remove the key for "auto"`},
			{Written: "auto_edit", Suggestion: AcceptEdits},
			{Written: AlwaysProceed, Help: `that is a value of "toolPermission"`},
			{Written: Strict, Help: `that is a value of "toolPermission"`},
		}}},
	{Name: ToolPermissionKey, Default: "request-review", Evidence: permissionDocs, Doc: "What happens to a call that no rule matches.",
		Schema: &tree.Schema{Kinds: tree.String, Enum: []tree.Choice{
			{Value: "request-review", Doc: "Leaves it to `agentMode`."},
			{Value: ProceedInSandbox, Doc: "Runs commands in the sandbox, if that is on, and asks about those that leave it."},
			{Value: AlwaysProceed, Doc: "Runs everything that no deny or ask rule matches. A hook's `force_ask` has no effect."},
			{Value: Strict, Doc: "Asks about everything, and ignores allow rules."},
		}}},
	switchSetting(SandboxKey, "false", "Runs commands in a sandbox. Auto mode does so anyway."),
	switchSetting(OutsideAccessKey, "false", "Lets the agent read files outside the workspace; writing them follows the mode."),
	{Name: "trustedWorkspaces", Schema: tree.StringList, Evidence: settingsDocs, Doc: "The folders whose customizations load without a question. Each is an exact absolute path, and covers no folder beneath it."},
	choiceSetting("artifactReviewPolicy", "Whether the agent waits for you to review its plans.", "asks-for-review", "agent-decides", "always-proceed"),
	choiceSetting("colorScheme", "The colours.", "terminal", "light", "dark", "solarized light", "solarized dark", "colorblind-friendly light", "colorblind-friendly dark", "tokyo night"),
	choiceSetting("altScreenMode", "When the CLI uses the terminal's alternate screen.", "default", "always", "never"),
	choiceSetting("editorMode", "The keys of the prompt's editor.", "default", "vim"),
	choiceSetting("verbosity", "How much of the agent's work is shown.", "medium", "high", "low"),
	choiceSetting("runningLightSpeed", "The speed of the progress animation.", "medium", "fast", "slow", "off"),
	choiceSetting("pickerGrouping", "Whether the list of conversations is grouped.", "none", "grouped"),
	choiceSetting("queuedMessages", "What becomes of a message that is sent while the agent works.", "queue", "send-immediately"),
	choiceSetting("modelProvider", "Set to `gemini` to use a Gemini API key.", "", "gemini"),
	switchSetting("notifications", "false", "Notifies you when the agent needs you."),
	switchSetting("vimInsertFirst", "false", "Starts the Vim editor in insert mode."),
	switchSetting("useG1Credits", "false", "Spends AI credits once the quota is used up."),
	switchSetting("hideActiveItems", "false", "Hides the list of running items."),
	switchSetting("disableSlashCommands", "false", "In a headless run, sends a prompt that starts with `/` as it is."),
	switchSetting("useTerminalCursor", "false", "Uses the terminal's own cursor."),
	switchSetting("showThinking", "false", "Shows the model's thinking."),
	switchSetting("showTips", "true", "Shows tips."),
	switchSetting("showFeedbackSurvey", "true", "Asks for feedback now and then."),
	switchSetting("copyOnSelect", "true", "Copies text when it is selected."),
	switchSetting("clearScrollbackOnResize", "true", "Clears the scrollback when the terminal is resized."),
	{Name: "editor", Schema: tree.AnyString, Default: "auto", Evidence: settingsDocs, Doc: "The command of an external editor."},
	{Name: "model", Schema: tree.AnyString, Evidence: settingsDocs, Doc: "The label of a model."},
	{Name: "historySize", Schema: tree.AnyInteger, Default: "2000", Evidence: settingsDocs, Doc: "How many prompts are remembered. -1 keeps them all."},
	{Name: "statusLine", Evidence: settingsDocs, Doc: "A command that prints the status line.", Schema: scriptSetting(
		tree.Field{Name: "padding", Schema: tree.AnyInteger, Evidence: settingsDocs, Doc: "Space around the line."},
		switchSetting("stack_with_default", "false", "Shows the built-in line too."),
	)},
	{Name: "title", Schema: scriptSetting(), Evidence: settingsDocs, Doc: "A command that prints the terminal's title."},
	objectSetting("sandboxProxy", "A proxy for commands in the sandbox.", objectSetting("http", "The HTTP proxy.",
		textSetting("address", "Where the proxy listens. It needs `certFile`."), textSetting("certFile", "The proxy's certificate. It needs `address`."),
		textSetting("username", "It needs `password`."), textSetting("password", "It needs `username`."),
	)),
	objectSetting("customModelsConfig", "Further models.", tree.Field{Name: "customModels", Schema: &tree.Schema{Kinds: tree.Object | tree.Array, Open: true}, Evidence: settingsDocs, Doc: "Each has a `modelName` and a `label`."}),
	objectSetting("gcp", "The Google Cloud project to use.", textSetting("project", "Its id."), choiceSetting("location", "Where requests are served.", "global", "us", "eu")),
	{Name: "$schema", Hidden: true},
	{Name: "orchestrator", Hidden: true, Evidence: settingsChangelog},
	{Name: "auth", Hidden: true, Evidence: settingsChangelog},
	{Name: "contextWindow", Hidden: true, Evidence: "reported"},
}

// SmallestHistorySize is the least that "historySize" may be.
const SmallestHistorySize = -1

// ProxyPairs are the keys of sandboxProxy.http that come in twos. Half a pair voids the setting.
var ProxyPairs = [][2]string{{"address", "certFile"}, {"username", "password"}}

func switchSetting(name, byDefault, doc string) tree.Field {
	return tree.Field{Name: name, Schema: tree.AnyBool, Default: byDefault, Evidence: settingsDocs, Doc: doc}
}

func textSetting(name, doc string) tree.Field {
	return tree.Field{Name: name, Schema: tree.AnyString, Evidence: settingsDocs, Doc: doc}
}

// choiceSetting takes the default value first.
func choiceSetting(name, doc string, values ...string) tree.Field {
	return tree.Field{Name: name, Schema: oneOf(values...), Default: values[0], Evidence: settingsDocs, Doc: doc}
}

func objectSetting(name, doc string, fields ...tree.Field) tree.Field {
	return tree.Field{Name: name, Schema: openObject(fields...), Evidence: settingsDocs, Doc: doc}
}

// scriptSetting accepts a bare true or false too, which runs no script. The CLI itself writes an empty type.
func scriptSetting(more ...tree.Field) *tree.Schema {
	return &tree.Schema{Kinds: tree.Object | tree.Bool, Open: true, Fields: append([]tree.Field{
		textSetting("command", "The command to run."),
		choiceSetting("type", "The only type is `command`.", "command", ""),
		{Name: "enabled", Schema: tree.AnyBool, Evidence: settingsDocs, Doc: "Whether the command runs."},
	}, more...)}
}
