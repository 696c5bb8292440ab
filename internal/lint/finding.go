// Package lint defines rules and findings, and runs the one to get the other.
package lint

import (
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// Severity orders findings. In a finding, the zero value means that of its rule.
type Severity uint8

// Off is only ever a user's setting.
const (
	Off Severity = iota + 1
	Note
	Warning
	Error
)

var severityNames = [...]string{Off: "off", Note: "note", Warning: "warning", Error: "error"}

func (s Severity) String() string { return severityNames[s] }

// SeverityNamed returns the severity of this name, or 0.
func SeverityNamed(name string) Severity {
	for s, n := range severityNames {
		if n == name {
			return Severity(s)
		}
	}
	return 0
}

// SeverityOf returns the severity that a level deserves. A finding that is Off is dropped.
func SeverityOf(level tree.Level) Severity {
	return [...]Severity{tree.Unreported: Off, tree.Note: Note, tree.Warning: Warning, tree.Error: Error}[level]
}

// Finding is one mistake.
type Finding struct {
	Rule     string    // set by Report
	Severity Severity  // may be lower than the rule's
	Span     text.Span // the smallest text that must change; zero for the whole file
	Message  string    // stands alone: quotes the value and states a fact, without a final period
	Help     string    // what should be there instead
	Details  []string  // further lines, each "label: text"
	Related  []Related
	Fixes    []Fix // alternatives; --fix takes the first that it may
	Actions  []Action
	Probed   *ProbeFinding // how a probe would report the same fault, or nil
}

// ProbeFinding picks out the findings of one rule on one handler's command.
type ProbeFinding struct {
	Path     string // of the hooks.json
	Command  text.Span
	Rule     string
	Words    string // that the message holds
	MayCrash bool   // a crash on the finding's own line is the same fault too
}

// Related is a second place that a finding is about.
type Related struct {
	Path     string // "" for the same file
	Span     text.Span
	Message  string
	From, To text.Position // of Span, in code points; set by Report and Pass.Relate
}

// Fix changes the text of the finding's file.
type Fix struct {
	Title string
	Safe  bool // the author can have meant only this
	Edits []text.Edit

	DropsBOM bool // it removes the byte order mark, which is no part of the text
}

// SafeFix returns the fixes of a finding that has one, which is safe.
func SafeFix(title string, edits ...text.Edit) []Fix {
	return []Fix{{Title: title, Safe: true, Edits: edits}}
}

// UnsafeFix returns the fixes of a finding that has one, which the author should review.
func UnsafeFix(title string, edits ...text.Edit) []Fix { return []Fix{{Title: title, Edits: edits}} }

// FixesOf returns a parser's repair, which may be nil, as fixes.
func FixesOf(repair *tree.Repair) []Fix {
	if repair == nil {
		return nil
	}
	return []Fix{{Title: repair.Title, Safe: repair.Safe, Edits: repair.Edits}}
}

// Fix returns the fix that --fix would apply, or nil.
func (f *Finding) Fix(unsafe bool) *Fix {
	for i := range f.Fixes {
		if f.Fixes[i].Safe || unsafe {
			return &f.Fixes[i]
		}
	}
	return nil
}

// Action is a remedy that is no edit of the text. Editors offer it; --fix does not apply it.
type Action struct {
	Kind ActionKind
	Path string
	To   string // for Move
	With []Fix  // for CreateScript: what the command needs before it can start the script
}

// ActionKind is what an Action does to its path.
type ActionKind uint8

// The actions.
const (
	CreateScript ActionKind = iota + 1
	MakeExecutable
	Move
)
