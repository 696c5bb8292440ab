package cli

import (
	"testing"

	"github.com/aglint/aglint/internal/sandbox"
	"github.com/aglint/aglint/internal/testenv"
)

func runSandboxedScripts(t *testing.T, folder string) {
	if !sandbox.Available(t.Context(), t.TempDir()) {
		testenv.Skip(t, "this system has no sandbox")
	}
	runScripts(t, folder, "sh")
}

func TestSimulateScripts(t *testing.T) { runSandboxedScripts(t, "simulate") }

func TestRunHooksScripts(t *testing.T) { runSandboxedScripts(t, "runhooks") }
