// Package reply decodes what a hook prints, as strictly as Antigravity does. It runs nothing, so rules
// can use it on a reply that is written out in a command.
package reply

import (
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Reply is a hook's standard output, as Antigravity reads it.
type Reply struct {
	Blank bool // nothing but white space, which is always accepted

	// Decision is one of the event's decisions, antigravity.NoDecision, or on Stop antigravity.LetStop.
	// It and the next three fields are those of a blank reply when the reply is Broken.
	Decision  string
	Reason    string
	Steps     []Step
	Overwrite map[string]any

	// NamesGrants says that permissionOverrides names the grants that deny_unless_prior_grant looks for.
	NamesGrants bool

	// Intent is the decision that the author evidently meant, even in a broken reply or in another product's words.
	Intent string

	Faults []Fault
}

// Step is an injected step.
type Step struct {
	Kind string // such as "systemMessage"
	Text string
}

// FaultKind is a way in which a reply can be wrong.
type FaultKind uint8

// The faults.
const (
	StrayText       FaultKind = iota + 1 // text beside the JSON, or in its place
	Malformed                            // it starts as JSON and is not
	UnknownField                         // or a repeated one
	WrongType                            // of the reply or of a field
	MissingDecision                      // {} on PreToolUse
	UnknownDecision
	AbortingStep
	Deprecated
	Ineffective // a field that is accepted and does not do what it is for
)

// Fault is one mistake in a reply.
type Fault struct {
	Kind        FaultKind
	Key         string           // tells faults of one kind apart, and does not vary with the hook's input
	Fact        string           // what the hook does, to follow a subject: `prints "checking" before its JSON reply`
	Consequence tree.Consequence // what Antigravity then does; Consequence.After("the hook " + Fact) is a message
	Help        string
	Refused     bool // Antigravity does not act on the reply as it is written
}

// OfValue reports whether the fault can come from a value that the script was given, as when it pastes
// an empty answer into its reply. The names of its fields and its own words cannot.
func (f Fault) OfValue() bool {
	return f.Kind == Malformed || f.Kind == WrongType || f.Kind == MissingDecision && f.Key != "" || f.Kind == UnknownDecision && f.Key == ""
}

// Broken returns the first fault for which Antigravity refuses the reply, or nil.
func (r *Reply) Broken() *Fault {
	for i := range r.Faults {
		if r.Faults[i].Refused {
			return &r.Faults[i]
		}
	}
	return nil
}

// Neutral returns the decision of a hook that has no opinion on this event.
func Neutral(event *antigravity.Event) string {
	if event == antigravity.Stop {
		return antigravity.LetStop
	}
	return antigravity.NoDecision
}

// Decode reads the standard output of a hook that exited with status 0.
func Decode(stdout string, event *antigravity.Event, version antigravity.Version) Reply {
	neutral := Neutral(event)
	if strings.TrimSpace(stdout) == "" {
		return Reply{Blank: true, Decision: neutral, Intent: neutral}
	}
	d := decoder{event: event, version: version, contract: event.Contract(version)}
	d.Decision, d.Intent = neutral, neutral
	if root := d.parse(stdout); root != nil {
		fits := d.checkSchema(root)
		d.readDecision(root, fits)
		d.readSteps(root)
		d.checkEffects(root)
	}
	if d.Broken() != nil {
		return Reply{Decision: neutral, Intent: d.Intent, Faults: d.Faults}
	}
	return d.Reply
}

type decoder struct {
	Reply
	event    *antigravity.Event
	version  antigravity.Version
	contract antigravity.Contract
}

// refuse adds a fault that fails the whole reply.
func (d *decoder) refuse(kind FaultKind, key, fact, help string) {
	d.add(Fault{kind, key, fact, tree.Consequence{Level: tree.Error, Text: d.contract.Refusal}, help, true})
}

// add keeps the first fault of each kind and key, since a list can repeat one without end.
func (d *decoder) add(fault Fault) {
	const most = 8
	for _, f := range d.Faults {
		if f.Kind == fault.Kind && f.Key == fault.Key {
			return
		}
	}
	if len(d.Faults) < most {
		d.Faults = append(d.Faults, fault)
	}
}

// member returns the value of a field under either of its spellings. A null counts as absent.
func member(object *tree.Node, schema *tree.Schema, name string) *tree.Node {
	for _, m := range object.Members() {
		if field := schema.Field(m.Name()); field != nil && field.Name == name && !m.Is(tree.Null) {
			return m
		}
	}
	return nil
}
