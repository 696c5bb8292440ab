package model

import (
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Sidecar is a sidecar.json. Its program runs in the file's folder.
type Sidecar struct {
	Name     string // its folder's
	ID       string // its key in config.json: Name, or "plugin/Name"
	Schedule *Schedule
	Program  // for a schedule, all after the cron expression
	Env      map[string]string
	Agent    *AgentCall // set when the program is agentapi

	Arguments     []*tree.Node // the objects under "arguments"
	WorkspaceURIs []*tree.Node
	Grants        *tree.Node // the list of permission rules, or nil
}

// Sidecar returns the file's sidecar, or nil for another kind.
func (f *File) Sidecar() *Sidecar { return contentAs[*Sidecar](f) }

// AgentCall is a call to agentapi.
type AgentCall struct {
	Subcommand *tree.Node                // nil when there is none
	Command    *antigravity.AgentCommand // nil when it is not known; the rest is then empty
	Flags      []AgentFlag
	Operands   []*tree.Node
}

// AgentFlag is an argument of agentapi that starts with a dash.
type AgentFlag struct {
	Node    *tree.Node
	Name    string // without dashes
	Value   *tree.Node
	ValueAt int // where the value starts in Value.Text; Value is Node for --name=value
}

// StartsConversation reports whether c, which may be nil, runs new-conversation.
func (c *AgentCall) StartsConversation() bool {
	return c != nil && c.Subcommand.Str() == antigravity.NewConversation
}

// Schedule is a cron expression.
type Schedule struct {
	Node   *tree.Node  // the string
	Zone   string      // "" when it names none; the zone that Antigravity then uses is not documented
	Fields []CronField // all five, or none
	Faults []CronFault

	// These are set only when the expression is understood, and fires.
	English     string // "At 06:20 on Monday to Friday (Europe/Lisbon)"
	EveryMinute bool   // it fires each minute, for some hours at least
	EveryHour   bool
	Next        func(after time.Time) time.Time // zero when there is no later run
}

// Runs returns up to n runs after a time, in the schedule's zone, or without one in that of after.
func (s *Schedule) Runs(after time.Time, n int) []time.Time {
	var runs []time.Time
	for s.Next != nil && len(runs) < n {
		if after = s.Next(after); after.IsZero() {
			break
		}
		runs = append(runs, after)
	}
	return runs
}

// CronField is one of the five fields.
type CronField struct {
	Name     string // "minute", "day of the week"
	Min, Max int
	Span     text.Span
}

// CronFault is something wrong or doubtful in a cron expression.
type CronFault struct {
	Message
	Kind   CronFaultKind
	Level  tree.Level
	Repair *tree.Repair
}

// CronFaultKind says which rule reports a CronFault.
type CronFaultKind uint8

// The kinds of fault.
const (
	CronInvalid CronFaultKind = iota
	CronZone
	CronNever
	CronMisleading   // valid, and unlike what it seems to say
	CronUndocumented // some cron libraries take it
)
