package antigravity

import "strings"

// Event is a moment at which hooks run.
type Event struct {
	Name    string
	Doc     string
	Grouped bool // its list holds {matcher, hooks} groups; otherwise it holds handlers
}

// The six events. Evidence: official, the hooks page at antigravity.google and the guide bundled with the CLI.
var (
	SessionStart   = &Event{Name: "SessionStart", Doc: "Runs at a new conversation's first prompt, after `/clear`, and for each subagent; not on resume."}
	PreInvocation  = &Event{Name: "PreInvocation", Doc: "Runs before every model call."}
	PreToolUse     = &Event{Name: "PreToolUse", Doc: "Runs before a tool and its permission check, and can block the call.", Grouped: true}
	PostToolUse    = &Event{Name: "PostToolUse", Doc: "Runs after a tool that ran, not after a denied one. It does not get the tool's output.", Grouped: true}
	PostInvocation = &Event{Name: "PostInvocation", Doc: "Runs after each model call and its tools."}
	Stop           = &Event{Name: "Stop", Doc: "Runs when the agent is about to stop, and can send it back to work; not when the user interrupts."}

	// Events are in the order of a turn.
	Events = []*Event{SessionStart, PreInvocation, PreToolUse, PostToolUse, PostInvocation, Stop}
)

// EventNamed returns the event that a key binds to, or nil. The loader ignores case.
func EventNamed(key string) *Event {
	for _, e := range Events {
		if strings.EqualFold(e.Name, key) {
			return e
		}
	}
	return nil
}

// EventNames returns the names of Events.
func EventNames() []string {
	names := make([]string, len(Events))
	for i, e := range Events {
		names[i] = e.Name
	}
	return names
}
