package rules_test

import (
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// runHooks gives a session the run results that the contract rules check.
func runHooks(t *testing.T, s session.Session) {
	testenv.Program(t, "sh")
	report, err := scheduler.New(s).Run(t.Context(), scheduler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if report.NotRun != nil {
		testenv.Skip(t, "%v", report.NotRun)
	}
}
