package ide_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

const (
	caret       = "‸"
	hooksFile   = ".agents/hooks.json"
	skillFile   = ".agents/skills/sort-seeds/SKILL.md"
	ruleFile    = ".agents/rules/units.md"
	agentFile   = ".agents/agents/pruner.md"
	sidecarFile = "sidecars/patrol/sidecar.json"
	mcpFile     = ".agents/mcp_config.json"
	caseFile    = "a.agtest.yaml"
)

type desk struct {
	session.Session
	dir string
}

func newDesk(t testing.TB) desk {
	dir := testenv.Dir(t, map[string]string{
		".git/HEAD": "", ".agents/plugins/seeds/plugin.json": `{"name": "seeds"}`, ".agents/plugins/seeds/hooks.json": `{"notify": {}}`,
		".agents/hooks/gate.sh": "#!/bin/sh\n", ".agents/hooks/two words.sh": "#!/bin/sh\n", ".agents/top.sh": "#!/bin/sh\n",
		".agents/skills/sort-seeds/scripts/sort.sh": "#!/bin/sh\n", ".agents/skills/sort-seeds/frost dates.md": "May\n", "sidecars/patrol/run.sh": "#!/bin/sh\n",
	})
	s := analysis.Open(session.Options{Incremental: true})
	if _, err := s.Load(context.Background(), dir); err != nil {
		t.Fatal(err)
	}
	return desk{s, dir}
}

func (d desk) files(yield func(*model.File) bool) {
	for _, r := range d.Results() {
		if !yield(r.File) {
			return
		}
	}
}

// typeIn opens a file with some text, and returns it with the offset of its caret.
func (d desk) typeIn(name, typed string) (*session.Result, int, ide.Context) {
	path := filepath.Join(d.dir, filepath.FromSlash(name))
	d.SetBuffer(path, strings.Replace(typed, caret, "", 1))
	r := d.Result(path)
	return r, strings.Index(typed, caret), ide.Context{FS: d.FS(), Target: r.Target, Neighbours: d.files, Now: time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)}
}

