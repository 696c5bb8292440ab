package cli

import (
	"testing"

	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

func TestMigrateScripts(t *testing.T) { runScripts(t, "migrate") }

func TestMigratedHooksRun(t *testing.T) {
	sandboxtest.Require(t)
	runScripts(t, "migrate-run", "sh", "jq", "python3", "node")
}
