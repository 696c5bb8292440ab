package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

func logOf(id, name string) string { return "brain/" + id + "/" + logsDir + "/" + name }

func dispatch(index int, id string) string {
	return plan(index, use("invoke_subagent", "Role", "helper")) +
		done(index+1, "Created the following subagent:\n{\n  \"conversationId\":  \""+id+"\",\n  \"logAbsoluteUri\": \"file:///elsewhere\"\n}")
}

func TestSubagents(t *testing.T) {
	run := readFS(t, logOf("p", fullName), map[string]string{
		logOf("p", fullName):   dispatch(1, "c1") + dispatch(3, "gone") + plan(5, command("last")),
		logOf("c1", shortName): strings.Replace(dispatch(1, "c2"), `"helper"`, `"\"helper\""`, 1),
		logOf("c2", fullName):  plan(1, command("deep")) + dispatch(3, "p"),
	})
	wantOutline(t, run, "helper: ok", "helper: ok", "deep: unknown", "helper: ok", "helper: ok", "last: unknown",
		logOf("p", fullName)+":3: the log of subagent gone (helper) is not in brain/gone/"+logsDir)
	if summary := run.Summary(); len(summary.Subagents) != 3 || summary.ToolCalls != 3 {
		t.Errorf("got %+v", summary)
	}
}

func TestDispatchWithoutAnID(t *testing.T) {
	two := `{"name":"invoke_subagent","args":{"Subagents":[{"Role":"a"},{"Role":"b"}]}}`
	for log, want := range map[string]int{
		plan(1, two): 2,
		plan(1, two) + failed(2, "user denied permission"):                                           0,
		plan(1, command("cat")) + done(2, `Created the following subagent: {"conversationId": "x"}`): 0,
	} {
		if run := readLog(t, log); len(run.Gaps()) != want || len(run.Summary().Subagents) != want {
			t.Errorf("%s: got %v, want %d missing subagents", log, run.Gaps(), want)
		}
	}
}

func TestTwinLogs(t *testing.T) {
	short := input() + plan(1, command(`"first"`)) + plan(3, command("\"make tea && \n<truncated 9 bytes>"))
	for name, test := range map[string]struct {
		named, full string
		want        []string
	}{
		"the full log fills a cut":   {shortName, input() + plan(1, command("first")) + plan(3, command("make tea && x")), []string{"first: unknown", "make tea && x: unknown"}},
		"the full log lacks history": {fullName, plan(3, command("make tea && x")), []string{"first: unknown", "make tea && x: unknown"}},
		"another conversation":       {shortName, input() + plan(3, command("make coffee")), []string{"first: unknown", "make tea && : unknown (cut)"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutline(t, readFS(t, test.named, map[string]string{shortName: short, fullName: test.full}), test.want...)
		})
	}
}

func TestChunks(t *testing.T) {
	live := plan(3, command("b")) + done(4, "")
	whole := input() + plan(1, command("a")) + done(2, "") + live
	contents := map[string]string{logOf("p", fullName): live}
	wantOutline(t, readFS(t, logOf("p", fullName), contents), "b: ok", logOf("p", fullName)+": the log begins at step 3")

	contents[logOf("p", "chunks/transcript_full/00000000.jsonl")] = whole[:200]
	contents[logOf("p", "chunks/transcript_full/00000001.jsonl")] = whole[200 : len(whole)-20]
	wantOutline(t, readFS(t, logOf("p", fullName), contents), "a: ok", "b: ok")
}

func TestLatest(t *testing.T) {
	oldestFirst := []string{"antigravity/" + logOf("old", fullName), "antigravity-cli/" + logOf("p", shortName), "antigravity-cli/" + logOf("c", fullName)}
	home := t.TempDir()
	gemini := filepath.Join(home, ".gemini")
	testenv.Write(t, gemini, map[string]string{
		oldestFirst[0]: input(), oldestFirst[1]: dispatch(1, "c"), oldestFirst[2]: input(), "antigravity/" + logOf("empty", fullName): "",
	})
	for i, name := range oldestFirst {
		at := time.Date(2026, 11, 2, 9, i, 0, 0, time.UTC)
		if err := os.Chtimes(filepath.Join(gemini, name), at, at); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Latest(t.Context(), home); err != nil || got != filepath.Join(gemini, oldestFirst[1]) {
		t.Errorf("got %q, %v; want the parent of the newest log", got, err)
	}
	if _, err := Latest(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "no Antigravity transcript") {
		t.Errorf("got %v", err)
	}
}