var completions = []struct{ file, typed, pick, want, absent string }{
	{hooksFile, `{"a": {"Pre‸"}}`, "PreToolUse", "{\"a\": {\"PreToolUse\": [\n\t{\n\t\t\"matcher\": \"run_command\",\n\t\t\"hooks\": [{\"command\": \"\"}]\n\t}\n]}}", ""},
	{hooksFile, `{"a": {"stop": [], ‸}}`, "SessionStart", `{"a": {"stop": [], "SessionStart": [{"command": ""}]}}`, "Stop"},
	{hooksFile, "{\"a\": {\n\"St‸\n\"enabled\": true}}", "Stop", "{\"a\": {\n\"Stop\": [{\"command\": \"\"}],\n\"enabled\": true}}", "enabled"},
	{hooksFile, `{"a": {"Stp‸o": []}}`, "Stop", `{"a": {"Stop": []}}`, ""},
	{hooksFile, `{"a": {"Stop": [{"command": "x", ‸`, "timeout", `{"a": {"Stop": [{"command": "x", "timeout": 30`, "prompt"},
	{hooksFile, `{"a": {"Stop": [{"type": ‸}]}}`, "command", `{"a": {"Stop": [{"type": "command"}]}}`, ""},
	{hooksFile, `{"a": {"enabled": f‸}}`, "false", `{"a": {"enabled": false}}`, ""},
	{hooksFile, `{"a": {"Stop": [‸]}}`, `{"command": ""}`, `{"a": {"Stop": [{"command": ""}]}}`, ""},
	{hooksFile, `{‸}`, "new Stop hook", "{\"my-hook\": {\n\t\"Stop\": [{\"command\": \"\"}]\n}}", ""},
	{hooksFile, `{"a": {"PreToolUse": [{"matcher": "^(read_file|vi‸)$"}]}}`, "view_file", `{"a": {"PreToolUse": [{"matcher": "^(read_file|view_file)$"}]}}`, "read_file"},
	{hooksFile, `{"a": {"Stop": [{"command": "sh hooks/g‸ -v"}]}}`, "gate.sh", `{"a": {"Stop": [{"command": "sh hooks/gate.sh -v"}]}}`, "top.sh"},
	{hooksFile, `{"a": {"Stop": [{"command": "sh hooks/‸"}]}}`, "two words.sh", `{"a": {"Stop": [{"command": "sh hooks/'two words.sh'"}]}}`, ""},
	{hooksFile, `{"a": {"Stop": [{"command": "t‸"}]}}`, "top.sh", `{"a": {"Stop": [{"command": "./top.sh"}]}}`, "hooks.json"},
	{hooksFile, `{"a": {"Stop": [] ‸}}`, "enabled", `{"a": {"Stop": [], "enabled": false}}`, ""},
	{hooksFile, "{\"a\": {\"Stop\": []\n\"e‸\"}}", "enabled", "{\"a\": {\"Stop\": [],\n\"enabled\": false}}", ""},
	{hooksFile, `{"a": {"PreToolUs": [{"matcher": "vi‸"}]}}`, "view_file", `{"a": {"PreToolUs": [{"matcher": "view_file"}]}}`, ""},
	{ruleFile, "---\ntrigger: 'al‸\n---\n", "always_on", "---\ntrigger: 'always_on'\n---\n", ""},
	{agentFile, "---\ntools: [read_file, ru‸\n---\n", "run_command", "---\ntools: [read_file, run_command\n---\n", ""},
	{".aglint.yaml", "platforms: [‸", "linux", "platforms: [linux", ""},
	{".aglint.yaml", "overrides: [{paths: [a], r‸", "rules", "overrides: [{paths: [a], rules: {}", "paths"},
	{caseFile, "cases:\n  - event: Stop\n    expect: {decision: ‸\n", "stop", "cases:\n  - event: Stop\n    expect: {decision: stop\n", "deny"},
	{caseFile, "cases:\n  - event: PreToolUse\n    expect: {decision: ‸}\n", "deny", "cases:\n  - event: PreToolUse\n    expect: {decision: deny}\n", "stop"},
	{caseFile, "cases:\n  - event: PreToolUse\n    expect: {verdict: ‸}\n", "refused", "cases:\n  - event: PreToolUse\n    expect: {verdict: refused}\n", "deny"},
	{caseFile, "cases:\n  - event: PreToolUse\n    expect: {verdict: [asks, ‸]}\n", "refused", "cases:\n  - event: PreToolUse\n    expect: {verdict: [asks, refused]}\n", "deny"},
	{caseFile, "cases:\n  - event: PreToolUse\n    expect: {decision: [ask, ‸]}\n", "deny", "cases:\n  - event: PreToolUse\n    expect: {decision: [ask, deny]}\n", "stop"},
	{caseFile, "cases:\n  - event: PreToolUse\n    settings: {agentMode: ‸}\n", "auto", "cases:\n  - event: PreToolUse\n    settings: {agentMode: auto}\n", "strict"},
	{caseFile, "cases:\n  - hook: ‸\n", "notify", "cases:\n  - hook: notify\n", ""},
	{sidecarFile, `{"builtin": "schedule", "args": ["CRON_TZ=Europe/Li‸ 0 9 * * *"]}`, "Europe/Lisbon", `{"builtin": "schedule", "args": ["CRON_TZ=Europe/Lisbon 0 9 * * *"]}`, "0 9 * * *"},
	{sidecarFile, `{"builtin": "schedule", "args": ["TZ=UTC ‸"]}`, "0 3 * * *", `{"builtin": "schedule", "args": ["TZ=UTC 0 3 * * *"]}`, "UTC"},
	{sidecarFile, `{"builtin": "schedule", "args": [‸]}`, "0 3 * * *", `{"builtin": "schedule", "args": ["0 3 * * *"]}`, "run.sh"},
	{sidecarFile, `{"builtin": "schedule", "args": ["0 3 * * *", "agentapi", "‸"]}`, "send-message", `{"builtin": "schedule", "args": ["0 3 * * *", "agentapi", "send-message"]}`, ""},
	{sidecarFile, `{"command": "sh", "args": ["‸"]}`, "run.sh", `{"command": "sh", "args": ["run.sh"]}`, "0 3 * * *"},
	{sidecarFile, `{"restart_policy": "on‸`, "on-failure", `{"restart_policy": "on-failure"`, ""},
	{sidecarFile, `{"agent_permissions": {"access_grants": ["‸"]}}`, "command(…)", `{"agent_permissions": {"access_grants": ["command()"]}}`, ""},
	{mcpFile, `{"mcpServers": {"a": {"command": "x", "dis‸"}}}`, "disabledTools", `{"mcpServers": {"a": {"command": "x", "disabledTools": [""]}}}`, "command"},
	{skillFile, "---\nname: a\ndesc‸\n---\nBody\n", "description", "---\nname: a\ndescription: \n---\nBody\n", "name"},
	{skillFile, "---\r\nname: a\r\n‸\r\n---\r\n", "description", "---\r\nname: a\r\ndescription: \r\n---\r\n", "name"},
	{skillFile, "---\nname: a\nde‸", "description", "---\nname: a\ndescription: ", ""},
	{skillFile, "---\n---\nSee [dates](fr‸).", "frost dates.md", "---\n---\nSee [dates](frost%20dates.md).", "SKILL.md"},
	{skillFile, "---\n---\nRun `sh scripts/‸`.", "sort.sh", "---\n---\nRun `sh scripts/sort.sh`.", ""},
	{ruleFile, "---\ntrigger: ‸\n---\n", "always_on", "---\ntrigger: always_on\n---\n", ""},
	{agentFile, "---\ntools: [read_file, ru‸]\n---\n", "run_command", "---\ntools: [read_file, run_command]\n---\n", "command_status"},
	{agentFile, "---\ntools:\n  - read_file\n  - ‸\n---\n", "edit_file", "---\ntools:\n  - read_file\n  - edit_file\n---\n", ""},
	{".aglint.yaml", "version: 1\n‸", "exclude", "version: 1\nexclude: ['']", "version"},
	{".aglint.yaml", "rules:\n  json-syntax: note\n  hook-‸\n", "json-comment", "rules:\n  json-syntax: note\n  json-comment: \n", "json-syntax"},
	{".aglint.yaml", "rules: {json-syntax: wa‸}\n", "warning", "rules: {json-syntax: warning}\n", ""},
	{".aglint.yaml", "ignore:\n- rule: json-syntax\n  ‸\n- path: a\n", "path", "ignore:\n- rule: json-syntax\n  path: \n- path: a\n", "rule"},
	{caseFile, "cases:\n  - name: a\n    event: Pre‸\n", "PreToolUse", "cases:\n  - name: a\n    event: PreToolUse\n", ""},
	{caseFile, "cases:\n  - name: a\n  - ‸\n", "name", "cases:\n  - name: a\n  - name: \n", ""},
	{caseFile, "cases:\n  - tool: run_command\n    args:\n      Co‸\n", "CommandLine", "cases:\n  - tool: run_command\n    args:\n      CommandLine: \n", "Path"},
	{caseFile, "cases:\n  - {event: Stop, payload: {‸}}\n", "fullyIdle", "cases:\n  - {event: Stop, payload: {fullyIdle: }}\n", "toolCall"},
	{caseFile, "cases:\n  - steps:\n      - event: Stop\n        expect:\n          decision: ‸\n", "continue", "cases:\n  - steps:\n      - event: Stop\n        expect:\n          decision: continue\n", ""},
}

