package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// block lowers the statements in the given fields of n.
func block(n *Node, fields ...string) *neutral.Node {
	lowered := n.at(neutral.Block)
	for _, child := range n.All(fields...) {
		lowered.Kids = append(lowered.Kids, statement(child))
	}
	return lowered
}

func statement(n *Node) *neutral.Node {
	switch n.Kind {
	case "Expr":
		return value(n.Get("value"))
	case "Assign", "AnnAssign", "AugAssign", "Delete":
		return assignment(n)
	case "If":
		return n.at(neutral.If, value(n.Get("test")), block(n, "body"), block(n, "orelse"))
	case "For", "AsyncFor":
		return withElse(n, n.at(neutral.Each, target(n.Get("target")), value(n.Get("iter")), block(n, "body")))
	case "While":
		return withElse(n, n.at(neutral.While, value(n.Get("test")), block(n, "body")))
	case "Break":
		return n.at(neutral.Break)
	case "Continue":
		return n.at(neutral.Continue)
	case "Return":
		return n.at(neutral.Return, values(n.All("value"))...)
	case "Raise":
		return raise(n)
	case "Assert":
		return n.at(neutral.If, n.at(neutral.Not, value(n.Get("test"))), n.at(neutral.Throw))
	case "Try", "TryStar":
		return try(n)
	case "With", "AsyncWith":
		return withStatement(n)
	case "Match":
		return match(n)
	case "Import", "ImportFrom":
		return imports(n)
	case "FunctionDef", "AsyncFunctionDef":
		return decorated(n, function(n))
	case "ClassDef":
		return class(n)
	}
	return n.at(neutral.Block)
}

// withElse adds the else of a loop, which runs unless the loop was left by break.
func withElse(n *Node, loop *neutral.Node) *neutral.Node {
	if n.Get("orelse") == nil {
		return loop
	}
	return n.at(neutral.Block, loop, neutral.Maybe(block(n, "orelse")))
}

func assignment(n *Node) *neutral.Node {
	targets := n.All("targets", "target")
	switch {
	case n.Is("AugAssign"):
		return set(n, targets[0], binary(n, targets[0], n.Get("value")))
	case n.Is("AnnAssign") && n.Get("value") == nil:
		return n.at(neutral.Block)
	case len(targets) == 1:
		return set(n, targets[0], value(n.Get("value")))
	}
	const held = "<assigned>"
	all := n.at(neutral.Block, n.at(neutral.Declare, neutral.Var(held), value(n.Get("value"))))
	for _, t := range targets {
		all.Kids = append(all.Kids, set(n, t, neutral.Var(held)))
	}
	return all
}

func set(n, t *Node, to *neutral.Node) *neutral.Node {
	if t.lastName() == "stdout" && t.Get("value").lastName() == "sys" {
		return n.at(neutral.Redirect, to)
	}
	if t.Is("Attribute", "Subscript") || isGlobal(t) {
		return n.at(neutral.Assign, target(t), to)
	}
	return n.at(neutral.Declare, target(t), to)
}

// isGlobal reports whether a global or nonlocal statement covers the first name of a target.
func isGlobal(t *Node) bool {
	if first := t.Get("elts"); first != nil {
		return isGlobal(first)
	}
	for around := t.Parent; around != nil; around = around.Parent {
		for _, child := range around.Children {
			if child.Is("Global", "Nonlocal") && text.Among(t.Text, child.Text) {
				return true
			}
			if child.Span.Start > t.Span.Start || around.Is("Module") {
				break
			}
		}
		if around.IsFunction() {
			break
		}
	}
	return false
}

func target(n *Node) *neutral.Node {
	switch {
	case n.IsSequence():
		pattern := n.at(neutral.List)
		for _, item := range n.All("elts") {
			pattern.Kids = append(pattern.Kids, target(item))
		}
		return pattern
	case n.Is("Starred"):
		return n.at(neutral.Spread, target(n.Get("value")))
	case n.Is("Subscript") && n.Get("slice").Is("Slice"):
		return n.at(neutral.Get, value(n.Get("value")), n.at(neutral.Unknown))
	}
	return value(n)
}

