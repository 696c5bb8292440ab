package scheduler

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestHooksAreCheckedOnlyWhenAllRanAndWereValid(t *testing.T) {
	const stop = `"stop": {"Stop": [{"command": "sh hooks/stop.sh"}]}`
	for _, c := range []struct {
		name, file, content string
		budget              time.Duration
		want, cause         string
	}{
		{name: "valid", file: "README.md", want: "Hooks checked: 1 handler and 1 hook case passed"},
		{name: "a crash", file: "tools/lib.sh", content: "exit 1", want: "Hooks: 2 failed", cause: "exits with status 1"},
		{name: "a misspelt program", file: "tools/lib.sh", content: "jqq . || true", want: "Hooks: 1 failed, 1 passed", cause: `"jqq"`},
		{name: "a misspelt program that is not heard", file: "tools/lib.sh", content: "jqq . 2>/dev/null || true", want: "Hooks: 1 failed, 1 passed", cause: `"jqq"`},
		{name: "a misspelt program that is not reached", file: "tools/lib.sh", content: "if [ -f absent ]; then jqq . 2>/dev/null; fi", want: "Hooks checked: 1 handler and 1 hook case passed"},
		{name: "a missing script whose failure is ignored", file: hooksFile, content: `{` + stop + `, "b": {"Stop": [{"command": "sh hooks/absent.sh || true"}]}}`,
			want: "Hooks: 1 failed, 2 passed", cause: "absent.sh"},
		{name: "a fault on a branch that only reading finds", file: "tools/lib.sh", content: "if [ -f absent ]; then echo '{\"verdict\": 1}'; fi", want: "Hooks: 1 failed, 1 passed", cause: "verdict"},
		{name: "a program that is not installed", file: "tools/lib.sh", content: "no-such-program", want: "Hooks: 2 not checked", cause: "not installed"},
		{name: "an endless script", file: "tools/lib.sh", content: "sleep 60", budget: 200 * time.Millisecond, want: "Hooks: 2 not checked"},
		{name: "a missing script", file: hooksFile, content: `{"stop": {"Stop": [{"command": "sh hooks/absent.sh"}]}}`, want: "Hooks: 2 failed", cause: "absent.sh"},
		{name: "a discarded file", file: hooksFile, content: `{` + stop + `,}`, want: "Hooks: 2 failed", cause: "comma"},
		{name: "a misspelt event", file: hooksFile, content: `{` + stop + `, "b": {"PreToolUs": []}}`, want: "Hooks: 1 failed, 2 passed", cause: "PreToolUs"},
		{name: "an unknown event", file: hooksFile, content: `{` + stop + `, "b": {"Harvest": [{"command": "true"}]}}`, want: "Hooks: 1 not checked, 2 passed"},
		{name: "a disabled hook", file: hooksFile, content: `{` + stop + `, "b": {"enabled": false, "Stop": [{"command": "false"}]}}`, want: "Hooks checked: 1 handler and 1 hook case passed"},
		{name: "a guard that denies everything", file: hooksFile, want: "Hooks: 1 failed, 2 passed", cause: "denies every",
			content: `{` + stop + `, "b": {"PreToolUse": [{"matcher": "*", "hooks": [{"command": "echo '{\"decision\":\"deny\"}'"}]}]}}`},
		{name: "a malformed case", file: casesFile, content: "cases: [{name: a, event: Stop, expect: {decison: stop}}]", want: "Hooks: 1 failed, 1 passed", cause: "has an error"},
		{name: "other cases", file: casesFile, content: `cases: [{name: a, run: "false", expect: {exit: 0}}]`, want: "Hooks checked: 1 handler passed; 1 other case not run (use aglint test)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{hooksFile: `{` + stop + `}`, "tools/lib.sh": "true"}
			files[c.file] = c.content
			w := open(t, files)
			if w.Overview().Checked() {
				t.Error("hooks were checked before they ran")
			}
			w.run(Options{Budget: c.budget})
			got := w.Overview()
			if got.String() != c.want || got.Checked() != strings.HasPrefix(c.want, "Hooks checked") {
				t.Fatalf("got %q, want %q: %+v", got, c.want, got)
			}
			if problems := slices.Concat(got.Failed, got.Unchecked); c.cause != "" && !strings.Contains(problems[0].Cause, c.cause) {
				t.Errorf("the cause is %q, want %q in it", problems[0].Cause, c.cause)
			}
			if w.Retire(w.path(".agents/hooks/stop.sh")); w.Overview().Checked() {
				t.Error("hooks are still checked after an edit")
			}
		})
	}
}
