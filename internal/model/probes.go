package model

import "github.com/aglint/aglint/internal/base/text"

// HandlerResult is what the probes of one handler showed.
type HandlerResult struct {
	Command text.Span // the handler's; a span outlives the nodes of one parse
	Probes  []*Probe  // as Antigravity sends them, the plainest first
	Skipped int       // probes for which there was no time

	Blind   []Comparison // at most one for each kind of mistake
	Endless *Probe       // the last round of a loop that the hook never ended
	Rounds  int          // of that loop

	// Habit is a field of the payload that the script names though it is of no use under Antigravity, or "".
	Habit string
}

// Probe is one input and its answer, with long output cut short.
type Probe struct {
	Input     string // for people: run_command with CommandLine "rm -rf build"
	Reproduce string // an aglint simulate command
	Plain     bool   // a typical input, which nothing should object to
	Rare      bool   // a call that the default agent no longer makes
	Sent      ProbeInput
	Answer
}

// ProbeInput is a probe's input as a case would write it, with ${workspace} and its like unexpanded.
type ProbeInput struct {
	Tool     string         // "" on an event without one
	Args     map[string]any // those that differ from the typical call
	Payload  map[string]any // likewise
	Complete bool           // a case with just these three sends the same input
}

// Comparison is a call to which a hook reacts only in a shape that Antigravity does not send.
type Comparison struct {
	Native, Foreign *Probe
	Shape           string // to follow "a call": "in Claude Code's shape"
	OldNames        bool   // the shape is that of Antigravity's earlier file tools
	Sent            string // where Antigravity puts what the hook looks for: "toolCall.args.CommandLine"
	Sought          string // where the other shape has it: "tool_input.command"
}
