package analysis

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

func TestAKeystrokeChecksOtherFilesOnlyWhenItChangesWhatLoads(t *testing.T) {
	const skill, workflow, other = ".agents/skills/a/SKILL.md", ".agents/workflows/a.md", ".agents/workflows/b.md"
	const manifest, hooks = ".agents/plugins/kit/plugin.json", ".agents/plugins/kit/hooks.json"
	dir := testenv.Dir(t, map[string]string{
		skill: skillNamed("a", ""), workflow: "1. Go.\n", other: "1. Go.\n", manifest: `{"name": "kit"}`, hooks: `{"a": {"Stop": [{"command": "true"}]}}`,
	})
	s := load(t, session.Options{}, dir)
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{skill, skillNamed("a", "More.\n"), []string{skill}},
		{other, "1. Go on.\n", []string{other}},
		{skill, strings.Replace(skillNamed("a", ""), "name:", "disable-slash-command: true\nname:", 1), []string{skill, workflow}},
		{manifest, `{"name": "kit", "version": "1.0.0"}`, []string{manifest}},
		{manifest, `{"name": "kit", "disabled": true}`, []string{hooks, manifest}},
	} {
		if got := checkedPaths(dir, s.SetBuffer(filepath.Join(dir, c.name), c.text).Checked); !slices.Equal(got, c.want) {
			t.Errorf("typing %q in %s checked %v, want %v", c.text, c.name, got, c.want)
		}
	}
}

func TestAFileThatIsNotCheckedStillDecidesWhatLoads(t *testing.T) {
	const skill = ".agents/skills/a/SKILL.md"
	dir := testenv.Dir(t, map[string]string{".git/HEAD": "", skill: skillNamed("a", ""), "sub/.agents/workflows/a.md": "1. Go.\n"})
	s, workflow := load(t, session.Options{}, filepath.Join(dir, "sub")), filepath.Join(dir, "sub", ".agents", "workflows", "a.md")
	if got := s.Results(); len(got) != 1 || !got[0].Loaded.Stopped() {
		t.Fatalf("got %d results, want only the workflow, stopped by the skill above", len(got))
	}
	testenv.Write(t, dir, map[string]string{skill: skillNamed("b", "")})
	if s.Changed(filepath.Join(dir, skill)); s.Result(workflow).Loaded.Stopped() {
		t.Error("the workflow is still stopped after the skill was renamed")
	}
}
