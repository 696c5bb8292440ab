package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

func TestExamplesThatRunProgramsAreClean(t *testing.T) {
	sandboxtest.Require(t)
	for example, program := range map[string]string{"qa-guard": "python3", "chat-notifier": "sh", "scheduled-sidecar": "sh"} {
		t.Run(example, func(t *testing.T) {
			testenv.Program(t, program)
			// A busy machine can give a note about a probe's time budget.
			for _, args := range [][]string{{"check", "--fail-on", "note"}, {"check", "--run-hooks", "--fail-on", "warning"}, {"test"}} {
				var out strings.Builder
				a := &app{stdout: &out, stderr: &out}
				if err := a.run(append(args, filepath.Join("..", "..", "examples", example))); err != nil {
					t.Errorf("aglint %s: %v\n%s", args, err, &out)
				}
			}
		})
	}
}

func TestRecordedRunExample(t *testing.T) {
	t.Chdir(filepath.Join("..", "..", "examples", "recorded-run"))
	var out strings.Builder
	err := (&app{stdout: &out, stderr: &out}).run([]string{"test"})
	if err != nil || !strings.Contains(out.String(), "2 cases: 2 passed") {
		t.Errorf("got %v:\n%s", err, &out)
	}
}
