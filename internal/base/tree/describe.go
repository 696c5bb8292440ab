package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Span returns the smallest text that must change.
func (p SchemaError) Span() text.Span {
	switch {
	case p.Kind == WrongValue:
		return p.Node.Inner()
	case p.Kind == UnknownKey, p.Kind == RepeatedKey, p.isEmptyField():
		return p.Node.Key.Inner()
	}
	return p.Node.Head()
}

func (p SchemaError) isEmptyField() bool { return p.Kind == MissingKey && p.Node.Kind != Object }

// Message states the problem and what it leads to.
func (p SchemaError) Message() string {
	var fact string
	switch {
	case p.Kind == WrongType:
		fact = fmt.Sprintf("%s must be %s, not %s", subject(p.Node), p.Schema.Expected(), p.found())
	case p.Kind == WrongValue:
		fact = fmt.Sprintf("%s is not a valid value for %s", text.Quote(p.Node.Text), subject(p.Node))
	case p.Kind == UnknownKey:
		fact = text.Quote(p.Node.Name()) + " is not a known key here"
	case p.Kind == RepeatedKey:
		fact = text.Quote(p.Node.Name()) + " appears again below"
	case p.isEmptyField():
		fact = text.Quote(p.Field.Name) + " is empty"
	default:
		fact = text.Quote(p.Field.Name) + " is missing"
	}
	return p.Consequence.After(fact)
}

// After joins a fact and this consequence of it into one message.
func (e Consequence) After(fact string) string {
	if e.Text == "" {
		return fact
	}
	return fact + ", so " + e.Text
}

// Advice says what should be there instead, or is empty.
func (p SchemaError) Advice() string {
	const mostListed = 12
	switch {
	case p.Help != "":
		return p.Help
	case p.Suggestion != "":
		return "did you mean " + text.Quote(p.Suggestion) + "?"
	case p.Kind == WrongValue && len(p.Schema.Enum) <= mostListed:
		return "use " + text.QuoteList(p.Schema.EnumValues(), "or")
	case p.Kind == UnknownKey && len(p.Schema.Fields) > 0 && len(p.Schema.FieldNames()) <= mostListed:
		return "the keys here are " + text.QuoteList(p.Schema.FieldNames(), "and")
	case p.Kind == RepeatedKey:
		return "merge the two, or remove one"
	case p.Kind == MissingKey && p.Field.Doc != "":
		return p.Field.Name + ": " + strings.ToLower(p.Field.Doc[:1]) + strings.TrimSuffix(p.Field.Doc[1:], ".")
	}
	return ""
}

func subject(n *Node) string {
	switch {
	case n.Parent == nil:
		return "the top level"
	case n.Key == nil:
		return "each item of " + subject(n.Parent)
	}
	return text.Quote(n.Name())
}

// Expected names the types that s accepts.
func (s *Schema) Expected() string {
	if s.Integer {
		return strings.Replace(s.Kinds.String(), "a number", "a whole number", 1)
	}
	return s.Kinds.String()
}

func (p SchemaError) found() string {
	switch n := p.Node; {
	case n.Kind == Number && p.Schema.Integer && !strings.ContainsAny(n.Text, ".eE"):
		return "one over 32 bits"
	case n.Kind == Number && p.Schema.Integer, n.Kind == Bool:
		return text.Shorten(n.Text, 24)
	}
	return p.Node.Kind.String()
}

// Repair returns the edit that removes the problem, or nil when only the author can know it.
func (p SchemaError) Repair(doc *Doc) *Repair {
	n := p.Node
	switch {
	case n.Style == Alias:
	case p.Kind == WrongValue && p.Suggestion != "":
		return &Repair{"Change to " + text.Quote(p.Suggestion), p.Safe, []text.Edit{n.Set(p.Suggestion)}}
	case p.Kind == UnknownKey && p.Suggestion != "":
		return &Repair{"Change to " + text.Quote(p.Suggestion), p.Safe, []text.Edit{n.Key.Set(p.Suggestion)}}
	case p.Kind == RepeatedKey && !doc.Broken() && n.Span.In(doc.Source) == p.Other.Span.In(doc.Source):
		return &Repair{"Remove the identical copy", true, []text.Edit{doc.Remove(n)}}
	case p.Kind == WrongType && !doc.Broken():
		return convert(n, p.Schema, doc.Source)
	}
	return nil
}

// convert rewrites a value as the same thing in the type that s wants.
func convert(n *Node, s *Schema, src string) *Repair {
	written := n.Span.In(src)
	number, err := strconv.ParseFloat(n.Text, 64)
	isWhole := err == nil && number == float64(int32(number))
	switch lower := strings.ToLower(n.Text); {
	case s.Kinds&Number != 0 && isWhole:
		whole := strconv.Itoa(int(number))
		return repairWith("Change to "+whole, true, n.Span, whole)
	case s.Kinds&Bool != 0 && (lower == "true" || lower == "false"):
		return repairWith("Change to "+lower, true, n.Span, lower)
	case s.Kinds&String != 0 && n.Is(Number|Bool) && len(s.Enum) == 0:
		return repairWith("Quote the value", true, n.Span, QuoteJSON(written))
	case s.Kinds&Array != 0 && s.Items != nil && s.Items.Kinds&n.Kind != 0 && n.Style == JSON:
		// Text with a space or a comma may have been meant as several items.
		edits := []text.Edit{text.Insert(n.Span.Start, "["), text.Insert(n.Span.End, "]")}
		return &Repair{"Put it in a list", !strings.ContainsAny(n.Text, " ,"), edits}
	}
	return nil
}
