package model

import (
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

// Skill is a SKILL.md. Its scripts and links are the file's References.
type Skill struct {
	Folder    string    // the name of its folder
	Absent    []*Absent // in the order of their first mention
	Displaced []Displaced
}

// Displaced is a path to one of the skill's own files through a folder where the skill is not.
type Displaced struct {
	Span   text.Span
	Own    string // the path from the skill's folder
	InCode bool   // it goes through another tool's folder or variable; otherwise it is a link to a file: URL
}

// Skill returns the file's skill, or nil for another kind.
func (f *File) Skill() *Skill { return contentAs[*Skill](f) }

// Absent is one missing path, however often a file names it.
type Absent struct {
	Mentions []*Reference
	Bundled  bool // it belongs in a folder that the skill has, so it is not a file of some other project
	InProse  bool // some mention is outside a code block
}

// Rule is a file in a rules folder, an AGENTS.md or a GEMINI.md.
type Rule struct {
	Trigger  string     // as written; always_on for AGENTS.md and GEMINI.md
	Globs    *tree.Node // under either of its keys
	Patterns []Pattern
	Includes []Include
	Size     int // of the body in bytes, with what it includes
	CutAt    int // the offset of what first passes the size limit, or 0
}

// Rule returns the file's rule, or nil for another kind.
func (f *File) Rule() *Rule { return contentAs[*Rule](f) }

// Pattern is one glob, as its author meant it: a comma inside braces does not end it.
type Pattern struct {
	In       text.Span // within the decoded text of Globs
	Text     string
	Split    bool     // Antigravity cuts it at such a comma
	Invalid  bool     // a bracket or a brace is not closed
	Expanded []string // the same without braces, if it is Split and they are few
}

// Include is @[label](path), or a line that holds @path alone.
type Include struct {
	*Reference
	Bare bool // the second form, which points at the file and does not inline it
}

// Workflow is a file in a workflows folder.
type Workflow struct {
	Command  string // what follows the slash
	HasSteps bool   // a list, a heading or a line such as "Step 1"
}

// Workflow returns the file's workflow, or nil for another kind.
func (f *File) Workflow() *Workflow { return contentAs[*Workflow](f) }

// Agent is a custom agent.
type Agent struct {
	Listed []Listed
}

// Agent returns the file's agent, or nil for another kind.
func (f *File) Agent() *Agent { return contentAs[*Agent](f) }

// Listed is a path under one of an agent's keys: skills, plugins, rules, agents or hooks.
type Listed struct {
	*Reference
	Key string
}
