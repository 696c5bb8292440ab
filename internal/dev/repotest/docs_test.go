package repotest

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

func TestLinksInDocumentsLeadSomewhere(t *testing.T) {
	top := testenv.Top(t)
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	err := filepath.WalkDir(top, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() && (e.Name() == "node_modules" || e.Name() == "testdata" || e.Name() == ".git") {
			return fs.SkipDir
		}
		if filepath.Ext(path) == ".md" {
			for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(testenv.Read(t, path), ""), -1) {
				target := filepath.Join(filepath.Dir(path), cmp.Or(m[1], e.Name()))
				if _, err := os.Stat(target); err != nil || m[2] != "" && !slices.Contains(anchors(testenv.Read(t, target)), m[2]) {
					t.Errorf("%s has the dead link %s", path, m[0][1:])
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// anchors gives the names by which GitHub links to the headings of a page.
func anchors(page string) []string {
	var names []string
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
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
