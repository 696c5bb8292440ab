// Package sandboxtest serves the tests that run hooks.
package sandboxtest

import (
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// Require skips the test unless this machine can run a shell script in a sandbox.
func Require(t testing.TB) {
	t.Helper()
	testenv.Shell(t)
	if !sandbox.Available(t.Context(), t.TempDir()) {
		testenv.Skip(t, "needs a sandbox")
	}
}
