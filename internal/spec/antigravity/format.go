package antigravity

import "github.com/aglint/aglint/internal/base/tree"

// Syntax is the language of a file.
type Syntax uint8

// Only the first three give a tree.
const (
	JSON        Syntax = iota + 1
	YAML               // the whole file
	Frontmatter        // YAML between two --- lines, then Markdown
	Markdown
	Python
	Script // any language that a hook is written in
)

// Format is how one kind of file is read.
type Format struct {
	Syntax   Syntax
	Schema   *tree.Schema
	Doc      string // what the file is for, in a sentence
	Skeleton string // a small valid file, as an editor snippet with ${1:placeholders}

	Unparseable   tree.Consequence // of a syntax error
	NoFrontmatter tree.Consequence // zero where frontmatter is optional, or a rule of the family reports its absence
	Comments      Support          // in JSON: comments and trailing commas
	BOM           Support
	UnquotedColon Support // in a description

	Evidence string
}

// Support says how a reader takes something that is not strictly valid. The zero value never accepts it.
type Support struct {
	Since  Version    // the first version that accepts it
	Before tree.Level // before that; the zero value is Certain
	After  tree.Level // from then on; the zero value is Harmless
}

// Accepts reports whether version v reads the file all the same.
func (t Support) Accepts(v Version) bool { return t.Since != 0 && v >= t.Since }

// Level returns the level under version v.
func (t Support) Level(v Version) tree.Level {
	switch {
	case t.Accepts(v):
		return max(t.After, tree.Unreported)
	case t.Before == 0:
		return tree.Error
	}
	return t.Before
}

// Always is the Since of what every version accepts.
const Always Version = 1
