package agtest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var caseHookMissing = &lint.Rule{
	Name:     "case-hook-missing",
	Summary:  "case names a hook that the workspace does not have for its event",
	Severity: lint.Warning,
	Kinds:    model.KindCases,
	Run:      checkCaseHooks,
}

var caseSidecarMissing = &lint.Rule{
	Name:     "case-sidecar-missing",
	Summary:  "case names a sidecar that the workspace does not have",
	Severity: lint.Warning,
	Kinds:    model.KindCases,
	Run:      checkCaseSidecars,
}

func caseSteps(p *lint.Pass, wanted func(*model.Step) bool) []*model.Step {
	var steps []*model.Step
	for _, c := range p.Cases() {
		for _, step := range c.Steps {
			if wanted(step) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

func checkCaseHooks(p *lint.Pass) {
	steps := caseSteps(p, func(s *model.Step) bool { return s.Hook != nil && s.Event != nil })
	events := map[string][]*antigravity.Event{}
	isFound := func(s *model.Step) bool { return slices.Contains(events[s.Hook.Text], s.Event) }
	unambiguous := len(steps) > 0 && searchWorkspace(p, "hooks.json", func(path string) bool {
		file := p.Load(path, model.KindHooks)
		if file == nil || file.Doc.Broken() || file.Hooks().Discarded {
			return false // that file has the finding
		}
		for _, hook := range file.Hooks().Named {
			events[hook.Name] = append(events[hook.Name], nil)
		}
		for _, list := range file.Hooks().Events {
			events[list.Hook.Name] = append(events[list.Hook.Name], list.Suggestion)
		}
		steps = slices.DeleteFunc(steps, isFound)
		return len(steps) > 0
	})
	if !unambiguous {
		return
	}
	names := slices.Sorted(maps.Keys(events))
	for _, step := range slices.CompactFunc(steps, func(a, b *model.Step) bool { return a.Hook == b.Hook }) {
		if events[step.Hook.Text] == nil {
			reportNoSubject(p, step.Hook, "hook", names)
			continue
		}
		p.Report(lint.Finding{
			Span: step.Hook.Inner(), Message: "the hook " + text.Quote(step.Hook.Text) + " has no " + step.Event.Name + " handler, so the case runs nothing",
			Help: "name one of the hook's events",
		})
	}
}

func checkCaseSidecars(p *lint.Pass) {
	steps := caseSteps(p, func(s *model.Step) bool { return s.Sidecar != nil })
	var names []string
	unambiguous := len(steps) > 0 && searchWorkspace(p, "sidecar.json", func(path string) bool {
		name := filepath.Base(filepath.Dir(path))
		names = append(names, name)
		steps = slices.DeleteFunc(steps, func(s *model.Step) bool { return s.Sidecar.Text == name || strings.HasSuffix(s.Sidecar.Text, "/"+name) })
		return len(steps) > 0
	})
	if unambiguous {
		for _, step := range steps {
			reportNoSubject(p, step.Sidecar, "sidecar", names)
		}
	}
}

func reportNoSubject(p *lint.Pass, name *tree.Node, noun string, names []string) {
	const mostCompared, mostListed = 200, 6
	f := lint.Finding{Span: name.Inner(), Message: "the workspace has no " + noun + " named " + text.Quote(name.Text) + ", so the case fails"}
	if suggestion, _ := text.Nearest(name.Text, names[:min(len(names), mostCompared)]); suggestion != "" {
		f.Help, f.Fixes = "did you mean "+text.Quote(suggestion)+"?", caseRename(name, suggestion)
	} else if len(names) > 0 && len(names) <= mostListed {
		f.Help = "it has " + text.QuoteList(names, "and")
	}
	p.Report(f)
}

// searchWorkspace visits the files of one name, those in customization folders first, while visit asks for more.
// It reports whether it has visited all that there are, which it does not try in a large workspace.
func searchWorkspace(p *lint.Pass, name string, visit func(path string) (more bool)) bool {
	const mostExamined = 3000
	examined := 0
	for pending := []string{p.Workspace}; len(pending) > 0; {
		dir := pending[0]
		entries := p.FS.List(dir)
		if examined += len(entries); examined > mostExamined {
			return false
		}
		var early, late []string
		for _, entry := range entries {
			switch path := filepath.Join(dir, entry); {
			case entry == name && !visit(path), entry == "plugins.json" || entry == "sidecars.json": // a registry can name any folder
				return false
			case entry == ".git" || entry == "node_modules" || slices.Contains(antigravity.ForeignFolders, entry):
			case slices.Contains(antigravity.RootNames, entry) || entry == "plugins" || entry == "sidecars":
				early = append(early, path)
			default:
				late = append(late, path)
			}
		}
		if pending = append(pending[1:], late...); len(early) > 0 {
			pending = append(early, pending...)
		}
	}
	return true
}
