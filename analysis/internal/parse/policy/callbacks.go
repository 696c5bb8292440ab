package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// role is what the SDK calls a function for.
type role uint8

const (
	predicate      role = iota
	shellPredicate      // a predicate, as far as its rule is on run_command
	handler
)

// callback is a lambda or a def in one role.
type callback struct {
	*python.Node
	role role
}

const failsClosed = "so the SDK denies the call"

func (a *analyzer) badCallback(span text.Span, message, help string) {
	a.fault(&a.out.BadCallback, span, message, help, nil)
}

// inspect checks what is given as when= or handler=, if the file shows it.
func (a *analyzer) inspect(given *python.Node, as role) {
	c := callback{a.value(given), as}
	if made := a.value(a.inner(c.Node)); made.IsFunction() {
		c.Node = made
	}
	if a.inspected[c] {
		return
	}
	a.inspected[c] = true
	switch {
	case c.IsData() || c.IsSequence():
		a.badCallback(given.Span, "this is a value and not a function, "+failsClosed, "pass a lambda or a function, or leave the argument out")
	case !c.IsFunction():
	case as == shellPredicate:
		a.findWrongKeys(c)
	case a.hasGoodParameters(c):
		a.checkAttributes(c)
		if as == handler {
			for _, result := range c.Results() {
				a.checkVerdict(result, mostHops/2)
			}
		}
	}
}

func (c callback) positional() []*python.Node { return c.Get("args").All("posonlyargs", "args") }

func (a *analyzer) hasGoodParameters(c callback) bool {
	args, positional := c.Get("args"), c.positional()
	required := positional[:len(positional)-len(args.All("defaults"))]
	extra := slices.Clone(required[min(1, len(required)):])
	defaults := args.All("kw_defaults")
	for i, parameter := range args.All("kwonlyargs") {
		if defaults[i].Is("Pass") {
			extra = append(extra, parameter)
		}
	}
	who, gets := "predicate", "the tool's arguments"
	if c.role == handler {
		who, gets = "handler", "the ToolCall"
		extra = slices.DeleteFunc(extra, func(parameter *python.Node) bool { return parameter.Text == "reason" })
	}
	switch {
	case len(extra) > 0:
		a.badCallback(extra[0].Span, "the "+who+" is given only "+gets+", so "+text.Quote(extra[0].Text)+" is not filled in", "give it one parameter; when it raises an exception, the SDK denies the call")
	case len(positional) == 0 && args.Get("vararg") == nil && (c.role == handler || len(args.Children) > 0):
		a.badCallback(c.NameSpan(a.src), "the "+who+" has no parameter for "+gets+", "+failsClosed, "give it one parameter")
	default:
		return true
	}
	return false
}

// argument is what a callback's first parameter receives.
type argument uint8

const (
	somethingElse argument = iota // perhaps a pydantic model
	argumentDict
	toolCall
)

func (a *analyzer) firstParameter(c callback) (*variable, argument) {
	positional := c.positional()
	if len(positional) == 0 || len(a.of[positional[0]].bindings) > 1 {
		return nil, somethingElse
	}
	v, annotation := a.of[positional[0]], positional[0].Get("annotation")
	if annotation.Is("Subscript") {
		annotation = annotation.Get("value")
	}
	switch {
	case c.role == handler || a.sdkName(annotation) == "ToolCall" || annotation.Is("str") && strings.HasSuffix(annotation.Text, "ToolCall"):
		return v, toolCall
	case annotation == nil || slices.Contains([]string{"dict", "Dict", "Mapping", "Any"}, annotation.Text):
		return v, argumentDict
	}
	return v, somethingElse
}

// checkAttributes finds a dict that is used as a ToolCall, and the reverse.
func (a *analyzer) checkAttributes(c callback) {
	v, gets := a.firstParameter(c)
	if gets == somethingElse || slices.ContainsFunc(v.uses, isProbed) {
		return
	}
	notOnCall := []string{"arguments", "tool_name", "tool", "tool_input", "input", "params", "parameters", "get"}
	fields := "a ToolCall has " + text.List(antigravity.SDKCallFields, "and")
	for _, use := range v.uses {
		switch around := use.Parent; {
		case use.Field != "value":
			continue
		case gets == argumentDict && around.Is("Attribute") && (slices.Contains(antigravity.SDKCallFields, around.Text) || around.Text == "arguments"):
			a.badCallback(around.Span, "the predicate gets a dict, which has no "+text.Quote(around.Text)+", "+failsClosed,
				"read the arguments from the parameter itself, or annotate it as ToolCall in a def")
		case gets == toolCall && around.Is("Attribute") && slices.Contains(notOnCall, around.Text):
			a.badCallback(around.Span, "a ToolCall has no attribute "+text.Quote(around.Text)+", "+failsClosed, fields)
		case gets == toolCall && around.Is("Subscript"):
			a.badCallback(around.Span, "the function gets a ToolCall and not a dict, "+failsClosed, fields)
		default:
			continue
		}
		return
	}
}

