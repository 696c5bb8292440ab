package antigravity

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// What people bring into hooks.json from other products. Each pairing is inferred from what the two names do.

// ForeignEvent is another product's name for an event.
type ForeignEvent struct {
	Name    string
	Product string
	Ours    *Event // nil when there is no counterpart
	Matcher string // the tools that the name implies, if it implies some
	Caveat  string // how Ours differs
}

// AnyMCPTool is the matcher for both ways in which an MCP tool is called.
const AnyMCPTool = "call_mcp_tool|mcp_.*"

const (
	everyModelCall = "it runs before every model call, so act only when invocationNum is 0"
	anyFileChange  = "write_file|edit_file|write_to_file|replace_file_content|multi_replace_file_content"
	subagentsToo   = "it runs for the main agent too"
)

var foreignEvents = []ForeignEvent{
	{"UserPromptSubmit", claude, PreInvocation, "", everyModelCall},
	{"PermissionRequest", claude, PreToolUse, "", "it runs for every call, not only those that need permission"},
	{"PostToolUseFailure", claude, PostToolUse, "", "it runs after successes too, so test the payload's error"},
	{"SubagentStart", claude, SessionStart, "", subagentsToo},
	{"SubagentStop", claude, Stop, "", subagentsToo},
	{Name: "SessionEnd", Product: claude},
	{Name: "Notification", Product: claude},
	{Name: "PreCompact", Product: claude},
	{Name: "PostCompact", Product: claude},
	{Name: "PostToolBatch", Product: claude, Ours: PostInvocation},
	{Name: "Setup", Product: claude},
	{Name: "InstructionsLoaded", Product: claude},
	{Name: "UserPromptExpansion", Product: claude},
	{Name: "MessageDisplay", Product: claude},
	{Name: "PermissionDenied", Product: claude},
	{Name: "TaskCreated", Product: claude},
	{Name: "TaskCompleted", Product: claude},
	{Name: "TeammateIdle", Product: claude},
	{Name: "StopFailure", Product: claude},
	{Name: "ConfigChange", Product: claude},
	{Name: "CwdChanged", Product: claude},
	{Name: "DirectoryAdded", Product: claude},
	{Name: "FileChanged", Product: claude},
	{Name: "WorktreeCreate", Product: claude},
	{Name: "WorktreeRemove", Product: claude},
	{Name: "Elicitation", Product: claude},
	{Name: "ElicitationResult", Product: claude},
	{Name: "BeforeTool", Product: gemini, Ours: PreToolUse},
	{Name: "AfterTool", Product: gemini, Ours: PostToolUse},
	{Name: "BeforeModel", Product: gemini, Ours: PreInvocation},
	{Name: "AfterModel", Product: gemini, Ours: PostInvocation},
	{"BeforeAgent", gemini, PreInvocation, "", everyModelCall},
	{Name: "AfterAgent", Product: gemini, Ours: Stop},
	{Name: "PreCompress", Product: gemini},
	{Name: "BeforeToolSelection", Product: gemini},
	{"beforeShellExecution", cursor, PreToolUse, "run_command", ""},
	{"afterShellExecution", cursor, PostToolUse, "run_command", ""},
	{"beforeMCPExecution", cursor, PreToolUse, AnyMCPTool, ""},
	{"afterMCPExecution", cursor, PostToolUse, AnyMCPTool, ""},
	{"beforeReadFile", cursor, PreToolUse, "read_file|view_file", ""},
	{"afterFileEdit", cursor, PostToolUse, anyFileChange, ""},
	{"beforeSubmitPrompt", cursor, PreInvocation, "", everyModelCall},
	{Name: "afterAgentResponse", Product: cursor, Ours: PostInvocation},
	{"subagentStart", cursor, PreToolUse, "invoke_subagent", ""},
	{Name: "afterAgentThought", Product: cursor},
	{Name: "beforeTabFileRead", Product: cursor},
	{Name: "afterTabFileEdit", Product: cursor},
	{Name: "workspaceOpen", Product: cursor},
}

// ForeignEventNamed returns the foreign event of this name, however it is cased or separated, or nil.
func ForeignEventNamed(name string) *ForeignEvent {
	const longest = 40
	if len(name) > longest {
		return nil
	}
	if exact := find(foreignEvents, func(e ForeignEvent) bool { return e.Name == name }); exact != nil {
		return exact // subagentStart and SubagentStart differ
	}
	folded := text.Fold(name)
	return find(foreignEvents, func(e ForeignEvent) bool { return strings.EqualFold(e.Name, folded) })
}

