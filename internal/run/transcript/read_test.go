package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func line(index int, source, typ, status, fields string) string {
	return fmt.Sprintf(`{"step_index":%d,"source":%q,"type":%q,"status":%q,"created_at":"2026-11-02T09:00:00Z",%s}`+"\n", index, source, typ, status, fields)
}

func input() string {
	return line(0, "USER_EXPLICIT", "USER_INPUT", "DONE", `"content":"go"`)
}

func plan(index int, calls ...string) string {
	return line(index, "MODEL", "PLANNER_RESPONSE", "DONE", `"tool_calls":[`+strings.Join(calls, ",")+`]`)
}

func done(index int, content string) string {
	return line(index, "MODEL", "GENERIC", "DONE", `"content":`+quote(content))
}

func failed(index int, message string) string {
	return line(index, "MODEL", "GENERIC", "ERROR", `"error":`+quote(message))
}

func use(tool, arg, value string) string {
	return fmt.Sprintf(`{"name":%q,"args":{%q:%s}}`, tool, arg, quote(value))
}

func command(value string) string { return use("run_command", "CommandLine", value) }

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

func readFS(t testing.TB, name string, contents map[string]string) *Run {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range contents {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	run, err := Read(t.Context(), fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func readLog(t testing.TB, log string) *Run {
	t.Helper()
	return readFS(t, "log.jsonl", map[string]string{"log.jsonl": log})
}

// outline has a line for each call and each gap.
func outline(run *Run) []string {
	var lines []string
	for call := range run.Calls() {
		subject := call.subject()
		s := fmt.Sprintf("%s: %s", subject.Value, call.Outcome)
		if call.Exit != nil {
			s += fmt.Sprint(" ", *call.Exit)
		}
		if subject.Cut {
			s += " (cut)"
		}
		lines = append(lines, s)
	}
	for _, gap := range run.Gaps() {
		lines = append(lines, gap.String())
	}
	return lines
}

func wantOutline(t *testing.T, run *Run, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, outline(run)); diff != "" {
		t.Error(diff)
	}
}

func TestOutcomes(t *testing.T) {
	const times = "Created At: 2026-11-02T10:00:03+01:00\nCompleted At: 2026-11-02T10:00:04+01:00\n"
	running := line(2, "MODEL", "RUN_COMMAND", "RUNNING", `"content":"Tool is running as a background task with task id: c1/task-2\nTask"`)
	for name, test := range map[string]struct{ result, want string }{
		"June success":       {done(2, times+"\n\t\tThe command completed successfully.\nCommand exited with code 9."), "ok 0"},
		"June failure":       {done(2, times+"\n\t\tThe command failed with exit code: 1\n"), "failed 1"},
		"August":             {done(2, times+"The command exited with code 3.\n"), "failed 3"},
		"November":           {done(2, times+times+"Command exited with code -1."), "failed -1"},
		"exit_code":          {line(2, "MODEL", "RUN_COMMAND", "DONE", `"exit_code":4`), "failed 4"},
		"tool error":         {failed(2, "Encountered error in step execution: no shell"), "failed"},
		"hook":               {failed(2, "tool call denied by pre-tool hook: no"), "denied"},
		"rule":               {failed(2, "Permission denied for command(a). Matches user-configured deny rule"), "denied"},
		"user, in content":   {line(2, "MODEL", "GENERIC", "ERROR", `"content":"user denied permission"`), "denied"},
		"quoted denial":      {done(2, "tool call denied by pre-tool hook: no"), "ok"},
		"printed denial":     {line(2, "MODEL", "GENERIC", "ERROR", `"content":"Command exited with code 1.\nuser denied permission"`), "failed 1"},
		"invalid":            {line(2, "SYSTEM", "ERROR_MESSAGE", "DONE", `"error":"invalid tool call error"`), "invalid"},
		"quota":              {line(2, "SYSTEM", "ERROR_MESSAGE", "DONE", `"error":"RESOURCE_EXHAUSTED"`), "unknown"},
		"note in the slot":   {line(2, "SYSTEM", "CHECKPOINT", "DONE", `"content":""`), "unknown"},
		"new result type":    {line(2, "MODEL", "TELEPORT", "DONE", `"extra":[{"a":null}]`), "ok"},
		"background":         {running, "background"},
		"written twice":      {running + done(2, "Command exited with code 0."), "ok 0"},
		"ran, then a denial": {done(2, "") + failed(2, "user denied permission"), "ok"},
		"background ends": {running + line(5, "SYSTEM", "SYSTEM_MESSAGE", "DONE",
			`"content":"[Message] sender=c1/task-2 content=Task id finished with result:\n\n\tThe command failed with exit code: 2"`), "failed 2"},
	} {
		t.Run(name, func(t *testing.T) { wantOutline(t, readLog(t, plan(1, command("a"))+test.result), "a: "+test.want) })
	}
}

func TestPairing(t *testing.T) {
	denied := func(index int) string { return failed(index, "user denied permission") }
	a, b := command("a"), command("b")
	for name, test := range map[string]struct {
		log  string
		want []string
	}{
		"absent result":       {plan(1, a, b) + denied(3), []string{"a: unknown", "b: denied"}},
		"result comes first":  {denied(2) + plan(1, a), []string{"a: denied"}},
		"another step's slot": {plan(1, a, a) + plan(2, b) + denied(3), []string{"a: unknown", "a: unknown", "b: denied"}},
		"undo":                {input() + plan(1, a) + done(2, "") + input() + plan(1, b) + denied(2), []string{"a: ok", "b: denied"}},
		"undo before a result": {
			input() + plan(1, a) + strings.ReplaceAll(input()+plan(1, a)+denied(2), "09:00", "09:05"), []string{"a: unknown", "a: denied"},
		},
		"copies": {plan(1, a) + plan(1, a) + done(2, "") + done(2, ""), []string{"a: ok"}},
		"fixture": {
			`{"type": "TOOL_CALL", "tool_calls": [` + a + "]}\n" + `{"source": "MODEL", "type": "TOOL_CALL", "tool_calls": [` + a + "]}",
			[]string{"a: unknown", "a: unknown"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantOutline(t, readLog(t, test.log), test.want...) })
	}
}

func TestArgumentEncoding(t *testing.T) {
	cut := func(value string) string {
		return line(1, "MODEL", "PLANNER_RESPONSE", "DONE", `"truncated_fields":["tool_calls"],"tool_calls":[`+command(value)+`]`)
	}
	for name, test := range map[string]struct{ file, log, want string }{
		"short":                 {shortName, plan(1, command(`"echo \"é\""`)), `echo "é": unknown`},
		"short, renamed":        {"a.jsonl", plan(1, command(`"ls"`)), "ls: unknown"},
		"fixture, short's name": {shortName, plan(1, command("ls")), "ls: unknown"},
		"full, by name":         {fullName, plan(1, command(`"ls"`)), `"ls": unknown`},
		"full, by a number":     {"a.jsonl", plan(1, `{"name":"run_command","args":{"CommandLine":"\"ls\"","Wait":5}}`), `"ls": unknown`},
		"marker in a full log":  {fullName, plan(1, command("\"a\n<truncated 9 bytes>")), "\"a\n<truncated 9 bytes>: unknown"},
		"cut":                   {shortName, cut("\"make\\ttea\n<truncated 900 bytes>"), "make\ttea: unknown (cut)"},
		"cut in an escape":      {shortName, cut("\"make\\u00\n<truncated 900 bytes>"), "make: unknown (cut)"},
		"cut after a backslash": {shortName, cut("\"a\\\"\\\n<truncated 900 bytes>"), "a\": unknown (cut)"},
		"marker in a whole one": {shortName, cut(`"a\n<truncated 9 bytes>"`), "a\n<truncated 9 bytes>: unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutline(t, readFS(t, test.file, map[string]string{test.file: test.log}), test.want)
		})
	}
}

func TestDamage(t *testing.T) {
	first, last := plan(1, command("a")), plan(3, command("b"))
	for name, test := range map[string]struct{ log, gap string }{
		"as Windows saves it": {"\uFEFF" + strings.ReplaceAll(first+"\n \n"+last, "\n", "\r\n"), ""},
		"no final line break": {first + strings.TrimSpace(last), ""},
		"unfinished":          {first + last + `{"step_index":4,"content":"a\`, "log.jsonl:3: the last line is unfinished"},
		"corrupt":             {first + "\n{\"step_index\":2,\"content\":\"a\n" + last, "log.jsonl:3: the line is corrupt (not a JSON object)"},
		"corrupt first line":  {"\x00\x00\n" + first + last, "log.jsonl:1: the line is corrupt (not a JSON object)"},
		"two on a line":       {first + strings.TrimSpace(first) + first + last, "log.jsonl:2: the line is corrupt (not a JSON object)"},
		"too deep":            {first + `{"a":` + strings.Repeat("[", 1e6) + "\n" + last, "log.jsonl:2: the line is corrupt (not a JSON object)"},
		"nameless call":       {first + plan(2, `{"tool":"run_command"}`) + last, "log.jsonl:2: the line has a tool call that cannot be read"},
		"mixed formats":       {first + last + assistant("m1", 1, bash("t1", "c")), "log.jsonl:3: the log changes to another product's format"},
	} {
		t.Run(name, func(t *testing.T) {
			want := []string{"a: unknown", "b: unknown"}
			if test.gap != "" {
				want = append(want, test.gap)
			}
			wantOutline(t, readLog(t, test.log), want...)
		})
	}
}

func TestManyCorruptLinesAreCounted(t *testing.T) {
	gaps := readLog(t, input()+strings.Repeat("x\n", 5000)).Gaps()
	if last := gaps[len(gaps)-1].String(); len(gaps) != 21 || last != "log.jsonl:22: this line and 4979 later ones are corrupt" {
		t.Errorf("%d gaps, ending in %q", len(gaps), last)
	}
}

func TestNotATranscript(t *testing.T) {
	for content, want := range map[string]string{
		"":                                     "it is empty",
		"# Notes\n":                            "one JSON object on each line",
		"[\n{\"name\": 1},\n2]":                "one JSON object on each line",
		`{"type":"user","name":""}`:            "no line is a step",
		"\xff\xfe{\x00":                        "UTF-16",
		`{"type":"session_meta","payload":{}}`: "Codex",
	} {
		_, err := Read(t.Context(), fstest.MapFS{"a": {Data: []byte(content)}}, "a")
		if !errors.Is(err, ErrNotTranscript) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestTokensAndSkills(t *testing.T) {
	counted := func(index int, calls string) string {
		return line(index, "MODEL", "PLANNER_RESPONSE", "DONE", `"input_tokens":10,"cache_read_tokens":100,"output_tokens":1,"tool_calls":[`+calls+`]`)
	}
	log := counted(1, use("view_file", "AbsolutePath", `C:\w\.agents\skills\plan\SKILL.md`)) + done(2, "") +
		counted(3, use("read_file", "Path", "/w/skills/absent/SKILL.md")) + failed(4, "no such file") +
		counted(5, use("write_file", "Path", "/w/skills/new/SKILL.md")) + done(6, "")
	summary := readLog(t, log).Summary()
	if !cmp.Equal(summary.Skills, []string{"plan"}) || *summary.Tokens != (Tokens{30, 3, 300, 0}) || summary.TokensPartial {
		t.Errorf("got %+v with %+v", summary, summary.Tokens)
	}
	if !readLog(t, log+plan(7)).Summary().TokensPartial {
		t.Error("a model call without counts goes unnoticed")
	}
	if tokens := readLog(t, plan(1)).Summary().Tokens; tokens != nil {
		t.Errorf("no counts became %+v", tokens)
	}
}
