package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

// policyWorkspace copies a folder, and gives it a virtual environment that holds the stand-in for the SDK, or nothing.
func policyWorkspace(t *testing.T, folder string, withSDK bool) string {
	t.Helper()
	sandboxtest.Require(t)
	top, dir := testenv.Top(t), testenv.Dir(t, nil)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(top, folder))); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(testenv.Program(t, "python3"), "-m", "venv", "--without-pip", filepath.Join(dir, ".venv")).CombinedOutput(); err != nil {
		testenv.Skip(t, "needs Python's venv module: %s", out)
	}
	if packages, _ := filepath.Glob(filepath.Join(dir, ".venv", "lib", "*", "site-packages")); withSDK {
		if err := os.CopyFS(packages[0], os.DirFS(filepath.Join(top, "testdata", "sdk"))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func requireOutput(t *testing.T, args []string, wanted ...string) {
	t.Helper()
	var out strings.Builder
	err := (&app{stdout: &out, stderr: &out}).run(args)
	words := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range wanted {
		if !strings.Contains(words, want) {
			t.Errorf("aglint %s (%v) does not say %q:\n%s", args, err, want, &out)
		}
	}
}

func TestThePolicyExample(t *testing.T) {
	with, without := policyWorkspace(t, "examples/sdk-policy", true), policyWorkspace(t, "examples/sdk-policy", false)
	requireOutput(t, []string{"check", with}, "no findings")
	requireOutput(t, []string{"test", with}, "4 cases: 4 passed")
	requireOutput(t, []string{"test", without}, "4 cases: 4 blocked", ".venv/bin/python -m pip install google-antigravity")
	if err := os.Remove(filepath.Join(without, ".venv", "bin", "python")); err != nil {
		t.Fatal(err)
	}
	requireOutput(t, []string{"test", without}, "4 cases: 4 blocked", "cannot start .venv/bin/python")
}

func TestPolicyCases(t *testing.T) {
	dir := policyWorkspace(t, "testdata/policy-cases", true)
	requireOutput(t, []string{"test", filepath.Join(dir, "passing.agtest.yaml")}, "15 cases: 15 passed", "denied only because a predicate raised")
	requireOutput(t, []string{"test", filepath.Join(dir, "failing.agtest.yaml")}, "6 failed", "2 blocked",
		`expected the decision "allow", got "deny"`,
		`the workspace has no file "gone.py"`,
		`lists.py has nothing named "gone"`,
		`the function needs "role"`,
		`the SDK refuses the policy: ASK_USER`,
		`the policy raised SystemExit`,
		`the policy imports "not_installed"`,
		`only workspace_only could deny`)
}
