package gitignore

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

const (
	outer = "# comment\r\n*.log\n!keep.log\n/top\nbuild/\ndoc/*.txt\n**/deep/x\nall/**\n!all/kept\na/**/z\n\\#hash\n\\!bang\nspace\\ \ntrail  \n[a-c]at\n[!a]ox\n{x,y}\nq?\n"
	inner = "!*.log\n/own\n"
)

var ignored = map[string]bool{
	"a.log": true, "x/a.log": true, "keep.log": false, "top": true, "x/top": false, "build/o": true, "x/build": false, "doc/a.txt": true,
	"doc/s/a.txt": false, "x/doc/a.txt": false, "deep/x": true, "p/deep/x": true, "all/one": true, "all/kept": false, "a/z": true, "a/b/c/z": true,
	"#hash": true, "!bang": true, "space ": true, "trail": true, "bat": true, "rat": false, "box": true, "aox": false, "{x,y}": true, "y": false,
	"q1": true, "q12": false, "sub/a.log": false, "sub/own": true, "own": false,
}

func TestIgnores(t *testing.T) {
	top := t.TempDir()
	rules := (*Rules)(nil).With(top, outer).With(filepath.Join(top, "sub"), inner)
	for name, want := range ignored {
		path := filepath.Join(top, name)
		got := rules.Ignores(path, false)
		for dir := filepath.Dir(path); dir != top; dir = filepath.Dir(dir) {
			got = got || rules.Ignores(dir, true)
		}
		if got != want {
			t.Errorf("%q: ignored = %v, want %v", name, got, want)
		}
	}
}

func TestGitAgreesWithTheExpectations(t *testing.T) {
	git := testenv.Program(t, "git")
	files := map[string]string{".gitignore": outer, "sub/.gitignore": inner}
	for name := range ignored {
		files[name] = ""
	}
	dir := testenv.Dir(t, files)
	if err := exec.Command(git, "init", "-q", dir).Run(); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(git, "-C", dir, "ls-files", "-z", "--others", "--ignored", "--exclude-per-directory=.gitignore").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range ignored {
		if got := slices.Contains(strings.Split(string(out), "\x00"), name); got != want {
			t.Errorf("%q: git says ignored = %v, want %v", name, got, want)
		}
	}
}

func FuzzIgnores(f *testing.F) {
	f.Add(outer, "a/b/c/z")
	f.Fuzz(func(t *testing.T, content, name string) {
		top := filepath.FromSlash("/top")
		if (*Rules)(nil).With(top, content+"\n!*\n").Ignores(filepath.Join(top, "x"+filepath.Base(name)), false) {
			t.Error("the last pattern does not win")
		}
	})
}