// EventDescribedBy returns the event that an invented name such as "before_tool_call" or "onStop" stands for, or nil.
func EventDescribedBy(name string) *Event {
	folded := strings.TrimSuffix(strings.TrimPrefix(text.Fold(name), "on"), "hook")
	folded = strings.Replace(strings.Replace(folded, "before", "pre", 1), "after", "post", 1)
	switch folded {
	case "pretool", "pretooluse", "pretoolcall", "pretoolexecution":
		return PreToolUse
	case "posttool", "posttooluse", "posttoolcall", "posttoolexecution":
		return PostToolUse
	case "preinvocation", "preinvoke", "premodel", "premodelcall":
		return PreInvocation
	case "postinvocation", "postinvoke", "postmodel", "postmodelcall":
		return PostInvocation
	case "sessionstart", "sessionstarted", "startsession":
		return SessionStart
	case "stop", "agentstop":
		return Stop
	}
	return nil
}

// IsForeignSetting reports whether a top-level key is a setting that other products keep beside "hooks".
func IsForeignSetting(key string) bool {
	switch key {
	case "permissions", "env", "statusLine", "enabledPlugins", "extraKnownMarketplaces", "sandbox", "attribution",
		"mcpServers", "hooksConfig", "general", "ui", "tools", "context", "security", "model", "telemetry",
		"privacy", "ide", "experimental", "advanced", "mcp", "output":
		return true
	}
	return false
}

// HomeOfSetting says where Antigravity keeps what another product's setting forbids or starts, or returns "".
func HomeOfSetting(key string) string {
	switch key {
	case "permissions":
		return `put its rules under "permissions" in ~/` + CLISettings + ", written as in command(git push)"
	case "sandbox", "security", "tools":
		return `put what it forbids under "permissions" in ~/` + CLISettings + ", or in a PreToolUse hook"
	case "mcpServers":
		return "put the servers in mcp_config.json, beside this file"
	}
	return ""
}

// InertKey says what happens in spite of a key that Antigravity drops. moot is the value, if any, that asks for just that.
// The level is 0 for any other key.
func InertKey(key string) (level tree.Level, happens, moot string) {
	switch strings.ToLower(key) {
	case "name", "id", "description", "comment", "_comment", "$comment", "//", "note", "version":
		return tree.Unreported, "", "" // a label does its job unread
	case "statusmessage":
		return tree.Note, "no message is shown", ""
	case "sequential":
		return tree.Note, "handlers run one after another", "true"
	case "async", "asyncrewake", "background":
		return tree.Warning, "the hook blocks the agent until it ends", "false"
	case "once":
		return tree.Warning, "the handler runs every time", "false"
	case "failclosed", "blocking":
		return tree.Warning, "a failure blocks the tool on PreToolUse, and nothing elsewhere", ""
	case "loop_limit":
		return tree.Warning, "the script has to count its turns with executionNum", "null"
	}
	return 0, "", ""
}

// Folder is what a variable of another product stands for.
type Folder uint8

// NoFolder is a variable that holds something else.
const (
	NoFolder Folder = iota
	WorkspaceFolder
	PluginFolder
)

// ForeignVariable returns the product that sets a variable which Antigravity leaves unset, or "", and what it holds.
// Evidence: measured on CLI 1.2.2 for CLAUDE_PROJECT_DIR and CLAUDE_PLUGIN_ROOT; inferred for the rest.
func ForeignVariable(name string) (product string, holds Folder) {
	switch name {
	case "CLAUDE_PROJECT_DIR":
		return claude, WorkspaceFolder
	case "CLAUDE_PLUGIN_ROOT":
		return claude, PluginFolder
	case "CLAUDE_PLUGIN_DATA", "CLAUDE_ENV_FILE", "CLAUDE_FILE_PATHS", "CLAUDE_FILE_PATH", "CLAUDE_TOOL_INPUT", "CLAUDE_TOOL_NAME", "CLAUDE_SESSION_ID":
		return claude, NoFolder
	case "GEMINI_PROJECT_DIR", "GEMINI_CWD", "workspacePath":
		return gemini, WorkspaceFolder
	case "extensionPath":
		return gemini, PluginFolder
	case "GEMINI_SESSION_ID":
		return gemini, NoFolder
	case "CURSOR_PROJECT_DIR":
		return cursor, WorkspaceFolder
	case "CURSOR_PLUGIN_ROOT":
		return cursor, PluginFolder
	case "CODEX_PLUGIN_ROOT":
		return codex, PluginFolder
	case "workspaceFolder", "workspaceRoot":
		return "VS Code", WorkspaceFolder
	}
	return "", NoFolder
}

// InventedVariable returns what a name such as ANTIGRAVITY_PROJECT_DIR was expected to hold. No such variable is set.
func InventedVariable(name string) Folder {
	_, rest, _ := strings.Cut(name, "_")
	if !strings.HasPrefix(name, "ANTIGRAVITY_") && !strings.HasPrefix(name, "AGY_") {
		return NoFolder
	}
	switch rest {
	case "PROJECT_DIR", "PROJECT_ROOT", "WORKSPACE", "WORKSPACE_DIR", "WORKSPACE_ROOT":
		return WorkspaceFolder
	case "PLUGIN_ROOT", "PLUGIN_DIR":
		return PluginFolder
	}
	return NoFolder
}
