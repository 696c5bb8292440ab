package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// builtCall is a call of one of the policy module's functions.
type builtCall struct {
	node     *python.Node
	function *antigravity.SDKFunction
	args     map[string]*python.Node // nil when they are wrong, or spliced in
	rules    []*model.PolicyRule
	complete bool // rules is all that it returns, each with its target
	isList   bool // it is known to return a list
	isSingle bool // it is known to return one rule
}

func (a *analyzer) readCall(call *python.Node) {
	function := a.sdkFunction(call.Get("func"))
	if function == nil {
		return
	}
	b := &builtCall{node: call, function: function, args: a.bindArguments(call, function)}
	if a.built[call] = b; b.args == nil {
		return
	}
	switch function.Name {
	case "allow":
		a.readBuilder(b, model.PolicyAllow)
	case "deny":
		a.readBuilder(b, model.PolicyDeny)
	case "ask_user":
		a.readBuilder(b, model.PolicyAsk)
	case "Policy":
		members := []string{"policy.Decision.DENY", "policy.Decision.ASK_USER", "policy.Decision.APPROVE"}
		if i := slices.Index(members, a.sdkName(b.args["decision"])); i >= 0 {
			a.readBuilder(b, model.PolicyDeny+model.PolicyDecision(i))
		}
	default:
		a.readPreset(b)
	}
	a.inspect(b.handler(), handler)
	a.out.Rules = append(a.out.Rules, b.rules...)
}

func (b *builtCall) handler() *python.Node { return cmp.Or(b.args["handler"], b.args["ask_user"]) }

// bindArguments matches a call's arguments to their parameters, as Python does.
func (a *analyzer) bindArguments(call *python.Node, f *antigravity.SDKFunction) map[string]*python.Node {
	args := map[string]*python.Node{}
	for i, arg := range call.All("args") {
		if arg.Is("Starred") {
			return nil
		} else if i >= f.Positional {
			a.badCall(arg.Span, fmt.Sprintf("%s takes %s, so this one raises TypeError", f.Name, text.Count(f.Positional, "positional argument")), signature(f))
			return nil
		}
		args[f.Parameters[i]] = arg
	}
	for _, k := range call.All("keywords") {
		if k.Text == "" {
			return nil
		} else if !slices.Contains(f.Parameters, k.Text) {
			var repair *tree.Repair
			if suggestion, unambiguous := text.Nearest(k.Text, f.Parameters); unambiguous && keyword(call, suggestion) == nil {
				repair = rename(k.NameSpan(a.src), suggestion)
			}
			a.fault(&a.out.BadCalls, k.NameSpan(a.src), f.Name+" has no parameter "+text.Quote(k.Text)+", so the call raises TypeError", signature(f), repair)
			return nil
		}
		args[k.Text] = k.Get("value")
	}
	for _, required := range f.Parameters[:f.Required] {
		if args[required] == nil {
			a.badCall(call.Span, f.Name+" lacks its argument "+text.Quote(required)+", so the call raises TypeError", signature(f))
			return nil
		}
	}
	return args
}

func signature(f *antigravity.SDKFunction) string {
	parameters := slices.Clone(f.Parameters)
	if f.Positional < len(parameters) {
		parameters = slices.Insert(parameters, f.Positional, "*")
	}
	return "its signature is " + f.Name + "(" + strings.Join(parameters, ", ") + ")"
}

func (a *analyzer) addRule(b *builtCall, decision model.PolicyDecision, target string) *model.PolicyRule {
	r := &model.PolicyRule{Span: b.node.Span, Builder: b.function.Name, Decision: decision, Target: target, OnServer: strings.Contains(target, "/")}
	if when := b.args["when"]; !a.value(when).IsAbsent() {
		r.When = when.Span.In(a.src)
	}
	r.NoHandler = decision == model.PolicyAsk && a.value(b.handler()).IsAbsent()
	b.rules = append(b.rules, r)
	return r
}

