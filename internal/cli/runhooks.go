package cli

import (
	"context"
	"errors"

	"github.com/aglint/aglint/internal/session"
)

// hookRun is what --run-hooks has to say beyond its findings.
type hookRun struct {
	lines  []string // printable: the isolation, and what was exercised for each handler
	notRun bool     // there was no sandbox
}

// runHooks runs the probes and hook cases of a session, and hands it the observations.
func (a *app) runHooks(context.Context, session.Session, bool) (hookRun, error) {
	return hookRun{}, errors.New("--run-hooks is not built yet")
}
