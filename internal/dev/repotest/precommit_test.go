package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

type shell struct {
	*testing.T
	env []string
}

func (s shell) try(dir string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, s.env
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s shell) must(dir string, args ...string) string {
	s.Helper()
	out, err := s.try(dir, args...)
	if err != nil {
		s.Fatalf("%v: %v\n%s", args, err, out)
	}
	return out
}

// copySources makes a repository of the working tree, since pre-commit installs only what is committed.
func copySources(s shell) string {
	top, dir := testenv.Top(s.T), s.TempDir()
	for _, name := range []string{"analysis", "cmd", "internal", "lsp", "rules"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(top, name))); err != nil {
			s.Fatal(err)
		}
	}
	for _, name := range []string{"go.mod", "go.sum", ".pre-commit-hooks.yaml"} {
		testenv.Write(s.T, dir, map[string]string{name: testenv.Read(s.T, top, name)})
	}
	s.must(dir, "git", "init", "-q")
	s.must(dir, "git", "add", "-A")
	s.must(dir, "git", "commit", "-qm", "Copy the sources")
	return dir
}

func TestPreCommitStopsABrokenWorkspace(t *testing.T) {
	testenv.Program(t, "git")
	testenv.Program(t, "pre-commit")
	s := shell{T: t}
	cache := t.TempDir()
	s.env = append(os.Environ(), "PRE_COMMIT_HOME="+cache, "GOMODCACHE="+s.must(".", "go", "env", "GOMODCACHE"), "GOPROXY=off",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@test.example", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@test.example")
	sources := copySources(s)
	work := testenv.Dir(t, map[string]string{
		".pre-commit-config.yaml": "repos:\n- repo: " + sources + "\n  rev: " + s.must(sources, "git", "rev-parse", "HEAD") + "\n  hooks: [{id: aglint}, {id: aglint-run-hooks}]\n",
		".agents/hooks.json":      `{"guard": {"PreToolUse": [{"hooks": [{"command": "sh gate.sh"}]}]}}`,
		".agents/gate.sh":         `echo '{"decision":"ask"}'`,
	})
	s.must(work, "git", "init", "-q")
	s.must(work, "pre-commit", "install")
	s.must(work, "git", "add", "-A")
	s.must(work, "git", "commit", "-m", "Add a guard")

	s.must(work, "git", "rm", "-q", ".agents/gate.sh")
	if out, err := s.try(work, "git", "commit", "-m", "Remove its script"); err == nil || !strings.Contains(out, "hook-script-missing") {
		t.Errorf("deleting the script did not stop the commit:\n%s", out)
	}

	testenv.Write(t, work, map[string]string{".agents/gate.sh": `printf '\173\175'`})
	s.must(work, "git", "add", "-A")
	out, err := s.try(work, "git", "commit", "-m", "Print an empty object")
	if plain, _, _ := strings.Cut(out, "\n"); err == nil || !strings.HasSuffix(plain, "Passed") || !strings.Contains(out, "aglint simulate") {
		t.Errorf("want only the hook that runs the script to stop the commit:\n%s", out)
	}
}