func try(n *Node) *neutral.Node {
	tried := block(n, "body", "orelse")
	var handler *neutral.Node
	for _, h := range slices.Backward(n.All("handlers")) {
		if catchesMissingKey(h) && len(tried.Kids) > 1 { // the handler may go on with what the first statement read
			tried.Kids = slices.Insert(tried.Kids, 1, neutral.Maybe(h.at(neutral.Throw)))
		}
		body := block(h, "body")
		if h.Text != "" {
			body.Kids = slices.Insert(body.Kids, 0, h.at(neutral.Declare, neutral.Var(h.Text), h.at(neutral.Unknown)))
		}
		if handler != nil {
			body = h.at(neutral.If, h.at(neutral.Unknown), body, handler)
		}
		handler = body
	}
	return n.at(neutral.Try, tried, handler, block(n, "finalbody"))
}

func raise(n *Node) *neutral.Node {
	if class := n.Get("exc"); class.Is("Name") && class.Text == "SystemExit" {
		return n.at(neutral.Call, value(class))
	}
	return n.at(neutral.Throw, values(n.All("exc"))...)
}

func catchesMissingKey(handler *Node) bool {
	caught := handler.Get("type")
	return slices.ContainsFunc(append(caught.All("elts"), caught), func(class *Node) bool { return class.lastName() == "KeyError" })
}

func withStatement(n *Node) *neutral.Node {
	body := block(n, "body")
	for _, item := range slices.Backward(n.All("items")) {
		manager, name := item.Get("context_expr"), item.Get("optional_vars")
		entered := value(manager)
		switch manager.lastName() {
		case "suppress":
			body = n.at(neutral.Try, body, n.at(neutral.Block))
		case "redirect_stdout":
			body = n.at(neutral.Redirect, value(manager.Get("args")), body)
		default:
			method := map[string]string{"With": "__enter__", "AsyncWith": "__aenter__"}[n.Kind]
			entered = manager.at(neutral.Call, manager.at(neutral.Get, entered, neutral.Str(method)))
		}
		if name != nil {
			entered = set(manager, name, entered)
		}
		body = n.at(neutral.Block, entered, body)
	}
	return body
}

func imports(n *Node) *neutral.Node {
	all := n.at(neutral.Block)
	for _, alias := range n.All("names") {
		name, as, _ := strings.Cut(alias.Text, " ")
		switch {
		case name == "*":
			all.Kids = append(all.Kids, n.at(neutral.Declare, n.at(neutral.Spread), n.with(neutral.Import, n.Text)))
		case n.Is("ImportFrom"):
			// The name is a member of the module, or else a module below it.
			member := n.at(neutral.Get, n.with(neutral.Import, n.Text), neutral.Str(name))
			below := n.with(neutral.Import, strings.TrimSuffix(n.Text, ".")+"."+name)
			all.Kids = append(all.Kids, n.at(neutral.Declare, neutral.Var(cmp.Or(as, name)), n.at(neutral.Default, member, below)))
		case as != "":
			all.Kids = append(all.Kids, n.at(neutral.Declare, neutral.Var(as), n.with(neutral.Import, name)))
		default:
			all.Kids = append(all.Kids, importPackages(n, strings.Split(name, "."))...)
		}
	}
	return all
}

// importPackages lowers "import a.b.c", which declares a and makes each module a member of the one above it.
func importPackages(n *Node, parts []string) []*neutral.Node {
	holder := neutral.Var(parts[0])
	steps := []*neutral.Node{n.at(neutral.Declare, holder, n.with(neutral.Import, parts[0]))}
	for i := 1; i < min(len(parts), deepestPackage); i++ {
		holder = n.at(neutral.Get, holder, neutral.Str(parts[i]))
		steps = append(steps, n.at(neutral.Assign, holder, n.with(neutral.Import, strings.Join(parts[:i+1], "."))))
	}
	return steps
}

const deepestPackage = 8
