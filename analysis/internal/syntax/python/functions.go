package python

import (
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// function lowers a def or a lambda.
func function(n *Node) *neutral.Node {
	body := n.at(neutral.Return, value(n.Get("body")))
	if !n.Is("Lambda") {
		body = block(n, "body")
	}
	if yields(n) {
		// The inner function keeps a return from ending the collecting.
		body = n.at(neutral.Return, n.at(neutral.Collect, n.at(neutral.Call, n.at(neutral.Func, body))))
	}
	params := parameters(n.Get("args"))
	if n.Parent.Is("ClassDef") && !hasDecorator(n, "staticmethod") && len(params) > 0 && params[0].Op == neutral.Param {
		body = n.at(neutral.Block, n.at(neutral.Declare, neutral.Var(params[0].Text), neutral.Var(neutral.Self)), body)
		params = params[1:]
	}
	return n.with(neutral.Func, n.Text, append(params, body)...)
}

func yields(n *Node) bool {
	return slices.ContainsFunc(n.Children, func(child *Node) bool {
		return child.Is("Yield", "YieldFrom") || !child.IsFunction() && yields(child)
	})
}

func parameters(args *Node) []*neutral.Node {
	positional, defaults := args.All("posonlyargs", "args"), args.All("defaults")
	defaults = append(make([]*Node, len(positional)-len(defaults)), defaults...)
	var params []*neutral.Node
	for i, arg := range positional {
		params = append(params, parameter(arg, arg.Text, defaults[i]))
	}
	keywordOnly, defaults := args.All("kwonlyargs"), args.All("kw_defaults")
	if rest := args.Get("vararg"); rest != nil {
		params = append(params, rest.at(neutral.Spread, parameter(rest, rest.Text, nil)))
	}
	for i, arg := range keywordOnly {
		params = append(params, parameter(arg, arg.Text, defaults[i]))
	}
	if rest := args.Get("kwarg"); rest != nil {
		params = append(params, rest.with(neutral.Keyword, rest.Text))
	}
	return params
}

func parameter(n *Node, name string, fallback *Node) *neutral.Node {
	if fallback == nil || fallback.Is("Pass") {
		return n.with(neutral.Param, name)
	}
	return n.with(neutral.Param, name, value(fallback))
}

func hasDecorator(n *Node, names ...string) bool {
	return slices.ContainsFunc(n.All("decorator_list"), func(d *Node) bool { return slices.Contains(names, d.lastName()) })
}

// decorated applies the decorators of a def to its function.
func decorated(n *Node, fn *neutral.Node) *neutral.Node {
	result := fn
	for _, decorator := range slices.Backward(n.All("decorator_list")) {
		switch decorator.lastName() {
		case "staticmethod", "classmethod", "wraps", "cache", "lru_cache", "override":
		case "property", "cached_property":
			fn.Text = neutral.Getter + n.Text
		case "setter":
			return n.at(neutral.Block)
		default:
			result = decorator.at(neutral.Call, value(decorator), result)
		}
	}
	if result == fn {
		return fn
	}
	fn.Text = ""
	return n.at(neutral.Declare, neutral.Var(n.Text), result)
}

func class(n *Node) *neutral.Node {
	lowered, hasFields := n.with(neutral.Class, n.Text), hasDecorator(n, "dataclass")
	for _, base := range slices.Backward(n.All("bases")) {
		if base.lastName() == "TypedDict" {
			return n.at(neutral.Declare, neutral.Var(n.Text), n.at(neutral.Unknown))
		}
		hasFields = hasFields || base.lastName() == "NamedTuple" || base.lastName() == "BaseModel"
		inherited := base.at(neutral.Get, value(base), neutral.Str(neutral.Constructor))
		lowered.Kids = append(lowered.Kids, base.at(neutral.Spread, value(base)), base.at(neutral.Declare, neutral.Var(baseConstructor(n)), inherited))
	}
	if hasFields {
		lowered.Kids = append(lowered.Kids, fieldMembers(n)...)
	}
	for _, member := range block(n, "body").Kids {
		if member.Op == neutral.Func && member.Text == "__init__" {
			member.Text = neutral.Constructor
		}
		if member.Op == neutral.Func || member.Op == neutral.Declare {
			lowered.Kids = append(lowered.Kids, member)
		}
	}
	return lowered
}

// baseConstructor names the member that super().__init__ stands for, within the class that holds n.
func baseConstructor(n *Node) string {
	for n.Parent != nil && !n.Is("ClassDef") {
		n = n.Parent
	}
	return "<base of " + n.Text + ">"
}

// fieldMembers are what a data class is given: a constructor, and for asdict the names of its fields.
func fieldMembers(n *Node) []*neutral.Node {
	fn, body, names := n.with(neutral.Func, neutral.Constructor), n.at(neutral.Block), n.at(neutral.List)
	for _, field := range n.All("body") {
		if name := field.Get("target"); field.Is("AnnAssign") && name.Is("Name") {
			member := name.at(neutral.Get, neutral.Var(neutral.Self), name.with(neutral.String, name.Text))
			fn.Kids = append(fn.Kids, parameter(name, name.Text, field.Get("value")))
			body.Kids = append(body.Kids, field.at(neutral.Assign, member, neutral.Var(name.Text)))
			names.Kids = append(names.Kids, member.Kids[1])
		}
	}
	fn.Kids = append(fn.Kids, body)
	return []*neutral.Node{fn, n.at(neutral.Declare, neutral.Var("<fields>"), names)}
}
