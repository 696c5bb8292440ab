package antigravity

import "github.com/aglint/aglint/internal/base/tree"

// What a hook, or a chain of them, can decide. NoDecision and LetStop are our words for no opinion.
const (
	Deny             = "deny"
	DenyUnlessPrior  = "deny_unless_prior_grant"
	ForceAsk         = "force_ask"
	Ask              = "ask"
	AutoApprove      = "auto_approve"
	Allow            = "allow"
	Continue         = "continue"
	LetStop          = "stop"
	ForceContinue    = "force_continue"
	Terminate        = "terminate"
	NoDecision       = "none"
	MaxContinuations = 10 // of a turn, by Stop hooks; measured on CLI 1.3.3 and 1.5.17
)

const (
	stopCapSince        Version = 1_001_009
	quietPostToolSince  Version = 1_004_003 // a failing PostToolUse hook no longer fails the tool
	refusePromptSince   Version = 1_004_011 // terminate on PreInvocation, and the errorMessage step
	ephemeralDeprecated Version = 1_005_014
)

// CapsContinuations reports whether version v ends a turn after MaxContinuations.
func CapsContinuations(v Version) bool { return v >= stopCapSince }

// DeprecatesEphemeral reports whether the guide of version v advises against the ephemeralMessage step.
func DeprecatesEphemeral(v Version) bool { return v >= ephemeralDeprecated }

// ReplyEvidence is the source of the contracts.
const ReplyEvidence = "official: the hooks page at antigravity.google and the guide bundled with the CLI; " +
	"strict decoding and failures measured on CLI 1.2.3 to 1.5.17"

// Contract is what a hook may print for one event, and what follows when it does not.
type Contract struct {
	Reply     *tree.Schema  // decoded as strict protojson: an unknown field, a wrong type or stray text fails all of it
	Example   string        // a reply that changes nothing
	Decides   string        // the field that holds the decision, or ""
	Decisions []tree.Choice // the strictest first, which is the one that a chain gives

	// These are clauses that can follow "so".
	Silence string // of no output and exit status 0
	Refusal string // of a reply that cannot be decoded
	Failure string // of a non-zero exit status or a timeout, whatever was printed
}

// Contract returns the event's contract in version v.
func (e *Event) Contract(v Version) Contract {
	c := Contract{
		Example: "{}", Silence: "the turn goes on",
		Refusal: "Antigravity ignores the whole reply", Failure: "Antigravity ignores its reply",
	}
	var fields []tree.Field
	switch e {
	case PreToolUse:
		c.Example, c.Decides, c.Decisions = `{"decision": "ask"}`, "decision", toolDecisions
		c.Silence, c.Refusal, c.Failure = "the call goes on to the normal permission check", toolBlocked, toolBlocked
		fields = toolReplyFields()
	case PostToolUse:
		if v < quietPostToolSince {
			c.Refusal, c.Failure = toolMarkedFailed, toolMarkedFailed
		}
		fields = []tree.Field{{Name: "overwriteResult", Aliases: []string{"overwrite_result"}, Hidden: true, Doc: "Accepted, without effect."}}
	case Stop:
		c.Example, c.Decides, c.Decisions = `{"decision": "stop"}`, "decision", stopDecisions
		c.Silence, c.Refusal, c.Failure = "the agent stops", c.Refusal+" and the agent stops", "Antigravity ignores it and the agent stops"
		fields = []tree.Field{
			{Name: "decision", Schema: &tree.Schema{Kinds: tree.String, Hints: stopDecisions}, Doc: "Only `continue` acts; any other value lets the agent stop."},
			{Name: "reason", Schema: tree.AnyString, Doc: "With `continue`, the agent gets it as a system message."},
		}
	default:
		fields = []tree.Field{{
			Name: "injectSteps", Aliases: []string{"inject_steps"}, Schema: &tree.Schema{Kinds: tree.Array, Items: InjectedStep(v)},
			Doc: "Steps to add to the conversation, each an object with one key.",
		}}
		if c.Decisions = terminations(e, v); c.Decisions != nil {
			c.Decides = "terminationBehavior"
			fields = append(fields, tree.Field{
				Name: c.Decides, Aliases: []string{"termination_behavior"}, Schema: &tree.Schema{Kinds: tree.String, Hints: c.Decisions},
				Doc: "Whether the turn goes on. Leave it out to change nothing.",
			})
		}
	}
	c.Reply = &tree.Schema{Kinds: tree.Object, NotNull: true, Fields: fields, Mistakes: foreignReplyFields(e)}
	return c
}

const (
	toolBlocked      = "Antigravity blocks the tool call"
	toolMarkedFailed = "Antigravity marks the tool call as failed"
)

var toolDecisions = []tree.Choice{
	{Value: Deny, Doc: "Blocks the call, and the model gets `reason`."},
	{Value: DenyUnlessPrior, Doc: "Blocks the call unless the user granted it earlier."},
	{Value: ForceAsk, Doc: "Asks the user, unless the mode is `always-proceed`."},
	{Value: Ask, Doc: "Leaves the call to the normal permission check, which may not ask."},
	{Value: AutoApprove, Doc: "Skips the permission prompt. The user's deny and ask rules still win."},
	{Value: Allow, Doc: "Leaves the call to the normal permission check, which may still ask."},
}

var stopDecisions = []tree.Choice{
	{Value: Continue, Doc: "Sends the agent back to work with `reason`, at most 10 times a turn."},
	{Value: LetStop, Doc: "Lets the agent stop."},
}

