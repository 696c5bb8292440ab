package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

func TestDocumentsShowRealOutput(t *testing.T) {
	top := testenv.Top(t)
	sandboxtest.Require(t)
	testenv.Program(t, "python3")
	t.Setenv("PATH", filepath.Dir(testenv.Build(t, "aglint"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Run("README", func(t *testing.T) {
		replay(t, strings.ReplaceAll(testenv.Read(t, top, "README.md"), "$ go run ./cmd/aglint", "$ aglint"), top)
	})
	fromNothing, fromAnotherTool, _ := strings.Cut(testenv.Read(t, top, "docs", "getting-started.md"), "\n## Or bring")
	t.Run("a first guard", func(t *testing.T) { replay(t, fromNothing, testenv.Dir(t, nil)) })
	t.Run("moving from another tool", func(t *testing.T) {
		dir := testenv.Dir(t, nil)
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(top, "examples", "from-claude"))); err != nil {
			t.Fatal(err)
		}
		replay(t, fromAnotherTool, dir)
	})
}

// replay does in dir what a reader of the page would: it runs each console block, and makes the edit of each diff block.
func replay(t *testing.T, page, dir string) {
	blocks := regexp.MustCompile("(?ms)^```(console|diff)\n(.*?)^```$").FindAllStringSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no step")
	}
	for _, block := range blocks {
		first, rest, _ := strings.Cut(block[2], "\n")
		if block[1] == "diff" {
			edit(t, dir, strings.TrimPrefix(first, "--- "), rest)
			continue
		}
		cmd := exec.Command(testenv.Program(t, "sh"), "-c", strings.TrimPrefix(first, "$ "))
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()                     // several steps fail on purpose
		rest = strings.TrimSuffix(rest, "exit status 1\n") // go run adds it
		pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(portable(rest)), "\n\\.\\.\\.\n", "\n(?:.*\n)*")
		if !regexp.MustCompile("^" + pattern + "$").MatchString("\n" + portable(string(out))) {
			t.Errorf("%s\nThe page shows:\n%s\nIt printed:\n%s", first, rest, out)
		}
	}
}

// portable removes what differs between machines: the sandbox's description and the time taken.
func portable(output string) string {
	return regexp.MustCompile(`(?m)^[Ii]solation: .*$| in [0-9.]+s$| \([0-9.]+s\)$`).ReplaceAllString(output, "")
}

func edit(t *testing.T, dir, name, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	content := testenv.Read(t, dir, name)
	if !strings.Contains(content, before) {
		t.Fatalf("%s lacks:\n%s", name, before)
	}
	testenv.Write(t, dir, map[string]string{name: strings.Replace(content, before, after, 1)})
}
