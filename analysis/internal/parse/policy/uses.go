package policy

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/python"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const configClasses = "AgentConfig" // how the name of each ends

// readUse reads a place where rules are put to work: enforce, or an agent's configuration.
func (a *analyzer) readUse(n *python.Node) {
	switch b := a.built[n]; {
	case b != nil && b.function.Name == "enforce" && b.args != nil:
		a.readEnforce(b)
	case a.isCallOf(n, configClasses):
		a.readConfig(n)
	case n.Is("Attribute") && n.Text == "policy" && a.isCallOf(a.value(n.Get("value")), configClasses):
		a.badCall(n.NameSpan(a.src), `an agent's configuration has no attribute "policy", so this raises an exception`, "pass the rules as policies=")
	}
}

func (a *analyzer) readEnforce(b *builtCall) {
	list := &model.PolicyList{Span: b.node.Get("func").Span, Enforced: true}
	a.gather(list, b.args["policies"])
	a.out.Lists = append(a.out.Lists, list)
	if a.value(b.args["mcp_servers"]).IsAbsent() && slices.ContainsFunc(list.Rules, func(r *model.PolicyRule) bool { return r.OnServer }) {
		a.badCall(list.Span, "a rule names an MCP server, so enforce raises ValueError without mcp_servers", "pass the agent's servers as mcp_servers=")
	}
}

func (a *analyzer) readConfig(call *python.Node) {
	rules := keyword(call, "policies")
	for _, k := range call.All("keywords") {
		if suggestion, _ := text.Nearest(k.Text, []string{"policies", "policy"}); k.Text != "policies" && (suggestion != "" || k.Text == "policy") {
			span := k.NameSpan(a.src)
			repair := rename(span, "policies")
			if rules != nil {
				repair = nil
			}
			a.fault(&a.out.BadCalls, span, "the configuration silently ignores "+text.Quote(k.Text)+", so these rules never apply", `the keyword is "policies"`, repair)
		}
	}
	if a.value(rules).IsAbsent() {
		return
	}
	list := &model.PolicyList{Span: rules.Parent.NameSpan(a.src), Config: &model.PolicyConfig{
		Open:         keyword(call, "") != nil || a.isChangedLater(call),
		HasTools:     !a.value(keyword(call, "tools")).IsAbsent(),
		ToolsKnown:   a.areToolsKnown(keyword(call, "tools")),
		MayLackShell: a.mayLackShell(a.value(keyword(call, "capabilities"))),
		HasHooks:     !a.value(keyword(call, "hooks")).IsAbsent(),
		Workspaces:   a.folders(keyword(call, "workspaces")),
	}}
	a.gather(list, rules)
	a.out.Lists = append(a.out.Lists, list)
}

// isChangedLater looks for code such as config.policies.append(rule).
func (a *analyzer) isChangedLater(config *python.Node) bool {
	v := a.of[config.Parent.Get("targets")]
	return v != nil && (!a.spend(len(v.uses)) || slices.ContainsFunc(v.uses, func(use *python.Node) bool {
		return use.Parent.Is("Attribute") && slices.Contains([]string{"policies", "tools", "workspaces", "capabilities"}, use.Parent.Text)
	}))
}

func (a *analyzer) areToolsKnown(tools *python.Node) bool {
	items := a.value(tools)
	return items.IsSequence() && a.isUnchanged(tools) && a.spend(len(items.Children)) && !slices.ContainsFunc(items.Children, func(tool *python.Node) bool {
		isImportedFunction := a.binding(tool).Is("alias") && tool.Text == strings.ToLower(tool.Text)
		return !a.value(tool).Is("FunctionDef", "AsyncFunctionDef") && !isImportedFunction
	})
}

// mayLackShell reports whether an agent's capabilities may leave run_command out, so that no rule is needed for it.
func (a *analyzer) mayLackShell(capabilities *python.Node) bool {
	if !a.isCallOf(capabilities, "CapabilitiesConfig") || keyword(capabilities, "") != nil {
		return !capabilities.IsAbsent()
	}
	if enabled := a.value(keyword(capabilities, "enabled_tools")); !enabled.IsAbsent() {
		return !enabled.IsSequence() || !a.spend(len(enabled.Children)) || !slices.ContainsFunc(enabled.Children, func(n *python.Node) bool {
			t := a.target(n)
			return t != nil && t.Value == antigravity.SDKShell
		})
	}
	disabled := a.value(keyword(capabilities, "disabled_tools"))
	return !disabled.IsAbsent() && (!disabled.IsSequence() || !a.spend(len(disabled.Children)) || slices.ContainsFunc(disabled.Children, func(n *python.Node) bool {
		t := a.target(n)
		return t == nil || t.Value == antigravity.SDKShell
	}))
}
