package python

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

func values(nodes []*Node) []*neutral.Node {
	lowered := make([]*neutral.Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = value(n)
	}
	return lowered
}

// value lowers an expression. One that is left out is None.
func value(n *Node) *neutral.Node {
	if n == nil {
		return neutral.New(neutral.Null)
	}
	switch n.Kind {
	case "Name":
		return n.with(neutral.Name, n.Text)
	case "Attribute":
		key := neutral.Str(n.Text)
		key.Span = text.Span{Start: max(n.Span.Start, n.Span.End-len(n.Text)), End: n.Span.End}
		return n.at(neutral.Get, value(n.Get("value")), key)
	case "Subscript":
		return subscript(n)
	case "Call":
		return call(n)
	case "BoolOp", "BinOp", "UnaryOp", "Compare":
		return operator(n)
	case "IfExp":
		return n.at(neutral.If, value(n.Get("test")), value(n.Get("body")), value(n.Get("orelse")))
	case "NamedExpr":
		return n.at(neutral.Block, set(n, n.Get("target"), value(n.Get("value"))), value(n.Get("target")))
	case "Lambda":
		return function(n)
	case "Await", "FormattedValue":
		return value(n.Get("value"))
	case "Starred":
		return n.at(neutral.Spread, value(n.Get("value")))
	case "Yield":
		return n.at(neutral.Yield, value(n.Get("value")))
	case "YieldFrom":
		return n.at(neutral.Each, neutral.Var("<item>"), value(n.Get("value")), n.at(neutral.Yield, neutral.Var("<item>")))
	case "ListComp", "SetComp", "GeneratorExp":
		return n.at(neutral.Collect, comprehension(n, n.at(neutral.Yield, value(n.Get("elt")))))
	case "DictComp":
		made := neutral.Var("<dict>")
		add := n.at(neutral.Assign, n.at(neutral.Get, made, value(n.Get("key"))), value(n.Get("value")))
		return n.at(neutral.Scope, n.at(neutral.Declare, made, n.at(neutral.Object)), comprehension(n, add), made)
	}
	return literal(n)
}

func literal(n *Node) *neutral.Node {
	switch n.Kind {
	case "NoneType":
		return n.at(neutral.Null)
	case "bool":
		return n.with(neutral.Bool, strings.ToLower(n.Text))
	case "str", "bytes":
		return n.with(neutral.String, n.Text)
	case "int", "float":
		if n.Text != "" {
			return n.with(neutral.Number, n.Text)
		}
	case "JoinedStr":
		return n.at(neutral.Concat, values(n.All("values"))...)
	case "List", "Tuple", "Set":
		return n.at(neutral.List, values(n.All("elts"))...)
	case "Dict":
		object, members := n.at(neutral.Object), values(n.All("values"))
		for i, key := range n.All("keys") {
			if key.Is("Pass") {
				object.Kids = append(object.Kids, n.at(neutral.Spread, members[i]))
			} else {
				object.Kids = append(object.Kids, key.at(neutral.Pair, value(key), members[i]))
			}
		}
		return object
	}
	return n.at(neutral.Unknown)
}

func subscript(n *Node) *neutral.Node {
	whole, index := value(n.Get("value")), n.Get("slice")
	switch {
	case !index.Is("Slice"):
		return n.at(neutral.Get, whole, value(index))
	case index.Get("step") != nil:
		return n.at(neutral.Unknown, whole)
	}
	return n.at(neutral.Slice, whole, value(index.Get("lower")), value(index.Get("upper")))
}

// comprehension puts the loops and conditions of n around a statement.
func comprehension(n *Node, inner *neutral.Node) *neutral.Node {
	for _, loop := range slices.Backward(n.All("generators")) {
		for _, condition := range slices.Backward(loop.All("ifs")) {
			inner = condition.at(neutral.If, value(condition), inner)
		}
		inner = n.at(neutral.Each, target(loop.Get("target")), value(loop.Get("iter")), inner)
	}
	return n.at(neutral.Scope, inner)
}

func operator(n *Node) *neutral.Node {
	op := n.Get("op")
	switch {
	case n.Is("BinOp"):
		return binary(n, n.Get("left"), n.Get("right"))
	case n.Is("Compare"):
		operands := values(n.All("left", "comparators"))
		var tests []*neutral.Node
		for i, op := range n.All("ops") {
			tests = append(tests, comparison(n, op.Kind, operands[i], operands[i+1]))
		}
		return neutral.Chain(neutral.And, tests)
	case op.Is("And"):
		return neutral.Chain(neutral.And, values(n.All("values")))
	case op.Is("Or"):
		return neutral.Chain(neutral.Or, values(n.All("values")))
	}
	operand := value(n.Get("operand"))
	switch {
	case op.Is("Not"):
		return n.at(neutral.Not, operand)
	case op.Is("USub") && n.Get("operand").Is("int", "float") && operand.Op == neutral.Number:
		return n.with(neutral.Number, "-"+operand.Text)
	}
	return n.at(neutral.Unknown, operand)
}

func comparison(n *Node, op string, left, right *neutral.Node) *neutral.Node {
	switch op {
	case "Eq", "Is":
		return n.at(neutral.Equal, left, right)
	case "NotEq", "IsNot":
		return n.at(neutral.Not, n.at(neutral.Equal, left, right))
	case "In":
		return n.at(neutral.Contains, right, left)
	case "NotIn":
		return n.at(neutral.Not, n.at(neutral.Contains, right, left))
	case "Lt":
		return n.at(neutral.Less, left, right)
	case "Gt":
		return n.at(neutral.Less, right, left)
	case "LtE":
		return n.at(neutral.Not, n.at(neutral.Less, right, left))
	}
	return n.at(neutral.Not, n.at(neutral.Less, left, right))
}

// binary lowers both a + b and the value of a += b.
func binary(n, left, right *Node) *neutral.Node {
	switch op := n.Get("op"); {
	case op.Is("Add"):
		return n.at(neutral.Add, value(left), value(right))
	case op.Is("Div") && !left.Is("int", "float") && !right.Is("int", "float"):
		return n.at(neutral.JoinPath, value(left), value(right))
	case op.Is("Mod") && left.Is("str") && right.Is("Tuple"):
		return filled(n, left, percentField(), values(right.All("elts")))
	case op.Is("Mod") && left.Is("str"):
		return filled(n, left, percentField(), values([]*Node{right}))
	case op.Is("BitOr") && (left.Is("Dict") || right.Is("Dict")):
		return n.at(neutral.Object, n.at(neutral.Spread, value(left)), n.at(neutral.Spread, value(right)))
	case op.Is("Mult") && left.Is("str"): // a ruler, which starts as its first piece does
		return n.at(neutral.Concat, value(left), n.at(neutral.Unknown, value(right)))
	}
	return n.at(neutral.Unknown, value(left), value(right))
}
