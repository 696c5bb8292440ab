package rules_test

import (
	"testing"

	"github.com/aglint/aglint/internal/session"
)

// runHooks gives a session the observations that the contract rules judge.
func runHooks(t *testing.T, _ session.Session) {
	t.Fatal("nothing runs hooks yet")
}
