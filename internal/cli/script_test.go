package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestMain(m *testing.M) {
	antigravity.ThisSystem = antigravity.Linux // the scripts' hooks are written for sh
	testscript.Main(m, map[string]func(){"aglint": func() { os.Exit(Main()) }})
}

// scriptsIn describes the scripts in a folder of testdata/cli.
// Besides testscript's own commands there is "exit N aglint ARG...", which requires that exit status.
func scriptsIn(folder string) testscript.Params {
	return testscript.Params{
		Dir:                 filepath.Join("..", "..", "testdata", "cli", folder),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exit": expectExit},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.MkdirAll(home, 0o755)
		},
	}
}

func expectExit(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exited, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exited.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func TestScripts(t *testing.T) {
	sandboxed := map[string]string{ // with the programs that they need
		"golden-command": "sh", "servers": "sh", "simulate": "sh", "test": "sh", "runhooks": "sh jq",
		"migrate-run": "sh jq python3 node", "new-run": "sh jq python3 node",
	}
	folders, err := os.ReadDir(scriptsIn(".").Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if folder.Name() == "windows" { // it has a test of its own
			continue
		}
		t.Run(folder.Name(), func(t *testing.T) {
			programs := strings.Fields(sandboxed[folder.Name()])
			if len(programs) > 0 {
				sandboxtest.Require(t)
			}
			for _, name := range programs {
				testenv.Program(t, name)
			}
			testscript.Run(t, scriptsIn(folder.Name()))
		})
	}
}
