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

// ServerWithoutTransport is the effect of a server that has neither a command nor a URL.
var ServerWithoutTransport = tree.Effect{Harm: tree.Certain, Text: "the server loads and does nothing"}

// ServersNotFound is the effect of servers that are not under "mcpServers".
var ServersNotFound = tree.Effect{Harm: tree.Certain, Text: "Antigravity loads no server from the file"}

var serverSkipped = tree.Effect{Harm: tree.Certain, Text: "Antigravity skips this server"}

// MCPFormat is mcp_config.json.
var MCPFormat = &Format{
	Syntax:      JSON,
	Doc:         "The MCP servers whose tools the agent may call.",
	Skeleton:    "{\n  \"mcpServers\": {\n    \"${1:name}\": {\"command\": \"${2:npx}\", \"args\": [\"${3:server}\"]}\n  }\n}\n",
	Unparseable: ServersNotFound,
	Comments:    Tolerance{Since: 1_001_024, After: tree.Slight}, // agy mcp list was seen to refuse them after that
	BOM:         Tolerance{Since: 1_003_001},
	Evidence:    mcpDocs + "; " + mcpMeasured,
	Shape: &tree.Shape{
		Kinds: tree.Object, Wrong: ServersNotFound, Unknown: ignoredKey, Repeated: lastWins,
		Fields: []tree.Field{
			{Name: "mcpServers", Shape: &tree.Shape{Kinds: tree.Object, Values: MCPServer}, Evidence: mcpDocs, Doc: "The servers, by name. In a plugin, each is renamed `plugin_name`."},
			{Name: "$schema", Hidden: true},
		},
		Mistakes: []tree.Mistake{
			{Written: "servers", Meant: "mcpServers"},
			{Written: "mcp", Meant: "mcpServers"},
			{Written: "context_servers", Meant: "mcpServers"},
			{Written: "variables", Help: "a plugin declares its variables inside each server that uses them"},
			{Written: "inputs", Help: `this is VS Code's; a plugin's server may declare "variables"`},
		},
	},
}

