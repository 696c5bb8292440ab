//go:build unix

package policy

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

const (
	imports = "from google.antigravity.hooks.policy import *\n"
	oneRule = imports + "policies = [deny_all()]\n"
)

func filesIn(workspace string, sources ...string) []*model.File {
	var files []*model.File
	for i, source := range sources {
		files = append(files, &model.File{FileInfo: model.FileInfo{Path: filepath.Join(workspace, fmt.Sprint(i, ".py")), Workspace: workspace}, Text: source})
	}
	return files
}

func parse(r *reader, workspace string, sources ...string) []*model.File {
	files := filesIn(workspace, sources...)
	r.parseAll(files)
	return files
}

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

func requireOneRule(t *testing.T, f *model.File) {
	t.Helper()
	if p := f.Policies(); len(p.Rules) != 1 {
		t.Fatalf("got %+v and %v, want one rule", p, f.Unchecked)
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
	files := parse(newReader(), workspace, oneRule, oneRule+"\n")
	if _, err := os.Stat(mark); err == nil {
		t.Error("the workspace's python3 ran")
	}
	if note := files[0].Policies().Skipped; note == nil || !strings.Contains(note.Text, "could not check 2 policy files") || files[1].Policies().Skipped != nil {
		t.Errorf("got %+v, want one note for both files", note)
	}
}

func TestTheWorkspaceCannotSteerAShim(t *testing.T) {
	log, workspace := filepath.Join(t.TempDir(), "log"), testenv.Dir(t, nil)
	t.Setenv("PATH", workspace+":"+shim(t, `echo "$PWD $PATH $PYTHONPATH $PYENV_DIR $1 $2" * >'`+log+"'"))
	for _, name := range []string{"TMPDIR", "PYTHONPATH", "PYENV_DIR"} {
		t.Setenv(name, workspace)
	}
	t.Chdir(workspace)
	requireOneRule(t, parse(newReader(), workspace, oneRule)[0])
	if seen := testenv.Read(t, log); strings.Contains(seen, workspace) || !strings.HasSuffix(seen, "-I -S *\n") {
		t.Errorf("the shim saw %q, want an empty folder and nothing of the workspace", seen)
	}
}

func TestAShimRunsOnceAndATextIsParsedOnce(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	broken := testenv.Dir(t, map[string]string{"python3": "#!/bin/sh\nexit 127\n"})
	t.Setenv("PATH", broken+":"+shim(t, "echo >>'"+log+"'"))
	r, workspace := newReader(), t.TempDir()
	requireOneRule(t, parse(r, workspace, oneRule, oneRule+"#")[1])
	requireOneRule(t, parse(r, workspace, oneRule+"# edited")[0])
	if runs := testenv.Read(t, log); runs != "\n" {
		t.Errorf("the shim ran %d times, want once", len(runs))
	}
	t.Setenv("PATH", "")
	requireOneRule(t, parse(r, workspace, oneRule)[0])
}

func TestASourceThatEndsPythonCostsOnlyItself(t *testing.T) {
	t.Setenv("PATH", shim(t, `read -r first; case $first in *fatal*) echo '{"minor": 8}'; exit 139;; esac
{ printf '%s\n' "$first"; /bin/cat; } | '`+realPython(t)+`' "$@"; exit`))
	files := parse(newReader(), t.TempDir(), "fatal", oneRule)
	if len(files[0].Unchecked) != 1 {
		t.Errorf("got %v, want a remark on the first file", files[0].Unchecked)
	}
	requireOneRule(t, files[1])
}

func TestHostileSources(t *testing.T) {
	testenv.Program(t, "python3")
	doubling := imports + "a0 = [deny('x')]\n"
	for i := range 25 {
		doubling += fmt.Sprintf("a%d = [a%d, a%[2]d, a%[2]d]\n", i+1, i)
	}
	files := parse(newReader(), t.TempDir(), "1"+strings.Repeat("+1", 100_000), "x"+strings.Repeat(".y", 900), strings.Repeat("#", largestSource+1),
		doubling+"enforce(a25)\n", imports+"a = [b, deny('x')]\nb = [a, a]\nc = d\nd = c\nenforce([a, c])\n", oneRule)
	for _, f := range files[:3] {
		if len(f.Unchecked) != 1 {
			t.Errorf("%s was not passed over", text.Shorten(f.Text, 20))
		}
	}
	for _, f := range files[3:] {
		requireOneRule(t, f)
	}
}

func TestNewerSyntaxIsNoError(t *testing.T) {
	for line, since := range map[string]int{
		"match command:": 10, "except* OSError:": 11, "type Rules = list": 12, "def first[T](x: T):": 12, `x = f"{a["k"]}"`: 12,
		"class A[T = int]:": 13, `x = t"{a}"`: 14, "except OSError, KeyError:": 14,
		"match = [": 0, "def build(:": 0, `x = f"{a}" +`: 0, `deny("x" when=f)`: 0,
	} {
		for minor := oldestMinor; minor <= 15; minor++ {
			if got := syntaxError(line, dump{Error: "invalid syntax", minor: minor}); (got.Skipped != nil) != (minor < since) {
				t.Errorf("%s under 3.%d gives %+v", line, minor, got)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	testenv.Program(f, "python3")
	f.Add("policies = [deny('é', when=lambda a: a['command']), *safe_defaults(f'{allow(1, x=2)}')]\r\n")
	f.Add("\fclass A:\r  def f(a, /, *b, c=1, d): global e; return enforce([allow_all] + e)\n")
	f.Add("x = '\xFF' (\n")
	r, workspace := newReader(), f.TempDir()
	f.Fuzz(func(t *testing.T, source string) {
		file := parse(r, workspace, imports+source)[0]
		for _, target := range file.Policies().Targets {
			if written := target.Span.In(file.Text); target.Verbatim && !target.IsMember && written != target.Value {
				t.Errorf("the span of %q holds %q", target.Value, written)
			}
		}
	})
}
