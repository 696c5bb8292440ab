package policy

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// shadowsIn maps each rule of a list that can never decide to the rule that always does so first:
// one with the same target and no predicate, whose decision is stronger, or the same and earlier.
func shadowsIn(list *model.PolicyList) map[*model.PolicyRule]*model.PolicyRule {
	ordered := slices.Clone(list.Rules)
	slices.SortStableFunc(ordered, func(a, b *model.PolicyRule) int { return int(a.Decision) - int(b.Decision) })
	shadows, decider := map[*model.PolicyRule]*model.PolicyRule{}, map[string]*model.PolicyRule{}
	for _, r := range ordered {
		if _, seen := shadows[r]; seen || r.Target == "" {
			continue
		}
		if shadows[r] = decider[r.Target]; shadows[r] == nil && r.When == "" {
			decider[r.Target] = r
		}
	}
	return shadows
}

// checkDeadRules spares a rule that several lists share, as long as it works in one of them.
func checkDeadRules(p *lint.Pass) {
	shadows := map[*model.PolicyRule]*model.PolicyRule{}
	for _, list := range p.Policies().Lists {
		for r, by := range shadowsIn(list) {
			if _, seen := shadows[r]; !seen || by == nil {
				shadows[r] = by
			}
		}
	}
	for _, r := range p.Policies().Rules {
		by := shadows[r]
		if by == nil || r.IsPreset() && r.Decision == model.PolicyAllow || model.IsPolicyPattern(r.Target) {
			continue
		}
		f := lint.Finding{
			Span:    r.Span,
			Message: "this " + r.Decision.String() + " of " + text.Quote(r.Target) + " never applies, since an unconditional " + by.Decision.String() + " goes first",
			Help:    "deny goes before ask, and ask before allow, whatever their order and predicates; give the other rule a when= that leaves these calls out",
			Related: []lint.Related{{Span: by.Span, Message: "the rule that decides"}},
		}
		if by.Decision == r.Decision {
			f.Help = "remove one of the two"
		} else if by.IsPreset() {
			f.Help = "the other rule comes from " + by.Builder + "(); write out those of its rules that you want"
		}
		p.Report(f)
	}
}

func checkBypassedDenies(p *lint.Pass) {
	reported := map[*model.PolicyRule]bool{}
	for _, list := range p.Policies().Lists {
		var passing []*model.PolicyRule
		shadows, denied := shadowsIn(list), map[[2]string]bool{}
		for _, r := range list.Rules {
			if r.Decision == model.PolicyDeny {
				denied[[2]string{r.Target, r.When}] = true
			} else if r.Target != "" && r.Target != antigravity.SDKAnyTool && shadows[r] == nil {
				passing = append(passing, r)
			}
		}
		for _, deny := range list.Rules {
			if deny.Decision != model.PolicyDeny || deny.Target != antigravity.SDKAnyTool || deny.When == "" || shadows[deny] != nil || reported[deny] {
				continue
			}
			if i := slices.IndexFunc(passing, func(r *model.PolicyRule) bool { return !denied[[2]string{r.Target, deny.When}] }); i >= 0 {
				reported[deny] = true
				p.Report(lint.Finding{
					Span:    deny.Span,
					Message: "the " + passing[i].Decision.String() + " of " + text.Quote(passing[i].Target) + ` goes first, so this deny of "*" misses that tool`,
					Help:    "a rule for one tool beats a rule for all; repeat the deny, with its predicate, for each tool that has a rule of its own",
					Related: []lint.Related{{Span: passing[i].Span, Message: "the rule that goes first"}},
				})
			}
		}
	}
}

func checkShellGuarded(p *lint.Pass) {
	for _, list := range p.Policies().Lists {
		config := list.Config
		if !list.Complete || config == nil && !list.Standalone || slices.ContainsFunc(list.Rules, decidesShell) {
			continue
		}
		f := lint.Finding{
			Span: list.Span, Message: "this list has no fallback for run_command, so any unmatched command is allowed",
			Help: "a list replaces the default, which denies run_command; add deny_all() or confirm_run_command(), or allow_all() if you mean it",
		}
		if len(list.Rules) == 0 {
			f.Message = "the list is empty, so an agent with write tools refuses to start"
		}
		if config == nil || !config.Open && !config.MayLackShell && (len(list.Rules) > 0 || !config.HasHooks) {
			p.Report(f)
		}
	}
}

// decidesShell includes a rule that was meant to, and has a finding of its own.
func decidesShell(r *model.PolicyRule) bool {
	if r.Decision == model.PolicyAuto || r.Target == antigravity.SDKAnyTool || model.IsPolicyPattern(r.Target) {
		return true
	}
	suggestion, _ := suggestSDKTool(r.Target, false)
	return r.When == "" && suggestion != nil && suggestion.Name == antigravity.SDKShell
}

func checkBoundary(p *lint.Pass) {
	reported := map[text.Span]bool{}
	for _, list := range p.Policies().Lists {
		if list.Config == nil || list.Config.Open {
			continue
		}
		if f := boundaryFinding(p, list); f.Message != "" && !reported[f.Span] {
			reported[f.Span] = true
			p.Report(f)
		}
	}
}

func boundaryFinding(p *lint.Pass, list *model.PolicyList) lint.Finding {
	marker := slices.IndexFunc(list.Rules, func(r *model.PolicyRule) bool { return r.Decision == model.PolicyMarker })
	if marker < 0 {
		if i := slices.IndexFunc(list.Rules, func(r *model.PolicyRule) bool { return r.Builder == "allow_all" }); i >= 0 && list.Complete {
			return lint.Finding{
				Span: list.Rules[i].Span, Message: "allow_all() without workspace_only() lets file tools leave the workspace",
				Help: "in recent versions of the SDK, add workspace_only() to keep them in the folders of workspaces=",
			}
		}
		return lint.Finding{}
	}
	given, boundary := list.Rules[marker].Folders, list.Config.Workspaces
	f := lint.Finding{Span: given.Span, Help: "pass these folders as workspaces= to the configuration"}
	isCurrent := slices.Equal(given.Paths, []string{"."}) || strings.Contains(given.Span.In(p.Text), "cwd")
	switch {
	case boundary.Span.Len() == 0 && given.Span.Len() > 0 && !isCurrent:
		f.Message = "workspace_only ignores its argument, so the boundary is the current folder"
	case given.Paths != nil && boundary.Paths != nil && !slices.Equal(given.Paths, boundary.Paths):
		f.Message = "workspace_only ignores its argument, so the folders in workspaces= count instead"
		f.Related = []lint.Related{{Span: boundary.Span, Message: "the boundary"}}
	}
	return f
}
