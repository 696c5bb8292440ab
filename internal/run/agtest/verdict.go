package agtest

import (
	"slices"

	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/verdict"
)

// checkVerdict adds to o what the step expects of the verdict. One that is unknown blocks the case, unless that was expected.
func (s *stage) checkVerdict(o *outcome, step *model.Step, in contract.Input, chain *contract.Chain) {
	for _, expect := range step.Expect {
		if expect.Verdicts == nil || o.faulty || o.stopped {
			continue
		}
		report := verdict.ReportOf(verdict.Of(s.policyOf(step), in, chain.Runs, s.view.Paths), s.options.Dir)
		switch {
		case slices.Contains(expect.Verdicts, string(report.Outcome)):
		case report.Outcome != permission.Unknown:
			details := append([]string{report.Because()}, report.Details()...)
			o.misses = append(o.misses, unequal(expect.Node.Get("verdict"), "the verdict", expect.Verdicts, string(report.Outcome), details...))
		case len(o.misses) == 0:
			o.stopped, o.subject = true, "the verdict"
			o.blocker = &model.Blocker{Kind: model.Lacking, Cause: "it is " + report.String(), Help: `add "unknown" to the verdicts that the case expects, if that will do`}
		}
	}
}

// policyOf never reads the user's own settings, so that a case gives the same result on every machine.
func (s *stage) policyOf(step *model.Step) *permission.Policy {
	policy := verdict.NewPolicy(s.target, s.view.Workspace, s.view.Home)
	if step.Settings == nil {
		policy.Assumes = []string{`a new install, since the case has no "settings"`}
		return policy
	}
	policy.ReadSettings(permission.Place{File: step.Settings.File, Node: step.Settings.Node})
	for i, rule := range policy.Rules {
		if step.Settings.File == s.file { // a settings file of its own is Antigravity's, which expands nothing
			policy.Rules[i] = permission.Parse(s.expand(rule.Text), rule.List, policy.System)
			policy.Rules[i].Place = rule.Place
		}
	}
	return policy
}
