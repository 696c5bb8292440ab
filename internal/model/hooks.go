package model

import (
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Hooks is a hooks.json.
type Hooks struct {
	Named     []*Hook
	Handlers  []*Handler // every handler with a command under a real event, in file order, disabled ones too
	Discarded bool       // a mistake makes the target version load nothing from the file

	Misnested []*Handler // under a real event but nested wrongly, so that they never run
	Intended  []*Handler // those, and what else was meant as a handler; only Hook, Event, Matcher, Node and Command may be set
	Traces    []*Trace   // what was read of each of Intended, up to a limit
	Matchers  []*Matcher
	Events    []*EventList
	Layout    []LayoutFault
	Repeated  []tree.SchemaError // the hooks that a later one of the same name replaces
	Short     []Shorthand
	Inert     []*tree.Node // members that Antigravity drops, and that need nothing in their place
	Prompts   []*tree.Node // the "type" of each prompt handler, and each "prompt" or "model" of a command handler
}

// All returns the handlers that load, and the misnested ones.
func (h *Hooks) All() []*Handler { return slices.Concat(h.Handlers, h.Misnested) }

// HookOf returns the named hook that a node is in, or nil.
func (h *Hooks) HookOf(node *tree.Node) *Hook {
	i, _ := slices.BinarySearchFunc(h.Named, node.Span.Start, func(hook *Hook, offset int) int { return hook.Node.Span.End - offset })
	if i == len(h.Named) || !h.Named[i].Node.Span.Covers(node.Span) {
		return nil
	}
	return h.Named[i]
}

// Hooks returns the file's hooks, or nil for another kind.
func (f *File) Hooks() *Hooks { return contentAs[*Hooks](f) }

// Hook is one top-level entry.
type Hook struct {
	Name    string
	Node    *tree.Node
	Enabled bool
}

// EventList is a member of a hook that is an event, or was meant as one.
type EventList struct {
	Hook        *Hook
	Node        *tree.Node
	Event       *antigravity.Event        // what the key binds to, or nil
	Suggestion  *antigravity.Event        // Event, or else what the key was probably meant as, or nil
	Unambiguous bool                      // it can have been meant as no other
	Foreign     *antigravity.ForeignEvent // set when the key is another product's
	Winner      *tree.Node                // the last member of the hook that binds to Suggestion: Node itself, another, or nil
	Misnested   []*tree.Node              // the groups under a flat event, or the handlers straight under a tool event
}

// Shorthand is a value of the wrong type whose meaning is plain.
type Shorthand struct {
	tree.SchemaError        // with Help and Safe for writing Full in its place
	Full             string // the same thing as the loader wants it, in JSON
}

// LayoutFault is a part of the file that is not arranged as named hooks. Nothing inside it is checked.
type LayoutFault struct {
	Kind  LayoutKind
	Nodes []*tree.Node // the members, in order; never empty
}

// LayoutKind is a way to arrange hooks.json wrongly.
type LayoutKind uint8

// The comments name the fault's Nodes.
const (
	TopLevelEvents  LayoutKind = iota // events with no named hook around them
	TopLevelScalars                   // strings, numbers and booleans
	TopLevelLists                     // lists that are no events
	ForeignSettings                   // objects that are another product's settings
	NestedHooks                       // the members of one hook that hold events themselves
	EventlessHooks                    // hooks that hold a command, but under no event
)

// Handler is one command that an event runs.
type Handler struct {
	Hook      *Hook
	Event     *antigravity.Event
	Matcher   *Matcher // nil when it runs for every tool, or the event has no tools
	Node      *tree.Node
	Command   *tree.Node // the string
	Timeout   time.Duration
	Scripts   []*Reference // the files that the command runs: one for each of Shell.Scripts
	Folders   []*Reference // one for each of Shell.Folders
	Shell     *Shell
	NeedsBash []Message // the bash scripts that it runs with sh, each with some syntax that sh may lack
}

// Matches reports whether the handler runs for a call to this tool.
func (h *Handler) Matches(tool string) bool { return h.Matcher == nil || h.Matcher.Matches(tool) }

// RewritePath returns the edit of the file that puts another path where the command names a script.
// at is the script's own place or one of its Tests, and must have a Rewrite.
func (h *Handler) RewritePath(s *Script, at ShellPath, to string) text.Edit {
	// Without a slash, a shell looks on PATH.
	if (s.Interpreter == "" || s.Interpreter == "." || s.Interpreter == "source") && !strings.Contains(to, "/") && strings.Trim(to, ".") != "" {
		to = "./" + to
	}
	edit := at.Rewrite(to)
	return h.Command.Replace(edit.Span.Start, edit.Span.End, edit.New)
}

// Matcher is the pattern of a group.
type Matcher struct {
	Node    *tree.Node
	Matches func(tool string) bool

	Hook         *Hook
	Tools        []string // the names in antigravity.Tools, and those that the user vouches for, that it matches
	Alternatives []Alternative
	Invalid      *RegexError // it matches nothing then
}

// Alternative is one of the parts of a matcher that "|" separates, without its anchors.
type Alternative struct {
	Text     string
	Span     text.Span // in the matcher's Node.Text
	Literal  bool      // it matches only its own text
	Known    bool      // it matches one of the matcher's Tools
	EagerMCP bool      // it can match a name of the form mcp_<server>_<tool>
}

// RegexError says why a matcher does not compile.
type RegexError struct {
	Span        text.Span // in the matcher's Node.Text
	Cause       string
	Unsupported bool // other dialects of regular expression accept it
}
