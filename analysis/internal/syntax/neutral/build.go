package neutral

import "strings"

// New returns a node with no place in the source.
func New(op Op, kids ...*Node) *Node { return &Node{Op: op, Kids: kids} }

// With returns a node that has a Text, and no place in the source.
func With(op Op, s string, kids ...*Node) *Node { return &Node{Op: op, Text: s, Kids: kids} }

// Str returns a string.
func Str(s string) *Node { return With(String, s) }

// Var returns a use of a variable.
func Var(name string) *Node { return With(Name, name) }

// Fn returns a library function that gives the value of result. params holds the parameters' names,
// separated by spaces; "*name" takes the remaining arguments. A parameter that is not given is Null:
//
//	"json.load": Fn("fp", New(ParseJSON, New(Read, Var("fp"))))
//	"get":       Fn("key default", New(Default, New(Get, Var(Self), Var("key")), Var("default")))
func Fn(params string, result *Node) *Node {
	fn := New(Func)
	for name := range strings.FieldsSeq(params) {
		if rest, ok := strings.CutPrefix(name, "*"); ok {
			fn.Kids = append(fn.Kids, New(Spread, With(Param, rest)))
		} else {
			fn.Kids = append(fn.Kids, With(Param, name))
		}
	}
	fn.Kids = append(fn.Kids, New(Return, result))
	return fn
}

// Maybe returns a statement that runs body or does not: a timer's callback, an error handler.
func Maybe(body *Node) *Node { return New(If, New(Unknown), body) }

// Chain joins one or more operands with And or Or. The tree is balanced, so that a long chain is not a deep one.
func Chain(op Op, operands []*Node) *Node {
	if len(operands) == 1 {
		return operands[0]
	}
	half := len(operands) / 2
	joined := New(op, Chain(op, operands[:half]), Chain(op, operands[half:]))
	joined.Span.Start, joined.Span.End = operands[0].Span.Start, max(operands[0].Span.Start, operands[len(operands)-1].Span.End)
	return joined
}

// Shift returns an expression that takes the first item off the list in a variable, as a script does to work through its arguments.
func Shift(variable *Node) *Node {
	first := Var("<first>")
	return New(Block, New(Declare, first, New(Get, variable, With(Number, "0"))),
		New(Assign, variable, New(Slice, variable, With(Number, "1"))), first)
}
