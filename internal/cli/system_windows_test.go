package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/aglint/aglint/internal/base/testenv"
)

// TestWindowsScripts runs the real program, which has Windows among its default platforms.
// "crlf FILE..." gives files the line endings of Windows.
func TestWindowsScripts(t *testing.T) {
	programs, params := filepath.Dir(testenv.Build(t, "aglint")), scriptsIn("windows")
	setUpHome := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PATH", programs+";"+filepath.Join(os.Getenv("SystemRoot"), "System32"))
		return setUpHome(env)
	}
	params.Cmds["crlf"] = func(ts *testscript.TestScript, _ bool, names []string) {
		for _, name := range names {
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o644))
		}
	}
	testscript.Run(t, params)
}
