package migrate

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/foreign"
)

var samples = [][2]string{
	{".claude/settings.json", "{\n\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"a.sh\", \"timeout\": 5}]}], \"PreToolUse\": [{\"matcher\": \"Edit\", \"hooks\": [{\"command\": \"b\", \"if\": \"Edit(*.go)\"}]}]},\n\"permissions\": {\"deny\": [\"Read(~/a/**)\"]}}\n"},
	{".mcp.json", `{"mcpServers": {"a": {"command": "a", "args": ["${B:-c}"], "env": {"D": "${E}"}}}}`},
	{".cursor/hooks.json", `{"version": 1, "hooks": {"beforeShellExecution": [{"command": "a", "matcher": "rm"}]}}`},
	{".gemini/settings.json", `{"context": {"fileName": "A.md"}, "mcpServers": {"a": {"httpUrl": "https://example.com"}}}`},
	{".gemini/commands/b.toml", "description = \"Says hello\"\nprompt = \"\"\"\nHello {{args}}\n\"\"\"\n"},
	{".gemini/policies/a.toml", "[[rule]]\ntoolName = [\"write_file\"]\ndecision = \"deny\"\n"},
	{".cursor/rules/a.mdc", "---\nglobs: *.{a,b}\n---\nText.\n"},
	{".claude/commands/c.md", "---\nargument-hint: [a]\n---\nFix $ARGUMENTS\nand $1.\n"},
	{".claude/skills/a/SKILL.md", "---\ndescription: Does it\n---\nText.\n"},
	{".claude/agents/a.md", "---\nname: a\ndescription: Does it\ntools: Read\n---\nText.\n"},
	{"CLAUDE.md", "See @A.md\n"},
}

func planOf(t *testing.T, dir string) *Plan {
	s := analysis.Open(session.Options{Dir: dir})
	if _, err := s.Load(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	return NewPlan(s, dir, "", foreign.Products)
}

func TestFilesAsWindowsSavesThemGiveTheSamePlan(t *testing.T) {
	var plans [2][]string
	for i := range plans {
		files := map[string]string{}
		for _, sample := range samples {
			if files[sample[0]] = sample[1]; i == 1 {
				files[sample[0]] = text.BOM + strings.ReplaceAll(sample[1], "\n", "\r\n")
			}
		}
		plan := planOf(t, testenv.Dir(t, files))
		for _, c := range plan.Changes {
			plans[i] = append(plans[i], plan.Diff(c))
		}
		if plan.Malformed() > 0 || len(plan.Changes) < 10 {
			t.Errorf("got %s, and %d files", plan.Summary(), len(plan.Changes))
		}
	}
	if diff := cmp.Diff(plans[0], plans[1]); diff != "" {
		t.Error(diff)
	}
}

// FuzzPlan holds that any source file is planned without a panic, is never written to, and is moved only once.
func FuzzPlan(f *testing.F) {
	for i, sample := range samples {
		f.Add(uint8(i), sample[1])
	}
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		name := samples[int(kind)%len(samples)][0]
		dir := testenv.Dir(t, map[string]string{name: content})
		plan := planOf(t, dir)
		for _, item := range plan.Items {
			if item.Status != Moved && item.Reason == "" {
				t.Errorf("%s is %s without a reason", item.Source, item.Status)
			}
		}
		if slices.ContainsFunc(plan.Changes, func(c disk.Change) bool { return c.Path == filepath.Join(dir, name) }) {
			t.Fatal("the source would be changed")
		} else if err := disk.Apply(dir, plan.Changes...); err != nil {
			t.Fatal(err)
		} else if again := planOf(t, dir); len(again.Changes) > 0 {
			t.Errorf("the second time:\n%s", again.Diff(again.Changes[0]))
		}
	})
}
