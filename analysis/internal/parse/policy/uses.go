package policy

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const configClasses = "AgentConfig" // how the name of each ends

// readUse reads a place where rules are put to work: enforce, or an agent's configuration.
func (a *analyzer) readUse(n *node) {
	switch b := a.built[n]; {
	case b != nil && b.function.Name == "enforce" && b.args != nil:
		a.readEnforce(b)
	case a.isCallOf(n, configClasses):
		a.readConfig(n)
	case n.is("Attribute") && n.text == "policy" && a.isCallOf(a.value(n.get("value")), configClasses):
		a.badCall(n.nameSpan(a.src), `an agent's configuration has no attribute "policy", so this raises an exception`, "pass the rules as policies=")
	}
}

func (a *analyzer) readEnforce(b *builtCall) {
	list := &model.PolicyList{Span: b.node.get("func").span, Enforced: true}
	a.gather(list, b.args["policies"])
	a.out.Lists = append(a.out.Lists, list)
	if a.value(b.args["mcp_servers"]).isAbsent() && slices.ContainsFunc(list.Rules, func(r *model.PolicyRule) bool { return r.OnServer }) {
		a.badCall(list.Span, "a rule names an MCP server, so enforce raises ValueError without mcp_servers", "pass the agent's servers as mcp_servers=")
	}
}

func (a *analyzer) readConfig(call *node) {
	rules := keyword(call, "policies")
	for _, k := range call.all("keywords") {
		if suggestion, _ := text.Nearest(k.text, []string{"policies", "policy"}); k.text != "policies" && (suggestion != "" || k.text == "policy") {
			span := k.nameSpan(a.src)
			repair := rename(span, "policies")
			if rules != nil {
				repair = nil
			}
			a.fault(&a.out.BadCalls, span, "the configuration silently ignores "+text.Quote(k.text)+", so these rules never apply", `the keyword is "policies"`, repair)
		}
	}
	if a.value(rules).isAbsent() {
		return
	}
	list := &model.PolicyList{Span: rules.parent.nameSpan(a.src), Config: &model.PolicyConfig{
		Open:         keyword(call, "") != nil || a.isChangedLater(call),
		HasTools:     !a.value(keyword(call, "tools")).isAbsent(),
		ToolsKnown:   a.areToolsKnown(keyword(call, "tools")),
		MayLackShell: a.mayLackShell(a.value(keyword(call, "capabilities"))),
		HasHooks:     !a.value(keyword(call, "hooks")).isAbsent(),
		Workspaces:   a.folders(keyword(call, "workspaces")),
	}}
	a.gather(list, rules)
	a.out.Lists = append(a.out.Lists, list)
}

// isChangedLater looks for code such as config.policies.append(rule).
func (a *analyzer) isChangedLater(config *node) bool {
	v := a.of[config.parent.get("targets")]
	return v != nil && (!a.spend(len(v.uses)) || slices.ContainsFunc(v.uses, func(use *node) bool {
		return use.parent.is("Attribute") && slices.Contains([]string{"policies", "tools", "workspaces", "capabilities"}, use.parent.text)
	}))
}

func (a *analyzer) areToolsKnown(tools *node) bool {
	items := a.value(tools)
	return items.isSequence() && a.isUnchanged(tools) && a.spend(len(items.children)) && !slices.ContainsFunc(items.children, func(tool *node) bool {
		isImportedFunction := a.binding(tool).is("alias") && tool.text == strings.ToLower(tool.text)
		return !a.value(tool).is("FunctionDef", "AsyncFunctionDef") && !isImportedFunction
	})
}

// mayLackShell reports whether an agent's capabilities may leave run_command out, so that no rule is needed for it.
func (a *analyzer) mayLackShell(capabilities *node) bool {
	if !a.isCallOf(capabilities, "CapabilitiesConfig") || keyword(capabilities, "") != nil {
		return !capabilities.isAbsent()
	}
	if enabled := a.value(keyword(capabilities, "enabled_tools")); !enabled.isAbsent() {
		return !enabled.isSequence() || !a.spend(len(enabled.children)) || !slices.ContainsFunc(enabled.children, func(n *node) bool {
			t := a.target(n)
			return t != nil && t.Value == antigravity.SDKShell
		})
	}
	disabled := a.value(keyword(capabilities, "disabled_tools"))
	return !disabled.isAbsent() && (!disabled.isSequence() || !a.spend(len(disabled.children)) || slices.ContainsFunc(disabled.children, func(n *node) bool {
		t := a.target(n)
		return t == nil || t.Value == antigravity.SDKShell
	}))
}
