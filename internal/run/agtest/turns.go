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
func (j *job) runInTurn(ctx context.Context) ([]Result, error) {
	copies, processors := 1, runtime.GOMAXPROCS(0)
	for _, step := range j.Steps {
		copies = max(copies, step.Parallel)
	}
	results, err := j.try(ctx, conditions{alone: copies > 1})
	switch {
	case err != nil || !j.missedTimeout.Load() || j.Kind == model.GoldenCase:
		return results, err
	case copies <= processors:
		return j.try(ctx, conditions{alone: true})
	case results[0].Status == model.CasePassed:
		return results, nil
	}
	return j.explainCrowd(ctx, results, copies, processors)
}

// explainCrowd looks into the timeout of more copies than processors. The machine is to blame only if
// one copy is in time, and all of them pass when given longer.
func (j *job) explainCrowd(ctx context.Context, first []Result, copies, processors int) ([]Result, error) {
	if _, err := j.try(ctx, conditions{alone: true, oneCopy: true}); err != nil || j.missedTimeout.Load() {
		return first, err
	}
	results, err := j.try(ctx, conditions{alone: true, slowdown: 2 * ((copies + processors - 1) / processors)})
	switch {
	case err != nil || j.missedTimeout.Load():
		return first, err
	case results[0].Status == model.CasePassed:
		results[0] = j.blocked(fmt.Sprintf("this machine cannot run %d copies at once within the timeout", copies),
			`help: each copy passed when given more time; lower "parallel", or use a machine with more processors`)
	}
	return results, nil
}

// conditions are those of one try of a case.
type conditions struct {
	alone    bool // no other case runs meanwhile
	oneCopy  bool // "parallel" is ignored
	slowdown int  // by how much short timeouts are stretched, or 0
}

func (j *job) try(ctx context.Context, c conditions) (results []Result, err error) {
	use := j.workspace.slots.Use
	if c.alone {
		use = j.workspace.slots.UseAll
	}
	err = use(ctx, func() (err error) {
		j.missedTimeout.Store(false)
		j.conditions, j.runs = c, nil
		started := time.Now()
		results, err = j.runKind(ctx)
		j.took = time.Since(started)
		return err
	})
	return results, err
}

// stretched returns a timeout, made longer on the last try of copies that share too few processors.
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
