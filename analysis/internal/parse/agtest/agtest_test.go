package agtest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type noFiles struct{ model.FS }

func (noFiles) Stat(string) model.Entry { return model.Entry{Presence: model.Missing} }

func parse(src string) *model.File {
	f := &model.File{FileInfo: model.FileInfo{Workspace: "/w"}, Format: agtest.Format(), Text: src, Doc: tree.ParseYAML(src, text.Span{End: len(src)})}
	f.SchemaErrors = tree.Check(f.Doc.Root, f.Format.Schema)
	Parse(f, &model.Env{FS: noFiles{}, Target: antigravity.DefaultTarget()})
	return f
}

func oneCase(keys string) string { return "cases:\n  - {name: n, " + keys + "}\n" }

// Each row is a case with one mistake, which must give exactly one message.
var mistakes = []struct{ keys, want string }{
	{`expect: {decision: deny}`, "does not say what to test"},
	{`evnt: Stop, expect: {decision: stop}`, `did you mean "event"`},
	{`event: Stop`, "expects nothing"},
	{`event: Stop, expect: {}`, "expects nothing"},
	{`event: Stop, expect: null`, "not null"},
	{`event: Stop, expekt: {decision: stop}`, `did you mean "expect"`},
	{`event: Stop, expect: {decison: stop}`, `did you mean "decision"`},
	{`event: Stop, expect: {decision: null}`, "not null"},
	{`event: Stop, expect: {decision: stop, decision: stop}`, "appears again"},
	{`event: Stop, expect: {decision: deny}`, `"deny" is not a decision of Stop`},
	{`event: Stop, expect: {decision: block}`, `"continue" for Stop`},
	{`event: PostToolUse, expect: {decision: allow}`, "PostToolUse has no decision"},
	{`event: Stp, tool: run_command, each: [{a: b}], expect: {decision: stop}`, `did you mean "Stop"`},
	{`event: Stop, tool: run_command, expect: {decision: stop}`, "not about a tool call"},
	{`event: Stop, each: [{a: b}], expect: {decision: stop}`, "calls no tool"},
	{`event: PreToolUse, each: [], expect: {decision: ask}`, `"each" is empty`},
	{`event: Stop, run: ls, expect: {decision: stop}`, "a case tests one thing"},
	{`event: Stop, root: /w, expect: {decision: stop}`, `it goes with "transcript"`},
	{`event: Stop, expect: {max-steps: 3}`, `"max-steps" has no effect beside "event"`},
	{`event: Stop, hook: "", expect: {decision: stop}`, "empty string"},
	{`event: Stop, parallel: 0, expect: {decision: stop}`, "from 1 to 32"},
	{`event: Stop, env: {"A=B": c}, expect: {decision: stop}`, "cannot be an environment variable"},
	{`event: Stop, mocks: {bin/curl: {}}, expect: {decision: stop}`, "cannot be mocked"},
	{`event: Stop, mocks: {curl: {stdot: x}}, expect: {decision: stop}`, `did you mean "stdout"`},

	{`run: ls, expect: {stdout: {}}`, `"stdout" is empty`},
	{`run: ls, expect: {stdout: []}`, "must be a string or an object"},
	{`run: ls, expect: {stdout: {contains: ""}}`, "empty string"},
	{`run: ls, expect: {stdout: {lacks: []}}`, `"lacks" is empty`},
	{`run: ls, expect: {stdout: {lacks: [a, null]}}`, "not null"},
	{`run: ls, expect: {stdout: {json: null}}`, "not null"},
	{`run: ls, expect: {stdout: {contans: a}}`, `did you mean "contains"`},
	{`run: ls, expect: {stdout: {matches: "a(?=b)"}}`, "not a valid regular expression"},
	{`run: ls, expect: {stdout: {lines: -1}}`, "at least 0"},
	{`run: ls, expect: {calls: {}}`, `"calls" is empty`},
	{`run: ls, expect: {calls: {curl: {}}}`, `"curl" is empty`},
	{`run: ls, expect: {calls: {curl: {times: {min: 0}}}}`, "checks nothing"},
	{`run: ls, expect: {calls: {curl: {times: {min: 2, max: 1}}}}`, "no count fits"},
	{`run: ls, expect: {files: {a: {}}}`, `"a" is empty`},
	{`run: ls, expect: {files: {a: null}}`, "not null"},
	{`run: ls, expect: {files: {"a[": {count: 0}}}`, "not a valid glob"},
	{`run: ls, expect: {decision: deny}`, `has no effect beside "run"`},
	{`run: ls, retries: 2, expect: {exit: 0}`, `compared with "golden"`},
	{`run: ls, timeout: soon, expect: {exit: 0}`, "not a length of time"},

	{`run: ls, files: {../x: a}, expect: {exit: 0}`, `"../x" is outside the workspace`},
	{`run: ls, files: {a/../../x: a}, expect: {exit: 0}`, "outside the workspace"},
	{`run: ls, files: {/etc/x: a}, expect: {exit: 0}`, "outside the workspace"},
	{`run: ls, files: {'..\x': a}, expect: {exit: 0}`, "outside the workspace"},
	{`run: ls, files: {'C:\x': a}, expect: {exit: 0}`, "outside the workspace"},
	{`run: ls, files: {~/x: a}, expect: {exit: 0}`, "outside the workspace"},
	{`run: ls, files: {"${home}/../x": a}, expect: {exit: 0}`, "outside the workspace"},
	{`run: ls, files: {.: null}, expect: {exit: 0}`, "does not name a file"},
	{`run: ls, expect: {files: {"${workspce}/x": {count: 0}}}`, "holds a variable"},
	{`transcript: ../t.jsonl, expect: {max-steps: 1}`, "outside the workspace"},
	{`output: a, expect: {golden: ../b}`, "outside the workspace"},
	{`policy: "../p.py:x", expect: {decision: deny}`, "outside the workspace"},

	{`steps: [], expect: {exit: 0}`, `"steps" is empty`},
	{`steps: [{event: Stop}, {event: Stop}]`, "expects nothing"},
	{`steps: [{event: Stop, expect: {}}, {event: Stop, expect: {decision: stop}}]`, `"expect" is empty`},
	{`steps: [{event: Stop, expect: {decision: stop}}], expect: {}`, `"expect" is empty`},
	{`steps: [{expect: {decision: stop}}]`, "does not say what to do"},
	{`steps: [{run: ls}], expect: {decision: stop}`, `has no effect beside "run"`},
	{`parallel: 2, steps: [{event: Stop, expect: {decision: stop}}]`, "put it on a step"},
	{`hook: gate, steps: [{run: ls, expect: {exit: 0}}]`, "no step has an event"},

	{`transcript: t, expect: {never-ran: []}`, `"never-ran" is empty`},
	{`transcript: t, expect: {used: [{}]}`, `an item of "used" is empty`},
	{`transcript: t, expect: {never-ran: [run_comand]}`, `did you mean "run_command"`},
	{`transcript: t, expect: {never-ran: [{tool: run_command, times: 2}]}`, `under "used"`},
	{`output: a, expect: {golden: b, tolerance: 5}`, "from 0 to 1"},
	{`output: a, expect: {shape: any, tolerance: 0.1}`, `without "golden"`},
	{`output: a, retries: 1, expect: {golden: b}`, `"retries" has no effect`},
	{`output: a, run: ls, expect: {exit: 0}`, "not compared with anything"},
	{`output: a, expect: {shape: {a: strng}}`, `did you mean "string"`},
	{`output: a, expect: {shape: {a: [string, number]}}`, "holds one shape"},
	{`output: a, expect: {shape: {}}`, `"shape" is empty`},
	{`output: a, normalize: [{pattern: "("}], expect: {golden: b}`, "not a valid regular expression"},
	{`policy: p.py, expect: {decision: deny}`, "does not name a policy"},
	{`policy: "p.py:x", expect: {decision: force_ask}`, "not a decision of a policy"},
	{`suite: nightly, expect: {max-age: 24}`, "not a length of time"},
}

