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
)

// Format is how one kind of file is read.
type Format struct {
	Syntax   Syntax
	Shape    *tree.Shape
	Doc      string // what the file is for, in a sentence
	Skeleton string // a small valid file, as an editor snippet with ${1:placeholders}

	Unparseable   tree.Effect // of a syntax error
	NoFrontmatter tree.Effect // zero where frontmatter is optional, or a rule of the family reports its absence
	Comments      Tolerance   // in JSON: comments and trailing commas
	BOM           Tolerance
	UnquotedColon Tolerance // in a description

	Evidence string
}

// Tolerance says how a reader takes something that is not strictly valid. The zero value never accepts it.
type Tolerance struct {
	Since  Version   // the first version that accepts it
	Before tree.Harm // before that; the zero value is Certain
	After  tree.Harm // from then on; the zero value is Harmless
}

// Accepts reports whether version v reads the file all the same.
func (t Tolerance) Accepts(v Version) bool { return t.Since != 0 && v >= t.Since }

// Harm returns the harm under version v.
func (t Tolerance) Harm(v Version) tree.Harm {
	switch {
	case t.Accepts(v):
		return max(t.After, tree.Harmless)
	case t.Before == 0:
		return tree.Certain
	}
	return t.Before
}

// Always is the Since of what every version accepts.
const Always Version = 1
