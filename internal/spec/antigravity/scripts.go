package antigravity

import (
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

// FieldsFor returns the payload fields that hold what a script seeks under another top-level name, the best first.
func FieldsFor(name string) []string {
	switch folded := text.Fold(name); {
	case text.Among(folded, "toolname tool name tooltype functionname"):
		return []string{ToolNameField}
	case text.Among(folded, "toolinput toolargs toolarguments toolparams toolparameters args arguments argsjson argumentsjson input params parameters"):
		return []string{ToolArgsField}
	case text.Among(folded, "toolcall tooluse toolcalls"):
		return []string{"toolCall"}
	case text.Among(folded, "sessionid conversationid threadid"):
		return []string{"conversationId"}
	case text.Among(folded, "transcriptpath transcript transcriptfile"):
		return []string{"transcriptPath"}
	case text.Among(folded, "hookeventname hookevent eventname event eventtype hooktype"):
		return []string{"hookEventName"}
	case text.Among(folded, "prompt userprompt userinput usermessage"):
		return []string{"lastUserInput", "transcriptPath"}
	case text.Among(folded, "model modelid"):
		return []string{"modelName"}
	case text.Among(folded, "workspace workspacepath workspacepaths workspaceroot workspaceroots workspacedir projectdir projectroot"):
		return []string{"workspacePaths", "cwd"}
	case text.Among(folded, "stophookactive loopcount"):
		return []string{"executionNum"}
	case text.Among(folded, "stopreason"):
		return []string{"terminationReason"}
	case text.Among(folded, "lastassistantmessage promptresponse messages"):
		return []string{"transcriptPath"}
	}
	return nil
}

// IsToolResult reports whether a script seeks a tool's output under this name. No payload holds it.
func IsToolResult(name string) bool {
	return text.Among(text.Fold(name), "toolresponse tooloutput toolresult result output response")
}

// RoleFor returns what an argument of this name means, in Antigravity or in another product, or 0.
func RoleFor(name string) ArgRole {
	switch folded := text.Fold(name); {
	case text.Among(folded, "commandline command cmd"):
		return CommandArg
	case text.Among(folded, "path filepath file filename targetfile targetpath absolutepath notebookpath"):
		return PathArg
	case text.Among(folded, "content contents codecontent newstring newcontent newtext replacement replacementcontent"):
		return ContentArg
	case text.Among(folded, "oldstring oldtext targetcontent"):
		return OldTextArg
	case folded == "url":
		return URLArg
	}
	return 0
}

// ReasonFor returns the terminationReason that a script means by another word, or "".
func ReasonFor(word string) string {
	switch folded := text.Fold(word); {
	case text.Among(folded, "modelstop endturn stop completed complete done finished normal success"):
		return TerminationReasons[0]
	case text.Among(folded, "maxstepsexceeded maxsteps maxturns"):
		return "MAX_INVOCATIONS"
	case text.Among(folded, "cancelled canceled usercancelled aborted interrupted"):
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
	return text.Among(word, "PLANNER_RESPONSE USER_INPUT USER_EXPLICIT MODEL tool_calls step_index")
}

// IsForeignStepField reports whether other products' transcripts have this field in a step, and Antigravity's do not.
func IsForeignStepField(name string) bool { return text.Among(name, "message role payload") }

// IsOwnName reports whether a script that serves several products means Antigravity by this word.
func IsOwnName(word string) bool {
	return text.Among(text.Fold(word), "antigravity agy antigravitycli")
}

// IsOtherProduct reports whether it means another product.
func IsOtherProduct(word string) bool {
	return text.Among(text.Fold(word), "claude claudecode codex cursor copilot windsurf opencode kiro cline geminicli")
}

// IsInputVariable reports whether a script expects an environment variable of this name to hold part of the payload.
func IsInputVariable(name string) bool {
	if maker, rest, _ := strings.Cut(name, "_"); text.Among(maker, "ANTIGRAVITY AGY") && text.Among(rest, "FILE COMMAND COMMAND_LINE TOOL HOOK_INPUT HOOK_PAYLOAD") {
		return true
	}
	for _, prefix := range []string{"CLAUDE_", "GEMINI_", "ANTIGRAVITY_", "AGY_", "AGENT_", "HOOK_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return text.Among(name, "TOOL_INPUT TOOL_NAME TOOL_ARGS TOOL_ARGUMENTS TOOL_CALL TOOL_OUTPUT TOOL_COMMAND FILE_PATH FILE_PATHS TARGET_FILE") ||
		strings.HasPrefix(name, "TOOL_INPUT_") || strings.HasPrefix(name, "TOOL_ARG_")
}

// IsUnsetVariable reports whether an environment variable belongs to another product, or was made up for Antigravity.
func IsUnsetVariable(name string) bool {
	product, _ := ForeignVariable(name)
	maker, _, _ := strings.Cut(name, "_")
	return product != "" || InventedVariable(name) != NoFolder || IsInputVariable(name) ||
		text.Among(maker, "CLAUDE CLAUDECODE CURSOR CODEX COPILOT") && !strings.HasSuffix(name, "_KEY") && !strings.HasSuffix(name, "_TOKEN")
}