// isProbed reports whether the code allows for a parameter of another type.
func isProbed(use *python.Node) bool {
	if callee := use.Parent.Get("func"); callee.Is("Name") && slices.Contains([]string{"hasattr", "isinstance", "type"}, callee.Text) {
		return true
	}
	for n := use; !n.IsFunction() && n.Parent != nil; n = n.Parent {
		if n.Parent.Is("Try") && n.Field == "body" && n.Parent.Get("handlers") != nil {
			return true
		}
	}
	return false
}

// checkVerdict finds a handler's result that is true whatever it says.
func (a *analyzer) checkVerdict(result *python.Node, hops int) {
	const help = "return True or False"
	switch n := a.value(result); {
	case n.Is("IfExp") && hops > 0:
		a.checkVerdict(n.Get("body"), hops-1)
		a.checkVerdict(n.Get("orelse"), hops-1)
	case n.Is("str") && n.Text != "":
		a.badCallback(result.Span, "the handler returns "+text.Quote(n.Text)+", and any string that is not empty approves the call", help)
	case n.Is("JoinedStr") || a.isTypedAnswer(n):
		a.badCallback(result.Span, `the handler returns a string, so even "no" approves the call`, help)
	case a.isCallOf(n, "HookResult"):
		a.badCallback(result.Span, "the handler returns a HookResult, which approves the call even with allow=False", help)
	}
}

// isTypedAnswer recognizes input(...), with any tidying of its result.
func (a *analyzer) isTypedAnswer(n *python.Node) bool {
	for hops := 0; n.Is("Call") && hops < mostHops; hops++ {
		callee := n.Get("func")
		if !callee.Is("Attribute") || !slices.Contains([]string{"strip", "lower", "upper", "casefold"}, callee.Text) {
			return callee.Is("Name") && callee.Text == "input" && a.of[callee] == nil
		}
		n = a.value(callee.Get("value"))
	}
	return false
}

// findWrongKeys notes where a predicate looks for the command, unless it may also look under the right key.
func (a *analyzer) findWrongKeys(c callback) {
	v, gets := a.firstParameter(c)
	if gets == somethingElse {
		return
	}
	var wrong []model.Literal
	for _, dict := range a.argumentDicts(v, gets) {
		key, known := a.literal(keyReadFrom(dict))
		if !known || key.Value == antigravity.SDKCommandKey {
			return
		}
		if folded := text.Fold(key.Value); strings.Contains(folded, "command") && !strings.HasSuffix(folded, "id") || slices.Contains([]string{"cmd", "cmdline", "script"}, folded) {
			wrong = append(wrong, key)
		}
	}
	if len(wrong) > 0 && !a.faulted[wrong[0].Span] {
		a.faulted[wrong[0].Span], a.out.WrongKeys = true, append(a.out.WrongKeys, wrong[0])
	}
}

// argumentDicts returns each expression in a predicate that stands for the tool's arguments.
func (a *analyzer) argumentDicts(parameter *variable, gets argument) []*python.Node {
	var dicts []*python.Node
	for _, use := range parameter.uses {
		if gets == toolCall && use.Parent.Is("Attribute") {
			if use = use.Parent; use.Text != "args" {
				continue
			}
		}
		if use.Parent.Is("BoolOp") { // args or {}
			use = use.Parent
		}
		if alias := a.of[use.Parent.Get("targets")]; alias != nil && len(alias.bindings) == 1 {
			dicts = append(dicts, alias.uses...)
		} else {
			dicts = append(dicts, use)
		}
	}
	return dicts
}

// keyReadFrom returns the key in dict[key], dict.Get(key) or key in dict, or nil.
func keyReadFrom(dict *python.Node) *python.Node {
	switch around := dict.Parent; {
	case around.Is("Attribute") && around.Text == "get" && around.Field == "func":
		return around.Parent.Get("args")
	case around.Is("Subscript") || around.Is("Compare") && around.Get("ops").Is("In", "NotIn"):
		return cmp.Or(around.Get("slice"), around.Get("left"))
	}
	return nil
}
