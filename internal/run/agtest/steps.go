package agtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// outcome is what one copy of a step did.
type outcome struct {
	stdout  string
	misses  []miss
	context []string       // what was sent and what came back, for a failure
	blocker *model.Blocker // a wrong answer may be its doing
	subject string         // who met the blocker
	stopped bool           // the blocker kept it from answering at all
	inDoubt string         // the stream that was cut, if an expectation depends on the rest of it
	faulty  bool           // it broke through its own fault, whatever else met a blocker
}

// runSteps runs a hook or run case, up to the first step that does not pass.
func (j *job) runSteps(ctx context.Context) (r Result, err error) {
	s, err := j.openStage(ctx)
	if err != nil {
		return r, err
	}
	defer s.view.Close()
	for i, step := range j.Steps {
		if r, _, err = s.runStep(ctx, step); err != nil || r.Status != model.CasePassed {
			r.Message = j.stepLabel(i) + r.Message
			break
		}
	}
	return r, err
}

func (j *job) stepLabel(i int) string {
	switch step := j.Steps[i]; {
	case step.Node == j.Node:
		return ""
	case step.Name != "":
		return fmt.Sprintf("step %d (%s): ", i+1, text.Shorten(step.Name, 60))
	}
	return fmt.Sprintf("step %d: ", i+1)
}

func (s *stage) runStep(ctx context.Context, step *model.Step) (r Result, stdout string, err error) {
	if err := s.prepare(ctx, step.Setup); err != nil {
		return r, "", err
	}
	start := s.startCommand
	if step.Event != nil {
		start = s.startEvent
	}
	copies := make([]action, step.Parallel)
	if s.oneCopy {
		copies = copies[:1]
	}
	for i := range copies {
		if copies[i], err = start(ctx, step, i); err != nil {
			if absent, ok := errors.AsType[*absentError](err); ok {
				return s.checked([]miss{absent.miss}), "", nil
			}
			return r, "", err
		}
	}
	outcomes, err := together(copies)
	if err != nil {
		return r, "", err
	}
	left, err := s.aftermath(ctx, step)
	return s.verdict(outcomes, left), outcomes[0].stdout, err
}

// action is one copy of a step, ready to start.
type action func() (outcome, error)

// absentError says that what a step names is not there to be run, which fails the case.
type absentError struct{ miss }

func (e *absentError) Error() string { return e.message }

func together(actions []action) ([]outcome, error) {
	outcomes, errs := make([]outcome, len(actions)), make([]error, len(actions))
	var running sync.WaitGroup
	for i, act := range actions {
		running.Go(func() { outcomes[i], errs[i] = act() })
	}
	running.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errs[i]
	}
	return outcomes, nil
}

// aftermath checks calls and files, once what the step left in the background has ended.
func (s *stage) aftermath(ctx context.Context, step *model.Step) ([]miss, error) {
	if err := s.view.Settle(ctx); err != nil {
		return nil, err
	}
	calls, err := s.view.Calls(ctx)
	if err != nil {
		return nil, err
	}
	var misses []miss
	for _, expect := range step.Expect {
		more, err := s.effects(ctx, expect, calls)
		if err != nil {
			return nil, err
		}
		misses = append(misses, more...)
	}
	return misses, nil
}

// verdict reports on the first copy that went wrong. A wrong answer after a blocker, even one in
// an earlier step, proves nothing.
func (s *stage) verdict(outcomes []outcome, left []miss) Result {
	i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.faulty })
	if i < 0 {
		i = max(0, slices.IndexFunc(outcomes, func(o outcome) bool { return o.stopped || o.inDoubt != "" || len(o.misses) > 0 }))
	}
	o := outcomes[i]
	if o.blocker != nil {
		s.hindered = &o
	}
	r := s.checked(slices.Concat(o.misses, left))
	switch {
	case o.stopped:
		r = s.blockedBy(&o)
	case r.Status == model.CasePassed && o.inDoubt != "":
		return s.blocked("cannot check "+o.inDoubt+": it is "+sandbox.OutputCut, "help: send it to a file, or keep only the part that matters with head, tail or grep")
	case r.Status == model.CasePassed:
		return r
	case s.hindered != nil && !o.faulty:
		r = s.blockedBy(s.hindered, slices.Concat([]string{"without it: " + r.Message}, r.Details)...)
	case len(outcomes) > 1 && len(o.misses) > 0:
		r.Message = fmt.Sprintf("copy %d of %d: %s", i+1, len(outcomes), r.Message)
	}
	r.Details = append(r.Details, o.context...)
	return r
}

func (j *job) blockedBy(o *outcome, details ...string) Result {
	if help := o.blocker.Help; o.blocker.Kind == model.Offline {
		details = append(details, `help: answer for the network with "mocks"`)
	} else if help != "" {
		details = append(details, "help: "+help)
	}
	r := j.blocked("cannot test "+o.subject+": "+o.blocker.Cause, details...)
	r.BlockedBy = o.blocker.Cause
	return r
}

// ownComplaints removes what the case's mocks printed: a failure that a case stages is no blocker.
func (s *stage) ownComplaints(result sandbox.Result) (sandbox.Result, bool) {
	stderr := string(result.Stderr)
	for _, step := range s.Steps {
		for _, mock := range step.Setup.Mocks {
			for _, answer := range mock.Answers {
				stderr = strings.ReplaceAll(stderr, chomp(answer.Stderr), "")
			}
		}
	}
	changed := len(stderr) != len(result.Stderr)
	result.Stderr = []byte(stderr)
	return result, changed
}

// checkOutput compares the exit status and the two streams. Of a stream that was cut, only what it holds is known.
func (s *stage) checkOutput(o *outcome, expect *model.Expect, answer *model.Answer) {
	if expect.Exit != nil && *expect.Exit != answer.Exit {
		o.misses = append(o.misses, miss{cause: expect.Node.Get("exit"), message: fmt.Sprintf("expected exit status %d, got %d", *expect.Exit, answer.Exit)})
	}
	stream := func(m *model.TextMatch, subject, actual string, isCut bool) {
		switch misses := s.check(m, subject, actual); {
		case !isCut || m == nil, onlyForbids(m) && misses != nil:
			o.misses = append(o.misses, misses...)
		case misses != nil || m.Equals != nil || m.Matches != nil || m.Lines != nil || m.JSON != nil || len(m.Lacks) > 0:
			o.inDoubt = subject
		}
	}
	stream(expect.Stdout, "the output", answer.Stdout, answer.StdoutCut)
	stream(expect.Stderr, "standard error", answer.Stderr, answer.StderrCut)
}
