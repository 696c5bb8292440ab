package cli

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/sandbox"
	"github.com/aglint/aglint/internal/testenv"
)

func skipWithoutSandbox(t *testing.T) {
	t.Helper()
	box, err := sandbox.New(t.Context(), sandbox.Options{Workspace: t.TempDir()})
	if _, unavailable := errors.AsType[*sandbox.UnavailableError](err); unavailable {
		testenv.Skip(t, "needs a sandbox: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	box.Close()
}

func TestTestScripts(t *testing.T) {
	skipWithoutSandbox(t)
	runScripts(t, "test", "sh")
}

func TestExamplesThatRunProgramsAreClean(t *testing.T) {
	skipWithoutSandbox(t)
	for example, program := range map[string]string{"qa-guard": "python3", "chat-notifier": "sh", "scheduled-sidecar": "sh"} {
		t.Run(example, func(t *testing.T) {
			testenv.Program(t, program)
			for _, args := range [][]string{{"check", "--run-hooks", "--fail-on", "note"}, {"test"}} {
				var out strings.Builder
				a := &app{stdout: &out, stderr: &out}
				if err := a.run(append(args, filepath.Join("..", "..", "examples", example))); err != nil {
					t.Errorf("aglint %s: %v\n%s", args, err, &out)
				}
			}
		})
	}
}
