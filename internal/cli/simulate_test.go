package cli

import (
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

func runSandboxedScripts(t *testing.T, folder string) {
	sandboxtest.Require(t)
	runScripts(t, folder, "sh")
}

func TestSimulateScripts(t *testing.T) { runSandboxedScripts(t, "simulate") }

func TestRunHooksScripts(t *testing.T) {
	testenv.Program(t, "jq")
	runSandboxedScripts(t, "runhooks")
}
