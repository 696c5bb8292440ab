package antigravity

import "github.com/aglint/aglint/internal/base/tree"

const (
	mcpDocs     = "official, antigravity.google/docs/mcp"
	mcpMeasured = "measured on CLI 1.1.25 by skillsaw"
)

// The variables that a plugin's servers may use without declaring them. Evidence: official, the build-plugins page.
const (
	PluginRoot = "PLUGIN_ROOT"
	PluginData = "PLUGIN_DATA"
)

// The keys of a server in which each kind of variable is expanded. Evidence: official, and measured on CLI 1.5.17.
var (
	ExpandsPluginFolders = []string{"args", "cwd", "env"}
	ExpandsDeclared      = []string{"command", "args", "env", "url", "serverUrl", "headers", "oauth", "clientId", "clientSecret"}
)

// ServerWithoutTransport is the consequence of a server that has neither a command nor a URL.
var ServerWithoutTransport = tree.Consequence{Level: tree.Error, Text: "the server loads and does nothing"}

// ServersNotFound is the consequence of servers that are not under "mcpServers".
var ServersNotFound = tree.Consequence{Level: tree.Error, Text: "Antigravity loads no server from the file"}

var serverSkipped = tree.Consequence{Level: tree.Error, Text: "Antigravity skips this server"}

// MCPFormat is mcp_config.json.
var MCPFormat = &Format{
	Syntax:      JSON,
	Doc:         "The MCP servers whose tools the agent may call.",
	Skeleton:    "{\n  \"mcpServers\": {\n    \"${1:name}\": {\"command\": \"${2:npx}\", \"args\": [\"${3:server}\"]}\n  }\n}\n",
	Unparseable: ServersNotFound,
	Comments:    Support{Since: 1_001_024, After: tree.Note}, // agy mcp list was seen to refuse them after that
	BOM:         Support{Since: 1_003_001},
	Evidence:    mcpDocs + "; " + mcpMeasured,
	Schema: &tree.Schema{
		Kinds: tree.Object, Wrong: ServersNotFound, Unknown: ignoredKey, Repeated: lastWins,
		Fields: []tree.Field{
			{Name: "mcpServers", Schema: &tree.Schema{Kinds: tree.Object, Values: MCPServer}, Evidence: mcpDocs, Doc: "The servers, by name. In a plugin, each is renamed `plugin_name`."},
			{Name: "$schema", Hidden: true},
		},
		Mistakes: []tree.Mistake{
			{Written: "servers", Suggestion: "mcpServers"},
			{Written: "mcp", Suggestion: "mcpServers"},
			{Written: "context_servers", Suggestion: "mcpServers"},
			{Written: "variables", Help: "a plugin declares its variables inside each server that uses them"},
			{Written: "inputs", Help: `this is VS Code's; a plugin's server may declare "variables"`},
		},
	},
}

