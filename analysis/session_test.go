package analysis

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

const (
	typoHooks = `{"wrap-up": {"Stpo": [{"command": "true"}]}}`
	body      = "Sort the packets by sowing month, then by name, and list those that have expired.\n"
)

func skillNamed(name, more string) string {
	return "---\nname: " + name + "\ndescription: Sorts seed packets by sowing month.\n---\n" + body + more
}

func load(t testing.TB, options session.Options, paths ...string) session.Session {
	t.Helper()
	options.Incremental = true
	s := Open(options)
	if _, err := s.Load(context.Background(), paths...); err != nil {
		t.Fatal(err)
	}
	return s
}

func describe(r *session.Result) string {
	var findings []string
	for _, f := range r.Findings {
		findings = append(findings, fmt.Sprint(f.Rule, f.Span, f.Severity, f.Message, f.Help))
	}
	return fmt.Sprint(findings, r.Crashes, r.Loaded.Verdict)
}

func snapshot(s session.Session) map[string]string {
	all := map[string]string{}
	for _, r := range s.Results() {
		all[r.File.Path] = describe(r)
	}
	return all
}

func checkedPaths(dir string, results []*session.Result) (paths []string) {
	for _, r := range results {
		paths = append(paths, disk.Display(dir, r.File.Path))
	}
	slices.Sort(paths)
	return paths
}

func TestAKeystrokeChecksOneFileAndItsNamesakes(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		".agents/hooks.json": typoHooks, ".agents/skills/a/SKILL.md": skillNamed("a", ""),
		".agents/skills/b/SKILL.md": skillNamed("b", ""), ".agents/skills/c/SKILL.md": skillNamed("c", ""),
	})
	s, path := load(t, session.Options{}, dir), filepath.Join(dir, ".agents", "skills", "a", "SKILL.md")
	for _, c := range []struct {
		name string
		want int
	}{{"a", 1}, {"b", 2}, {"a", 2}, {"a", 1}} {
		if got := checkedPaths(dir, s.SetBuffer(path, skillNamed(c.name, "")).Checked); len(got) != c.want {
			t.Errorf("naming the skill %s checked %v, want %d files", c.name, got, c.want)
		}
	}
}

func TestFindingsBeyondTheLimitAreCountedAtTheirSeverity(t *testing.T) {
	noisy := &lint.Rule{Name: "a-flood", Kinds: model.KindHooks, Severity: lint.Error, Run: func(p *lint.Pass) {
		for range lint.MaxFindings + 1 {
			p.Report(lint.Finding{Severity: lint.Note})
		}
		p.Report(lint.Finding{})
	}}
	got := load(t, session.Options{Rules: []*lint.Rule{noisy}}, testenv.Dir(t, map[string]string{".agents/hooks.json": "{}"})).Results()[0].Findings
	if len(got) != lint.MaxFindings+1 || got[0].Severity != lint.Error || !strings.HasPrefix(got[0].Message, "2 more findings") {
		t.Errorf("got %d findings, the first of them %v", len(got), got[0])
	}
}

func TestACrashingRuleSparesTheOthers(t *testing.T) {
	crashing := &lint.Rule{Name: "a-crash", Kinds: model.KindHooks, Run: func(*lint.Pass) { panic("on purpose") }}
	working := &lint.Rule{Name: "a-finding", Kinds: model.KindHooks, Severity: lint.Note, Run: func(p *lint.Pass) { p.Report(lint.Finding{Severity: lint.Error}) }}
	results := load(t, session.Options{Rules: []*lint.Rule{crashing, working}}, testenv.Dir(t, map[string]string{".agents/hooks.json": "{}"})).Results()
	if err := session.CrashError(results); err == nil || !strings.Contains(err.Error(), "a-crash") {
		t.Errorf("got %v, want the crash of a-crash", err)
	}
	if got := results[0].Findings; len(got) != 1 || got[0].Severity != lint.Note {
		t.Errorf("got %v, want one finding held to its rule's severity", got)
	}
}
