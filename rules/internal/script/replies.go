package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

const onError = "when: only after an error"

func isStray(fault model.PrintFault) bool { return fault.Kind == reply.StrayText }

func (t *traced) findingOf(fault model.PrintFault) lint.Finding {
	rule := map[reply.FaultKind]string{reply.MissingDecision: "contract-decision-missing", reply.Ineffective: "contract-reply-ineffective"}[fault.Kind]
	neverValid := !t.MayBeQuiet && !slices.ContainsFunc(t.Prints, func(p *model.Print) bool { return len(p.Faults) == 0 })
	words := fault.Fact
	if isStray(fault) { // the text that a run gives is seldom just what is written
		words = `prints "`
	} else if strings.HasPrefix(words, "prints its payload") {
		words = "unknown fields"
	}
	return lint.Finding{
		Severity: min(lint.SeverityOf(fault.Consequence.Level), t.ifGuard(neverValid)), Message: fault.Consequence.After("the hook " + fault.Fact), Help: fault.Help,
		Probed: t.probedAs(cmp.Or(rule, "contract-reply-invalid"), words),
	}
}

func checkReplies(t *traced) {
	for _, p := range t.Prints {
		if t.isInCommand(p.Site) && !t.IsPlain || len(p.Faults) == 0 || isStray(p.Faults[0]) || t.isForAnother(p) {
			continue
		}
		fault := p.Faults[0]
		f := t.findingOf(fault)
		if fault.Kind == reply.UnknownDecision && fault.Key != "" {
			f.Fixes = t.changeTo(p.DecisionSite, p.Decision, fault.Key, false)
		} else if p.OnError && fault.Kind == reply.MissingDecision { // to deny what cannot be checked may be the very aim
			f.Severity, f.Details = lint.Note, []string{onError}
		}
		key := fmt.Sprint(fault.Fact, f.Severity)
		if f.Fixes != nil {
			key = ""
		}
		t.report(fault.Site, key, f)
	}
	for _, p := range t.ErrorPrints {
		if p.Decision == antigravity.Deny && len(p.Faults) == 0 && !p.OnError && t.letsAllPass() {
			t.report(p.Site, "stderr", lint.Finding{
				Message: `the script prints "deny" on standard error and exits with 0, so the call goes on`,
				Help:    "print the reply on standard output; standard error is only logged",
			})
		}
	}
}

// letsAllPass reports whether a guard is sure neither to fail nor to object to a call.
func (t *traced) letsAllPass() bool {
	return t.Event == antigravity.PreToolUse && !t.MayFail && !t.Incomplete &&
		!slices.ContainsFunc(t.Programs, func(p *model.ProgramUse) bool { return p.ToStdout }) &&
		!slices.ContainsFunc(t.Prints, func(p *model.Print) bool {
			return len(p.Faults) > 0 || !slices.Contains([]string{antigravity.Allow, antigravity.Ask, antigravity.AutoApprove}, p.Decision)
		})
}

// isForAnother reports whether a reply is evidently for another event or another product, on a branch that could not be ruled out.
func (t *traced) isForAnother(p *model.Print) bool {
	isValid := func(q *model.Print) bool { return len(q.Faults) == 0 && strings.HasPrefix(q.Text, "{") }
	if !slices.ContainsFunc(t.Prints, isValid) && !t.MayBeQuiet {
		return false
	}
	for _, o := range t.others() {
		if o.Event != t.Event && t.IsUnsure && slices.ContainsFunc(o.Prints, func(q *model.Print) bool { return q.Site == p.Site && q.Text == p.Text && isValid(q) }) {
			return true
		}
	}
	kind := p.Faults[0].Kind
	return (kind == reply.UnknownField || kind == reply.UnknownDecision) && t.namesAnotherProduct() && slices.ContainsFunc(t.Prints, func(q *model.Print) bool {
		return isValid(q) && (q.Injects || q.Decision != "" && (q.Intent == p.Intent || p.Intent == reply.Neutral(t.Event)))
	})
}

func (t *traced) namesAnotherProduct() bool {
	return slices.ContainsFunc(t.Strings, func(s string) bool {
		return antigravity.IsOtherProduct(s) || s == "hookSpecificOutput" || s == "tool_input"
	})
}

// hasEffect reports whether the script has a reply that stray text would spoil.
func (t *traced) hasEffect() bool {
	return t.Event == antigravity.PreToolUse || t.answers(antigravity.Continue, antigravity.ForceContinue, antigravity.Terminate) ||
		slices.ContainsFunc(t.Prints, func(p *model.Print) bool { return p.Injects })
}

func checkStrayOutput(t *traced) {
	var stray []*model.Print
	for _, p := range t.Prints {
		if len(p.Faults) > 0 && isStray(p.Faults[0]) && p.Path == t.pass.Path && !t.isInCommand(p.Site) {
			stray = append(stray, p)
		} else if p.Second && !t.Incomplete && !t.isInCommand(p.Site) {
			t.report(p.Site, "second", lint.Finding{
				Message: "the script prints a second reply, so " + t.Event.Contract(t.pass.Target.Version).Refusal, Help: "exit after the first reply",
				Probed: t.probedAs("contract-reply-invalid", "a second"),
			})
		}
	}
	if len(stray) > 0 {
		t.reportStray(stray)
	}
	for _, program := range t.Programs {
		if name := talkative(program.Words); program.ToStdout && name != "" && t.hasEffect() && !t.isInCommand(program.Site) {
			t.report(program.Site, "stray", lint.Finding{
				Message: text.Quote(name) + " prints plain text, so " + t.Event.Contract(t.pass.Target.Version).Refusal,
				Help:    "send its output to standard error (>&2), or capture it",
			})
		}
	}
}

// reportStray gives one finding for all the plain text of a script, on the first that is printed with no error.
func (t *traced) reportStray(stray []*model.Print) {
	i := slices.IndexFunc(stray, func(p *model.Print) bool { return !p.OnError })
	p := stray[max(i, 0)]
	f := t.findingOf(p.Faults[0])
	if i < 0 {
		f.Severity, f.Details = lint.Note, []string{onError}
	}
	seen := map[text.Span]bool{p.Span: true}
	for _, other := range stray {
		seen[other.Span] = true
	}
	if len(seen) > 1 {
		f.Details = append(f.Details, "also: "+text.Count(len(seen)-1, "other place")+" in this file")
	}
	t.report(p.Site, "stray", f)
}

// talkative returns the start of a command that always prints something, or "".
func talkative(words []string) string {
	const always = "date ls pwd pytest npm.test npm.run pnpm.test yarn.test go.test cargo.test git.status git.log git.commit git.pull"
	if slices.ContainsFunc(words, func(w string) bool {
		return slices.Contains([]string{"-q", "--quiet", "-s", "--silent", "--porcelain", "--short"}, w)
	}) {
		return ""
	}
	for n := 1; n <= min(len(words), 2); n++ {
		if text.Among(strings.Join(words[:n], "."), always) {
			return strings.Join(words[:n], " ")
		}
	}
	return ""
}
