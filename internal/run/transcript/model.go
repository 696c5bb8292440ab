// Package transcript reads recorded agent runs into one model: Antigravity's short and full logs, their simplified
// form without results, and Claude Code sessions. Tool output is looked at in passing and never kept.
package transcript

import (
	"fmt"
	"iter"
)

// A Format is the product that wrote a log.
type Format string

const (
	Antigravity Format = "antigravity"
	ClaudeCode  Format = "claude-code"
)

// A Run is one conversation, with the subagents that it dispatched.
type Run struct {
	Format Format
	Main   *Agent
	// Dir is the folder that the session started in. Only Claude Code records it.
	Dir string
}

// An Agent is the main agent or a subagent.
type Agent struct {
	ID   string // may be unknown
	Role string // of a subagent
	Path string // of its log
	// Missing marks a subagent of which there is no record. It also has a Gap.
	Missing bool
	Steps   int
	Calls   []*Call
	Said    []Message
	// Tokens is nil when the log has no counts.
	Tokens *Tokens
	// TokensPartial says that Tokens leaves out some of the agent's model calls.
	TokensPartial bool
	Gaps          []Gap
	// Notes say how the log was read, where that is not obvious.
	Notes []string
	// Unlinked are subagents whose dispatching call is not in the log.
	Unlinked []*Agent

	parent *Agent
}

// A Text is an argument or a message. Of a cut argument, Value is the start.
type Text struct {
	Value string
	Cut   bool
}

// An Arg is one argument of a call. A value that is no string is held as JSON text.
type Arg struct {
	Name string
	Text
	IsJSON bool
}

// An Origin says who made a call or a message, and where it is recorded.
type Origin struct {
	Agent *Agent
	Step  int // Antigravity's step_index, or -1
	File  string
	Line  int
}

// A Message is something that the assistant said.
type Message struct {
	Origin
	Text
}

// A Call is one attempt to use a tool.
type Call struct {
	Origin
	Tool    string
	Args    []Arg
	Outcome Outcome
	Exit    *int   // of a command, when known
	Reason  string // of a denial
	// Subagents are those that this call dispatched.
	Subagents []*Agent
}

// An Outcome is what became of a call.
type Outcome string

const (
	Succeeded  Outcome = "ok"
	Failed     Outcome = "failed" // the tool reported an error, or the command exited non-zero
	Denied     Outcome = "denied"
	Invalid    Outcome = "invalid"    // rejected before it started
	Background Outcome = "background" // started, with no end on record
	Unknown    Outcome = "unknown"    // no result: refused, interrupted or still running
)

// Outcomes lists them all, in the order in which they are shown.
func Outcomes() []Outcome { return []Outcome{Succeeded, Failed, Denied, Invalid, Background, Unknown} }

// MayHaveRun is false only when the log shows that the call did not run.
func (o Outcome) MayHaveRun() bool { return o != Denied && o != Invalid }

// Tokens are sums over model calls. Input leaves out the cached part.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
}

// plus treats nil as no counts, which is not zero.
func (t *Tokens) plus(u *Tokens) *Tokens {
	switch {
	case t == nil:
		return u
	case u == nil:
		return t
	}
	return &Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// A Gap is a part of the run that cannot be seen.
type Gap struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
	// Lines is how many unreadable lines the gap stands for, or 0 when its size is unknown.
	Lines int `json:"-"`
}

func (g Gap) String() string {
	if g.Line == 0 {
		return fmt.Sprintf("%s: %s", g.Path, g.Reason)
	}
	return fmt.Sprintf("%s:%d: %s", g.Path, g.Line, g.Reason)
}

// Agents yields the main agent, then every subagent at any depth.
func (r *Run) Agents() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		r.Main.walk(yield, func(*Call) bool { return true })
	}
}

// Calls yields the calls of all agents. Those of a subagent follow the call that dispatched it.
func (r *Run) Calls() iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		r.Main.walk(func(*Agent) bool { return true }, yield)
	}
}

func (a *Agent) walk(visitAgent func(*Agent) bool, visitCall func(*Call) bool) bool {
	walkAll := func(agents []*Agent) bool {
		for _, sub := range agents {
			if !sub.walk(visitAgent, visitCall) {
				return false
			}
		}
		return true
	}
	if !visitAgent(a) {
		return false
	}
	for _, call := range a.Calls {
		if !visitCall(call) || !walkAll(call.Subagents) {
			return false
		}
	}
	return walkAll(a.Unlinked)
}

// Gaps returns the gaps of all agents.
func (r *Run) Gaps() []Gap {
	var gaps []Gap
	for agent := range r.Agents() {
		gaps = append(gaps, agent.Gaps...)
	}
	return gaps
}

// Tokens sums the counts of all agents. It returns nil if there are none, and says whether some are left out.
func (r *Run) Tokens() (sum *Tokens, partial bool) {
	for agent := range r.Agents() {
		sum = sum.plus(agent.Tokens)
		partial = partial || agent.TokensPartial || len(agent.Gaps) > 0
	}
	return sum, partial
}

// Name shows a subagent's id and role, as far as they are known.
func (a *Agent) Name() string {
	switch {
	case a.ID != "" && a.Role != "":
		return shown(fmt.Sprintf("%s (%s)", a.ID, a.Role))
	case a.ID != "" || a.Role != "":
		return shown(a.ID + a.Role)
	}
	return "(unnamed)"
}

// missingSubagent stands for a subagent of which only the dispatch is on record.
func missingSubagent(call *Call, id, role, why string) *Agent {
	sub := &Agent{ID: id, Role: role, Missing: true, parent: call.Agent}
	sub.Gaps = []Gap{{Path: call.File, Line: call.Line, Reason: fmt.Sprintf("the log of subagent %s %s", sub.Name(), why)}}
	return sub
}