func terminations(e *Event, v Version) []tree.Choice {
	terminate := tree.Choice{Value: Terminate, Doc: "Ends the turn."}
	switch {
	case e == PostInvocation:
		return []tree.Choice{terminate, {Value: ForceContinue, Doc: "Calls the model again. No cap was seen."}}
	case e == PreInvocation && v >= refusePromptSince:
		return []tree.Choice{terminate}
	}
	return nil
}

func toolReplyFields() []tree.Field {
	return []tree.Field{
		{Name: "decision", Schema: &tree.Schema{Kinds: tree.String, Hints: toolDecisions}, Doc: "Required: a reply without it, such as `{}`, denies the call."},
		{Name: "reason", Schema: tree.AnyString, Doc: "Why. With `deny`, the model gets it."},
		{Name: "overwrite", Schema: tree.AnyObject, Doc: "Arguments that replace those of the call, at the top level."},
		{
			Name: "permissionOverrides", Aliases: []string{"permission_overrides"},
			Schema: &tree.Schema{Kinds: tree.Array, Items: &tree.Schema{Kinds: tree.String, NotNull: true}},
			Doc:    "Permissions such as `command(go vet)`. They granted nothing when measured on CLI 1.5.19.",
		},
		{Name: "denyReason", Aliases: []string{"deny_reason"}, Schema: tree.AnyString, Hidden: true, Doc: "Deprecated: use `reason`."},
		{Name: "allowTool", Aliases: []string{"allow_tool"}, Schema: tree.AnyBool, Hidden: true, Doc: "Deprecated: use `decision`."},
	}
}

// InjectedStep returns the schema of an element of injectSteps in version v. It must hold exactly one of the fields.
func InjectedStep(v Version) *tree.Schema {
	fields := []tree.Field{
		{Name: "systemMessage", Aliases: []string{"system_message"}, Doc: "An object whose own `systemMessage` stays in the conversation.", Schema: &tree.Schema{
			Kinds: tree.Object, Fields: []tree.Field{
				{Name: "systemMessage", Aliases: []string{"system_message"}, Schema: tree.AnyString, Doc: "The text."},
				{Name: "metadata", Schema: tree.AnyObject, Doc: "Its `user_markdown` is shown to the user only."},
			},
		}},
		{Name: "userMessage", Aliases: []string{"user_message"}, Schema: tree.AnyString, Doc: "Text that is treated as if the user typed it."},
		{Name: "ephemeralMessage", Aliases: []string{"ephemeral_message"}, Schema: tree.AnyString, Doc: "Text that only the next model call sees. Deprecated from 1.5.14."},
		{Name: "toolCall", Aliases: []string{"tool_call"}, Hidden: true, Doc: "Aborts the turn, though the hooks page lists it."},
	}
	if v >= refusePromptSince {
		fields = append(fields, tree.Field{
			Name: "errorMessage", Aliases: []string{"error_message"}, Since: refusePromptSince.String(),
			Doc: "An object whose `userMessage` is shown to the user only. With `terminate`, it refuses a prompt.",
			Schema: &tree.Schema{Kinds: tree.Object, Fields: []tree.Field{
				{Name: "userMessage", Aliases: []string{"user_message"}, Schema: tree.AnyString, Doc: "The text."},
			}},
		})
	}
	return &tree.Schema{Kinds: tree.Object, NotNull: true, Fields: fields}
}

// foreignReplyFields are the fields that scripts bring from other products, or from another event.
func foreignReplyFields(e *Event) []tree.Mistake {
	decide := `this event takes no decision; to add context, print {"injectSteps": [{"systemMessage": {"systemMessage": "..."}}]}`
	inform := `to add context, print {"injectSteps": [{"systemMessage": {"systemMessage": "..."}}]}`
	switch e {
	case PreToolUse:
		decide = `put "decision" and "reason" at the top level, as in {"decision": "deny", "reason": "..."}`
		inform = `a PreToolUse reply reaches the model only through the "reason" of a denial`
	case PostToolUse:
		decide = "a PostToolUse hook cannot decide or tell the model anything; print {} or nothing"
		inform = decide
	case Stop:
		decide = `print {"decision": "continue", "reason": "..."} to send the agent back, or {"decision": "stop"}`
		inform = decide
	case PostInvocation:
		decide = `print {"terminationBehavior": "force_continue"} or "terminate" to steer the turn, and use "injectSteps" to add context`
	}
	mistakes := []tree.Mistake{{Written: "updatedInput", Help: `only a PreToolUse reply can change arguments, with "overwrite"`}}
	for _, key := range []string{"hookSpecificOutput", "permissionDecision", "permissionDecisionReason", "permission", "decision", "reason", "continue", "stopReason", "terminationBehavior"} {
		mistakes = append(mistakes, tree.Mistake{Written: key, Help: decide})
	}
	for _, key := range []string{"additionalContext", "systemMessage", "injectSteps"} {
		mistakes = append(mistakes, tree.Mistake{Written: key, Help: inform})
	}
	return mistakes
}

// ForeignDecision returns what another product's word for a decision means on this event, or "".
func (e *Event) ForeignDecision(word string) string {
	blocks := word == "block" || word == Deny || word == "reject"
	switch {
	case e == PreToolUse && blocks:
		return Deny
	case e == PreToolUse && word == "approve":
		return Allow
	case e == Stop && (blocks || word == ForceContinue || word == "retry"):
		return Continue
	case e == PostInvocation && word == Continue:
		return ForceContinue
	case e != Stop && e != PreToolUse && (blocks || word == LetStop):
		return Terminate
	}
	return ""
}
