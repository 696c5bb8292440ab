package policy

import (
	"iter"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// row is a node as dump.py prints it. Its parent comes before it.
type row struct {
	Kind, Text, Field string
	Parent            int
	At                [4]int // line from 1 and byte column from 0, of its start and its end
}

// node is a node of Python's ast. A constant has the name of its type as its kind. A nil node is of no kind, and has no children.
type node struct {
	kind, text string
	field      string // the one of its parent that holds it
	span       text.Span
	parent     *node
	children   []*node
}

func buildTree(src string, rows []row) *node {
	lines := text.NewLines(src)
	offset := func(line, column int) int {
		span := lines.Line(min(max(line, 1), lines.Count()) - 1)
		return min(span.Start+max(column, 0), span.End)
	}
	nodes := make([]*node, len(rows))
	for i, r := range rows {
		start := offset(r.At[0], r.At[1])
		n := &node{kind: r.Kind, text: r.Text, field: r.Field, span: text.Span{Start: start, End: max(start, offset(r.At[2], r.At[3]))}}
		if nodes[i] = n; i == 0 {
			continue
		}
		n.parent = nodes[r.Parent]
		if n.parent.is("Index") { // Python 3.8 wraps a subscript
			n.parent.kind, n.parent.text, n.parent.span = n.kind, n.text, n.span
			nodes[i] = n.parent
		} else {
			n.parent.children = append(n.parent.children, n)
		}
	}
	return nodes[0]
}

func (n *node) is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.kind) }

func (n *node) isFunction() bool { return n.is("FunctionDef", "AsyncFunctionDef", "Lambda") }

func (n *node) isSequence() bool { return n.is("List", "Tuple") }

func (n *node) isSum() bool { return n.is("BinOp") && n.get("op").is("Add") }

// isData reports whether n is written as a value that can be neither called nor used as a rule.
func (n *node) isData() bool {
	return n.is("str", "bytes", "int", "float", "bool", "JoinedStr", "Dict", "Compare")
}

func (n *node) isAbsent() bool { return n == nil || n.is("NoneType") }

func (n *node) get(field string) *node {
	if n != nil {
		for _, child := range n.children {
			if child.field == field {
				return child
			}
		}
	}
	return nil
}

func (n *node) all(fields ...string) []*node {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return !slices.Contains(fields, child.field) })
}

// walk yields n and all below it, each before its children.
func (n *node) walk() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.children, func(child *node) bool { return !child.visit(yield) })
}

// function returns the innermost function around n, or nil.
func (n *node) function() *node {
	for n = n.parent; n != nil && !n.isFunction(); {
		n = n.parent
	}
	return n
}

// results returns the expressions that a function returns.
func (n *node) results() []*node {
	if n.is("Lambda") {
		return n.all("body")
	}
	var results []*node
	for _, child := range n.children {
		if child.is("Return") {
			results = append(results, child.children...)
		} else if !child.isFunction() {
			results = append(results, child.results()...)
		}
	}
	return results
}

// nameSpan returns where the name of a keyword argument, an attribute or a def is written. The tree does not say.
func (n *node) nameSpan(src string) text.Span {
	start := -1
	switch n.kind {
	case "keyword":
		start = strings.LastIndex(src[:n.get("value").span.Start], n.text)
	case "Attribute":
		start = strings.LastIndex(src[:n.span.End], n.text)
	case "FunctionDef", "AsyncFunctionDef":
		if head, _, ok := strings.Cut(n.span.In(src), "("); ok && strings.Contains(head, n.text) {
			start = n.span.Start + strings.LastIndex(head, n.text)
		}
	}
	if start < 0 {
		return n.span
	}
	return text.Span{Start: start, End: start + len(n.text)}
}
