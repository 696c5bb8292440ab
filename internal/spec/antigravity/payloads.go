package antigravity

import (
	"slices"

	"github.com/aglint/aglint/internal/base/tree"
)

// PayloadField is a key of the JSON object that a hook reads on standard input.
type PayloadField struct {
	Name  string
	Kind  tree.Kind
	Doc   string
	Since Version // 0 when every version sends it
}

// The versions that changed what a hook is given. Evidence: official, the CLI's changelog.
const (
	PluginVariablesSince Version = 1_005_003 // PLUGIN_ROOT and PLUGIN_DATA
	CallIDSince          Version = 1_005_004 // toolCall.id
	// FlatArgsSince is the first capture with invoke_subagent's arguments outside a list, and with no Cwd or toolAction.
	FlatArgsSince Version = 1_004_012
)

// PayloadEvidence is the source of the payload fields.
const PayloadEvidence = "official: the hooks page at antigravity.google and the CLI's changelog; key sets measured on CLI 1.2.2 and 1.5.14 to 1.5.19"

var commonPayload = []PayloadField{
	{"conversationId", tree.String, "The conversation's UUID. A subagent has its own.", 0},
	{"workspacePaths", tree.Array, "The workspace's folders. It is empty when none is attached.", 0},
	{"transcriptPath", tree.String, "The conversation's log, one JSON step on each line.", 0},
	{"artifactDirectoryPath", tree.String, "The folder for the conversation's artifacts.", 0},
	{"modelName", tree.String, "The model in use. IDE 2.1.1 leaves it out.", 0},
	{"lastUserInput", tree.String, "The latest prompt. It is empty in a subagent.", 1_004_007},
	{"hookEventName", tree.String, "The event.", 1_005_004},
	{"cwd", tree.String, "The agent's folder. The hook itself runs in the folder of its hooks.json.", 1_005_004},
}

var toolPayload = []PayloadField{
	{"toolCall", tree.Object, "The call: `name`, `args` and, from 1.5.4, `id`.", 0},
	{"stepIdx", tree.Number, "The step's number in the conversation.", 0},
}

var toolErrorPayload = []PayloadField{
	{"error", tree.String, "Why the tool failed, or empty. A command's non-zero exit leaves it empty.", 0},
}

var invocationPayload = []PayloadField{
	{"invocationNum", tree.Number, "Counts the model calls of this turn, from 0.", 0},
	{"initialNumSteps", tree.Number, "The number of steps before this model call.", 0},
}

var stopPayload = []PayloadField{
	{"executionNum", tree.Number, "Counts the stops of this turn, from 0. Above 0, a hook has sent the agent back.", 0},
	{"terminationReason", tree.String, "Why the loop ended: `NO_TOOL_CALL` for a normal end.", 0},
	{"error", tree.String, "The error that ended the loop, or empty.", 0},
	{"fullyIdle", tree.Bool, "False while a background task still runs.", 0},
	{"continuationActive", tree.Bool, "Meant to mark a forced continuation, but measured to stay false: test `executionNum` instead.", 1_005_006},
}

// TerminationReasons are the documented values of a Stop payload's terminationReason, the usual one first.
var TerminationReasons = []string{
	"NO_TOOL_CALL", "MAX_INVOCATIONS", "MAX_FORCED_INVOCATIONS", "MAX_TOKEN_BUDGET_EXCEEDED", "ERROR",
	"USER_CANCELED", "TERMINAL_STEP_TYPE", "TERMINAL_CUSTOM_HOOK", "INJECTED_RESPONSE",
}

// CommonPayload returns the fields that version v sends with every event.
func CommonPayload(v Version) []PayloadField { return sentBy(v, commonPayload) }

// OwnPayload returns the fields that version v adds for this event.
func (e *Event) OwnPayload(v Version) []PayloadField {
	switch e {
	case PreToolUse:
		return sentBy(v, toolPayload)
	case PostToolUse:
		return sentBy(v, slices.Concat(toolPayload, toolErrorPayload))
	case PreInvocation, PostInvocation:
		return sentBy(v, invocationPayload)
	case Stop:
		return sentBy(v, stopPayload)
	}
	return nil
}

// Payload returns all the fields that version v sends for this event.
func (e *Event) Payload(v Version) []PayloadField {
	return append(CommonPayload(v), e.OwnPayload(v)...)
}

func sentBy(v Version, fields []PayloadField) []PayloadField {
	return slices.DeleteFunc(slices.Clone(fields), func(f PayloadField) bool { return f.Since > v })
}
