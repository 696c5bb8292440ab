package foreign

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Event is an event of a product that has a counterpart in Antigravity.
type Event struct {
	Name    string
	Subject Subject
	Loss    string // what a hook loses in the move, or ""
}

// Subject is what an event's matcher is tested against.
type Subject uint8

// The subjects.
const (
	Nothing Subject = iota // the matcher is ignored
	ToolName
	CommandLine
	StartCause // "startup", "resume" and so on
	AgentType
)

const (
	noFeedback  = "the script no longer gets the tool's output, and nothing that it says reaches the model"
	noFailure   = noFeedback + "; a command that exits with an error does not count as a failure"
	noResume    = "it also runs for subagents, does not run on resume or compaction, and cannot set variables"
	noMessage   = "it also runs when a subagent stops, gets no last message, and can send the agent back at most 10 times"
	mainAgent   = "it also runs for the main agent"
	noModelCall = "the script no longer gets the request, the response or the tool calls"
)

var claudeEvents = []Event{
	{"PreToolUse", ToolName, ""},
	{"PermissionRequest", ToolName, "it runs for every call, not only before a prompt"},
	{"PostToolUse", ToolName, noFeedback},
	{"PostToolUseFailure", ToolName, noFailure},
	{"PostToolBatch", Nothing, noModelCall},
	{"UserPromptSubmit", Nothing, ""},
	{"SessionStart", StartCause, noResume},
	{"SubagentStart", AgentType, mainAgent},
	{"Stop", Nothing, noMessage},
	{"SubagentStop", AgentType, mainAgent + ", and gets no last message"},
}

var cursorEvents = []Event{
	{"preToolUse", ToolName, ""},
	{"beforeShellExecution", CommandLine, ""},
	{"beforeMCPExecution", ToolName, "the script no longer gets the server's address or command"},
	{"beforeReadFile", ToolName, ""},
	{"subagentStart", AgentType, ""},
	{"postToolUse", ToolName, noFeedback},
	{"postToolUseFailure", ToolName, noFailure},
	{"afterShellExecution", CommandLine, noFeedback},
	{"afterMCPExecution", ToolName, noFeedback},
	{"afterFileEdit", ToolName, ""},
	{"beforeSubmitPrompt", Nothing, ""},
	{"afterAgentResponse", Nothing, noModelCall},
	{"sessionStart", Nothing, noResume},
	{"stop", Nothing, noMessage},
	{"subagentStop", AgentType, mainAgent + ", and gets no last message"},
}

var geminiEvents = []Event{
	{"BeforeTool", ToolName, ""},
	{"AfterTool", ToolName, noFeedback},
	{"BeforeAgent", Nothing, ""},
	{"BeforeModel", Nothing, noModelCall},
	{"AfterModel", Nothing, noModelCall},
	{"SessionStart", StartCause, noResume},
	{"AfterAgent", Nothing, noMessage},
}

// AbsentFields are those of a hook's input that Antigravity has nothing for, beyond what the Loss of an event names.
var AbsentFields = []string{"permission_mode", "agent_id", "agent_type"}

// EventNamed returns the product's event of exactly this name, or nil if it has no counterpart.
func (p *Product) EventNamed(name string) *Event {
	if i := slices.IndexFunc(p.Events, func(e Event) bool { return e.Name == name }); i >= 0 {
		return &p.Events[i]
	}
	return nil
}

// Ours returns the counterpart, and the matcher that the event's name implies, or "".
func (e *Event) Ours() (event *antigravity.Event, matcher string) {
	if paired := antigravity.ForeignEventNamed(e.Name); paired != nil {
		return paired.Ours, paired.Matcher
	}
	return antigravity.EventDescribedBy(e.Name), ""
}

// IsPrompt reports whether the event comes once for each prompt, where its counterpart comes for each model call.
func (e *Event) IsPrompt() bool {
	ours, _ := e.Ours()
	return ours == antigravity.PreInvocation && e.Name != "BeforeModel"
}

// Counterparts returns Antigravity's names for one of the product's tools, the current one first, or none.
func (p *Product) Counterparts(tool string) []string {
	switch paired := antigravity.ForeignToolNamed(tool); {
	case p == Cursor && tool == "Write":
		return antigravity.ToolNames(antigravity.Writes, antigravity.Edits)
	case paired != nil:
		return paired.Ours
	case !slices.Contains(p.Tools, tool):
		return nil
	case tool == "read_file":
		return p.Counterparts("read_many_files")
	case tool == "write_file":
		return antigravity.ForeignToolNamed("Write").Ours
	}
	return []string{tool}
}

// MCPTool returns the product's name for a tool of an MCP server.
func (p *Product) MCPTool(server, tool string) string {
	switch p {
	case Claude:
		return "mcp__" + server + "__" + tool
	case Cursor:
		return "MCP:" + tool
	}
	return "mcp_" + server + "_" + tool
}

// MentionsMCP reports whether a tool's name, or a pattern for one, is about MCP tools.
func MentionsMCP(name string) bool { return strings.Contains(strings.ToLower(name), "mcp") }

// Argument returns the name under which all three products give one of Antigravity's arguments to a hook.
func Argument(ours string) string {
	switch ours {
	case "CommandLine":
		return "command"
	case "Path", "TargetFile", "AbsolutePath":
		return "file_path"
	case "Content", "CodeContent":
		return "content"
	case "Target", "TargetContent":
		return "old_string"
	case "Replacement", "ReplacementContent":
		return "new_string"
	case "Query", "Pattern":
		return "pattern"
	case "SearchPath", "SearchDirectory", "DirectoryPath":
		return "path"
	case "Url", "Prompt":
		return strings.ToLower(ours)
	case "TypeName":
		return "subagent_type"
	}
	return ours
}
