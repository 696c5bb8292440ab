package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func checkTargetPatterns(p *lint.Pass) {
	for _, t := range p.Policies().Targets {
		name := t.Name()
		if !model.IsPolicyPattern(name) {
			continue
		}
		f := lint.Finding{
			Span: t.Span, Message: "the SDK compares " + text.Quote(name) + " as a plain name, so the rule matches no tool",
			Help: `write a rule for each tool; the only wildcards are "*" and "server/*"`,
		}
		matched := slices.DeleteFunc(antigravity.SDKToolNames(), func(tool string) bool {
			ok, _ := path.Match(name, tool)
			return !ok
		})
		if len(matched) > 0 {
			f.Help += "; the built-in tools that fit are " + text.QuoteList(matched, "and")
		}
		p.Report(f)
	}
}

func checkPolicyTools(p *lint.Pass) {
	policies := p.Policies()
	allToolsKnown, mayBeCustom := customTools(policies)
	for _, t := range policies.Targets {
		name := t.Name()
		if name == antigravity.SDKAnyTool || strings.Contains(name, "/") || model.IsPolicyPattern(name) || antigravity.SDKToolNamed(name) != nil || policies.Names[name] {
			continue
		}
		if mayBeCustom[name] && !t.Denied && !t.IsMember {
			continue
		}
		if suggestion, whose := suggestSDKTool(t.Value, t.IsMember); suggestion != nil {
			p.Report(misnamedTool(t, suggestion, whose))
		} else if allToolsKnown[name] && !t.IsMember {
			p.Report(lint.Finding{
				Span: t.Span, Message: text.Quote(name) + " is neither a built-in tool nor one in tools=" + neverMatches(t),
				Help: `a custom tool has the name of its function, and an MCP tool is "server/tool"`,
			})
		}
	}
}

// customTools says of each target whether all the agents with a rule on it list their tools in this file, and whether one gets tools elsewhere.
func customTools(policies *model.Policies) (allKnown, someElsewhere map[string]bool) {
	allKnown, someElsewhere = map[string]bool{}, map[string]bool{}
	for _, list := range policies.Lists {
		for _, r := range list.Rules {
			someElsewhere[r.Target] = someElsewhere[r.Target] || list.Config != nil && list.Config.HasTools && !list.Config.ToolsKnown
			known, seen := allKnown[r.Target]
			allKnown[r.Target] = (known || !seen) && list.Config != nil && list.Config.ToolsKnown && !list.Config.Open
		}
	}
	return allKnown, someElsewhere
}

func neverMatches(t *model.PolicyTarget) string {
	if t.Denied {
		return ", so this rule denies nothing"
	}
	return ", so this rule never matches"
}

func misnamedTool(t *model.PolicyTarget, suggestion *antigravity.SDKTool, whose string) lint.Finding {
	f, right := lint.Finding{Span: t.Span, Message: "the SDK has no tool named " + text.Quote(t.Value) + neverMatches(t)}, suggestion.Name
	if t.IsMember && suggestion.Member != "" {
		f.Message, right = "BuiltinTools has no member "+text.Quote(t.Value), suggestion.Member
	}
	if f.Help = "did you mean " + text.Quote(right) + "?"; whose != "" {
		f.Help = "that is its name in " + whose + "; the SDK calls it " + text.Quote(right)
	}
	f.Fixes = changeLiteral(t.Literal, right)
	return f
}

// suggestSDKTool returns the built-in tool that another name stands for, and where that name is at home.
func suggestSDKTool(name string, isMember bool) (tool *antigravity.SDKTool, whose string) {
	if isMember {
		name = strings.ToLower(name)
	}
	if tool = antigravity.SDKToolNamed(name); tool != nil {
		return tool, ""
	} else if tool = antigravity.SDKToolOfHookName(name); tool != nil {
		return tool, "hooks.json"
	}
	// A name such as "shell" or "web_search" is as likely a custom tool from another module.
	if foreign := antigravity.ForeignToolNamed(name); foreign != nil && (name != strings.ToLower(name) || strings.HasPrefix(name, "run_")) {
		return antigravity.SDKToolOfHookName(foreign.Ours[0]), foreign.Product
	}
	if nearest, _ := text.Nearest(name, antigravity.SDKToolNames()); isOneTypo(text.Fold(name), text.Fold(nearest)) {
		return antigravity.SDKToolNamed(nearest), ""
	}
	return nil, ""
}

// isOneTypo is stricter than text.Nearest: two changes lead from built-in names to likely custom ones, such as search_db.
func isOneTypo(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 1 || len(a) == 2 && b == a[1:]+a[:1]
}
