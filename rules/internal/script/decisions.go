package script

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// givesUp matches the reason of a script that could not decide, and so rightly leaves the call to the permission check.
var givesUp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)error|fail|pars(e|ing)|malformed|could not|unable|unavailable|timed out|no opinion|defer`)
})

var approves = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)auto[-_ ]?(approv|allow|accept|permi)|pre-?approv|(no need to|without|skips?( the)?) (a )?(prompt|ask|confirm)`)
})

func checkWeakDecisions(t *traced) {
	if t.Event != antigravity.PreToolUse {
		return
	}
	meansToAsk := t.setsAskApart() && !t.knows(antigravity.ForceAsk) && !t.knows(antigravity.AutoApprove)
	for _, p := range t.Prints {
		switch {
		case p.OnError || len(p.Faults) > 0 || t.isInCommand(p.Site):
		case p.Decision == antigravity.Ask && meansToAsk && (p.Reason != "" || t.changesNothing()) && !givesUp().MatchString(p.Reason):
			t.report(p.DecisionSite, "", lint.Finding{
				Message: `the script answers "ask", which does not make Antigravity ask the user`,
				Help:    `"ask" leaves the call to the normal permission check; "force_ask" prompts, and "auto_approve" skips the prompt`,
				Fixes:   t.changeTo(p.DecisionSite, antigravity.Ask, antigravity.ForceAsk, false),
			})
		case p.Decision == antigravity.Allow && !t.knows(antigravity.AutoApprove) && approves().MatchString(p.Reason+" "+t.Hook+" "+filepath.Base(p.DecisionSite.Path)):
			t.report(p.DecisionSite, "allow", lint.Finding{
				Message: `the script answers "allow" to approve a call, but that does not skip the permission prompt`,
				Help:    `answer "auto_approve" for the calls that need no prompt`,
			})
		}
	}
}

// knows reports whether the script's author has heard of a decision.
func (t *traced) knows(decision string) bool { return t.answers(decision) || t.MayRead(decision) }

// setsAskApart reports whether the script has another way than "ask" to let a call pass.
func (t *traced) setsAskApart() bool {
	gives := func(decision string, needsNoReason bool) bool {
		return slices.ContainsFunc(t.Prints, func(p *model.Print) bool {
			return p.Decision == decision && !p.OnError && (!needsNoReason || p.Reason == "")
		})
	}
	return gives(antigravity.Allow, false) || t.MayBeQuiet && (!gives(antigravity.Ask, true) || t.changesNothing())
}

// changesNothing reports whether a script tests a call's arguments, and all that comes of it is "ask", "allow" or silence.
func (t *traced) changesNothing() bool {
	return !t.Incomplete && !t.WritesFile && len(t.Exits)+len(t.Programs) == 0 &&
		slices.ContainsFunc(t.Comparisons, func(c *model.ValueTest) bool { return strings.HasPrefix(c.Path, antigravity.ToolArgsField) }) &&
		!slices.ContainsFunc(t.Prints, func(p *model.Print) bool {
			return p.Decision != antigravity.Ask && p.Decision != antigravity.Allow || strings.Contains(p.Text, `"overwrite"`)
		})
}