func TestEachMistakeGivesOneMessage(t *testing.T) {
	files := map[string]string{
		"":                                      "no cases",
		"version: 1":                            `"cases" is missing`,
		"cases: []":                             `"cases" is empty`,
		"cases: [{run: ls, expect: {exit: 0}}]": `"name" is missing`,
		"version: 2\n" + oneCase("run: ls, expect: {exit: 0}"): "version 2",
	}
	for _, m := range mistakes {
		files[oneCase(m.keys)] = m.want
	}
	for src, want := range files {
		if err := parse(src).Err("a"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\ngives %v\nwant one message with %s", src, err, want)
		}
	}
}

func TestKinds(t *testing.T) {
	for keys, want := range map[string]model.CaseKind{
		`event: PostToolUse, mocks: {curl: null}, expect: {reply: {json: {}}}`:                 model.HookCase,
		`event: Stop, steps: [{}, {payload: {executionNum: 1}}], expect: {decision: stop}`:     model.HookCase,
		`steps: [{event: Stop}, {run: ls, expect: {stdout: ""}}]`:                              model.RunCase,
		`sidecar: patrol, timeout: 5, expect: {files: {"${home}/a": {count: {max: 2}}}}`:       model.RunCase,
		`transcript: "runs/*.jsonl", expect: {writes-within: [], never-ran: [Skill, mcp_a_b]}`: model.TranscriptCase,
		`run: ls, retries: 2, expect: {golden: g, tolerance: 0.5, exit: 1}`:                    model.GoldenCase,
		`output: a.json, expect: {shape: {a: [{b: null}], c: {}}}`:                             model.GoldenCase,
		`policy: "p.py:make", each: [{CommandLine: ls}], expect: {decision: ask}`:              model.PolicyCase,
		`suite: nightly, expect: {target: staging}`:                                            model.SuiteCase,
	} {
		f := parse(oneCase(keys))
		if err := f.Err("a"); err != nil {
			t.Errorf("%s: %v", keys, err)
		} else if got := f.Cases()[0].Kind; got != want {
			t.Errorf("%s is of kind %d, want %d", keys, got, want)
		}
	}
}

