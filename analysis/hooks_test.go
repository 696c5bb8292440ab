package analysis_test

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/linttest"
	"github.com/aglint/aglint/internal/lint/session"
)

// hooksEditor holds a workspace whose hooks.json is an unsaved buffer.
type hooksEditor struct {
	session.Session
	path string
}

func openHooks(t testing.TB, c *linttest.Case) hooksEditor {
	t.Helper()
	layout := c.Write(t)
	s := analysis.Open(session.Options{Dir: layout.Work, Home: layout.Home, Incremental: true})
	if _, err := s.Load(context.Background(), layout.Work); err != nil {
		t.Fatal(err)
	}
	return hooksEditor{s, filepath.Join(layout.Work, ".agents", "hooks.json")}
}

func openEmptyHooks(t testing.TB) hooksEditor {
	return openHooks(t, &linttest.Case{Files: []linttest.File{{Name: ".agents/hooks.json", Text: "{}"}, {Name: "gate.sh", Text: "#!/bin/sh\n"}}})
}

func (e hooksEditor) check(src string) *session.Result {
	e.SetBuffer(e.path, src)
	return e.Result(e.path)
}

func TestHookModel(t *testing.T) {
	e := openEmptyHooks(t)
	hooks := e.check(`{
		"a": {"stop": [{"command": "dropped"}], "STOP": [{"command": "sh ../gate.sh", "Timeout": 5}], "Stpo": [{"command": "unknown"}]},
		"b": {"enabled": false, "PreToolUse": [{"matcher": "browser_.*", "hooks": [{"command": "off"}]}, {"command": "stranded"}]}
	}`).File.Hooks()
	if len(hooks.Handlers) != 2 || hooks.Discarded {
		t.Fatalf("got %+v", hooks)
	}
	stop, tool := hooks.Handlers[0], hooks.Handlers[1]
	if stop.Timeout != 5*time.Second || !stop.Scripts[0].Exists() || filepath.Base(stop.Scripts[0].Path) != "gate.sh" {
		t.Errorf("got %+v", stop)
	}
	if tool.Hook.Enabled || tool.Timeout != 30*time.Second || !tool.Matches("browser_input") || tool.Matches("open_browser_url") {
		t.Errorf("got %+v", tool)
	}
}

func TestWhatDiscardsAHooksFile(t *testing.T) {
	e := openEmptyHooks(t)
	for src, want := range map[string]bool{
		`[]`:                                  true,
		`{"version": 1}`:                      true,
		`{"a": {},}`:                          true,
		`{"Stop": []}`:                        true,
		`{"a": {"Stop": [{"hooks": []}]}}`:    true,
		`{"a": {"Stop": [{"cmd": "x"}]}}`:     true,
		`{"a": {"Stop": [{"type": "http"}]}}`: true,
		`{"a": {"Stop": [{"command": "x", "model": "m"}]}}`:   true,
		`{"a": {"Stop": [{"command": "x", "timeout": 1.0}]}}`: true,
		"\uFEFF{}":                                             false,
		`{"a": {"Stpo": [1]}}`:                                 false,
		`{"hooks": {"a": {"Stop": 1}}}`:                        false,
		`{"a": {"PreToolUse": [{"command": "x"}]}}`:            false,
		`{"a": {"Stop": [{"type": "prompt", "prompt": "x"}]}}`: false,
	} {
		if got := e.check(src).File.Hooks().Discarded; got != want {
			t.Errorf("%s: discarded is %v", src, got)
		}
	}
}

// leftToTheAuthor has no fix, since removing a key such as "async" would not do what it asked for.
const leftToTheAuthor = "hook-key-ignored"

func TestHookMigrations(t *testing.T) {
	for _, c := range linttest.Cases(t, "../testdata/migrations/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			if slices.ContainsFunc(c.Files, func(f linttest.File) bool { return strings.HasSuffix(f.Name, ".py") }) {
				testenv.Program(t, "python3")
			}
			e := openHooks(t, c)
			fixed, _ := e.Fixed(e.path, true)
			if diff := cmp.Diff(c.Want, fixed); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			for _, f := range e.check(fixed).Findings {
				if f.Rule != leftToTheAuthor {
					t.Errorf("left after fixing: %s", f.Message)
				}
			}
		})
	}
}

// pastedHooks writes a hooks.json in which every mistake has a fix. Each command holds a mark of its own.
type pastedHooks struct {
	*rapid.T
	lineBreak string
	marks     int
}

func (g *pastedHooks) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.T, "")
}

func (g *pastedHooks) some(least, most int, item func() string) (items []string) {
	for range rapid.IntRange(least, most).Draw(g.T, "") {
		items = append(items, item())
	}
	return items
}

func (g *pastedHooks) collection(brackets string, items ...string) string {
	items = slices.DeleteFunc(items, func(item string) bool { return item == "" })
	if brackets == "{}" {
		items = rapid.Permutation(items).Draw(g.T, "")
	}
	lineBreak := g.oneOf(g.lineBreak, "")
	body := lineBreak + strings.Join(items, ","+lineBreak)
	return brackets[:1] + strings.ReplaceAll(body, "\n", "\n  ") + lineBreak + brackets[1:]
}

func (g *pastedHooks) matcher() string {
	return g.oneOf("", `"matcher": "*"`, `"matcher": "Bash"`, `"matcher": "^(Edit|Write|MultiEdit)$"`, `"matcher": "Read|apply_patch"`,
		`"matcher": "view_file\\|run_comand"`, `"matcher": "mcp__a__b|mcp__c__.*"`, `"matcher": "browser_*|Grep, Glob"`)
}

