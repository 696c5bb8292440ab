package model

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

// ScriptFile is a hook's script, or a module that one loads.
type ScriptFile struct {
	Traces  []*Trace    // of each handler that reaches the file
	Comment string      // what opens a comment in its language
	Texts   []text.Span // its strings that hold a line ending, after which a new line would be no comment
}

// Script returns the file's script, or nil for another kind.
func (f *File) Script() *ScriptFile { return contentAs[*ScriptFile](f) }

// Traces returns what was read of the handlers that a hooks.json holds, or that reach a script.
func (f *File) Traces() []*Trace {
	switch content := f.Content.(type) {
	case *ScriptFile:
		return content.Traces
	case *Hooks:
		return content.Traces
	}
	return nil
}

// Trace is what one handler's command may do, on any branch, as far as reading it and its scripts can tell.
// Branches that Antigravity's payload or the command's arguments rule out are left out.
type Trace struct {
	Command Site // the handler's, in its hooks.json
	Hook    string
	Enabled bool
	Event   *antigravity.Event
	Tools   []string // the known tools that the matcher lets through
	Dir     string   // where the command starts; "" in a file that has yet to be installed
	Shared  bool     // it serves any workspace, and so starts outside them: an installed plugin's hook, or a global one

	Files  []string       // the scripts and modules that were read
	Data   []string       // the JSON files that were loaded as modules, whose content is not followed
	Unread []UnreadScript // those that could not be

	Unseen  map[string]bool // if it is Incomplete, the words of the strings and keys that were not seen to be read or compared
	Strings []string        // the short strings and keys of that code, reached or not, in order

	Fields      []*FieldRead
	Comparisons []*ValueTest
	Variables   []*VariableRead
	Paths       []*PathUse
	Programs    []*ProgramUse
	Prints      []*Print
	ErrorPrints []*Print // the JSON objects that go to standard error
	Exits       []*ExitStatus
	LostInputs  []*LostInput

	IsPlain           bool // its hooks.json is well laid out, and its command does not end in a fixed reply
	ReadsInput        bool // it reads standard input, or starts a program that may
	UsesPaths         bool // it opens or looks for some file
	WritesFile        bool // it may keep something in a file
	SearchesArguments bool // it goes through all of a call's arguments, whatever their names
	ServesOthers      bool // it reads another product's fields too, and does get to test Antigravity's arguments
	Climbs            bool // it looks above its working directory
	MayBeQuiet        bool // it can end well without printing
	MayFail           bool // it can end with a status that is not known to be 0
	Incomplete        bool // part of it, or what it does with the payload, could not be followed
	IsUnsure          bool // it tells one event from another by something that is not known
	TooLong           bool // the reading stopped at its limit
}

// Site is a place in a script, or in the hooks.json that holds the code.
type Site struct {
	Path    string
	Span    text.Span
	InShell bool // it is shell code, rather than code of another language within that
}

// UnreadScript is a script, or code within one, that was found and not read.
type UnreadScript struct {
	Site          // where it is started; for BadSyntax, where the mistake is
	File   string // "" for code within another file
	Reason UnreadReason
	Cause  string // a clause; for NotText, the file's name
}

// UnreadReason says why a script was not read.
type UnreadReason uint8

// The reasons.
const (
	NoPython     UnreadReason = iota + 1
	BadSyntax                 // its own interpreter would stop too
	NotText                   // it holds zero bytes
	BeyondReader              // it is too large, or has syntax that may be valid
)

// The places that a FieldRead or a ValueTest is about.
const (
	InPayload    = "payload"
	InTranscript = "transcript" // one step of it
)

// FieldRead is a look at one field.
type FieldRead struct {
	Site          // of the last key
	In     string // InPayload or InTranscript
	Path   string // the keys, joined by dots: "toolCall.args.CommandLine"
	Sent   bool   // Antigravity may send it to this handler
	Tested bool   // only its presence is tested

	// Mistaken says that it is not sent, and that the script has nothing to fall back on.
	Mistaken   bool
	Suggestion string // the path at which Antigravity sends the same thing, or ""
}

