package cli

import (
	"testing"

	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

func TestNewScripts(t *testing.T) { runScripts(t, "new") }

func TestNewHooksRun(t *testing.T) {
	sandboxtest.Require(t)
	runScripts(t, "new-run", "sh", "jq", "python3", "node")
}
