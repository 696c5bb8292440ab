package analysis

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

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
	return fmt.Sprint(findings, r.Crashes)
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

// versions are the texts that each file of a small, tangled workspace can have.
var versions = map[string][]string{
	".agents/hooks.json":                  {typoHooks, `{"a": {"Stop": [{"command": "./hooks/done.sh"}]}}`, `{"a": {"Stop": [{"command": "sh ../out/built.sh"}]}}`},
	".agents/hooks/done.sh":               {"#!/bin/sh\n", "#!/bin/sh\r\n"},
	".agents/skills/a/SKILL.md":           {skillNamed("a", "Run `scripts/x.sh`.\n"), skillNamed("b", "")},
	".agents/skills/a/scripts/x.sh":       {"#!/bin/sh\n"},
	".agents/skills/a/scripts/y.sh":       {"#!/bin/sh\n"},
	".agents/skills/b/SKILL.md":           {skillNamed("b", "See [it](../a/SKILL.md).\n"), "no frontmatter"},
	".agents/skills/group/c/SKILL.md":     {skillNamed("c", ""), skillNamed("a", "")},
	".agents/skills/loose.md":             {skillNamed("loose", ""), "# Notes\n"},
	".agents/skills.json":                 {`{"entries": [{"path": ".agents/skills/group"}]}`, `{"entries": [{"path": "team"}]}`, `{}`},
	".agents/workflows/one.md":            {"---\ndescription: One\n---\n1. Go.\n"},
	".agents/workflows/two.md":            {"---\ndescription: Two\n---\n1. Go.\n"},
	".agents/plugins/kit/plugin.json":     {`{"name": "kit", "version": "1.0.0"}`, `{"name": 1}`},
	".agents/plugins/kit/rules/units.md":  {"No trigger.\n"},
	".agents/plugins/kit/skills/x/a.txt":  {""},
	".agents/plugins/kit/mcp_config.json": {`{"mcpServers": {"a": {"command": "a", "env": {"API_KEY": "Zq81mmTT0a9b7c6d5e4f"}}}}`},
	"team/d/SKILL.md":                     {skillNamed("a", "")},
	"hooks.json":                          {typoHooks, `{"a": {"Stop": []}}`},
	".gitignore":                          {"out/\n", "team/\nmcp_config.json\n"},
	".aglint.yaml":                        {"exclude: [team]\n", "ignore: [{rule: hook-event-unknown, path: .agents/hooks.json, reason: new}]\n", "rules: {file-misplaced: note}\n"},
}

type step struct {
	action, name string
	version      int
}

func TestAnyRunOfChangesEndsAsAFreshSessionWould(t *testing.T) {
	names := slices.Sorted(maps.Keys(versions))
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		action := rapid.SampledFrom([]string{"write", "write", "write", "type", "type", "close", "remove", "remove folder"}).Draw(t, "action")
		return step{action, names[rapid.IntRange(0, 999).Draw(t, "file")*7%len(names)], rapid.IntRange(0, 5).Draw(t, "version")}
	}), 25, 25)
	for seed := range 25 {
		dir := testenv.Dir(t, map[string]string{".git/HEAD": ""})
		for i, name := range names {
			if (i+seed)%4 != 0 {
				testenv.Write(t, dir, map[string]string{name: versions[name][seed%len(versions[name])]})
			}
		}
		s, buffers := load(t, session.Options{}, dir), map[string]string{}
		published := snapshot(s)
		for i, one := range steps.Example(seed) {
			update := one.take(t, s, dir, buffers)
			for _, r := range update.Checked {
				published[r.File.Path] = describe(r)
			}
			for _, path := range update.Removed {
				delete(published, path)
			}
			fresh := Open(session.Options{})
			for path, content := range buffers {
				fresh.SetBuffer(path, content)
			}
			if _, err := fresh.Load(context.Background(), dir); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(snapshot(fresh), published); diff != "" {
				t.Fatalf("seed %d, step %d, %v (-fresh +incremental):\n%s", seed, i, one, diff)
			}
		}
	}
}

func (s step) take(t *testing.T, on session.Session, dir string, buffers map[string]string) session.Update {
	path, content := filepath.Join(dir, filepath.FromSlash(s.name)), versions[s.name][s.version%len(versions[s.name])]
	switch s.action {
	case "write":
		testenv.Write(t, dir, map[string]string{s.name: content})
		return on.Changed(path)
	case "type":
		buffers[path] = content
		return on.SetBuffer(path, content)
	case "close":
		delete(buffers, path)
		return on.DropBuffer(path)
	case "remove folder":
		if strings.Contains(s.name, "/") {
			path = filepath.Dir(path)
		}
	}
	if err := os.RemoveAll(path); err != nil {
		t.Fatal(err)
	}
	return on.Changed(path)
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