// MCPServer is one member of "mcpServers".
var MCPServer = &tree.Schema{
	Kinds: tree.Object, Wrong: serverSkipped,
	Fields: []tree.Field{
		{Name: "command", Schema: tree.AnyPath, Evidence: mcpDocs, Doc: "The executable of a local server, alone; its arguments go in `args`."},
		{Name: "args", Schema: tree.StringList, Evidence: mcpDocs, Doc: "The arguments of `command`."},
		{Name: "env", Schema: tree.StringMap, Evidence: mcpDocs, Doc: "Environment variables for `command`. The system's own, such as `${HOME}`, are not expanded."},
		{Name: "cwd", Schema: tree.AnyPath, Default: "in a plugin, its folder", Evidence: mcpDocs, Doc: "The working folder of `command`."},
		{Name: "serverUrl", Schema: tree.AnyString, Evidence: mcpDocs, Doc: "The Streamable HTTP endpoint of a remote server. It beats `url` and `command`."},
		{Name: "url", Schema: tree.AnyString, Evidence: mcpDocs, Doc: "Another spelling of `serverUrl`."},
		{Name: "headers", Schema: &tree.Schema{Kinds: tree.Object, Wrong: mistyped, Values: tree.AnyString}, Evidence: mcpDocs, Doc: "HTTP headers for a remote server."},
		{Name: "authProviderType", Evidence: mcpDocs, Doc: "How a remote server is signed in to.",
			Schema: &tree.Schema{Kinds: tree.String, Enum: []tree.Choice{{Value: "google_credentials", Doc: "Google's Application Default Credentials."}}}},
		{Name: "oauth", Evidence: mcpDocs, Doc: "The OAuth client for a remote server.", Schema: &tree.Schema{Kinds: tree.Object, Wrong: mistyped, Fields: []tree.Field{
			{Name: "clientId", Schema: tree.AnyString, Evidence: mcpDocs, Doc: "The client's id."},
			{Name: "clientSecret", Schema: tree.AnyString, Evidence: mcpDocs, Doc: "The client's secret, if it has one."},
		}}},
		{Name: "disabled", Schema: &tree.Schema{Kinds: tree.Bool, Wrong: mistyped}, Default: "false", Evidence: mcpDocs, Doc: "Turns the server off."},
		{Name: "enabledTools", Schema: &tree.Schema{Kinds: tree.Array, Wrong: mistyped, Items: tree.AnyString}, Default: "all", Evidence: mcpDocs, Doc: "The only tools that the agent sees."},
		{Name: "disabledTools", Schema: tree.StringList, Evidence: mcpDocs, Doc: "Tools that the agent does not see."},
		{Name: "tools", Schema: &tree.Schema{Kinds: tree.Object, Wrong: mistyped, Values: mcpTool}, Evidence: mcpDocs, Doc: "Settings for single tools, by name."},
		{Name: "timeoutSeconds", Schema: &tree.Schema{Kinds: tree.Number, Integer: true, Wrong: mistyped}, Default: "180 for a call, 300 to connect", Evidence: mcpDocs, Doc: "How long to wait. A negative number means no limit."},
		{Name: "variables", Schema: &tree.Schema{Kinds: tree.Array, Wrong: mistyped, Items: mcpVariable}, Evidence: pluginDocs, Doc: "In a plugin: values that the user must set, used as `${NAME}`. The plugin is off until then."},
		{Name: "clientId", Schema: tree.AnyString, Hidden: true, Evidence: mcpMeasured},
		{Name: "clientSecret", Schema: tree.AnyString, Hidden: true, Evidence: mcpMeasured},
		{Name: "type", Hidden: true, Evidence: mcpMeasured},
		{Name: "$typeName", Hidden: true}, // the desktop app writes it
	},
	Mistakes: []tree.Mistake{
		{Written: "httpUrl", Suggestion: "serverUrl", Safe: true},
		{Written: "baseUrl", Suggestion: "serverUrl", Safe: true},
		{Written: "endpoint", Suggestion: "serverUrl", Safe: true},
		{Written: "uri", Suggestion: "serverUrl", Safe: true},
		{Written: "cmd", Suggestion: "command"},
		{Written: "arguments", Suggestion: "args", Safe: true},
		{Written: "environment", Suggestion: "env", Safe: true},
		{Written: "includeTools", Suggestion: "enabledTools", Safe: true},
		{Written: "excludeTools", Suggestion: "disabledTools", Safe: true},
		{Written: "timeout", Help: `write "timeoutSeconds", in seconds; other tools count this one in milliseconds`},
		{Written: "trust", Help: mcpApprovalHelp},
		{Written: "autoApprove", Help: mcpApprovalHelp},
		{Written: "alwaysAllow", Help: mcpApprovalHelp},
		{Written: "transport", Help: `"command" or "serverUrl" decides the transport`, Consequence: tree.Consequence{Level: tree.Note, Text: ignoredKeyText}},
		{Written: "description", Consequence: tree.Consequence{Level: tree.Unreported}},
		{Written: "name", Consequence: tree.Consequence{Level: tree.Unreported}},
	},
}

const mcpApprovalHelp = "to call tools without asking, allow mcp(server/tool) in your permissions"

// mistyped is for a documented type whose breach nobody has measured.
var mistyped = tree.Consequence{Level: tree.Error}

var mcpTool = &tree.Schema{Kinds: tree.Object, Fields: []tree.Field{
	{Name: "eager", Schema: tree.AnyBool, Evidence: mcpDocs, Doc: "Offers the tool to the model directly, as `mcp_server_tool`."},
	{Name: "background", Evidence: mcpDocs, Doc: "Whether calls run in the background.", Schema: &tree.Schema{
		Kinds: tree.String, Enum: []tree.Choice{{Value: "off"}, {Value: "always"}}, Wrong: serverSkipped,
		Mistakes: []tree.Mistake{{Written: "true", Suggestion: "always"}, {Written: "false", Suggestion: "off"}},
	}},
}}

var mcpVariable = &tree.Schema{Kinds: tree.Object, Fields: []tree.Field{
	{Name: "name", Schema: tree.AnyString, Missing: tree.Consequence{Level: tree.Error}, Evidence: pluginDocs, Doc: "The name that `${NAME}` refers to."},
	{Name: "title", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "Its label in the form."},
	{Name: "description", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "What the user should give."},
	{Name: "link", Schema: tree.AnyString, Evidence: pluginDocs, Doc: "Where to get the value."},
}}
