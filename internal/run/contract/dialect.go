package contract

import (
	"maps"
	"slices"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Dialect is a shape of tool call that a script may have been written for. The zero value is Antigravity's.
type Dialect string

// The dialects, by the names that simulate takes.
const (
	Claude      Dialect = "claude"
	Gemini      Dialect = "gemini"
	OldTools    Dialect = "old-tools"    // write_to_file and its like, with their own arguments
	OldArgs     Dialect = "old-args"     // their arguments under the present tools' names
	ClaudeArgs  Dialect = "claude-args"  // Claude Code's arguments in Antigravity's toolCall
	ClaudeTools Dialect = "claude-tools" // its tools' names there too, with the arguments of both
)

// Dialects are in the order in which probes try them.
var Dialects = []Dialect{Claude, Gemini, OldTools, OldArgs, ClaudeArgs, ClaudeTools}

func (d Dialect) isOld() bool { return d == OldTools || d == OldArgs }

func (d Dialect) hasToolCall() bool { return d != Claude && d != Gemini }

// shape completes "calls".
func (d Dialect) shape() string {
	switch d {
	case Claude:
		return "in Claude Code's shape"
	case Gemini:
		return "in Gemini CLI's shape"
	case ClaudeArgs:
		return "with Claude Code's argument names"
	case ClaudeTools:
		return "with Claude Code's tool name"
	}
	return "in the old file tools' shape"
}

// tool returns the dialect's name for one of Antigravity's tools, or "" when it has none.
func (d Dialect) tool(name string) string {
	tool := antigravity.ToolNamed(name)
	switch {
	case tool == nil:
		return ""
	case d.isOld() && predecessor(tool) == nil:
		return ""
	case d == OldTools:
		return predecessor(tool).Name
	case d == OldArgs || d == ClaudeArgs:
		return name
	case d == Gemini && tool.Family == antigravity.Writes:
		return "write_file"
	case d == Gemini && tool.Family == antigravity.Reads:
		return "read_file"
	}
	product := "Claude Code"
	if d == Gemini {
		product = "Gemini CLI"
	}
	for _, foreign := range antigravity.ForeignTools {
		if foreign.Product == product && slices.Contains(foreign.Ours, name) {
			return foreign.Name
		}
	}
	return ""
}

// predecessor returns the file tool that a newer one replaced, or nil.
func predecessor(tool *antigravity.Tool) *antigravity.Tool {
	for i := range antigravity.Tools {
		if old := &antigravity.Tools[i]; tool.Since == antigravity.NewFileTools && old.Family == tool.Family && old.Replaced == antigravity.NewFileTools {
			return old
		}
	}
	return nil
}

// arg returns the dialect's name for the argument that has a role.
func (d Dialect) arg(tool *antigravity.Tool, role antigravity.ArgRole) string {
	if old := predecessor(tool); d.isOld() && old != nil {
		return old.Arg(role)
	}
	switch {
	case role == antigravity.PathArg && tool.Family == 0:
		return "path"
	case role == antigravity.ContentArg && tool.Family == antigravity.Edits:
		return "new_string"
	case role == antigravity.QueryArg && tool.Name != "search_web":
		return "pattern"
	}
	return [...]string{
		antigravity.CommandArg: "command", antigravity.PathArg: "file_path", antigravity.ContentArg: "content", antigravity.OldTextArg: "old_string",
		antigravity.URLArg: "url", antigravity.QueryArg: "query", antigravity.PromptArg: "prompt",
	}[role]
}

// place names where a hook finds an argument.
func (d Dialect) place(arg string) string {
	if d.hasToolCall() {
		return "toolCall.args." + arg
	}
	return "tool_input." + arg
}

// CanSend reports whether the dialect has a counterpart of this tool.
func (d Dialect) CanSend(tool string) bool { return d == "" || d.tool(tool) != "" }

// translate rewrites a payload of Antigravity's in the dialect.
func (d Dialect) translate(payload map[string]any, in Input) map[string]any {
	name := d.tool(in.Tool)
	if d == "" || name == "" {
		return payload
	}
	tool, given, args := antigravity.ToolNamed(in.Tool), in.complete(in.Version), map[string]any{}
	if d.isOld() {
		args = Call{Tool: predecessor(tool).Name}.complete(in.Version)
	} else if d == ClaudeTools {
		args = maps.Clone(given)
	}
	for _, arg := range tool.Args {
		if value, ok := given[arg.Name]; ok && arg.Role != 0 {
			args[d.arg(tool, arg.Role)] = value
		}
	}
	if d.hasToolCall() {
		call := maps.Clone(payload["toolCall"].(map[string]any))
		call["name"], call["args"], payload["toolCall"] = name, args, call
		return payload
	}
	foreign := map[string]any{
		"session_id": payload["conversationId"], "transcript_path": payload["transcriptPath"], "cwd": "${workspace}",
		"hook_event_name": in.Event.Name, "tool_name": name, "tool_input": args,
	}
	if in.Event == antigravity.PostToolUse {
		foreign["tool_response"] = map[string]any{}
	}
	if d == Gemini {
		foreign["hook_event_name"] = map[*antigravity.Event]string{antigravity.PreToolUse: "BeforeTool", antigravity.PostToolUse: "AfterTool"}[in.Event]
	}
	return foreign
}
