package analysis

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

func interpreterOf(script string) string {
	return cmp.Or(map[string]string{".py": "python3", ".sh": "bash", ".ps1": "pwsh -File"}[path.Ext(script)], "node")
}

func guardRunning(script string) string {
	return fmt.Sprintf(`%q: {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "%s %s guard"}]}]}`, script, interpreterOf(script), script)
}

func scriptsIn(t testing.TB, name string) []txtar.File {
	archive, err := txtar.ParseFile(filepath.Join(testenv.Top(t), "testdata", "scripts", name))
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestOneGuardIsReadAlikeInEveryIdiom(t *testing.T) {
	readIdioms(t, "idioms.txtar")
	readIdioms(t, "shell.txtar")
}

func readIdioms(t *testing.T, name string) {
	scripts := scriptsIn(t, name)
	for _, script := range scripts {
		if strings.HasPrefix(script.Name, "lib") {
			continue
		}
		t.Run(script.Name, func(t *testing.T) {
			if path.Ext(script.Name) == ".py" {
				testenv.Program(t, "python3")
			}
			files := map[string]string{".agents/hooks.json": "{" + guardRunning(script.Name) + "}"}
			for _, f := range scripts {
				files[".agents/"+f.Name] = string(f.Data)
			}
			dir := testenv.Dir(t, files)
			s, file := load(t, session.Options{}, dir), filepath.Join(dir, ".agents", script.Name)
			for end := 0; end < len(script.Data); end += 23 {
				if f := s.Draft(file, string(script.Data[:end])); f.ReadError != nil {
					t.Fatalf("typed as far as %q: %s", script.Data[:end], f.ReadError.Text)
				}
			}
			result := s.Result(file)
			if len(result.Findings) > 0 {
				t.Errorf("a valid guard got %s", describe(result))
			}
			trace := result.File.Traces()[0]
			if !slices.ContainsFunc(trace.Comparisons, func(c *model.ValueTest) bool {
				return c.Path == "toolCall.args.CommandLine" && strings.Contains(c.Value, "uproot")
			}) {
				t.Errorf("the test of the command was not seen; unread: %v", trace.Unread)
			}
			for _, p := range trace.Prints {
				if p.Decision != "deny" {
					t.Errorf("it seems to print %q", p.Text)
				}
			}
			if len(trace.Prints) == 0 || !trace.MayBeQuiet {
				t.Errorf("it has %d replies, and may be quiet: %v", len(trace.Prints), trace.MayBeQuiet)
			}
		})
	}
}
