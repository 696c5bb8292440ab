package model

import (
	"regexp"
	"time"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Cases returns the cases of a *.agtest.yaml, or nil for another kind. They are complete only if Err gives nil.
func (f *File) Cases() []*Case { return contentAs[[]*Case](f) }

// CaseKind is what a case tests. Kinds combine with | into sets.
type CaseKind uint8

// A case is of exactly one kind.
const (
	HookCase       CaseKind = 1 << iota // every step is an event
	RunCase                             // some step is a command or a sidecar
	TranscriptCase                      // a recorded run
	GoldenCase                          // a file or a command's output, against a golden file or a shape
	PolicyCase                          // a call put through an SDK policy
	SuiteCase                           // the reports of an agent-test suite
)

// Case is one test. Its paths are slash-separated and start at the workspace root.
type Case struct {
	Name string
	Kind CaseKind
	Node *tree.Node

	// Steps are what happens in the sandbox. A hook or run case that lists none is its own only step,
	// as is a policy case, and a golden case that has a command.
	Steps []*Step
	Each  []*tree.Node // sets of arguments, each of which gives a result

	Transcript *TranscriptCheck
	Golden     *GoldenCheck
	Policy     *PolicyCheck
	Suite      *SuiteCheck
}

// Step is one event, command or call, and what must be so afterwards.
// Its text may hold ${workspace}, ${home} and ${artifacts}.
type Step struct {
	Name string
	Node *tree.Node

	Event   *antigravity.Event
	Hook    *tree.Node // the only hook to run, or nil
	Tool    string     // for an event that has one, and for a policy
	Args    *tree.Node
	Payload *tree.Node // merged over the default payload
	Stdin   *string    // in place of the payload

	Settings *CaseSettings // for the verdict; nil for those of a new install

	Run     string
	Sidecar *tree.Node
	Timeout time.Duration // of a command; 0 for the default

	Parallel int // at least 1
	Setup    Setup
	Expect   []*Expect // its own, and on the last step also those of the case
}

// CaseSettings is an object with the keys of the CLI's settings.json, in the case file or in a file of its own.
type CaseSettings struct {
	File *File
	Node *tree.Node
}

// Setup is what a step finds in the sandbox. It lasts for the steps that follow.
type Setup struct {
	Env     []string // NAME=value
	Files   []FileSetup
	Mocks   []Mock
	History []PastCall // nil for the default; empty for a conversation without calls
}

// FileSetup writes or removes a file.
type FileSetup struct {
	Path    string
	Content *string // nil removes it
}

// Mock stands in for a program.
type Mock struct {
	Program string
	Answers []MockAnswer // one for each call; the last repeats
}

// MockAnswer is what a mock does when it is called.
type MockAnswer struct {
	Stdout, Stderr string
	Exit           int
}

// PastCall is a tool call in the transcript that a hook is given.
type PastCall struct {
	Tool string
	Args *tree.Node
	Node *tree.Node
}

// Expect is what a step must lead to. A nil or empty field is not checked.
type Expect struct {
	Node *tree.Node

	Decisions, Verdicts []string // of which one must hold
	Reason, Reply       *TextMatch
	Broken              bool

	Exit           *int
	Stdout, Stderr *TextMatch

	Calls []CallsExpect
	Files []FilesExpect
}

// CallsExpect is about the recorded calls of one program.
type CallsExpect struct {
	Program     string
	Node        *tree.Node
	Times       *Range
	Args, Stdin *TextMatch
}

// FilesExpect is about the files that match a path or a glob.
type FilesExpect struct {
	Pattern string
	Node    *tree.Node
	Count   *Range
	Content *TextMatch
}

// TextMatch describes a text. Every part that is set must hold.
type TextMatch struct {
	Node        *tree.Node
	Equals      *string
	Contains    []string
	ContainsAny []string
	Lacks       []string
	Matches     *regexp.Regexp
	Lines       *Range
	JSON        *tree.Node // a subset
}

// Range is a count with bounds, either of which may be nil.
type Range struct{ Min, Max *int }

// Holds reports whether n is within r.
func (r Range) Holds(n int) bool {
	return (r.Min == nil || n >= *r.Min) && (r.Max == nil || n <= *r.Max)
}

// TranscriptCheck is what a transcript case asserts.
type TranscriptCheck struct {
	Path string // a path, a glob, or "latest"
	Root string // the recorded workspace, or ""

	NeverRan, NeverAttempted, Used, InOrder []CallPattern
	Skills, NeverSkills                     []string
	WritesWithin                            []string // nil when not given; empty when no write is allowed
	MaxSteps, MaxToolCalls, MaxTokens       *int
	MinSubagents                            *int
	Said                                    *TextMatch
}

// CallPattern describes tool calls in a transcript.
type CallPattern struct {
	Node          *tree.Node
	Tool          string // "" for any
	Command, Path *TextMatch
	Args          map[string]*TextMatch
	Exit          *int
	Times         *Range // only under "used"
}

// GoldenCheck is what a golden case asserts, beyond the expectations of its step.
type GoldenCheck struct {
	Output    string // the file to compare; "" for the standard output of the step
	Retries   int
	Normalize []Replacement
	File      string // the golden file, or ""
	Tolerance float64
	Shape     *tree.Node // nil, or a type's name, a map of shapes, or a list of one shape; a null is the type null
}

// Replacement removes one kind of noise from output. With may refer to groups, as $1.
type Replacement struct {
	Pattern *regexp.Regexp
	With    string
}

// PolicyCheck names the policy of a policy case. The call and the decision are in its step.
type PolicyCheck struct {
	File string
	Name string // of a list or a function
}

// SuiteCheck is what a suite case asserts.
type SuiteCheck struct {
	Name   string
	Target string        // "" for any
	MaxAge time.Duration // 0 for any
}
