package tree

import (
	"slices"
	"strings"
)

// Level says how sure it is that a mistake does damage, which decides a finding's severity.
type Level uint8

// In a schema, the zero Level means that of the enclosing schema.
const (
	Unreported Level = iota + 1 // not reported
	Note                        // works today: a note
	Warning                     // probably not what was meant, or the sources conflict: a warning
	Error                       // official or measured evidence says that it fails: an error
)

// Consequence is what a mistake leads to.
type Consequence struct {
	Level Level
	Text  string // a clause that can follow "so": "Antigravity discards the whole file"
}

// Schema describes the values that are right at one place. It is plain data: it drives checking,
// completion, hover, JSON Schemas and the reference pages. Relations between fields belong in rules.
type Schema struct {
	Kinds   Kind // 0 accepts anything; null is accepted as "absent", as Go's decoders do, unless NotNull
	NotNull bool
	Integer bool     // a number has no fraction or exponent, and fits in 32 bits
	Enum    []Choice // the only strings that are right
	Hints   []Choice // strings to offer in an editor, where others are right too
	Role    Role

	Items    *Schema // of an array's elements
	Fields   []Field
	Values   *Schema // of the members that are not Fields; nil makes them unknown keys
	Open     bool    // unknown keys are welcome, and reported only when they look like a typo for an absent field
	FoldCase bool    // the reader ignores the case of keys

	Mistakes []Mistake // known wrong keys of an object, or wrong values of an Enum

	// These hold for all that is inside this schema too, unless it has its own.
	Wrong    Consequence // of a wrong type or value
	Unknown  Consequence // of an unknown key
	Repeated Consequence // of a key that appears twice
}

// Role says what a string is for, so that an editor can help with it.
type Role uint8

// The strings that have a language or a vocabulary of their own.
const (
	PathRole Role = iota + 1
	CommandRole
	MatcherRole
	ToolRole
	EventRole
	PermissionRole
)

// Field is a key that an object may have.
type Field struct {
	Name     string
	Aliases  []string // accepted too, never offered
	Schema   *Schema  // nil accepts anything
	Doc      string   // one or two sentences; `code` is the only markup
	Default  string
	Missing  Consequence // set for a required field
	Hidden   bool        // accepted, never offered
	Since    string      // the first version that has it, where that is known to matter
	Evidence string      // its grade and public source
}

// Choice is one value of a string.
type Choice struct{ Value, Doc string }

// Mistake is a key or value that people bring from elsewhere.
type Mistake struct {
	Written     string
	Suggestion  string // the right key or value, if there is one
	Safe        bool   // writing Suggestion is all that it takes
	Help        string
	Consequence Consequence // in place of the schema's
}

// Field returns the field that a key binds to, or nil.
func (s *Schema) Field(key string) *Field {
	for i := range s.Fields {
		f := &s.Fields[i]
		if f.Name == key || slices.Contains(f.Aliases, key) || s.FoldCase && strings.EqualFold(f.Name, key) {
			return f
		}
	}
	return nil
}

// FieldNames returns the keys to offer.
func (s *Schema) FieldNames() []string {
	var names []string
	for _, f := range s.Fields {
		if !f.Hidden {
			names = append(names, f.Name)
		}
	}
	return names
}

// EnumValues returns the strings of Enum.
func (s *Schema) EnumValues() []string {
	values := make([]string, len(s.Enum))
	for i, c := range s.Enum {
		values[i] = c.Value
	}
	return values
}

// At returns the schema of n, in a tree whose root has the schema s, and its field if it is one. Both may be nil.
func (s *Schema) At(n *Node) (*Schema, *Field) {
	if s == nil || n.Parent == nil {
		return s, nil
	}
	parent, _ := s.At(n.Parent)
	switch {
	case parent == nil:
		return nil, nil
	case n.Key == nil:
		return parent.Items, nil
	}
	if field := parent.Field(n.Name()); field != nil {
		return field.Schema, field
	}
	return parent.Values, nil
}

// Schemas that many tables use.
var (
	AnyString  = &Schema{Kinds: String}
	AnyBool    = &Schema{Kinds: Bool}
	AnyInteger = &Schema{Kinds: Number, Integer: true}
	AnyObject  = &Schema{Kinds: Object, Open: true}
	AnyPath    = &Schema{Kinds: String, Role: PathRole}
	StringList = &Schema{Kinds: Array, Items: AnyString}
	StringMap  = &Schema{Kinds: Object, Values: AnyString}
)
