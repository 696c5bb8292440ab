package agtest_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
)

func TestCopiesThatOnlyLackProcessorsAreBlocked(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, own, all := loadWorkspace(t, map[string]string{"a.agtest.yaml": `cases:
  - {name: slow in a crowd, run: ': >$$.copy; set -- *.copy; [ $# = 1 ] || sleep 2.1', timeout: 2s, parallel: 8, expect: {exit: 0}}
  - {name: slow even alone, run: sleep 0.5, timeout: 50ms, parallel: 32, expect: {exit: 0}}
  - {name: alone, run: "true", expect: {exit: 0}}
`})
	report, err := agtest.Run(t.Context(), own, agtest.Options{Workspace: func(context.Context, string) ([]*session.Result, error) { return all, nil }})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []model.CaseStatus{model.CaseBlocked, model.CaseFailed, model.CasePassed} {
		if r := report.Results[i]; r.Status != want || want == model.CaseFailed && !strings.Contains(r.Message, "0.05 s") {
			t.Errorf("%s ended as %s: %s", r.Name, r.Status, r.Message)
		}
	}
}

// openFiles notes the most files that were open when a case ended.
type openFiles struct{ most int }

func (*openFiles) Waiting(string, int, int) {}
func (o *openFiles) Ended(agtest.Result) {
	entries, _ := os.ReadDir("/proc/self/fd")
	o.most = max(o.most, len(entries))
}

func TestAWorkspacesSandboxEndsWithItsLastCase(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("open files are counted through /proc")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const workspaces = 24
	files := map[string]string{}
	for i := range workspaces {
		files[fmt.Sprintf("w%d/.agents/hooks.json", i)] = "{}"
		files[fmt.Sprintf("w%d/a.agtest.yaml", i)] = `cases: [{name: a, run: "true", expect: {exit: 0}}]`
	}
	_, own, _ := loadWorkspace(t, files)
	var before, during openFiles
	before.Ended(agtest.Result{})
	if _, err := agtest.Run(t.Context(), own, agtest.Options{Progress: &during}); err != nil {
		t.Fatal(err)
	}
	if opened := during.most - before.most; opened > 2*workspaces {
		t.Errorf("%d files were open at once for %d workspaces", opened, workspaces)
	}
}
