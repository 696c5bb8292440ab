package repotest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

func TestLinksInDocumentsLeadSomewhere(t *testing.T) {
	top := testenv.Top(t)
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
	err := filepath.WalkDir(top, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() && (e.Name() == "node_modules" || e.Name() == "testdata" || e.Name() == ".git") {
			return fs.SkipDir
		}
		if filepath.Ext(path) == ".md" {
			for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(testenv.Read(t, path), ""), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(path), m[1])); err != nil {
					t.Errorf("%s links to %s", path, m[1])
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// actionlint checks an action's inputs but not its scripts, so those run here as the runner would run them.
func TestTheActionsScriptsAnnotate(t *testing.T) {
	bash, top := testenv.Program(t, "bash"), testenv.Top(t)
	src := testenv.Read(t, top, "action.yml")
	env := append(os.Environ(), "GITHUB_ACTION_PATH="+top, "RUNNER_TEMP="+t.TempDir(), "CHECKED_PATH=examples/broken", "FAIL_ON=note", "RUN_HOOKS=false", "BASELINE=")
	outputs := filepath.Join(t.TempDir(), "outputs")
	env = append(env, "GITHUB_OUTPUT="+outputs)
	var out []byte
	var err error
	for _, step := range tree.ParseYAML(src, text.Span{End: len(src)}).Root.Get("runs").Get("steps").Elements() {
		if script := step.Get("run").Str(); script != "" && err == nil {
			cmd := exec.Command(bash, "-eo", "pipefail", "-c", script)
			cmd.Dir, cmd.Env = top, env
			out, err = cmd.CombinedOutput()
		} else if step.Get("uses") != nil && (step.Get("if").Str() != "steps.go.outputs.usable != 'true'" || testenv.Read(t, outputs) != "usable=true\n") {
			t.Errorf("%s would replace the caller's Go", step.Get("uses").Str())
		}
	}
	if err == nil || !strings.HasPrefix(string(out), "::error file=examples/broken/.agents/hooks.json,line=7,") {
		t.Errorf("want a failed step with an annotation, got %v:\n%s", err, out)
	}
}
