package policy

import (
	"cmp"
	"slices"
	"strings"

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
	*node
	role role
}

const failsClosed = "so the SDK denies the call"

func (a *analyzer) badCallback(span text.Span, message, help string) {
	a.fault(&a.out.BadCallback, span, message, help, nil)
}

// inspect checks what is given as when= or handler=, if the file shows it.
func (a *analyzer) inspect(given *node, as role) {
	c := callback{a.value(given), as}
	if made := a.value(a.inner(c.node)); made.isFunction() {
		c.node = made
	}
	if a.inspected[c] {
		return
	}
	a.inspected[c] = true
	switch {
	case c.isData() || c.isSequence():
		a.badCallback(given.span, "this is a value and not a function, "+failsClosed, "pass a lambda or a function, or leave the argument out")
	case !c.isFunction():
	case as == shellPredicate:
		a.findWrongKeys(c)
	case a.hasGoodParameters(c):
		a.checkAttributes(c)
		if as == handler {
			for _, result := range c.results() {
				a.checkVerdict(result, mostHops/2)
			}
		}
	}
}

func (c callback) positional() []*node { return c.get("args").all("posonlyargs", "args") }

func (a *analyzer) hasGoodParameters(c callback) bool {
	args, positional := c.get("args"), c.positional()
	required := positional[:len(positional)-len(args.all("defaults"))]
	extra := slices.Clone(required[min(1, len(required)):])
	defaults := args.all("kw_defaults")
	for i, parameter := range args.all("kwonlyargs") {
		if defaults[i].is("Pass") {
			extra = append(extra, parameter)
		}
	}
	who, gets := "predicate", "the tool's arguments"
	if c.role == handler {
		who, gets = "handler", "the ToolCall"
		extra = slices.DeleteFunc(extra, func(parameter *node) bool { return parameter.text == "reason" })
	}
	switch {
	case len(extra) > 0:
		a.badCallback(extra[0].span, "the "+who+" is given only "+gets+", so "+text.Quote(extra[0].text)+" is not filled in", "give it one parameter; when it raises an exception, the SDK denies the call")
	case len(positional) == 0 && args.get("vararg") == nil && (c.role == handler || len(args.children) > 0):
		a.badCallback(c.nameSpan(a.src), "the "+who+" has no parameter for "+gets+", "+failsClosed, "give it one parameter")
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
	v, annotation := a.of[positional[0]], positional[0].get("annotation")
	if annotation.is("Subscript") {
		annotation = annotation.get("value")
	}
	switch {
	case c.role == handler || a.sdkName(annotation) == "ToolCall" || annotation.is("str") && strings.HasSuffix(annotation.text, "ToolCall"):
		return v, toolCall
	case annotation == nil || slices.Contains([]string{"dict", "Dict", "Mapping", "Any"}, annotation.text):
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
		switch around := use.parent; {
		case use.field != "value":
			continue
		case gets == argumentDict && around.is("Attribute") && (slices.Contains(antigravity.SDKCallFields, around.text) || around.text == "arguments"):
			a.badCallback(around.span, "the predicate gets a dict, which has no "+text.Quote(around.text)+", "+failsClosed,
				"read the arguments from the parameter itself, or annotate it as ToolCall in a def")
		case gets == toolCall && around.is("Attribute") && slices.Contains(notOnCall, around.text):
			a.badCallback(around.span, "a ToolCall has no attribute "+text.Quote(around.text)+", "+failsClosed, fields)
		case gets == toolCall && around.is("Subscript"):
			a.badCallback(around.span, "the function gets a ToolCall and not a dict, "+failsClosed, fields)
		default:
			continue
		}
		return
	}
}

// isProbed reports whether the code allows for a parameter of another type.
func isProbed(use *node) bool {
	if callee := use.parent.get("func"); callee.is("Name") && slices.Contains([]string{"hasattr", "isinstance", "type"}, callee.text) {
		return true
	}
	for n := use; !n.isFunction() && n.parent != nil; n = n.parent {
		if n.parent.is("Try") && n.field == "body" && n.parent.get("handlers") != nil {
			return true
		}
	}
	return false
}

// checkVerdict finds a handler's result that is true whatever it says.
func (a *analyzer) checkVerdict(result *node, hops int) {
	const help = "return True or False"
	switch n := a.value(result); {
	case n.is("IfExp") && hops > 0:
		a.checkVerdict(n.get("body"), hops-1)
		a.checkVerdict(n.get("orelse"), hops-1)
	case n.is("str") && n.text != "":
		a.badCallback(result.span, "the handler returns "+text.Quote(n.text)+", and any string that is not empty approves the call", help)
	case n.is("JoinedStr") || a.isTypedAnswer(n):
		a.badCallback(result.span, `the handler returns a string, so even "no" approves the call`, help)
	case a.isCallOf(n, "HookResult"):
		a.badCallback(result.span, "the handler returns a HookResult, which approves the call even with allow=False", help)
	}
}

// isTypedAnswer recognizes input(...), with any tidying of its result.
func (a *analyzer) isTypedAnswer(n *node) bool {
	for hops := 0; n.is("Call") && hops < mostHops; hops++ {
		callee := n.get("func")
		if !callee.is("Attribute") || !slices.Contains([]string{"strip", "lower", "upper", "casefold"}, callee.text) {
			return callee.is("Name") && callee.text == "input" && a.of[callee] == nil
		}
		n = a.value(callee.get("value"))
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
func (a *analyzer) argumentDicts(parameter *variable, gets argument) []*node {
	var dicts []*node
	for _, use := range parameter.uses {
		if gets == toolCall && use.parent.is("Attribute") {
			if use = use.parent; use.text != "args" {
				continue
			}
		}
		if use.parent.is("BoolOp") { // args or {}
			use = use.parent
		}
		if alias := a.of[use.parent.get("targets")]; alias != nil && len(alias.bindings) == 1 {
			dicts = append(dicts, alias.uses...)
		} else {
			dicts = append(dicts, use)
		}
	}
	return dicts
}

// keyReadFrom returns the key in dict[key], dict.get(key) or key in dict, or nil.
func keyReadFrom(dict *node) *node {
	switch around := dict.parent; {
	case around.is("Attribute") && around.text == "get" && around.field == "func":
		return around.parent.get("args")
	case around.is("Subscript") || around.is("Compare") && around.get("ops").is("In", "NotIn"):
		return cmp.Or(around.get("slice"), around.get("left"))
	}
	return nil
}
