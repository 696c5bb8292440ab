package antigravity

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// What people bring into a hook's script from other products, or make up. Each pairing is inferred from what the names mean.

// ScriptFormat is a script that a hook runs, or a module that it loads.
var ScriptFormat = &Format{Syntax: Script, Doc: "A program that reads a hook's payload and prints its reply.", Evidence: PayloadEvidence}

// The paths of a tool call's parts in the payload.
const (
	ToolNameField = "toolCall.name"
	ToolArgsField = "toolCall.args"
)

// ConversationVariable is the one environment variable that every hook is given. Evidence: measured on CLI 1.5.14.
const ConversationVariable = "ANTIGRAVITY_CONVERSATION_ID"

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// FieldsFor returns the payload fields that hold what a script seeks under another top-level name, the best first.
func FieldsFor(name string) []string {
	switch folded := text.Fold(name); {
	case among("toolname tool name tooltype functionname", folded):
		return []string{ToolNameField}
	case among("toolinput toolargs toolarguments toolparams toolparameters args arguments argsjson argumentsjson input params parameters", folded):
		return []string{ToolArgsField}
	case among("toolcall tooluse toolcalls", folded):
		return []string{"toolCall"}
	case among("sessionid conversationid threadid", folded):
		return []string{"conversationId"}
	case among("transcriptpath transcript transcriptfile", folded):
		return []string{"transcriptPath"}
	case among("hookeventname hookevent eventname event eventtype hooktype", folded):
		return []string{"hookEventName"}
	case among("prompt userprompt userinput usermessage", folded):
		return []string{"lastUserInput", "transcriptPath"}
	case among("model modelid", folded):
		return []string{"modelName"}
	case among("workspace workspacepath workspacepaths workspaceroot workspaceroots workspacedir projectdir projectroot", folded):
		return []string{"workspacePaths", "cwd"}
	case among("stophookactive loopcount", folded):
		return []string{"executionNum"}
	case among("stopreason", folded):
		return []string{"terminationReason"}
	case among("lastassistantmessage promptresponse messages", folded):
		return []string{"transcriptPath"}
	}
	return nil
}

// IsToolResult reports whether a script seeks a tool's output under this name. No payload holds it.
func IsToolResult(name string) bool {
	return among("toolresponse tooloutput toolresult result output response", text.Fold(name))
}

// RoleFor returns what an argument of this name means, in Antigravity or in another product, or 0.
func RoleFor(name string) ArgRole {
	switch folded := text.Fold(name); {
	case among("commandline command cmd", folded):
		return CommandArg
	case among("path filepath file filename targetfile targetpath absolutepath notebookpath", folded):
		return PathArg
	case among("content contents codecontent newstring newcontent newtext replacement replacementcontent", folded):
		return ContentArg
	case among("oldstring oldtext targetcontent", folded):
		return OldTextArg
	case folded == "url":
		return URLArg
	}
	return 0
}

// ReasonFor returns the terminationReason that a script means by another word, or "".
func ReasonFor(word string) string {
	switch folded := text.Fold(word); {
	case among("modelstop endturn stop completed complete done finished normal success", folded):
		return TerminationReasons[0]
	case among("maxstepsexceeded maxsteps maxturns", folded):
		return "MAX_INVOCATIONS"
	case among("cancelled canceled usercancelled aborted interrupted", folded):
		return "USER_CANCELED"
	}
	nearest, _ := text.Nearest(word, TerminationReasons)
	return nearest
}

// StepTypeFor returns the type that Antigravity's transcript gives to what other products' transcripts call word, or "".
// Evidence: measured on transcripts of June to November 2026.
func StepTypeFor(word string) string {
	switch word {
	case "assistant", "model", "gemini", "agent_message", "tool_use", "tool_call", "function_call":
		return "PLANNER_RESPONSE"
	case "user", "human", "user_message":
		return "USER_INPUT"
	}
	return ""
}

// IsStepWord reports whether a word is found only in Antigravity's transcripts.
func IsStepWord(word string) bool {
	return among("PLANNER_RESPONSE USER_INPUT USER_EXPLICIT MODEL tool_calls step_index", word)
}

// IsForeignStepField reports whether other products' transcripts have this field in a step, and Antigravity's do not.
func IsForeignStepField(name string) bool { return among("message role payload", name) }

// IsOwnName reports whether a script that serves several products means Antigravity by this word.
func IsOwnName(word string) bool { return among("antigravity agy antigravitycli", text.Fold(word)) }

// IsOtherProduct reports whether it means another product.
func IsOtherProduct(word string) bool {
	return among("claude claudecode codex cursor copilot windsurf opencode kiro cline geminicli", text.Fold(word))
}

// IsInputVariable reports whether a script expects an environment variable of this name to hold part of the payload.
func IsInputVariable(name string) bool {
	if maker, rest, _ := strings.Cut(name, "_"); among("ANTIGRAVITY AGY", maker) && among("FILE COMMAND COMMAND_LINE TOOL HOOK_INPUT HOOK_PAYLOAD", rest) {
		return true
	}
	for _, prefix := range []string{"CLAUDE_", "GEMINI_", "ANTIGRAVITY_", "AGY_", "AGENT_", "HOOK_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return among("TOOL_INPUT TOOL_NAME TOOL_ARGS TOOL_ARGUMENTS TOOL_CALL TOOL_OUTPUT TOOL_COMMAND FILE_PATH FILE_PATHS TARGET_FILE", name) ||
		strings.HasPrefix(name, "TOOL_INPUT_") || strings.HasPrefix(name, "TOOL_ARG_")
}

// IsUnsetVariable reports whether an environment variable belongs to another product, or was made up for Antigravity.
func IsUnsetVariable(name string) bool {
	product, _ := ForeignVariable(name)
	maker, _, _ := strings.Cut(name, "_")
	return product != "" || InventedVariable(name) != NoFolder || IsInputVariable(name) ||
		among("CLAUDE CLAUDECODE CURSOR CODEX COPILOT", maker) && !strings.HasSuffix(name, "_KEY") && !strings.HasSuffix(name, "_TOKEN")
}
