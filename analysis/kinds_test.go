package analysis

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

// brokenFiles has a file of each kind with a fault in its content. They share one folder, which is also the home folder.
var brokenFiles = map[model.Kind]struct{ name, content string }{
	model.KindMisplaced:    {"work/.agents/rules/style.mdc", ""},
	model.KindHooks:        {"work/.agents/hooks.json", "{"},
	model.KindSkill:        {"work/.agents/skills/a/SKILL.md", "---\nname: [\n---\n"},
	model.KindSkillPage:    {"work/.agents/skills/a/references/dates.md", "See [the zones](zones.md).\n"},
	model.KindRule:         {"work/.agents/rules/units.md", "---\ntrigger: [\n---\n"},
	model.KindInstructions: {"work/AGENTS.md", "Caf\xe9\n"},
	model.KindWorkflow:     {"work/.agents/workflows/go.md", "---\ndescription: [\n---\n"},
	model.KindAgent:        {"work/.agents/agents/helper.md", "---\nname: [\n---\n"},
	model.KindSidecar:      {".gemini/config/sidecars/a/sidecar.json", "{"},
	model.KindPlugin:       {"work/.agents/plugins/kit/plugin.json", "{"},
	model.KindAuth:         {"work/.agents/plugins/kit/auth.json", "{"},
	model.KindMarketplace:  {"work/marketplace.json", `{"plugins": [{"source": {"type": "archive"`},
	model.KindMCP:          {"work/.agents/mcp_config.json", "{"},
	model.KindRegistry:     {"work/.agents/skills.json", "{"},
	model.KindCLISettings:  {".gemini/antigravity-cli/settings.json", "{"},
	model.KindUserConfig:   {".gemini/config/config.json", "{"},
	model.KindProject:      {".gemini/config/projects/a.json", "{"},
	model.KindRepoConfig:   {"work/.gemini/config.json", `{"personal_customization_dir": `},
	model.KindConfig:       {"work/sub/.aglint.yaml", "rules: ["},
	model.KindCases:        {"work/a.agtest.yaml", "cases: ["},
	model.KindPolicy:       {"work/policy.py", "import google.antigravity\n("},
	model.KindScript:       {"work/kit/gate.sh", "if"},
	model.KindSuites:       {"work/tests/agent/agent-test-suites.json", "{"},
	model.KindSuiteCase:    {"work/tests/agent/login.md", "# Agent Test: Login\n\nOpen <your shop name>.\n"},
	model.KindSuiteReport:  {"work/tests/agent/agent-test-reports/login-20260101-120000.md", "It went well.\n"},
}

func TestEveryKindHasARowAParserAndARule(t *testing.T) {
	var all model.Kind
	for _, row := range model.Kinds() {
		all |= row.Kind
		if reader := readerOf(row.Kind); row.Kind != model.KindMisplaced && (reader == nil || formatOf(reader.Kind) == nil) {
			t.Errorf("%v has no parser or no format", row.Patterns)
		}
		isItsOwn := func(r *lint.Rule) bool { return r.Kinds.Is(row.Kind) && !r.Kinds.Is(model.KindPolicy&^row.Kind) }
		if !slices.ContainsFunc(rules.All(), isItsOwn) {
			t.Errorf("only the rules for all files look at %v", row.Patterns)
		}
	}
	if all != model.AnyKind {
		t.Errorf("the kinds %b have no row", model.AnyKind&^all)
	}
}

func TestABrokenFileOfEachKindGetsAFinding(t *testing.T) {
	files := map[string]string{"work/.git/HEAD": "", "work/_agents/hooks.json": `{"gate": {"Stop": [{"command": "sh ../kit/gate.sh"}]}}`}
	for _, f := range brokenFiles {
		files[f.name] = f.content
	}
	home := testenv.Dir(t, files)
	s := load(t, session.Options{Home: home, Global: true}, filepath.Join(home, "work"))
	for _, row := range model.Kinds() {
		name := brokenFiles[row.Kind].name
		if r := s.Result(filepath.Join(home, filepath.FromSlash(name))); r == nil || r.File.Kind != row.Kind || len(r.Findings) == 0 {
			t.Errorf("the broken %s file %q gives %+v", row.Name, name, r)
		}
	}
}

// Emacs is left out: it runs one server for a buffer, so its set-up does not take Python's.
func TestEditorsStartTheServerForEveryKind(t *testing.T) {
	languages := map[string]string{".json": "json", ".md": "markdown", ".yaml": "yaml", ".py": "py(thon)?"}
	for _, setup := range []string{"neovim/aglsp.lua", "helix/languages.toml", "vscode/package.json"} {
		content := testenv.Read(t, filepath.Join("..", "editors", filepath.FromSlash(setup)))
		for _, row := range model.Kinds() {
			for _, pattern := range row.Patterns {
				language, known := languages[path.Ext(pattern)]
				isCovered := known && regexp.MustCompile(`("|"onLanguage:|"workspaceContains:.*\.)`+language+`"`).MatchString(content)
				if row.Kind != model.KindMisplaced && !isCovered {
					t.Errorf("%s does not cover %s", setup, pattern)
				}
			}
		}
	}
}
