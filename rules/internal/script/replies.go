package script

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	words := fault.Fact
	if isStray(fault) { // the text that a run gives is seldom just what is written
		words = `prints "`
	} else if strings.HasPrefix(words, "prints its payload") {
		words = "unknown fields"
	}
	return lint.Finding{
		Severity: lint.SeverityOf(fault.Consequence.Level), Message: fault.Consequence.After("the hook " + fault.Fact), Help: fault.Help,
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
		if len(p.Faults) > 0 && isStray(p.Faults[0]) && p.Site.Path == t.pass.Path && !t.isInCommand(p.Site) {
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
		if slices.Contains(strings.Fields(always), strings.Join(words[:n], ".")) {
			return strings.Join(words[:n], " ")
		}
	}
	return ""
}

var (
	objects = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)block|"decision"|den(y|ied)|reject|refus|violat|forbid|not allowed|must |fix |before (you|stopp|finish|proceed|continu)|(tests?|lint|checks?|build|verification|validation) fail`)
	})
	complains = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)usage|unknown (option|arg|event|command|mode)|not (found|installed)|must be set|is required`)
	})
)

func checkExits(t *traced) {
	for _, exit := range t.Exits {
		isMeant := (exit.Status == model.BlockingExit || !exit.OnError && objects().MatchString(exit.Said)) && !complains().MatchString(exit.Said)
		subject := fmt.Sprintf("the script exits with status %d to block, but ", exit.Status)
		switch {
		case !isMeant || t.servesGuard(exit):
		case t.Event == antigravity.PreToolUse:
			if !exit.Reaches && !t.MayFail && !t.Incomplete && !t.answers(antigravity.Deny, antigravity.ForceAsk, antigravity.Ask) && exit.Path != t.Command.Path {
				t.report(exit.Site, "exit", lint.Finding{
					Message: subject + "its command hides that, so the call goes on",
					Help:    `print {"decision": "deny", "reason": "..."}, or let the command keep the status`,
				})
			}
		case exit.Reaches:
			t.report(exit.Site, "exit", lint.Finding{
				Message: subject + "on " + t.Event.Name + " that is only logged", Help: howToBlock(t.Event),
				Probed: t.probedAs("contract-crash", fmt.Sprintf("status %d", exit.Status)),
			})
		}
	}
}

// servesGuard reports whether an exit is there for a PreToolUse handler that runs the same script.
func (t *traced) servesGuard(exit *model.ExitStatus) bool {
	return t.Event != antigravity.PreToolUse && slices.ContainsFunc(t.others(), func(o *model.Trace) bool {
		return o.Event == antigravity.PreToolUse && slices.ContainsFunc(o.Exits, func(e *model.ExitStatus) bool { return e.Site == exit.Site })
	})
}

func howToBlock(event *antigravity.Event) string {
	switch event {
	case antigravity.Stop:
		return `print {"decision": "continue", "reason": "..."} and exit with 0 to send the agent back`
	case antigravity.PostToolUse:
		return `a PostToolUse hook cannot block: check before the call with PreToolUse and "deny", or at the end with Stop and "continue"`
	case antigravity.SessionStart:
		return `a SessionStart hook cannot block: tell the model with "injectSteps"`
	}
	return `print {"terminationBehavior": "terminate"} and exit with 0 to end the turn`
}

// givesUp matches the reason of a script that could not decide, and so rightly leaves the call to the normal policy.
var givesUp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)error|fail|pars(e|ing)|malformed|could not|unable|unavailable|timed out|no opinion|defer`)
})

var approves = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)auto[-_ ]?(approv|allow|accept|permi)|pre-?approv`)
})

func checkWeakDecisions(t *traced) {
	if t.Event != antigravity.PreToolUse {
		return
	}
	says := func(decision string) bool {
		return slices.ContainsFunc(t.Prints, func(p *model.Print) bool { return p.Decision == decision }) || t.MayRead(decision)
	}
	isNeutralAsk := func(p *model.Print) bool { return p.Decision == antigravity.Ask && p.Reason == "" && !p.OnError }
	allows := slices.ContainsFunc(t.Prints, func(p *model.Print) bool { return p.Decision == antigravity.Allow && !p.OnError })
	for _, p := range t.Prints {
		switch {
		case p.OnError || len(p.Faults) > 0 || t.isInCommand(p.Site):
		case p.Decision == antigravity.Ask && !says(antigravity.ForceAsk) && !says(antigravity.AutoApprove) && p.Reason != "" && !givesUp().MatchString(p.Reason) &&
			(allows || t.MayBeQuiet && !slices.ContainsFunc(t.Prints, isNeutralAsk)):
			t.report(p.DecisionSite, "", lint.Finding{
				Message: `the script answers "ask", which leaves the call to the normal policy and may not prompt`,
				Help:    `"force_ask" always prompts, and "auto_approve" skips the prompt`,
				Fixes:   t.changeTo(p.DecisionSite, antigravity.Ask, antigravity.ForceAsk, false),
			})
		case p.Decision == antigravity.Allow && !says(antigravity.AutoApprove) && approves().MatchString(p.Reason+" "+t.Hook+" "+filepath.Base(p.DecisionSite.Path)):
			t.report(p.DecisionSite, "allow", lint.Finding{
				Message: `the script answers "allow" to approve a call, but that does not skip the permission prompt`,
				Help:    `answer "auto_approve" for the calls that need no prompt`,
			})
		}
	}
}

// loops reports whether a Stop script can send the agent back.
func (t *traced) loops() bool { return t.Event == antigravity.Stop && t.answers(antigravity.Continue) }

func checkLoops(t *traced) {
	if !t.loops() || t.Reads("executionNum") || t.MayRead("executionNum") {
		return
	}
	probed := t.probedAs("contract-loop-endless", "")
	help := `let the agent stop when "executionNum" is above 0, or above some small count`
	if antigravity.CapsContinuations(t.pass.Target.Version) {
		help += fmt.Sprintf("; Antigravity itself ends the loop only after %d rounds", antigravity.MaxContinuations)
	}
	for _, read := range t.Fields {
		if (read.Path == "continuationActive" || read.Suggestion == "executionNum") && (!t.WritesFile || read.Mistaken) {
			state := map[bool]string{true: "stays false", false: "is never sent"}[read.Sent]
			t.report(read.Site, "loop", lint.Finding{Message: text.Quote(read.Path) + " " + state + ", so the script sends the agent back again and again", Help: help, Probed: probed})
			return
		}
	}
	if t.WritesFile || t.Incomplete || t.Reads("transcriptPath") || t.Reads("fullyIdle") {
		return
	}
	for _, p := range t.Prints {
		if p.Decision == antigravity.Continue && !t.isInCommand(p.Site) {
			f := lint.Finding{Message: "the script counts no attempts, so it can send the agent back at every stop", Help: help, Probed: probed}
			if len(t.Programs) > 0 { // it stops once some check passes, which the agent can usually bring about
				f.Severity = lint.Note
			}
			t.report(p.DecisionSite, "loop", f)
		}
	}
}
