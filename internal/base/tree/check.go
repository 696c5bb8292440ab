package tree

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// SchemaErrorKind is a way in which a tree can differ from its schema.
type SchemaErrorKind uint8

// The comments name the problem's Node.
const (
	WrongType   SchemaErrorKind = iota // the value
	WrongValue                         // a string that is not in the Enum
	UnknownKey                         // the member
	MissingKey                         // the object, or the member if it is null or an empty string
	RepeatedKey                        // the earlier member, which Other overrides
)

// SchemaError is one difference between a tree and its schema.
type SchemaError struct {
	Kind        SchemaErrorKind
	Node        *Node
	Other       *Node
	Schema      *Schema // of the value; for a problem with a key, of the object
	Field       *Field  // the missing one
	Consequence Consequence
	Suggestion  string // the key or value that was probably meant
	Safe        bool   // it can have been no other
	Help        string
}

// Check returns the problems of a tree. One mistake gives one: nothing inside a value of the wrong
// type is looked at, and a misspelt required key is not also missing.
func Check(root *Node, schema *Schema) []SchemaError {
	var c checker
	c.value(root, schema, consequences{})
	return c.problems
}

// mostSpelled bounds the unknown keys of a document that are compared with the known ones, which is slow.
const mostSpelled = 20_000

type checker struct {
	problems []SchemaError
	unknown  int
}

type consequences struct{ wrong, unknown, repeated Consequence }

func (c *checker) add(p SchemaError) {
	if p.Consequence.Level != Unreported {
		c.problems = append(c.problems, p)
	}
}

func (c *checker) value(n *Node, s *Schema, outer consequences) {
	if n == nil || s == nil || s.Kinds == 0 || n.Kind == Invalid || n.Kind == Null && !s.NotNull {
		return
	}
	e := consequences{cmp.Or(s.Wrong, outer.wrong), cmp.Or(s.Unknown, outer.unknown), cmp.Or(s.Repeated, outer.repeated)}
	switch {
	case !s.Accepts(n):
		c.add(SchemaError{Kind: WrongType, Node: n, Schema: s, Consequence: e.wrong})
	case n.Kind == Object:
		c.object(n, s, e)
	case n.Kind == Array:
		for _, item := range n.Items {
			c.value(item, s.Items, e)
		}
	case len(s.Enum) > 0 && n.IsText() && !slices.ContainsFunc(s.Enum, func(c Choice) bool { return c.Value == n.Text }):
		c.add(explained(SchemaError{Kind: WrongValue, Node: n, Schema: s, Consequence: e.wrong}, n.Text, s.EnumValues()))
	}
}

// Accepts reports whether n is of a type that decodes into s.
func (s *Schema) Accepts(n *Node) bool {
	if s.Integer && n.Kind == Number {
		_, err := strconv.ParseInt(n.Text, 10, 32)
		return err == nil
	}
	_, isBoolean := n.Boolean()
	return s.Kinds == 0 || n.Is(s.Kinds) || s.Kinds&String != 0 && n.IsText() || s.Kinds&Bool != 0 && isBoolean
}

// explained adds what was probably meant by a wrong key or value.
func explained(p SchemaError, written string, right []string) SchemaError {
	for _, m := range p.Schema.Mistakes {
		if strings.EqualFold(m.Written, written) {
			p.Suggestion, p.Safe, p.Help, p.Consequence = m.Suggestion, m.Safe, m.Help, cmp.Or(m.Consequence, p.Consequence)
			return p
		}
	}
	p.Suggestion, p.Safe = text.Nearest(written, right)
	return p
}

func (c *checker) object(n *Node, s *Schema, e consequences) {
	c.repeats(n, s, e.repeated)
	given := make([]*Node, len(s.Fields))
	var unknown []*Node
	for _, m := range n.Items {
		if field := s.Field(m.Name()); field != nil {
			given[s.indexOf(field.Name)] = m
			c.value(m, field.Schema, e)
		} else if s.Values != nil {
			c.value(m, s.Values, e)
		} else if m.Kind != Invalid {
			unknown = append(unknown, m)
		}
	}
	misspelt := c.unknownKeys(unknown, s, given, e.unknown)
	for i := range s.Fields {
		field, m := &s.Fields[i], given[i]
		isEmpty := m.Is(Null) || m.Is(String) && strings.TrimSpace(m.Text) == "" && field.Schema != nil && len(field.Schema.Enum) == 0 && field.Schema.Kinds&String != 0
		if field.Missing.Level != 0 && (m == nil || isEmpty) && !slices.Contains(misspelt, field.Name) {
			c.add(SchemaError{Kind: MissingKey, Node: cmp.Or(m, n), Schema: s, Field: field, Consequence: field.Missing})
		}
	}
}

func (s *Schema) indexOf(name string) int {
	return slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
}

// unknownKeys reports members that bind to no field, and returns the absent fields that they were meant for.
func (c *checker) unknownKeys(unknown []*Node, s *Schema, given []*Node, consequence Consequence) (misspelt []string) {
	if len(unknown) == 0 {
		return nil
	}
	names := s.FieldNames()
	for _, m := range unknown {
		if c.unknown++; c.unknown > mostSpelled {
			names = nil
		}
		p := explained(SchemaError{Kind: UnknownKey, Node: m, Schema: s, Consequence: consequence}, m.Name(), names)
		if i := s.indexOf(p.Suggestion); i >= 0 && given[i] == nil && !slices.Contains(misspelt, p.Suggestion) {
			misspelt = append(misspelt, p.Suggestion)
			if missing := s.Fields[i].Missing; missing.Level > p.Consequence.Level {
				p.Consequence = missing
			}
		} else if i >= 0 {
			p.Suggestion, p.Safe = "", false // renaming it would repeat a key
		}
		if !s.Open || p.Suggestion != "" || p.Help != "" {
			c.add(p)
		}
	}
	return misspelt
}

func (c *checker) repeats(n *Node, s *Schema, consequence Consequence) {
	if len(n.Items) < 2 {
		return
	}
	latest := make(map[string]*Node, min(len(n.Items), 8))
	for _, m := range n.Items {
		name := m.Name()
		if field := s.Field(name); field != nil && s.FoldCase && strings.EqualFold(name, field.Name) {
			name = field.Name
		}
		if earlier := latest[name]; earlier != nil && m.Kind != Invalid && earlier.Kind != Invalid {
			c.add(SchemaError{Kind: RepeatedKey, Node: earlier, Other: m, Schema: s, Consequence: consequence})
		}
		latest[name] = m
	}
}
