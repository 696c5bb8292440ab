package rules_test

import (
	"testing"

	"github.com/aglint/aglint/internal/session"
	"github.com/aglint/aglint/internal/testenv"
	"github.com/aglint/aglint/internal/verify"
)

// runHooks gives a session the observations that the contract rules judge.
func runHooks(t *testing.T, s session.Session) {
	testenv.Program(t, "sh")
	report, err := verify.New(s).Run(t.Context(), verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if report.NotRun != nil {
		testenv.Skip(t, "%v", report.NotRun)
	}
}
