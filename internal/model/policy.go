package model

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Policies is what can be told of a Python file's SDK policies without running it.
type Policies struct {
	Syntax  *Message // set when it does not parse
	Skipped *Message // set when no Python could read it

	Targets     []*PolicyTarget // each written tool name once
	Rules       []*PolicyRule
	Lists       []*PolicyList
	Names       map[string]bool // all that the file defines or imports, any of which may be a custom tool
	BadCalls    []PolicyFault   // of the SDK's functions
	BadCallback []PolicyFault   // predicates and handlers that cannot work
	WrongKeys   []Literal       // where a predicate on the shell looks for the command in vain
}

// Policies returns the model of a KindPolicy file.
func (f *File) Policies() *Policies {
	if p, ok := f.Content.(*Policies); ok {
		return p
	}
	return &Policies{}
}

// PolicyFault is code on which the SDK raises, or which it misreads.
type PolicyFault struct {
	Message
	Repair *tree.Repair
}

// Literal is a Python string whose value is known.
type Literal struct {
	Value    string
	Span     text.Span
	Verbatim bool // Span holds Value alone, so another can be put there
}

// PolicyTarget is the tool that a rule names.
type PolicyTarget struct {
	Literal
	Server   string // when the literal is a tool of a server object
	IsMember bool   // Span is the name of a member of BuiltinTools
	Denied   bool   // some rule denies it
}

// Name returns the target as the SDK compares it.
func (t *PolicyTarget) Name() string {
	if t.Server != "" {
		return t.Server + "/" + t.Value
	}
	return t.Value
}

// PolicyDecision is what a rule does. Among rules of one target, the lowest goes first.
type PolicyDecision uint8

// The last two decide nothing by themselves.
const (
	PolicyDeny PolicyDecision = iota + 1
	PolicyAsk
	PolicyAllow
	PolicyAuto
	PolicyMarker // workspace_only
)

func (d PolicyDecision) String() string {
	return [...]string{"", "deny", "ask", "allow", "auto", "workspace_only"}[d]
}

// PolicyRule is one rule. A preset, or a server with a list of tools, gives several with one Span.
type PolicyRule struct {
	Span      text.Span // the call
	Builder   string    // the function that is called
	Decision  PolicyDecision
	Target    string // "" when it is not known
	OnServer  bool
	When      string  // the source of its predicate, or ""
	NoHandler bool    // it asks, and is known to have nobody to ask
	Folders   Folders // the argument of workspace_only
}

// IsPreset reports whether the rule is one of several that the SDK chose.
func (r *PolicyRule) IsPreset() bool {
	return r.Builder == "confirm_run_command" || r.Builder == "safe_defaults"
}

// Folders is an expression that lists folders.
type Folders struct {
	Span  text.Span // zero when it is not given
	Paths []string  // cleaned and sorted; nil unless all are known
}

// PolicyList is rules that are in force together, with presets and nested lists expanded.
type PolicyList struct {
	Span     text.Span // what names it: a keyword, a variable or a function
	Rules    []*PolicyRule
	Complete bool // it holds these rules and no others

	Enforced   bool          // it is given to enforce
	Config     *PolicyConfig // the agent configuration that it is given to, or nil
	Standalone bool          // nothing in the file uses it, and it looks like a whole policy
}

// PolicyConfig is what else an agent's configuration says.
type PolicyConfig struct {
	Open         bool // it has **arguments, or is changed later, so nothing is known to be absent
	HasTools     bool
	ToolsKnown   bool // tools= is there, and holds only functions that the file names
	MayLackShell bool
	HasHooks     bool
	Workspaces   Folders
}

// IsPolicyPattern reports whether a target is written as a glob, a regular expression or a list, which the SDK reads as a plain name.
func IsPolicyPattern(target string) bool {
	const special = `*?[]|()^$\+{}, `
	return target != antigravity.SDKAnyTool && strings.ContainsAny(strings.TrimSuffix(target, "/*"), special)
}