// Key returns the last key of the path.
func (r *FieldRead) Key() string { return LastKey(r.Path) }

// LastKey returns what follows the last dot of a field's path.
func LastKey(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// Reads reports whether the script looks at a field that is sent, or at something within it.
func (t *Trace) Reads(path string) bool {
	return slices.ContainsFunc(t.Fields, func(r *FieldRead) bool {
		return r.Sent && r.In == InPayload && (r.Path == path || strings.HasPrefix(r.Path, path+"."))
	})
}

// MayRead reports whether the script may use a word in some part that could not be followed.
func (t *Trace) MayRead(word string) bool { return t.Unseen[word] }

// ValueTest is a comparison of a field, or of text made from it, with a fixed value.
type ValueTest struct {
	Site         // of the value
	At    Site   // of the comparison
	In    string // InPayload or InTranscript
	Path  string // as in FieldRead; "" for the text of the whole payload
	Value string
	How   TestKind

	// A field that has a fixed set of values, such as toolCall.name, is Closed.
	Closed  bool
	Matches []string // the values, of those that this handler can be sent, that pass the test
}

// CanMatch reports whether some comparison of a Closed field can hold.
func (t *Trace) CanMatch(path string) bool {
	return slices.ContainsFunc(t.Comparisons, func(c *ValueTest) bool { return c.Path == path && (len(c.Matches) > 0 || !c.Closed) })
}

// TestKind says how a value is compared.
type TestKind string

// The kinds of comparison.
const (
	Equals     TestKind = "equals"
	Contains   TestKind = "contains"
	StartsWith TestKind = "prefix"
	EndsWith   TestKind = "suffix"
	MatchesRE  TestKind = "regexp"
	MatchesAll TestKind = "glob"
)

// VariableRead is a look at an environment variable, or at an argument that the command does not give.
type VariableRead struct {
	Site
	Name      string // "" for an argument
	Unset     bool   // Antigravity is known not to set it
	Defaulted bool   // the script has a fallback for it
	InPath    bool   // it is unset, and a path is built from it all the same
}

// PathUse is a relative path that is used before the script changes its working directory.
type PathUse struct {
	Site
	Path   string // slash-separated
	Access Access
	// Rooted says that the script also uses a file of this name by another path, so this one may be only a first try.
	Rooted bool
}

// Access is what is done with a path.
type Access uint8

// A path is Passed when it is only an argument of some program.
const (
	Read Access = iota + 1
	Written
	Tested
	Passed
	Compared // with a path from the payload
)

// ProgramUse is a program that is started and not followed.
type ProgramUse struct {
	Site
	Words    []string // with UnknownText for what is not known
	InDir    bool     // it runs in the folder in which the command started
	ToStdout bool     // what it prints goes to Antigravity
}

// UnknownText stands in a script's text for a part that only a run can tell.
const UnknownText = "\uFFFC"

// Print is something that reaches standard output, on a path that ends with status 0.
type Print struct {
	Site
	Text    string // with UnknownText
	OnError bool   // it comes from a handler of errors
	Second  bool   // a reply was always printed before it

	Decision     string // as written; "" if there is none or it is not known
	DecisionSite Site
	Intent       string // the decision that was evidently meant, as in reply.Reply
	Reason       string
	Injects      bool // it is a valid reply that adds steps
	Faults       []PrintFault
}

// PrintFault is a mistake in a reply, at the key or value that makes it.
type PrintFault struct {
	reply.Fault
	Site Site
}

// ExitStatus is a status other than 0 that a script chooses.
type ExitStatus struct {
	Site
	Status  int
	Said    string   // what it printed last, on either stream
	After   []string // the words of the program that it ran last
	OnError bool     // it comes from a handler of errors
	Reaches bool     // it can become the status of the whole command
}

// LostInput is a read of standard input that cannot get the payload.
type LostInput struct {
	Site
	TakenBy Site // the here-document, or the earlier reader
	HereDoc bool
}
