package agtest

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
)

// runInTurn keeps a case's result from depending on what runs beside it. A parallel case has the machine
// to itself, and any case that misses a short timeout gets a second try alone.
func (j *job) runInTurn(ctx context.Context) (results []Result, err error) {
	run := func() (err error) {
		j.missedTimeout.Store(false)
		j.runs = nil
		started := time.Now()
		results, err = j.runKind(ctx)
		j.took = time.Since(started)
		return err
	}
	copies, use := 1, j.workspace.slots.Use
	for _, step := range j.Steps {
		copies = max(copies, step.Parallel)
	}
	if copies > 1 {
		use = j.workspace.slots.UseAll
	}
	if err := use(ctx, run); err != nil || !j.missedTimeout.Load() || j.Kind == model.GoldenCase {
		return results, err
	}
	first, processors := results, runtime.GOMAXPROCS(0)
	if copies > processors {
		j.slowdown = 2 * ((copies + processors - 1) / processors)
	}
	if err := j.workspace.slots.UseAll(ctx, run); err != nil || j.slowdown == 0 {
		return results, err
	}
	if j.missedTimeout.Load() || first[0].Status == model.CasePassed {
		return first, nil
	}
	if results[0].Status == model.CasePassed { // only with more time than Antigravity would give
		results[0] = j.blocked(fmt.Sprintf("this machine cannot run %d copies at once within the timeout", copies),
			`help: each copy passed when given more time; lower "parallel", or use a machine with more processors`)
	}
	return results, nil
}

// stretched returns a timeout, made longer on the second try of copies that share too few processors.
func (j *job) stretched(timeout time.Duration) time.Duration {
	if j.slowdown == 0 || timeout <= 0 || timeout > contract.ShortTimeout {
		return timeout
	}
	return min(timeout*time.Duration(j.slowdown), defaultTimeout)
}

func (j *job) withTime(handlers []contract.Handler) []contract.Handler {
	for i, h := range handlers {
		patient := *h.Handler
		patient.Timeout = j.stretched(h.Timeout)
		handlers[i].Handler = &patient
	}
	return handlers
}

func (j *job) noteTimeout(answer *model.Answer) {
	if answer.TimedOut > 0 && (answer.TimedOut <= contract.ShortTimeout || j.slowdown > 0) {
		j.missedTimeout.Store(true)
	}
}
