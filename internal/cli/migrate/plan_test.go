package migrate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// token is made of parts, so that no scanner takes it for a real one.
const token = "ghp_" + "a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q7r8"

func samples(t testing.TB) map[string]string {
	archive, err := txtar.ParseFile("testdata/sources.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func isTarget(name string) bool { return strings.HasPrefix(name, ".agents/") }

// workspaceWith holds one sample, changed. A file that is added to also needs the sources that add to it.
func workspaceWith(t *testing.T, all map[string]string, name, content string) string {
	files := map[string]string{name: content, "NOTES.md": "Roses like sun.\n", ".aglint.yaml": "platforms: [linux]\n"} // for Windows, more is left whole
	if isTarget(name) {
		for _, source := range []string{".cursor/hooks.json", ".mcp.json", ".claude/skills/prune/SKILL.md"} {
			files[source] = all[source]
		}
	}
	return testenv.Dir(t, files)
}

func planOf(t *testing.T, dir string) (*Plan, session.Session) {
	s := analysis.Open(session.Options{Dir: dir})
	if _, err := s.Load(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	return NewPlan(s, dir, "", foreign.Products), s
}

// shown returns all that migrate prints of a plan, in either format.
func shown(plan *Plan) string {
	items, _ := json.Marshal([]any{plan.Items, plan.Offer}) // they hold only strings and numbers
	all := string(items) + plan.Text(output.Palette{})
	for _, c := range plan.Changes {
		all += plan.Diff(c)
	}
	return all
}

func TestFilesAsWindowsSavesThemGiveTheSamePlan(t *testing.T) {
	clean, saved := samples(t), samples(t)
	for name, content := range clean {
		if !isTarget(name) {
			saved[name] = text.BOM + strings.ReplaceAll(content, "\n", "\r\n")
		}
	}
	dir := testenv.Dir(t, clean)
	want, _ := planOf(t, dir)
	testenv.Write(t, dir, saved)
	got, _ := planOf(t, dir)
	if diff := cmp.Diff(shown(want), shown(got)); diff != "" || want.Malformed() > 0 || len(want.Changes) < 15 {
		t.Errorf("got %s, and %d files\n%s", want.Summary(), len(want.Changes), diff)
	}
}

func TestOtherSpellingsGiveTheSamePlan(t *testing.T) {
	all := samples(t)
	for _, c := range []struct{ file, usual, other string }{
		{".cursor/hooks.json", `"loop_limit": 2`, `"loop_limit": 2.0`},
		{"CLAUDE.md", " @NOTES.md", "\u00a0@NOTES.md\u00a0"},
		{".claude/commands/fix.md", " !`git", "\u00a0!`git"},
	} {
		want, _ := planOf(t, workspaceWith(t, all, c.file, all[c.file]))
		got, _ := planOf(t, workspaceWith(t, all, c.file, strings.Replace(all[c.file], c.usual, c.other, 1)))
		if diff := cmp.Diff(shown(want), strings.ReplaceAll(shown(got), "\u00a0", " ")); diff != "" || !strings.Contains(all[c.file], c.usual) {
			t.Errorf("%s with %q:\n%s", c.file, c.other, diff)
		}
	}
}

// eachValue calls do with each value of each JSON source, and a function that plans the file after an edit.
func eachValue(t *testing.T, do func(name string, node *tree.Node, edited func(text.Edit) string)) {
	all := samples(t)
	for name, content := range all {
		if !strings.HasSuffix(name, ".json") || isTarget(name) {
			continue
		}
		dir := workspaceWith(t, all, name, content)
		_, s := planOf(t, dir)
		edited := func(edit text.Edit) string {
			testenv.Write(t, dir, map[string]string{name: text.Apply(content, []text.Edit{edit})})
			plan := NewPlan(s, dir, "", Found(s.FS(), dir))
			all := shown(plan)
			for _, c := range plan.Changes {
				all += c.New
			}
			return all
		}
		for nodes := []*tree.Node{tree.ParseJSON(content).Root}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Items...) {
			do(name, nodes[0], edited)
		}
	}
}

func TestNoUnknownKeyIsDroppedInSilence(t *testing.T) {
	t.Parallel()
	eachValue(t, func(name string, node *tree.Node, edited func(text.Edit) string) {
		if node.Is(tree.Object) && !strings.Contains(edited(text.Insert(node.Span.Start+1, `"unheardOf": "x", `)), "unheardOf") {
			t.Errorf("%s: nothing is said of a key in %s", name, node.Pointer())
		}
	})
}

func TestNoValueOfAWrongTypeIsDroppedInSilence(t *testing.T) {
	t.Parallel()
	eachValue(t, func(name string, node *tree.Node, edited func(text.Edit) string) {
		if node.Is(tree.Object) || node.Name() == "version" {
			return
		}
		if said := edited(text.Edit{Span: node.Span, New: `{"a": []}`}); !strings.Contains(said, "it is an object") {
			t.Errorf("%s: nothing is said of an object at %s", name, node.Pointer())
		}
	})
}

func TestNoSecretInAValueIsShownOrCopied(t *testing.T) {
	t.Parallel()
	eachValue(t, func(name string, node *tree.Node, edited func(text.Edit) string) {
		if node.Is(tree.String) && strings.Contains(edited(text.Insert(node.Span.End-1, " "+token)), token[4:20]) {
			t.Errorf("%s: a secret at %s is shown or copied", name, node.Pointer())
		}
	})
}

func TestWhatIsBeyondALimitIsNamed(t *testing.T) {
	t.Parallel()
	many := func(n int, format, separator string) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(parts, separator)
	}
	for _, c := range []struct{ file, content, want string }{
		{".cursor/cli.json", "{" + many(mostValues, `"k%d": 1`, ",") + "}", "more than 10,000 values"},
		{".gemini/commands/long.toml", strings.Repeat("#", longestTOML+1), "longer than 262,144 bytes"},
		{".cursor/hooks.json", `{"hooks": {"stop": [` + many(mostHooks+1, `{"name": "h%d", "command": "sow %[1]d"}`, ",") + "]}}", "no more than 200 hooks"},
		{".mcp.json", `{"mcpServers": {` + many(mostServers+1, `"s%d": {"command": "sow"}`, ",") + "}}", "no more than 500 servers"},
		{"CLAUDE.md", many(mostImports+1, "@bed%d", "\n"), "only the first 1,000 imports"},
		{".gemini/policies/wide.toml", "[[rule]]\ncommandPrefix = [" + many(mostOfOnePolicy+1, `"c%d"`, ",") + "]", "more than 1,000 rules"},
	} {
		plan, _ := planOf(t, testenv.Dir(t, map[string]string{c.file: c.content}))
		if last := plan.Items[len(plan.Items)-1]; !strings.Contains(last.Reason, c.want) {
			t.Errorf("%s: the last item says %q, want %q", c.file, last.Reason, c.want)
		}
	}
}

// FuzzPlan changes one file, and unless secretAt is 0, puts a secret into it.
func FuzzPlan(f *testing.F) {
	all := samples(f)
	names := slices.Sorted(maps.Keys(all))
	for i, name := range names {
		f.Add(uint8(i), all[name], uint16(0))
		f.Add(uint8(i), all[name], uint16(len(all[name])/2))
	}
	f.Add(uint8(slices.Index(names, ".gemini/commands/git/hello.toml")), `prompt = "Greet \u0000"`, uint16(0))
	f.Fuzz(func(t *testing.T, sample uint8, content string, secretAt uint16) {
		name := names[int(sample)%len(names)]
		if at := int(secretAt) % (len(content) + 1); secretAt > 0 {
			content = content[:at] + " " + token + " " + content[at:]
		}
		dir := workspaceWith(t, all, name, content)
		plan, _ := planOf(t, dir)
		if !strings.HasSuffix(name, ".json") && !slices.ContainsFunc(plan.Items, func(item *Item) bool { return item.Path == name }) {
			t.Error("the file has no item")
		}
		for _, item := range plan.Items {
			if item.Status != Moved && item.Reason == "" || item.Status != Left && item.Target == "" {
				t.Errorf("%s is %s without a reason or a target", item.Source, item.Status)
			}
		}
		if strings.Contains(shown(plan), token[4:20]) {
			t.Errorf("the secret is shown:\n%s", shown(plan))
		}
		checkChanges(t, plan, name)
	})
}

// checkChanges carries out a plan. It must keep the source, copy no secret, write only what loads, and leave nothing to do.
func checkChanges(t *testing.T, plan *Plan, source string) {
	if err := disk.Apply(plan.Workspace, plan.Changes...); err != nil {
		t.Fatal(err)
	}
	again, s := planOf(t, plan.Workspace)
	if len(again.Changes) > 0 {
		t.Errorf("the second time:\n%s", again.Diff(again.Changes[0]))
	}
	for _, c := range plan.Changes {
		if disk.Display(plan.Workspace, c.Path) == source {
			if !isTarget(source) {
				t.Error("the source was changed")
			}
		} else if strings.Contains(c.New, token[4:20]) {
			t.Errorf("the secret was copied:\n%s", c.New)
		}
		r := s.Result(c.Path)
		if r == nil {
			continue
		}
		skipped := slices.IndexFunc(r.Loaded.Items, func(item loader.Item) bool { return item.Status == loader.Skipped })
		if c.Old == nil && skipped >= 0 {
			t.Errorf("Antigravity would skip it (%s):\n%s", r.Loaded.Items[skipped].Reason, c.New)
		} else if r.Loaded.Stopped() {
			t.Errorf("Antigravity would not load it (%s):\n%s", r.Loaded.Reason, c.New)
		}
	}
}
