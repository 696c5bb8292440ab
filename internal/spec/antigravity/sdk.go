package antigravity

import "slices"

// PolicyFormat is Python that imports the Antigravity SDK.
var PolicyFormat = &Format{
	Syntax:   Python,
	Doc:      "Rules that allow, deny or ask about the tool calls of an agent built with the Python SDK.",
	Evidence: "the source of google-antigravity 0.1.14, and its policy.py and changelog up to 0.1.18",
}

// Names that the SDK's policy engine gives a meaning.
const (
	SDKPackage      = "google.antigravity"
	SDKAnyTool      = "*"
	SDKShell        = "run_command"
	SDKCommandKey   = "CommandLine"
	SDKReservedName = "workspace_only" // a rule of this name is a marker, and decides nothing
)

// SDKTool is a built-in tool under the name that a policy must use.
type SDKTool struct {
	Name      string
	Member    string   // of BuiltinTools, or ""
	HookNames []string // what hooks.json calls it, where that differs; matched by meaning
	ReadOnly  bool     // safe_defaults allows it
}

// SDKTools are those of version 0.1.14, and the ones seen in later sources.
var SDKTools = []SDKTool{
	{Name: SDKShell, Member: "RUN_COMMAND"},
	{Name: "view_file", Member: "VIEW_FILE", HookNames: []string{"read_file"}, ReadOnly: true},
	{Name: "create_file", Member: "CREATE_FILE", HookNames: []string{"write_to_file", "write_file"}},
	{Name: "edit_file", Member: "EDIT_FILE", HookNames: []string{"replace_file_content", "multi_replace_file_content"}},
	{Name: "list_directory", Member: "LIST_DIR", HookNames: []string{"list_dir"}, ReadOnly: true},
	{Name: "search_directory", Member: "SEARCH_DIR", HookNames: []string{"grep_search"}, ReadOnly: true},
	{Name: "find_file", Member: "FIND_FILE", HookNames: []string{"find_by_name"}, ReadOnly: true},
	{Name: "start_subagent", Member: "START_SUBAGENT"},
	{Name: "invoke_subagent", Member: "INVOKE_SUBAGENT"},
	{Name: "search_web", Member: "SEARCH_WEB"},
	{Name: "read_url_content", Member: "READ_URL_CONTENT", ReadOnly: true},
	{Name: "generate_image", Member: "GENERATE_IMAGE"},
	{Name: "ask_question", Member: "ASK_QUESTION"},
	{Name: "finish", Member: "FINISH", ReadOnly: true},
	{Name: "schedule", Member: "SCHEDULE"},
	{Name: "run_workflow", Member: "RUN_WORKFLOW"},
	{Name: "manage_task"},
	{Name: "skill_lookup"},
	{Name: "call_mcp_tool"},
}

// SDKToolNamed returns the tool of exactly this name, or nil.
func SDKToolNamed(name string) *SDKTool {
	return find(SDKTools, func(t SDKTool) bool { return t.Name == name })
}

// SDKToolOfMember returns the tool that a member of BuiltinTools stands for, or nil.
func SDKToolOfMember(member string) *SDKTool {
	return find(SDKTools, func(t SDKTool) bool { return t.Member == member })
}

// SDKToolOfHookName returns the tool that hooks.json knows by this name, or nil.
func SDKToolOfHookName(name string) *SDKTool {
	return find(SDKTools, func(t SDKTool) bool { return t.Name == name || slices.Contains(t.HookNames, name) })
}

// SDKToolNames returns the name of every built-in tool.
func SDKToolNames() []string {
	names := make([]string, len(SDKTools))
	for i, t := range SDKTools {
		names[i] = t.Name
	}
	return names
}

// SDKFunction is the signature of something that the policy module exports.
type SDKFunction struct {
	Name       string
	Parameters []string
	Positional int // how many of them may be given without their names
	Required   int
}

var sdkFunctions = []SDKFunction{
	{"allow", []string{"tool", "mcp_tools", "when", "name"}, 2, 1},
	{"deny", []string{"tool", "mcp_tools", "when", "name", "reason"}, 2, 1},
	{"ask_user", []string{"tool", "mcp_tools", "handler", "when", "name", "reason"}, 2, 1},
	{"allow_all", nil, 0, 0},
	{"deny_all", nil, 0, 0},
	{"confirm_run_command", []string{"handler"}, 1, 0},
	{"safe_defaults", []string{"handler"}, 1, 1},
	{"workspace_only", []string{"workspaces"}, 1, 1},
	{"auto", []string{"name", "handler", "model"}, 0, 0},
	{"enforce", []string{"policies", "mcp_servers"}, 1, 1},
	{"Policy", []string{"tool", "decision", "when", "ask_user", "name", "reason"}, 6, 2},
}

// SDKFunctionNamed returns the signature of this name, or nil.
func SDKFunctionNamed(name string) *SDKFunction {
	return find(sdkFunctions, func(f SDKFunction) bool { return f.Name == name })
}

// SDKCallFields are the attributes of the ToolCall that a handler gets.
var SDKCallFields = []string{"name", "args", "id", "step_id", "canonical_path", "server_name"}