func (a *analyzer) readPreset(b *builtCall) {
	b.complete = true
	switch b.function.Name {
	case "allow_all":
		a.addRule(b, model.PolicyAllow, antigravity.SDKAnyTool)
	case "deny_all":
		a.addRule(b, model.PolicyDeny, antigravity.SDKAnyTool)
	case "auto":
		a.addRule(b, model.PolicyAuto, "")
	case "workspace_only":
		a.addRule(b, model.PolicyMarker, "").Folders, b.isList = a.folders(b.args["workspaces"]), true
	case "confirm_run_command":
		decision := model.PolicyAsk // with a handler that may be None, the weaker claim
		if a.value(b.handler()).IsAbsent() {
			decision = model.PolicyDeny
		}
		a.addRule(b, decision, antigravity.SDKShell)
		a.addRule(b, model.PolicyAllow, antigravity.SDKAnyTool)
	case "safe_defaults":
		for _, tool := range antigravity.SDKTools {
			if tool.ReadOnly {
				a.addRule(b, model.PolicyAllow, tool.Name)
			}
		}
		a.addRule(b, model.PolicyAsk, antigravity.SDKAnyTool)
	}
	b.isList = b.isList || len(b.rules) > 1
	b.isSingle = !b.isList && len(b.rules) == 1
}

// readBuilder reads allow, deny or ask_user.
func (a *analyzer) readBuilder(b *builtCall, decision model.PolicyDecision) {
	a.inspect(b.args["when"], predicate)
	if !a.hasGoodArguments(b) {
		return
	}
	tool := b.args["tool"]
	written := []*python.Node{tool}
	if t := a.target(tool); t != nil {
		a.addRule(b, decision, t.Name())
		b.complete, b.isSingle = true, true
	} else if server := a.value(tool); server.Is("Call") && strings.HasPrefix(a.sdkName(server.Get("func")), "Mcp") {
		a.readServer(b, decision, server)
	} else {
		a.addRule(b, decision, "").OnServer = !a.value(b.args["mcp_tools"]).IsAbsent()
		written = a.loopItems(tool)
	}
	for _, n := range written {
		if t := a.target(n); t != nil {
			if a.note(t, decision); t.Value == antigravity.SDKShell {
				a.inspect(b.args["when"], shellPredicate)
			}
		}
	}
}

func (a *analyzer) readServer(b *builtCall, decision model.PolicyDecision, server *python.Node) {
	name, known := a.literal(keyword(server, "name"))
	tools := a.value(b.args["mcp_tools"])
	b.isList, b.complete = true, known
	if known && tools.IsAbsent() {
		a.addRule(b, decision, name.Value+"/*")
		return
	}
	if b.complete = known && tools.IsSequence() && a.spend(len(tools.Children)); !b.complete {
		a.addRule(b, decision, "").OnServer = true
		return
	}
	for _, item := range tools.Children {
		if t := a.target(item); t != nil {
			t.Server = name.Value
			a.note(t, decision)
			a.addRule(b, decision, t.Name())
		} else {
			a.addRule(b, decision, "").OnServer, b.complete = true, false
		}
	}
}

func (a *analyzer) hasGoodArguments(b *builtCall) bool {
	tool, second, builder := b.args["tool"], b.args["mcp_tools"], b.function.Name
	name, _ := a.literal(b.args["name"])
	switch tools := a.value(second); {
	case a.value(tool).Is("List", "Tuple", "Set", "ListComp"):
		a.badCall(tool.Span, builder+" takes one tool, so a list of them raises AttributeError", "write a rule for each: *["+builder+"(t) for t in tools]")
	case tools.IsFunction() && second.Field == "args":
		a.misplacedCallback(b, second)
	case !tools.IsAbsent() && a.target(tool) != nil:
		a.badCall(second.Span, builder+" takes one tool's name, so a second argument raises ValueError",
			"a predicate needs when=; only an MCP server is followed by a list of tools")
	case tools.Is("str"):
		a.badCall(second.Span, "the tools of an MCP server must be a list, so a string raises ValueError", "put it in brackets")
	case tools.IsSequence() && len(tools.Children) == 0 && a.isUnchanged(second):
		a.badCall(second.Span, "an empty list of MCP tools gives no rule at all", "leave the list out to cover every tool of the server")
	case name.Value == antigravity.SDKReservedName:
		a.badCall(name.Span, "the name "+text.Quote(name.Value)+" is reserved, so the SDK skips this rule", "give the rule another name")
	default:
		return true
	}
	return false
}

func (a *analyzer) misplacedCallback(b *builtCall, callback *python.Node) {
	suggestion := "when"
	if b.function.Name == "ask_user" && b.handler() == nil {
		suggestion = "handler"
	}
	var repair *tree.Repair
	if b.args[suggestion] == nil {
		repair = &tree.Repair{Title: "Add " + suggestion + "=", Edits: []text.Edit{text.Insert(callback.Span.Start, suggestion+"=")}}
	}
	a.fault(&a.out.BadCalls, callback.Span, "this function is taken for a list of MCP tools, so "+b.function.Name+" raises an exception", "pass it as "+suggestion+"=", repair)
}