func TestCompletion(t *testing.T) {
	d := newDesk(t)
	for _, c := range completions {
		r, offset, ctx := d.typeIn(c.file, c.typed)
		items := ide.Complete(r.File, offset, ctx)
		find := func(label string) int {
			return slices.IndexFunc(items, func(i ide.Item) bool { return i.Label == label })
		}
		if find(c.absent) >= 0 {
			t.Errorf("%q offers %s", c.typed, c.absent)
		}
		if i := find(c.pick); i < 0 {
			t.Errorf("%q does not offer %s among %d items", c.typed, c.pick, len(items))
		} else if got := text.Apply(r.File.Text, append(items[i].Also, text.Edit{Span: items[i].Span, New: scaffold.PlainSnippet(items[i].Snippet)})); got != c.want {
			t.Errorf("%q with %s\n got: %q\nwant: %q", c.typed, c.pick, got, c.want)
		}
	}
}

func TestProseGetsNoCompletion(t *testing.T) {
	d := newDesk(t)
	for _, typed := range []string{"---\ndescription: Sorts ‸\n---\n", "---\ndescription: >\n  Sorts\n  na‸\n---\n", "---\n# na‸\n---\n", "---\n---\nEither/‸or."} {
		r, offset, ctx := d.typeIn(skillFile, typed)
		if items := ide.Complete(r.File, offset, ctx); len(items) > 0 {
			t.Errorf("%q offers %s", typed, items[0].Label)
		}
	}
}

func TestSkeletonsAreSound(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{
		hooksFile, skillFile, ruleFile, agentFile, sidecarFile, mcpFile, caseFile, ".aglint.yaml", ".agents/workflows/a.md", ".agents/skills.json", ".agents/plugins/kit/plugin.json",
	} {
		r, offset, ctx := d.typeIn(name, caret)
		items := ide.Complete(r.File, offset, ctx)
		if len(items) != 1 {
			t.Errorf("an empty %s gets %d items, want its skeleton", name, len(items))
			continue
		}
		r, _, _ = d.typeIn(name, scaffold.PlainSnippet(items[0].Snippet))
		for _, f := range r.Findings {
			if f.Severity == lint.Error && !strings.HasSuffix(f.Rule, "-missing") || f.Rule == "skill-name-mismatch" { // what it names is still to be made
				t.Errorf("the skeleton of %s gives %s: %s", name, f.Rule, f.Message)
			}
		}
	}
}

