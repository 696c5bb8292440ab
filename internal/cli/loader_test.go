package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/cli/list"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/linttest"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/scheduler"
	"github.com/aglint/aglint/internal/run/verdict"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// agreement compares what each command does in one folder with what list says there.
type agreement struct {
	*testing.T
	*app
	flags loadFlags
	items []*list.Item
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func checkAgreement(t *testing.T, start, home string, global bool) {
	a := agreement{T: t, app: &app{dir: start, home: home}, flags: loadFlags{global: global}}
	_, results, err := a.loadFrom(t.Context(), a.flags, ".")
	if err != nil {
		return // a fixture of a broken .aglint.yaml
	}
	a.items = list.Build(results, a.loader(), time.Time{}).Items
	a.simulateAgrees()
	whole := must(a.load(t.Context(), a.flags, nil))
	for _, r := range results {
		isOwn := r.File.Workspace == start || r.File.Scope == model.Global
		if r.File.Kind.Is(model.KindHooks|model.KindWorkflow) && isOwn && whole.Result(r.File.Path) != nil {
			a.fileAgrees(whole, r.File.Path)
			if r.File.Scope != model.Global && r.File.Misplaced == nil {
				a.fileAgrees(must(a.load(t.Context(), a.flags, []string{r.File.Path})), r.File.Path)
			}
		}
	}
	for _, r := range contract.HookFiles(whole.Results(), &model.FileInfo{Workspace: start}) {
		for _, h := range contract.HandlersOf(r) {
			a.mayRun("test", h)
		}
	}
}

// listed reports whether list has an item of this file and name that passes a test.
func (a agreement) listed(f *model.File, name string, test func(*list.Item) bool) bool {
	shown := loader.Item{Name: name}.Shown().Name
	return slices.ContainsFunc(a.items, func(i *list.Item) bool {
		return i.Path == disk.Display(a.dir, f.Path) && (name == "" || i.Name == shown) && test(i)
	})
}

func mayLoad(i *list.Item) bool {
	return i.Status == loader.Loads || i.Status == loader.Unsure || i.Reason == "loads once it is installed"
}

func (a agreement) mayRun(command string, h contract.Handler) {
	if !a.listed(h.File, h.Hook.Name, mayLoad) {
		a.Errorf("%s offers %q in %s, which list does not load", command, h.Hook.Name, h.File.Path)
	}
}

// simulateAgrees also requires the reverse: that a hook which loads is fired.
func (a agreement) simulateAgrees() {
	_, files, _ := a.simulatedFiles(a.Context(), &simulateFlags{loadFlags: a.flags}) // there may be none
	fired := map[string]bool{}
	for _, event := range antigravity.Events {
		setup := &simulatedSetup{trial: &verdict.Trial{}}
		if err := setup.choose(a.dir, files, "", event, ""); err != nil {
			a.Error(err)
		}
		for _, h := range setup.trial.Handlers {
			a.mayRun("simulate", h)
			fired[disk.Display(a.dir, h.File.Path)+h.Hook.Name] = true
		}
	}
	for _, i := range a.items {
		if i.Status == loader.Loads && slices.ContainsFunc(i.Events, func(e loader.Event) bool { return e.Matcher == "" }) && !fired[i.Path+i.Name] {
			a.Errorf("simulate does not fire %q in %s, which list loads", i.Name, i.Path)
		}
	}
}

func (a agreement) fileAgrees(s session.Session, path string) {
	r := s.Result(path)
	for _, lens := range ide.Lenses(r) {
		a.mayRun("a code lens", contract.Handler{Handler: lens.Handler, File: r.File})
	}
	if r.File.Kind == model.KindHooks && slices.Contains(scheduler.New(s).Watched(), path) && !a.listed(r.File, "", mayLoad) &&
		!slices.ContainsFunc(s.Results(), func(other *session.Result) bool { return other.File.Kind == model.KindCases }) {
		a.Errorf("--run-hooks runs %s, from which list loads nothing", path)
	}
	reported := slices.ContainsFunc(r.Findings, func(f lint.Finding) bool { return f.Rule == "workflow-shadowed" })
	if taken := a.listed(r.File, "", func(i *list.Item) bool { return strings.Contains(i.Reason, "takes its command") }); reported != taken {
		a.Errorf("%s: workflow-shadowed is %v, and list says %v", path, reported, taken)
	}
}

func TestEveryCommandAgreesWithListOnTheFixtures(t *testing.T) {
	t.Parallel()
	for _, c := range linttest.Sample(linttest.Cases(t, filepath.Join(testenv.Top(t), "testdata", "rules", "*", "*.txtar"))) {
		if slices.ContainsFunc(c.Files, func(f linttest.File) bool {
			return strings.HasSuffix(f.Name, "hooks.json") || strings.Contains(f.Name, "workflows/")
		}) {
			t.Run(c.Rule()+"/"+c.Name, func(t *testing.T) {
				layout := c.Write(t)
				checkAgreement(t, layout.Work, layout.Home, layout.Global)
			})
		}
	}
}

func TestEveryCommandAgreesWithListOnRandomWorkspaces(t *testing.T) {
	t.Parallel()
	const guard, workflow = `{"guard": {"Stop": [{"command": "true"}]}}`, "---\ndescription: Deploys.\n---\n1. Go.\n"
	hooks := []string{guard, guard, `{"guard": {"enabled": false}}`, `{"guard": {"enabled": false, "Stop": [{"command": "true"}]}}`, `{"guard": `}
	manifests := []string{`{"name": "kit"}`, `{"name": "kit"}`, `{"name": "kit", "disabled": true}`, `{"name": "kit",`}
	skill := func(more string) string { return "---\nname: deploy\ndescription: Deploys.\n" + more + "---\nGo.\n" }
	skills := []string{skill(""), skill(""), skill("disable-slash-command: true\n"), "No frontmatter.\n"}
	versions := map[string][]string{
		"work/.git/HEAD":                             {""},
		"work/.agents/hooks.json":                    hooks,
		"work/.agents/plugins.json":                  {`{"exclude": ["kit"]}`, `{"entries": [{"path": "vendored"}]}`, `{"entries": [{"path": "vendored"}]`},
		"work/.agents/plugins/kit/plugin.json":       manifests,
		"work/.agents/plugins/kit/hooks.json":        hooks,
		"work/vendored/box/plugin.json":              manifests,
		"work/vendored/box/hooks.json":               hooks,
		"work/.agents/skills.json":                   {`{"exclude": ["deploy"]}`, `{"entries": [{"path": "team"}]}`, `{"entries": [{"path": "sub/.agents/skills"}]}`},
		"work/.agents/skills/deploy/SKILL.md":        skills,
		"work/team/deploy/SKILL.md":                  skills,
		"work/.agents/workflows/deploy.md":           {workflow},
		"work/sub/.agents/hooks.json":                hooks,
		"work/sub/.agents/skills/deploy/SKILL.md":    skills,
		"work/sub/.agents/workflows/deploy.md":       {workflow},
		"home/.gemini/config/hooks.json":             hooks,
		"home/.gemini/config/config.json":            {`{"plugins": {"kit": {"enabled": false}}}`, `{"plugins": {"kit": {"enabled": true}}}`},
		"home/.gemini/config/skills/deploy/SKILL.md": skills,
		"home/.gemini/config/workflows/deploy.md":    {workflow},
	}
	workspaces := rapid.Custom(func(t *rapid.T) map[string]string {
		files := map[string]string{"work/sub/README": ""}
		for _, name := range slices.Sorted(maps.Keys(versions)) {
			if n := rapid.IntRange(0, 999).Draw(t, name); n%3 > 0 {
				files[name] = versions[name][n/3%len(versions[name])]
			}
		}
		return files
	})
	for seed := range testenv.Rounds(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			files := workspaces.Example(seed)
			top := testenv.Dir(t, files)
			for _, start := range []string{"work", "work/sub"} {
				checkAgreement(t, filepath.Join(top, start), filepath.Join(top, "home"), seed%2 == 0)
			}
			if t.Failed() {
				t.Logf("in %q", files)
			}
		})
	}
}