func (g *pastedHooks) handler(extra string) string {
	g.marks++
	command := g.oneOf("true", "sh gate.sh", `\"$CLAUDE_PROJECT_DIR\"/gate.sh`, "cd $GEMINI_PROJECT_DIR && ./gate.sh", "[[ -f x ]] && sh gate.sh")
	return g.collection("{}", fmt.Sprintf(`"command": "%s mark%dx"`, command, g.marks), extra,
		g.oneOf("", `"type": "command"`, `"type": "Command"`), g.oneOf("", `"timeout": 5000`, `"timeout": "10"`), g.oneOf("", `"name": "n"`, `"async": true`))
}

func (g *pastedHooks) entry() string {
	if rapid.Bool().Draw(g.T, "") {
		return g.handler(g.matcher())
	}
	return g.collection("{}", g.matcher(), `"hooks": `+g.collection("[]", g.some(0, 2, func() string { return g.handler("") })...))
}

func (g *pastedHooks) events() []string {
	return g.some(1, 4, func() string {
		name := g.oneOf("PreToolUse", "preToolUse", "PreToolUs", "BeforeTool", "beforeShellExecution", "beforeMCPExecution", "afterFileEdit",
			"PostToolUse", "Stop", "stop", "Stpo", "SubagentStop", "AfterAgent", "UserPromptSubmit", "session_start")
		return `"` + name + `": ` + g.collection("[]", g.some(0, 2, g.entry)...)
	})
}

func (g *pastedHooks) file() string {
	hook := func() string { return g.collection("{}", append(g.events(), g.oneOf("", `"description": "d"`))...) }
	members := []string{g.oneOf("", `"version": 1`, `"$schema": "s"`), g.oneOf("", `"permissions": {"allow": []}`), g.oneOf("", `"main": {}`)}
	for _, name := range []string{"hooks", "guard"} {
		switch g.oneOf("absent", "named", "wrapper", "inner wrapper", "bare") {
		case "named":
			members = append(members, `"`+name+`": `+hook())
		case "wrapper":
			members = append(members, `"`+name+`": `+g.collection("{}", `"main": `+hook(), `"guard": `+hook()))
		case "inner wrapper":
			members = append(members, `"`+name+`": `+g.collection("{}", append(g.events(), `"hooks": `+hook())...))
		case "bare":
			members = append(members, g.events()...)
		}
	}
	return g.collection("{}", members...)
}

func TestHookFixesConvergeAndLoseNoHandler(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	e, mark := openEmptyHooks(t), regexp.MustCompile(`mark\d+x`)
	rapid.Check(t, func(t *rapid.T) {
		g := &pastedHooks{T: t}
		g.lineBreak = g.oneOf("\n", "\r\n", " ")
		src := g.file()
		e.check(src)
		safely, _ := e.Fixed(e.path, false)
		fixed, _ := e.Fixed(e.path, true)
		if after := e.check(safely); after.File.Doc.Broken() || len(mark.FindAllString(safely, -1)) != g.marks {
			t.Fatalf("safe fixes turned\n%s\ninto\n%s", src, safely)
		}
		after := e.check(fixed)
		for _, f := range after.Findings {
			if f.Rule != leftToTheAuthor {
				t.Fatalf("%s: %s\nafter fixing\n%s\ninto\n%s", f.Rule, f.Message, src, fixed)
			}
		}
		loaded := map[string]bool{}
		for _, h := range after.File.Hooks().Handlers {
			loaded[mark.FindString(h.Command.Text)] = true
		}
		if len(loaded) != g.marks || len(after.File.Hooks().Handlers) != g.marks || len(after.Crashes) > 0 {
			t.Fatalf("%d of %d handlers load (crashes: %v) after fixing\n%s\ninto\n%s", len(loaded), g.marks, after.Crashes, src, fixed)
		}
	})
}

func FuzzHooks(f *testing.F) {
	for _, pattern := range []string{"../testdata/migrations/*.txtar", "../testdata/rules/hook-*/*.txtar"} {
		for _, c := range linttest.Cases(f, pattern) {
			for _, file := range c.Files {
				if strings.HasSuffix(file.Name, "hooks.json") {
					f.Add(file.Text)
				}
			}
		}
	}
	e := openEmptyHooks(f)
	f.Fuzz(func(t *testing.T, src string) {
		before := e.check(src)
		fixed, _ := e.Fixed(e.path, true)
		if crashes := slices.Concat(before.Crashes, e.check(fixed).Crashes); len(crashes) > 0 {
			t.Fatal(crashes)
		}
	})
}

// BenchmarkHookGroups shows that the cost of a group does not grow with their number.
func BenchmarkHookGroups(b *testing.B) {
	for _, n := range []int{10, 1000} {
		groups := make([]string, n)
		for i := range groups {
			groups[i] = fmt.Sprintf(`{"matcher": "run_command|mcp_s%d_.*|call_mcp_tool", "hooks": [{"command": "sh ../gate.sh %d"}]}`, i, i)
		}
		src := `{"a": {"PreToolUse": [` + strings.Join(groups, ",\n") + `]}}`
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			e := openEmptyHooks(b)
			for i := 0; b.Loop(); i++ {
				e.check(src + strings.Repeat(" ", i%2))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/group")
		})
	}
}
