//go:build unix

package python

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func realPython(t *testing.T) string {
	out, err := exec.Command(testenv.Program(t, "python3"), "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// shim returns a folder with a python3 that runs a script, then the real one.
func shim(t *testing.T, script string) string {
	return testenv.Dir(t, map[string]string{"python3": "#!/bin/sh\n" + script + "\nexec '" + realPython(t) + "' \"$@\"\n"})
}

func newParser(t *testing.T) *Parser {
	p := new(Parser)
	t.Cleanup(p.Close)
	return p
}

func requireParses(t *testing.T, p *Parser, folders ...string) {
	t.Helper()
	if tree, err := p.Parse("x = 1\n", folders); err != nil || !tree.Get("body").Is("Assign") {
		t.Fatalf("got %v and %v, want an assignment", tree, err)
	}
}

func TestNoInterpreterComesFromTheWorkspace(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "ran")
	workspace, links := shim(t, "echo >'"+mark+"'"), t.TempDir()
	for link, target := range map[string]string{"python3": filepath.Join(workspace, "python3"), "bin": workspace} {
		if err := os.Symlink(target, filepath.Join(links, link)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(workspace)
	t.Setenv("PATH", strings.Join([]string{workspace, ".", "", links, filepath.Join(links, "bin")}, ":"))
	if _, err := newParser(t).Parse("", []string{workspace}); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want no Python", err)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("the workspace's python3 ran")
	}
}

func TestARunningInterpreterDoesNotServeTheWorkspaceThatHoldsIt(t *testing.T) {
	p, workspace := newParser(t), shim(t, "")
	t.Setenv("PATH", workspace)
	requireParses(t, p)
	if _, err := p.Parse("", []string{workspace}); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want no Python", err)
	}
}

func TestTheWorkspaceCannotSteerAShim(t *testing.T) {
	log, workspace := filepath.Join(t.TempDir(), "log"), testenv.Dir(t, nil)
	t.Setenv("PATH", workspace+":"+shim(t, `echo "$PWD $PATH $PYTHONPATH $PYENV_DIR $1 $2" * >'`+log+"'"))
	for _, name := range []string{"TMPDIR", "PYTHONPATH", "PYENV_DIR"} {
		t.Setenv(name, workspace)
	}
	t.Chdir(workspace)
	requireParses(t, newParser(t), workspace)
	if seen := testenv.Read(t, log); strings.Contains(seen, workspace) || !strings.HasSuffix(seen, "-I -S *\n") {
		t.Errorf("the shim saw %q, want an empty folder and nothing of the workspace", seen)
	}
}

func TestPythonStartsOnceForManyWorkspaces(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	broken := testenv.Dir(t, map[string]string{"python3": "#!/bin/sh\nexit 127\n"})
	t.Setenv("PATH", broken+":"+shim(t, "echo >>'"+log+"'"))
	p := newParser(t)
	for range 10 {
		requireParses(t, p, t.TempDir())
	}
	if runs := testenv.Read(t, log); runs != "\n" {
		t.Errorf("Python started %d times, want once", len(runs))
	}
}

func TestASourceThatEndsPythonCostsOnlyItself(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "crashed")
	t.Setenv("PATH", shim(t, `[ -e '`+mark+`' ] || { echo >'`+mark+`'; echo '{"minor": 8}'; read -r source; exit 139; }`))
	p := newParser(t)
	if _, err := p.Parse("fatal", nil); !errors.As(err, new(BeyondLimitsError)) {
		t.Errorf("got %v, want the source blamed", err)
	}
	requireParses(t, p)
}

func TestAnInterpreterThatEndedWhileWaitingIsReplaced(t *testing.T) {
	testenv.Program(t, "python3")
	p := newParser(t)
	requireParses(t, p)
	if err := p.running.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	requireParses(t, p)
}

func TestNewerSyntaxIsToldApart(t *testing.T) {
	for line, since := range map[string]int{
		"match command:": 10, "except* OSError:": 11, "type Rules = list": 12, "def first[T](x: T):": 12, `x = f"{a["k"]}"`: 12,
		"class A[T = int]:": 13, `x = t"{a}"`: 14, "except OSError, KeyError:": 14,
		"match = [": 0, "def build(:": 0, `x = f"{a}" +`: 0, `deny("x" when=f)`: 0,
	} {
		for minor := oldestMinor; minor <= 15; minor++ {
			if got := syntaxError(line, dump{Error: "invalid syntax"}, minor); (got.NeedsMinor > 0) != (minor < since) {
				t.Errorf("%s under 3.%d gives %+v", line, minor, got)
			}
		}
	}
}
