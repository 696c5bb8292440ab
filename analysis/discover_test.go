package analysis

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

const (
	claudeHooks = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}`
	goodHooks   = `{"wrap-up": {"Stop": [{"command": "true"}]}}`
)

// Each file says when it is checked.
var repository = map[string]struct{ content, when string }{
	".gitignore":                                {"build/\n.agent/\n.agents/skills/local/\n", "never"},
	"AGENTS.md":                                 {"", "walk"},
	"docs/AGENTS.md":                            {"", "named"},
	"docs/guide.md":                             {"", "never"},
	".agents/hooks.json":                        {goodHooks, "walk"},
	".agents/README.md":                         {"", "never"},
	".agents/rules/README.md":                   {"", "never"},
	".agents/workflows/dynamic.py":              {"", "never"},
	".agents/skills/vendor/SKILL.md":            {"", "walk"},
	".agents/skills/local/SKILL.md":             {"", "walk"},
	".agents/skills/local/sample/SKILL.md":      {"", "named"},
	".agent/hooks.json":                         {goodHooks, "walk"},
	"services/api/_agents/rules/a.md":           {"", "walk"},
	"library/.curated/skills/a/SKILL.md":        {"", "never"},
	"skills/.curated/a/SKILL.md":                {"", "walk"},
	"templates/hooks.json":                      {goodHooks, "walk"},
	"drafts/hooks.json":                         {claudeHooks, "named"},
	"k8s/sidecar.json":                          {`{"image": "envoy"}`, "named"},
	"grafana/plugin.json":                       {`{"type": "panel", "name": "Panel", "id": "panel"}`, "never"},
	"kit/plugin.json":                           {`{"name": "kit"}`, "walk"},
	"kit/mcp_config.json":                       {"{}", "walk"},
	"kit/.claude-plugin/plugin.json":            {"{}", "never"},
	"kit/hooks/hooks.json":                      {claudeHooks, "never"},
	"theirs/.claude-plugin/plugin.json":         {"{}", "never"},
	"theirs/hooks/hooks.json":                   {claudeHooks, "never"},
	".claude/skills/a/SKILL.md":                 {"", "never"},
	".github/skills/a/SKILL.md":                 {"", "never"},
	".gemini/skills/a/SKILL.md":                 {"", "never"},
	".gemini/settings.json":                     {"{}", "never"},
	".cursor/hooks.json":                        {goodHooks, "never"},
	"build/.agents/hooks.json":                  {goodHooks, "named"},
	"node_modules/pkg/.agents/hooks.json":       {goodHooks, "named"},
	"vendor/pkg/SKILL.md":                       {"", "named"},
	"pkg/testdata/.agents/hooks.json":           {goodHooks, "named"},
	"tests/fixtures/a/.agents/hooks.json":       {goodHooks, "named"},
	"src/__fixtures__/a/SKILL.md":               {"", "named"},
	"tests/invalid/a/SKILL.md":                  {"", "named"},
	"skills/pytest-fixtures/SKILL.md":           {"", "walk"},
	"old/.aglint.yaml":                          {"exclude: [.agents]\n", "walk"},
	"old/.agents/hooks.json":                    {goodHooks, "never"},
	"tests/gate.agtest.yaml":                    {"", "walk"},
	"billing/policies.py":                       {"import json\n", "never"},
	"agent-test-reports/a-local-20260101-01.md": {"", "never"},
}

func TestWhichFilesAreChecked(t *testing.T) {
	files := map[string]string{".git/HEAD": ""}
	var want []string
	for name, f := range repository {
		if files[name] = f.content; f.when == "walk" {
			want = append(want, name)
		}
	}
	dir := testenv.Dir(t, files)
	slices.Sort(want)
	walked := load(t, session.Options{}, dir)
	if diff := cmp.Diff(want, checkedPaths(dir, walked.Results())); diff != "" {
		t.Errorf("a walk (-want +got):\n%s", diff)
	}
	for name, f := range repository {
		path := filepath.Join(dir, filepath.FromSlash(name))
		named := load(t, session.Options{}, path).Result(path)
		if (named != nil) != (f.when != "never") {
			t.Errorf("%s, which is checked on %s, gives %v when named", name, f.when, named)
		} else if f.when == "walk" && !cmp.Equal(named.File.FileInfo, walked.Result(path).File.FileInfo) {
			t.Errorf("%s has another place when named:\n%s", name, cmp.Diff(walked.Result(path).File.FileInfo, named.File.FileInfo))
		}
	}
}

func TestAFileReachedTwiceIsCheckedOnceWhereItLoads(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{".agents/hooks.json": goodHooks, "skills/a/SKILL.md": "", ".claude/skills/b/SKILL.md": "", "AGENTS.md": "", ".agents/skills/.keep": ""})
	for link, target := range map[string]string{".agent": ".agents", ".agents/skills/a": "../../skills/a", ".agents/skills/b": "../../.claude/skills/b", "GEMINI.md": "AGENTS.md", "loop": "."} {
		testenv.Link(t, target, filepath.Join(dir, link))
	}
	want := []string{".agents/hooks.json", ".agents/skills/a/SKILL.md", ".agents/skills/b/SKILL.md", "AGENTS.md"}
	if diff := cmp.Diff(want, checkedPaths(dir, load(t, session.Options{}, dir).Results())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestARegistryAboveThePathStillAdoptsIt(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		".agents/skills.json":              `{"entries": [{"path": ".agents/skills/garden"}, {"path": "team"}]}`,
		".agents/skills/garden/a/SKILL.md": skillNamed("a", ""), "team/b/SKILL.md": skillNamed("b", ""),
	})
	for _, name := range []string{".agents/skills/garden/a/SKILL.md", ".agents/skills", "team"} {
		results := load(t, session.Options{}, filepath.Join(dir, name)).Results()
		if len(results) != 1 || len(results[0].Findings) > 0 || results[0].File.Scope != model.Workspace {
			t.Errorf("%s: got %v, want one skill of the workspace with no finding", name, snapshot(load(t, session.Options{}, filepath.Join(dir, name))))
		}
	}
}

func TestTheHomeFolderIsNoProjectsWorkspace(t *testing.T) {
	home := testenv.Dir(t, map[string]string{".agents/skills/a/SKILL.md": "", ".gemini/config/hooks.json": goodHooks, ".gemini/settings.json": "{", "code/skills/b/SKILL.md": ""})
	project := filepath.Join(home, "code")
	results := load(t, session.Options{Home: home, Global: true}, project).Results()
	if diff := cmp.Diff([]string{".agents/skills/a/SKILL.md", ".gemini/config/hooks.json", "code/skills/b/SKILL.md"}, checkedPaths(home, results)); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
	if results[0].File.Scope != model.Global || results[1].File.Scope != model.Global || results[2].File.Workspace != project {
		t.Errorf("got the places %+v, %+v and %+v", results[0].File.FileInfo, results[1].File.FileInfo, results[2].File.FileInfo)
	}
}
