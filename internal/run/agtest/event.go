package agtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/run/verdict"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// startEvent readies one copy of a step that fires an event.
func (s *stage) startEvent(ctx context.Context, step *model.Step, index int) (action, error) {
	handlers, err := s.handlers(step)
	if err != nil {
		return nil, err
	}
	in := contract.Input{Event: step.Event, Version: s.target.Version, Payload: s.members(step.Payload), Stdin: step.Stdin, Env: s.env}
	if step.Event.Grouped {
		in.Call = contract.Call{Tool: step.Tool, Args: s.members(step.Args, s.variant)}
	}
	if step.Parallel > 1 {
		in.Conversation = index + 1
	}
	if s.history != nil {
		in.History = []contract.Call{}
	}
	for _, call := range s.history {
		in.History = append(in.History, contract.Call{Tool: call.Tool, Args: s.members(call.Args)})
	}
	request, err := s.view.Prepare(ctx, in)
	return func() (outcome, error) {
		chain, err := s.view.Chain(ctx, s.withTime(slices.Clone(handlers)), request)
		if err == nil {
			err = s.discountMocks(ctx, chain)
		}
		if err != nil {
			return outcome{}, err
		}
		o := s.checkChain(step, chain)
		s.checkVerdict(&o, step, in, chain)
		return o, nil
	}, err
}

// handlers returns those that a step may fire. A hook that is missing or not loaded must not pass for a silent one.
func (s *stage) handlers(step *model.Step) ([]contract.Handler, error) {
	results, err := s.workspace.files()
	if err != nil {
		return nil, err
	}
	var handlers []contract.Handler
	var names []string
	var unloaded *session.Result
	for _, r := range contract.HookFiles(results, &s.file.FileInfo) {
		if r.Loaded.Stopped() {
			unloaded = r
			continue
		}
		for _, hook := range r.File.Hooks().Named {
			names = append(names, hook.Name)
		}
		handlers = append(handlers, contract.HandlersOf(r)...)
	}
	switch name := step.Hook.Str(); {
	case step.Hook != nil && slices.Contains(names, name):
		return slices.DeleteFunc(handlers, func(h contract.Handler) bool { return h.Hook.Name != name }), nil
	case unloaded != nil:
		path := disk.Display(s.options.Dir, unloaded.File.Path)
		return nil, &absentError{miss{message: "Antigravity loads no hook from " + path, details: []string{"why: " + unloaded.Loaded.Reason}}}
	case step.Hook != nil:
		return nil, absent(step.Hook, "hook", names)
	}
	return handlers, nil
}

func (s *stage) discountMocks(ctx context.Context, chain *contract.Chain) (err error) {
	for _, run := range chain.Runs {
		own, changed := s.ownComplaints(sandbox.Result{Stdout: []byte(run.Stdout), Stderr: []byte(run.Stderr), Exit: run.Exit})
		if changed && err == nil {
			run.BlockedBy, err = s.view.Blocker(ctx, own, run.Handler.File.Dir())
		}
	}
	return err
}

func hookName(run *contract.Run) string { return "the hook " + text.Quote(run.Handler.Hook.Name) }

func (s *stage) checkChain(step *model.Step, chain *contract.Chain) outcome {
	o := outcome{context: describeChain(step, chain)}
	s.noteRuns(chain)
	wantsBroken := slices.ContainsFunc(step.Expect, func(e *model.Expect) bool { return e.Broken })
	broken := chain.Broken()
	if broken != nil && !wantsBroken {
		o.faulty, o.misses = true, []miss{s.brokenBy(step, broken)}
		return o
	}
	if run := chain.Blocked(); run != nil {
		o.stopped, o.blocker, o.subject = true, run.BlockedBy, hookName(run)
		return o
	}
	if run := chain.Hindered(); run != nil {
		o.blocker, o.subject = run.BlockedBy, hookName(run)
	}
	for _, expect := range step.Expect {
		if expect.Broken && broken == nil {
			o.misses = append(o.misses, miss{cause: expect.Node.Get("broken"), message: "expected a hook to be broken, and none is"})
		}
		o.misses = append(o.misses, s.checkAnswers(step, expect, chain)...)
		s.checkOutput(&o, expect, joinedOutput(chain))
	}
	return o
}

func (s *stage) brokenBy(step *model.Step, run *contract.Run) miss {
	if fault := run.Reply.Broken(); fault != nil && !run.Failed() {
		return miss{message: fault.Consequence.After(hookName(run) + " " + fault.Fact), details: excerpt("help", fault.Help)}
	}
	return miss{message: hookName(run) + " " + run.Broken() + ", so " + step.Event.Contract(s.target.Version).Failure}
}

func (s *stage) checkAnswers(step *model.Step, expect *model.Expect, chain *contract.Chain) []miss {
	var misses []miss
	// A broken hook gives no decision, and Antigravity blocks the call all the same.
	isDenial := slices.Contains(expect.Decisions, antigravity.Deny) && chain.Broken() != nil
	if expect.Decisions != nil && !slices.Contains(expect.Decisions, chain.Decision) && !isDenial {
		misses = append(misses, unequal(expect.Node.Get("decision"), "the decision", expect.Decisions, chain.Decision))
	}
	misses = append(misses, s.check(expect.Reason, "the reason", chain.Reason)...)
	var replies []string
	for _, run := range chain.Runs {
		if strings.TrimSpace(run.Stdout) != "" {
			replies = append(replies, strings.TrimSpace(run.Stdout))
		}
	}
	if decided := step.Event == antigravity.PreToolUse || chain.Decision == antigravity.Continue; decided && chain.Decider != nil && !onlyForbids(expect.Reply) {
		replies = []string{strings.TrimSpace(chain.Decider.Stdout)}
	}
	return append(misses, s.checkReplies(expect.Reply, replies)...)
}

// joinedOutput returns what all the handlers printed, with the first exit status that is not 0.
func joinedOutput(chain *contract.Chain) *model.Answer {
	var all model.Answer
	for _, run := range chain.Runs {
		all.Stdout, all.Stderr, all.Exit = all.Stdout+run.Stdout, all.Stderr+run.Stderr, cmp.Or(all.Exit, run.Exit)
		all.StdoutCut, all.StderrCut = all.StdoutCut || run.StdoutCut, all.StderrCut || run.StderrCut
	}
	return &all
}

// checkReplies is content with any one of several replies, as Antigravity acts on them all.
func (s *stage) checkReplies(m *model.TextMatch, replies []string) []miss {
	if len(replies) == 0 {
		replies = []string{""}
	}
	var first []miss
	for _, reply := range replies {
		misses := s.check(m, "the reply", reply)
		if misses == nil && !onlyForbids(m) {
			return nil
		}
		if first == nil {
			first = misses
		}
	}
	return first
}

// describeChain shows what each handler answered.
func describeChain(step *model.Step, chain *contract.Chain) []string {
	if len(chain.Runs) == 0 {
		about := step.Event.Name
		if step.Tool != "" {
			about += " of " + text.Quote(step.Tool)
		}
		return []string{"ran: no enabled handler fires for " + about}
	}
	const longestCommand = 100
	var lines []string
	for _, run := range chain.Runs[:min(len(chain.Runs), mostListed)] {
		command := text.Shorten(text.Printable(text.Mask(run.Handler.Command.Text)), longestCommand)
		lines = append(lines, fmt.Sprintf("ran: %s (hook %s)", command, text.Quote(run.Handler.Hook.Name)))
		lines = slices.Concat(lines, excerpt("  stdout", run.Stdout), excerpt("  stderr", lastLines(run.Stderr)))
	}
	return lines
}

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
