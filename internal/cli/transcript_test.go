package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox"
)

func TestTranscriptScripts(t *testing.T) { runScripts(t, "transcript") }

func TestGoldenScripts(t *testing.T) { runScripts(t, "golden") }

func TestGoldenCommandScripts(t *testing.T) {
	box, err := sandbox.New(t.Context(), sandbox.Options{Workspace: t.TempDir()})
	if err != nil {
		testenv.Skip(t, "%v", err)
	}
	box.Close()
	runScripts(t, "golden-command", "sh")
}

func TestRecordedRunExample(t *testing.T) {
	t.Chdir(filepath.Join("..", "..", "examples", "recorded-run"))
	var out strings.Builder
	err := (&app{stdout: &out, stderr: &out}).run([]string{"test"})
	if err != nil || !strings.Contains(out.String(), "2 cases: 2 passed") {
		t.Errorf("got %v:\n%s", err, &out)
	}
}
