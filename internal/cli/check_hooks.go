package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// hookRun is what --run-hooks has to say beyond its findings.
type hookRun struct {
	lines  []string // printable: the isolation, and what was exercised for each handler
	notRun bool     // there was no sandbox
}

// runHooks runs the probes and hook cases of a session, and hands it the run results.
func (a *app) runHooks(ctx context.Context, s session.Session, noSandbox bool) (hookRun, error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	progress, endProgress := a.progressLine("running hooks: %d of %d done")
	defer endProgress()
	report, err := scheduler.New(s).Run(ctx, scheduler.Options{NoSandbox: noSandbox, OnProgress: func(p scheduler.Progress) { progress(p.Done, p.Total) }})
	if errors.Is(err, context.Canceled) {
		return hookRun{}, errInterrupted
	} else if err != nil {
		return hookRun{}, fmt.Errorf("running hooks: %w", err)
	}
	return hookRun{report.Lines(a.dir), report.NotRun != nil}, nil
}
