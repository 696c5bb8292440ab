// Package policy holds the rules for policies written with the Antigravity SDK.
package policy

import (
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	policyRule("policy-syntax", "policy file is not valid Python", lint.Error, func(p *lint.Pass) { reportMessage(p, p.Policies().Syntax) }),
	policyRule("policy-unchecked", "policy file could not be checked with this machine's Python", lint.Note, func(p *lint.Pass) { reportMessage(p, p.Policies().Skipped) }),
	policyRule("policy-call-invalid", "SDK is called in a way that raises an exception or drops rules", lint.Error, func(p *lint.Pass) { reportPolicyFaults(p, p.Policies().BadCalls) }),
	policyRule("policy-callback-invalid", "predicate or handler cannot work", lint.Error, func(p *lint.Pass) { reportPolicyFaults(p, p.Policies().BadCallback) }),
	policyRule("policy-command-key", "predicate looks for the command under the wrong key", lint.Warning, checkCommandKeys),
	policyRule("policy-handler-missing", "ask rule has no handler", lint.Error, checkAskHandlers),
	policyRule("policy-target-pattern", "rule's target is a glob or a regular expression", lint.Error, checkTargetPatterns),
	policyRule("policy-tool-unknown", "rule names a tool that the SDK does not have", lint.Warning, checkPolicyTools),
	policyRule("policy-rule-dead", "rule never decides, because another always goes first", lint.Warning, checkDeadRules),
	policyRule("policy-deny-bypassed", "conditional deny of every tool comes after the rules for single tools", lint.Warning, checkBypassedDenies),
	policyRule("policy-shell-unguarded", "list replaces the default, and leaves run_command allowed", lint.Warning, checkShellGuarded),
	policyRule("policy-workspace-boundary", "file tools are not confined to the folders that the policy suggests", lint.Note, checkBoundary),
}

var policyRule = shared.RuleFor(model.KindPolicy)

func reportMessage(p *lint.Pass, r *model.Message) {
	if r != nil {
		p.Report(shared.FindingOf(*r))
	}
}

func reportPolicyFaults(p *lint.Pass, faults []model.PolicyFault) {
	for _, fault := range faults {
		f := shared.FindingOf(fault.Message)
		f.Fixes = lint.FixesOf(fault.Repair)
		p.Report(f)
	}
}

// changeLiteral is unsafe, since it brings to life a rule that has never matched.
func changeLiteral(l model.Literal, to string) []lint.Fix {
	if !l.Verbatim {
		return nil
	}
	return lint.UnsafeFix("Change to "+text.Quote(to), text.Edit{Span: l.Span, New: to})
}

func checkCommandKeys(p *lint.Pass) {
	for _, key := range p.Policies().WrongKeys {
		p.Report(lint.Finding{
			Span: key.Span, Message: "run_command has no argument " + text.Quote(key.Value) + ", so this predicate never sees the command",
			Help: "the command is under " + text.Quote(antigravity.SDKCommandKey), Fixes: changeLiteral(key, antigravity.SDKCommandKey),
		})
	}
}

func checkAskHandlers(p *lint.Pass) {
	enforced, reported := map[*model.PolicyRule]bool{}, map[text.Span]bool{}
	for _, list := range p.Policies().Lists {
		for _, r := range list.Rules {
			enforced[r] = enforced[r] || list.Enforced
		}
	}
	for _, r := range p.Policies().Rules {
		if !r.NoHandler || reported[r.Span] {
			continue
		}
		reported[r.Span] = true
		f := lint.Finding{Span: r.Span, Message: "this ask rule has no handler, so enforce raises ValueError", Help: "pass handler=, a function that takes the ToolCall and returns True or False"}
		if !enforced[r] {
			f.Severity, f.Message = lint.Warning, "this ask rule has no handler, so a local agent denies the call without asking"
		}
		p.Report(f)
	}
}