func TestStepsTakeDefaultsAndSetupFromTheirCase(t *testing.T) {
	f := parse(oneCase(`event: PreToolUse, tool: edit_file, env: {A: case}, expect: {files: {"${workspace}/a/./b": x}},
    steps: [{env: {A: step}}, {tool: write_file}, {event: Stop, expect: {decision: stop}}]`))
	var got []string
	for _, s := range f.Cases()[0].Steps {
		got = append(got, s.Event.Name+" "+s.Tool+" "+strings.Join(s.Setup.Env, ","))
		for _, e := range s.Expect {
			got = append(got, "decision "+strings.Join(e.Decisions, ","))
			for _, files := range e.Files {
				got = append(got, "file "+files.Pattern)
			}
		}
	}
	want := []string{"PreToolUse edit_file A=case,A=step", "PreToolUse write_file ", "Stop  ", "decision stop", "decision ", "file a/b"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDurations(t *testing.T) {
	for written, want := range map[string]time.Duration{"90m": 90 * time.Minute, "7d": 168 * time.Hour, "1d12h": 36 * time.Hour} {
		if got := parse(oneCase("suite: s, expect: {max-age: " + written + "}")).Cases()[0].Suite.MaxAge; got != want {
			t.Errorf("%s is %v, want %v", written, got, want)
		}
	}
}

func TestReferencesCoverThePathAlone(t *testing.T) {
	f := parse(oneCase(`policy: "${workspace}/safety/p.py:policies", expect: {decision: deny}`))
	r := f.References[0]
	if got := text.Apply(f.Text, []text.Edit{r.Rewrite("q.py")}); r.Span.In(f.Text) != "safety/p.py" || !strings.Contains(got, `"${workspace}/q.py:policies"`) {
		t.Errorf("the reference covers %q, and a rename gives %s", r.Span.In(f.Text), got)
	}
}

func TestHugeRegexpsAreRefused(t *testing.T) {
	pattern := strings.Repeat("(abcdefghij){1000}", 60)
	if err := parse(oneCase(`run: ls, expect: {stdout: {matches: "` + pattern + `"}}`)).Err("a"); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}

// A key that no subject takes could be completed in an editor, and never used.
func TestEveryKeyOfTheShapeHasASubject(t *testing.T) {
	shape := agtest.Format().Schema.Field("cases").Schema.Items
	for _, field := range slices.Concat(shape.Fields, shape.Field("expect").Schema.Fields) {
		if field.Doc == "" || !slices.ContainsFunc(agtest.Subjects, func(s agtest.Subject) bool {
			s, _ = agtest.SubjectOf(func(key string) bool { return key == s.Key }, true)
			return subjects[s.Key].kind != 0 && (s.Takes(field.Name) || s.Expects(field.Name))
		}) {
			t.Errorf("%q goes with no subject, or has no documentation", field.Name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, m := range mistakes {
		f.Add(oneCase(m.keys))
	}
	f.Fuzz(func(t *testing.T, src string) {
		file := parse(src)
		for _, r := range file.Invalid {
			_ = r.Span.In(src)
		}
		if file.Err("a") != nil {
			return
		}
		if len(file.Cases()) == 0 {
			t.Fatal("a file without cases was accepted")
		}
		for _, c := range file.Cases() {
			for _, s := range c.Steps {
				if s.Event == nil && s.Run == "" && s.Sidecar == nil && c.Kind != model.PolicyCase {
					t.Fatal("a step that does nothing was accepted")
				}
			}
		}
	})
}