func TestHover(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		file, typed string
		want        []string
	}{
		{hooksFile, `{"a": {"PreTool‸Use": [`, []string{"`toolCall`", "`force_ask`", "timeout, Antigravity blocks the tool call"}},
		{hooksFile, `{"a": {"PreToolUse": [{"matcher": "(read|view)‸_file", "hooks": []}]}}`, []string{"Matches 2 tools", "`view_file`: `AbsolutePath`"}},
		{hooksFile, `{"a": {"Stop": [{"command": "‸cd hooks && sh gate.sh", "timeout": 5}]}}`, []string{"5 seconds", "resolves to `.agents/hooks/gate.sh`."}},
		{hooksFile, `{"a": {"Stop": [{"time‸out": 5}]}}`, []string{"Seconds", "Default: 30."}},
		{hooksFile, "{\"‸![x](a)`\\u001b\": {}}", []string{"`![x](a)'\\x1b` is the name"}},
		{sidecarFile, `{"builtin": "schedule", "args": ["CRON_TZ=Europe/Lisbon 20 ‸6 * * 1-5", "true"]}`, []string{"06:20", "- Mon 28 Dec 2026, 06:20 WET\n- Tue 29 Dec 2026, 06:20 WET\n- Wed 30", "the hour"}},
		{skillFile, "---\n---\nRun `scripts/g‸one.sh`.", []string{"which does not exist"}},
		{hooksFile, `{"a": {"PreTool‸Us": []}}`, []string{"not an event", "`PreToolUse`: Runs"}},
		{hooksFile, `{"a": {"Stopp": [{"time‸out": 5}]}}`, []string{"Seconds"}},
		{hooksFile, `{"a": {"PreToolUse": [{"matcher": "‸*"}]}}`, []string{"Matches every tool"}},
		{skillFile, "---\nna‸me: a\ndesc", []string{"`name`: a string"}},
		{ruleFile, "---\ntrigger: gl‸ob\nglobs: [\"a\n---\n", []string{"`glob`: When"}},
		{caseFile, "cases:\n  - tool: run_command\n    args: {Command‸Line: ls}\n", []string{"An argument of `run_command`"}},
		{ruleFile, "---\ntrig‸ger: x\n---\n", []string{"`always_on`"}},
		{".aglint.yaml", "rules: {json-com‸ment: note}\n", []string{"allows none", "Default: error."}},
		{caseFile, "cases:\n  - tool: edit_‸file\n", []string{"`Replacement`"}},
	} {
		r, offset, ctx := d.typeIn(c.file, c.typed)
		m, span, _ := ide.Hover(r.File, offset, ctx)
		for _, want := range c.want {
			if !strings.Contains(m.Markdown(), want) || !span.Touches(offset) || strings.Contains(m.Plain(), "`") {
				t.Errorf("the hover on %q lacks %q:\n%s", c.typed, want, m.Markdown())
			}
		}
	}
}

func TestHeadingsAreSymbols(t *testing.T) {
	const typed = "---\nname: a\n# comment\n---\n# Sort #\n````sh\n# code\n```\n# more\n````\n### C#\n#tag\n    # indented\n## Sow\n- ```sh\n  # build\n  ```\n# Reap"
	var outline func([]ide.Symbol) string
	outline = func(symbols []ide.Symbol) (s string) {
		for _, symbol := range symbols {
			if s += symbol.Name + "(" + outline(symbol.Children) + ")"; !symbol.Span.Covers(symbol.Head) {
				t.Errorf("%s has its head outside it", symbol.Name)
			}
		}
		return s
	}
	for _, newline := range []string{"\n", "\r\n"} {
		r, _, _ := newDesk(t).typeIn(skillFile, strings.ReplaceAll(typed, "\n", newline))
		if got, want := outline(ide.Symbols(r.File)), "name()Sort(C#()Sow())Reap()"; got != want {
			t.Errorf("the outline is %s, want %s", got, want)
		}
	}
}

func FuzzCompletionAndHover(f *testing.F) {
	d := newDesk(f)
	files := []string{hooksFile, skillFile, ruleFile, agentFile, sidecarFile, mcpFile, caseFile, ".aglint.yaml"}
	for _, c := range completions {
		f.Add(uint8(slices.Index(files, c.file)), strings.Replace(c.typed, caret, "", 1))
	}
	f.Fuzz(func(t *testing.T, which uint8, typed string) {
		r, _, ctx := d.typeIn(files[int(which)%len(files)], typed)
		ide.Symbols(r.File)
		lines := text.NewLines(r.File.Text)
		for offset := range text.Shorten(r.File.Text, 300) + "." {
			if offset > len(r.File.Text) || lines.Offset(lines.Position(offset, text.Bytes), text.Bytes) != offset {
				continue // no editor has a cursor there
			}
			ide.Hover(r.File, offset, ctx)
			for _, item := range ide.Complete(r.File, offset, ctx) {
				if !item.Span.Touches(offset) || strings.ContainsAny(item.Span.In(r.File.Text), "\r\n") {
					t.Fatalf("at %d, %s replaces %v", offset, item.Label, item.Span)
				}
			}
		}
	})
}
