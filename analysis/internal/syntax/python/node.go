package python

import (
	"iter"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Node is a node of Python's ast. A constant has the name of its type as its kind. A nil node is of no kind, and has no children.
type Node struct {
	Kind, Text string
	Field      string // the one of its parent that holds it
	Span       text.Span
	Parent     *Node
	Children   []*Node
}

// buildTree reads what flatten in dump.py wrote. A parent comes before its children.
func buildTree(src string, d dump) *Node {
	lines := text.NewLines(src)
	offset := func(line, column int) int {
		span := lines.Line(min(max(line, 1), lines.Count()) - 1)
		return min(span.Start+max(column, 0), span.End)
	}
	nodes := make([]*Node, len(d.Words)/3)
	for i := range nodes {
		words, numbers := d.Words[3*i:], d.Numbers[5*i:]
		start := offset(numbers[1], numbers[2])
		n := &Node{Field: words[0], Kind: words[1], Text: words[2], Span: text.Span{Start: start, End: max(start, offset(numbers[3], numbers[4]))}}
		if nodes[i] = n; i == 0 {
			continue
		}
		n.Parent = nodes[numbers[0]]
		if keyword := n.Parent; keyword.Is("keyword") && keyword.Span.End == 0 { // Python 3.8 gives it no place
			keyword.Span = text.Span{Start: max(strings.LastIndex(src[:start], keyword.Text), 0), End: n.Span.End}
		}
		if n.Parent.Is("Index") { // Python 3.8 wraps a subscript
			n.Parent.Kind, n.Parent.Text, n.Parent.Span = n.Kind, n.Text, n.Span
			nodes[i] = n.Parent
		} else {
			n.Parent.Children = append(n.Parent.Children, n)
		}
	}
	return nodes[0]
}

func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

func (n *Node) IsFunction() bool { return n.Is("FunctionDef", "AsyncFunctionDef", "Lambda") }

func (n *Node) IsSequence() bool { return n.Is("List", "Tuple") }

func (n *Node) IsSum() bool { return n.Is("BinOp") && n.Get("op").Is("Add") }

// IsData reports whether n is written as a value that can be neither called nor used as a rule.
func (n *Node) IsData() bool {
	return n.Is("str", "bytes", "int", "float", "bool", "JoinedStr", "Dict", "Compare")
}

func (n *Node) IsAbsent() bool { return n == nil || n.Is("NoneType") }

func (n *Node) Get(field string) *Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Field == field {
				return child
			}
		}
	}
	return nil
}

func (n *Node) All(fields ...string) []*Node {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return !slices.Contains(fields, child.Field) })
}

// Walk yields n and all below it, each before its children.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.visit(yield) })
}

// Function returns the innermost function around n, or nil.
func (n *Node) Function() *Node {
	for n = n.Parent; n != nil && !n.IsFunction(); {
		n = n.Parent
	}
	return n
}

// Results returns the expressions that a function returns.
func (n *Node) Results() []*Node {
	if n.Is("Lambda") {
		return n.All("body")
	}
	var results []*Node
	for _, child := range n.Children {
		if child.Is("Return") {
			results = append(results, child.Children...)
		} else if !child.IsFunction() {
			results = append(results, child.Results()...)
		}
	}
	return results
}

// NameSpan returns where the name of a keyword argument, an attribute or a def is written. The tree does not say.
func (n *Node) NameSpan(src string) text.Span {
	start := -1
	switch n.Kind {
	case "keyword":
		start = strings.LastIndex(src[:n.Get("value").Span.Start], n.Text)
	case "Attribute":
		start = strings.LastIndex(src[:n.Span.End], n.Text)
	case "FunctionDef", "AsyncFunctionDef":
		if head, _, ok := strings.Cut(n.Span.In(src), "("); ok && strings.Contains(head, n.Text) {
			start = n.Span.Start + strings.LastIndex(head, n.Text)
		}
	}
	if start < 0 {
		return n.Span
	}
	return text.Span{Start: start, End: start + len(n.Text)}
}
