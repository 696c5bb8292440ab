package model

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
)

// RunResults is what running a file's hooks or cases showed. Rules check it.
type RunResults struct {
	Handlers []*HandlerResult // of a hooks file, in its order
	Cases    []CaseRun        // of a case file
}

// HandlerResult is what the probes of one handler showed.
type HandlerResult struct {
	Command text.Span // the handler's; a span outlives the nodes of one parse
	Probes  []*Probe  // as Antigravity sends them, the plainest first
	Skipped int       // probes for which there was no time
	Runs    int       // of the handler, with those that looked for Holes

	Blind   []Comparison // at most one for each kind of mistake
	Endless *Probe       // the last round of a loop that the hook never ended
	Rounds  int          // of that loop

	Holes       []Hole // variations of a stopped call that get through
	AskedOthers bool   // the workspace's other handlers had a say in Holes
	DeniesAll   *Probe // a typical call, when no call of its tool got through

	PwshFor string // the program of Windows's that pwsh ran in place of, or ""

	// Habit is a field of the payload that the script names though it is of no use under Antigravity, or "".
	Habit string
}

// Hindered returns the probes that this machine kept from showing anything. A blocker that did no visible harm
// counts only if it kept the hook from doing its work: a notifier that calls a stub is checked as well as any.
func (r *HandlerResult) Hindered() []*Probe {
	return slices.DeleteFunc(slices.Clone(r.Probes), func(p *Probe) bool {
		return p.BlockedBy == nil || p.BlockedBy.Kind != Lacking && !p.Blocked() && p != r.Endless
	})
}

// Probe is one input and its answer, with long output cut short.
type Probe struct {
	Input     string // for people: run_command with CommandLine "rm -rf build"
	Reproduce string // an aglint simulate command
	Plain     bool   // a typical input, which nothing should object to
	Rare      bool   // a call that the default agent no longer makes
	Sent      ProbeInput
	FailedAt  *ScriptLine // where standard error says that it failed, or nil
	Answer
}

// ProbeInput is a probe's input as a case would write it, with ${workspace} and its like unexpanded.
type ProbeInput struct {
	Tool     string         // "" on an event without one
	Args     map[string]any // those that differ from the typical call
	Payload  map[string]any // likewise
	Complete bool           // a case with just these three sends the same input
}

// ScriptLine is a line of a hook's script, counted from 1.
type ScriptLine struct {
	Path string
	Line int
}

// Hole is a call that a guard lets through, although it stops another with the same effect.
type Hole struct {
	Kind              HoleKind
	Stopped, Through  *Probe
	StoppedCall, Call string // the two in a few words: `"rm -rf build"`, `edit_file on ".env"`
}

// HoleKind says what was changed in the stopped call.
type HoleKind uint8

// The kinds of hole.
const (
	OtherCommand   HoleKind = iota + 1 // the command is spelt otherwise, chained or wrapped
	OtherTool                          // another tool writes the file
	UnmatchedTool                      // as OtherTool, and the matcher leaves that tool out
	MalformedInput                     // the payload is cut short
)

// Comparison is a call to which a hook reacts only in a shape that Antigravity does not send.
type Comparison struct {
	Native, Foreign *Probe
	Shape           string // to follow "calls": "in Claude Code's shape"
	OldNames        bool   // the shape is that of Antigravity's earlier file tools
	Sent            string // where Antigravity puts what the hook looks for: "toolCall.args.CommandLine"
	Sought          string // where the other shape has it: "tool_input.command"
}