// MCPServer is one member of "mcpServers".
var MCPServer = &tree.Shape{
	Kinds: tree.Object, Wrong: serverSkipped,
	Fields: []tree.Field{
		{Name: "command", Shape: tree.AnyPath, Evidence: mcpDocs, Doc: "The executable of a local server, alone; its arguments go in `args`."},
		{Name: "args", Shape: tree.StringList, Evidence: mcpDocs, Doc: "The arguments of `command`."},
		{Name: "env", Shape: tree.StringMap, Evidence: mcpDocs, Doc: "Environment variables for `command`. The system's own, such as `${HOME}`, are not expanded."},
		{Name: "cwd", Shape: tree.AnyPath, Default: "in a plugin, its folder", Evidence: mcpDocs, Doc: "The working folder of `command`."},
		{Name: "serverUrl", Shape: tree.AnyString, Evidence: mcpDocs, Doc: "The Streamable HTTP endpoint of a remote server. It beats `url` and `command`."},
		{Name: "url", Shape: tree.AnyString, Evidence: mcpDocs, Doc: "Another spelling of `serverUrl`."},
		{Name: "headers", Shape: &tree.Shape{Kinds: tree.Object, Wrong: mistyped, Values: tree.AnyString}, Evidence: mcpDocs, Doc: "HTTP headers for a remote server."},
		{Name: "authProviderType", Evidence: mcpDocs, Doc: "How a remote server is signed in to.",
			Shape: &tree.Shape{Kinds: tree.String, Enum: []tree.Choice{{Value: "google_credentials", Doc: "Google's Application Default Credentials."}}}},
		{Name: "oauth", Evidence: mcpDocs, Doc: "The OAuth client for a remote server.", Shape: &tree.Shape{Kinds: tree.Object, Wrong: mistyped, Fields: []tree.Field{
			{Name: "clientId", Shape: tree.AnyString, Evidence: mcpDocs, Doc: "The client's id."},
			{Name: "clientSecret", Shape: tree.AnyString, Evidence: mcpDocs, Doc: "The client's secret, if it has one."},
		}}},
		{Name: "disabled", Shape: &tree.Shape{Kinds: tree.Bool, Wrong: mistyped}, Default: "false", Evidence: mcpDocs, Doc: "Turns the server off."},
		{Name: "enabledTools", Shape: &tree.Shape{Kinds: tree.Array, Wrong: mistyped, Items: tree.AnyString}, Default: "all", Evidence: mcpDocs, Doc: "The only tools that the agent sees."},
		{Name: "disabledTools", Shape: tree.StringList, Evidence: mcpDocs, Doc: "Tools that the agent does not see."},
		{Name: "tools", Shape: &tree.Shape{Kinds: tree.Object, Wrong: mistyped, Values: mcpTool}, Evidence: mcpDocs, Doc: "Settings for single tools, by name."},
		{Name: "timeoutSeconds", Shape: &tree.Shape{Kinds: tree.Number, Integer: true, Wrong: mistyped}, Default: "180 for a call, 300 to connect", Evidence: mcpDocs, Doc: "How long to wait. A negative number means no limit."},
		{Name: "variables", Shape: &tree.Shape{Kinds: tree.Array, Wrong: mistyped, Items: mcpVariable}, Evidence: pluginDocs, Doc: "In a plugin: values that the user must set, used as `${NAME}`. The plugin is off until then."},
		{Name: "clientId", Shape: tree.AnyString, Hidden: true, Evidence: mcpMeasured},
		{Name: "clientSecret", Shape: tree.AnyString, Hidden: true, Evidence: mcpMeasured},
		{Name: "type", Hidden: true, Evidence: mcpMeasured},
		{Name: "$typeName", Hidden: true}, // the App writes it
	},
	Mistakes: []tree.Mistake{
		{Written: "httpUrl", Meant: "serverUrl", Safe: true},
		{Written: "baseUrl", Meant: "serverUrl", Safe: true},
		{Written: "endpoint", Meant: "serverUrl", Safe: true},
		{Written: "uri", Meant: "serverUrl", Safe: true},
		{Written: "cmd", Meant: "command"},
		{Written: "arguments", Meant: "args", Safe: true},
		{Written: "environment", Meant: "env", Safe: true},
		{Written: "includeTools", Meant: "enabledTools", Safe: true},
		{Written: "excludeTools", Meant: "disabledTools", Safe: true},
		{Written: "timeout", Help: `write "timeoutSeconds", in seconds; other tools count this one in milliseconds`},
		{Written: "trust", Help: mcpApprovalHelp},
		{Written: "autoApprove", Help: mcpApprovalHelp},
		{Written: "alwaysAllow", Help: mcpApprovalHelp},
		{Written: "transport", Help: `"command" or "serverUrl" decides the transport`, Effect: tree.Effect{Harm: tree.Slight, Text: ignoredKeyText}},
		{Written: "description", Effect: tree.Effect{Harm: tree.Harmless}},
		{Written: "name", Effect: tree.Effect{Harm: tree.Harmless}},
	},
}

const mcpApprovalHelp = "to call tools without asking, allow mcp(server/tool) in your permissions"

// mistyped is for a documented type whose breach nobody has measured.
var mistyped = tree.Effect{Harm: tree.Certain}

var mcpTool = &tree.Shape{Kinds: tree.Object, Fields: []tree.Field{
	{Name: "eager", Shape: tree.AnyBool, Evidence: mcpDocs, Doc: "Offers the tool to the model directly, as `mcp_server_tool`."},
	{Name: "background", Evidence: mcpDocs, Doc: "Whether calls run in the background.", Shape: &tree.Shape{
		Kinds: tree.String, Enum: []tree.Choice{{Value: "off"}, {Value: "always"}}, Wrong: serverSkipped,
		Mistakes: []tree.Mistake{{Written: "true", Meant: "always"}, {Written: "false", Meant: "off"}},
	}},
}}

var mcpVariable = &tree.Shape{Kinds: tree.Object, Fields: []tree.Field{
	{Name: "name", Shape: tree.AnyString, Missing: tree.Effect{Harm: tree.Certain}, Evidence: pluginDocs, Doc: "The name that `${NAME}` refers to."},
	{Name: "title", Shape: tree.AnyString, Evidence: pluginDocs, Doc: "Its label in the form."},
	{Name: "description", Shape: tree.AnyString, Evidence: pluginDocs, Doc: "What the user should give."},
	{Name: "link", Shape: tree.AnyString, Evidence: pluginDocs, Doc: "Where to get the value."},
}}
