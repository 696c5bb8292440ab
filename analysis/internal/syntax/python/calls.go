package python

import (
	"regexp"
	"sync"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// call lowers a call. Those that library.txt cannot describe, since their arguments act as syntax, are told apart here.
func call(n *Node) *neutral.Node {
	callee, args, keywords := n.Get("func"), n.All("args"), n.All("keywords")
	switch name := callee.lastName(); {
	case name == "isinstance" && len(args) == 2:
		return isInstance(n, value(args[0]), args[1])
	case name == "format" && callee.Get("value").Is("str"):
		return filled(n, callee.Get("value"), braceField(), values(args), keywordObject(n))
	case (name == "__import__" || name == "import_module") && n.Get("args").Is("str"):
		return n.with(neutral.Import, args[0].Text)
	case name == "pop" && callee.Get("value").Is("Name") && n.Get("args").Is("int") && args[0].Text == "0":
		return neutral.Shift(value(callee.Get("value")))
	case (name == "dict" || name == "update" || name == "set_defaults") && len(keywords) > 0:
		return n.at(neutral.Call, value(callee), keywordObject(n, values(args)...))
	}
	lowered := n.at(neutral.Call, append([]*neutral.Node{value(callee)}, values(args)...)...)
	if callee.lastName() == "__init__" && callee.Get("value").lastName() == "super" {
		lowered.Kids[0] = n.at(neutral.Get, neutral.Var(neutral.Self), neutral.Str(baseConstructor(n)))
	}
	for _, keyword := range keywords {
		argument := keyword.with(neutral.Keyword, keyword.Text, value(keyword.Get("value")))
		if keyword.Text == "" {
			argument.Op = neutral.Spread
		} else {
			argument.Span.End = min(argument.Span.End, argument.Span.Start+len(keyword.Text))
		}
		lowered.Kids = append(lowered.Kids, argument)
	}
	return lowered
}

// keywordObject makes one object of some others and a call's keyword arguments.
func keywordObject(n *Node, others ...*neutral.Node) *neutral.Node {
	object := n.at(neutral.Object)
	for _, other := range others {
		object.Kids = append(object.Kids, n.at(neutral.Spread, other))
	}
	for _, keyword := range n.All("keywords") {
		member, key := value(keyword.Get("value")), keyword.with(neutral.String, keyword.Text)
		key.Span.End = min(key.Span.End, key.Span.Start+len(keyword.Text))
		if keyword.Text == "" {
			object.Kids = append(object.Kids, keyword.at(neutral.Spread, member))
		} else {
			object.Kids = append(object.Kids, keyword.at(neutral.Pair, key, member))
		}
	}
	return object
}

func isInstance(n *Node, subject *neutral.Node, class *Node) *neutral.Node {
	classes := []*Node{class}
	if class.Is("Tuple") && class.Get("elts") != nil {
		classes = class.All("elts")
	}
	var tests []*neutral.Node
	for _, c := range classes {
		test := n.at(neutral.Unknown)
		switch c.lastName() {
		case "str":
			test = n.with(neutral.IsType, "string", subject)
		case "int", "float":
			test = n.with(neutral.IsType, "number", subject)
		case "bool":
			test = n.with(neutral.IsType, "bool", subject)
		case "list", "tuple":
			test = n.with(neutral.IsType, "list", subject)
		case "dict", "Mapping":
			test = n.with(neutral.IsType, "object", subject)
		}
		tests = append(tests, test)
	}
	return neutral.Chain(neutral.Or, tests)
}

var (
	percentField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%%|%[-+#0-9.]*[a-zA-Z]|%\(\w+\)[a-z]`) })
	braceField   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`) })
)

// filled lowers a template for % or format. Only its plainest fields get their arguments.
func filled(n, template *Node, field *regexp.Regexp, args []*neutral.Node, unused ...*neutral.Node) *neutral.Node {
	joined, from := n.at(neutral.Concat), 0
	for _, at := range field.FindAllStringIndex(template.Text, -1) {
		part := n.at(neutral.Unknown)
		switch written := template.Text[at[0]:at[1]]; {
		case written == "%%" || written == "{{" || written == "}}":
			part = template.with(neutral.String, written[:1])
		case len(args) == 0:
		case written == "%s" || written == "%d" || written == "{}":
			part, args = args[0], args[1:]
		default: // the arguments may be out of step from here on
			part.Kids, args = args, nil
		}
		joined.Kids, from = append(joined.Kids, template.with(neutral.String, template.Text[from:at[0]]), part), at[1]
	}
	joined.Kids = append(joined.Kids, template.with(neutral.String, template.Text[from:]))
	return n.at(neutral.Block, append(unused, joined)...)
}
