package analysis

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint/session"
)

func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

type hostileFile struct{ name, path, content, rule string }

func hostileFiles() []hostileFile {
	const hooks, skill, rule, mcp = ".agents/hooks.json", ".agents/skills/a/SKILL.md", ".agents/rules/a.md", ".agents/mcp_config.json"
	repeat := strings.Repeat
	running := func(command string) string { return `{"a": {"Stop": [{"command": "` + command + `"}]}}` }
	front := func(yaml string) string { return "---\n" + yaml + "\n---\n" + body }
	markdown := func(text string) string { return skillNamed("a", "[a](gone.md)\n\n"+text+"[b](gone.md)\n") }
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return []hostileFile{
		{"huge JSON", hooks, "[" + repeat(`"0123456", `, 500_000) + "0]", "file-unreadable"},
		{"deep JSON", hooks, repeat(`{"a":`, 200_000), "file-unreadable"},
		{"deep YAML", skill, front("a: " + repeat("[", 200_000)), "file-unreadable"},
		{"deep YAML lists", skill, front("a:\n" + repeat("- ", 100_000) + "x"), "file-unreadable"},
		{"alias bomb", skill, front(bomb), "file-unreadable"},
		{"broken YAML", skill, front(numbered(20_000, "k%d: [a] [b]", "\n")), "yaml-syntax"},
		{"broken nested YAML", "a.agtest.yaml", "cases:\n" + numbered(20_000, "  - name: n%d", "\n") + ": x: y\n", "yaml-syntax"},
		{"many frontmatter keys", skill, front(numbered(40_000, "k%d: v", "\n")), "field-missing"},
		{"repeated keys", mcp, `{"mcpServers": {` + repeat(`"a": {"command": "a"},`, 40_000) + `"b": {}}}`, "field-repeated"},
		{"many hooks", hooks, "{" + numbered(15_000, `"h%d": {"Stpo": [{"command": "sh gone%[1]d.sh"}]}`, ",") + "}", "hook-event-unknown"},
		{"many events", hooks, `{"a": {` + numbered(50_000, `"Event%d": []`, ",") + "}}", "hook-event-unknown"},
		{"many matchers", hooks, `{"a": {"PreToolUse": [` + numbered(20_000, `{"matcher": "a%d.*(b|c)", "hooks": []}`, ",") + `, 1]}}`, "field-type"},
		{"many secrets", mcp, `{"mcpServers": {"a": {"command": "a", "env": {"N": 1, ` + numbered(40_000, `"K%d_TOKEN": "Zq81mmTT0a9b%[1]d"`, ",") + "}}}}", "field-type"},
		{"many comments", hooks, "{" + repeat("// a\n\"a\": {},\n", 30_000) + "}", "json-comment"},
		{"deep shell", hooks, running(repeat("$(", 100_000)), "file-over-limit"},
		{"long pipeline", hooks, running(repeat("a | ", 200_000) + "a"), "file-over-limit"},
		{"nested lists", skill, markdown(repeat("- ", 100_000)), "skill-link-broken"},
		{"nested quotes", skill, markdown(repeat(">", 200_000)), "skill-link-broken"},
		{"open links", skill, markdown(repeat("[a](", 100_000)), "skill-link-broken"},
		{"open emphasis", skill, markdown(repeat("*a_ ", 100_000)), "skill-link-broken"},
		{"many broken links", skill, markdown(numbered(20_000, "[a](gone%d.md)", "\n")), "skill-link-broken"},
		{"many suppressions", skill, skillNamed("a", repeat("<!-- aglint-ignore json-syntax: x -->\n", 50_000)), "suppression-unused"},
		{"brace groups", rule, front(`trigger: glob` + "\nglobs: '" + repeat("{a,b}", 40) + "'"), "rule-globs-invalid"},
		{"brace groups in settings", "sub/.aglint.yaml", "exclude: ['" + repeat("{a,b}", 40) + "']", "field-value"},
		{"binary", skill, repeat("\x00\xff\x01", 100_000), "file-unreadable"},
	}
}

// answer checks a hostile file beside an ordinary broken one, fixes it and reports it.
func (h hostileFile) answer(t testing.TB, dir string) {
	s := load(t, session.Options{}, dir)
	s.Fixed(filepath.Join(dir, h.path), true)
	r := report.New(dir, s.Results())
	if err := report.Text(io.Discard, r, output.Palette{}); err != nil {
		t.Fatal(err)
	}
	if err := session.CrashError(s.Results()); err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for _, f := range r.Findings {
		found[f.Path+" "+f.Rule] = true
	}
	if !found[h.path+" "+h.rule] || !found["other/.agents/hooks.json hook-event-unknown"] {
		t.Errorf("want %s, and the other file checked; got %v", h.rule, found)
	}
}

func (h hostileFile) write(t testing.TB) string {
	return testenv.Dir(t, map[string]string{h.path: h.content, "other/.agents/hooks.json": typoHooks})
}

func TestHostileFilesGetAnAnswer(t *testing.T) {
	for _, h := range hostileFiles() {
		t.Run(h.name, func(t *testing.T) { h.answer(t, h.write(t)) })
	}
}

func BenchmarkHostileFiles(b *testing.B) {
	for _, h := range hostileFiles() {
		b.Run(h.name, func(b *testing.B) {
			dir := h.write(b)
			b.ReportAllocs()
			for b.Loop() {
				h.answer(b, dir)
			}
		})
	}
}
