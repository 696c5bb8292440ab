package instructions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var agentPathMissing = agentRule("agent-path-missing", "agent lists a skill, plugin, rule, agent or hook file that does not exist", lint.Warning, func(p *lint.Pass) {
	byName, itemsByKey := map[string]*lint.Finding{}, map[string]map[string]string{}
	for i, listed := range p.Agent().Listed {
		if listed.Presence != model.Missing {
			continue
		}
		if itemsByKey[listed.Key] == nil {
			itemsByKey[listed.Key] = itemsNamed(p, listed.Key)
		}
		item := itemsByKey[listed.Key][listed.Written]
		if item == "" {
			p.Report(missingPath(p, listed, i < shared.MostGuessed))
			continue
		}
		path := shared.PathFromFile(p, item)
		if byName[listed.Key] == nil { // a list of names is one habit, so it gets one note
			byName[listed.Key] = &lint.Finding{
				Severity: lint.Note, Span: listed.Span, Message: fmt.Sprintf("%q lists a name, but only paths are documented there", listed.Key),
				Help: "write " + text.Quote(path), Fixes: lint.UnsafeFix("Change the names to paths"),
			}
		}
		fix := &byName[listed.Key].Fixes[0]
		fix.Edits = append(fix.Edits, listed.Rewrite(path))
	}
	for _, f := range byName {
		p.Report(*f)
	}
})

func missingPath(p *lint.Pass, listed model.Listed, mayGuess bool) lint.Finding {
	f := lint.Finding{
		Span:    listed.Span,
		Message: fmt.Sprintf("%s under %q does not exist, so the agent goes without it", text.Quote(listed.Written), listed.Key),
		Help:    "add it, or correct the path, which starts at this file's folder or at the workspace root",
	}
	if p.Scope != model.Global && strings.HasPrefix(listed.Written, "~/") || p.FS.Ignored(listed.Path) && !p.FS.Ignored(p.Path) {
		f.Severity, f.Help = lint.Note, "it is not part of the repository, so each user has to supply it"
	} else if mayGuess {
		if shared.SuggestPath(&f, shared.SuggestBelow(p.FS, p.Dir(), listed.Written), listed.Reference); f.Fixes == nil {
			shared.SuggestPath(&f, shared.SuggestBelow(p.FS, p.Workspace, listed.Written), listed.Reference)
		}
	}
	return f
}

// itemsNamed maps the bare names that Claude Code would take under a key to their paths.
// It knows the standard folders, those of plugins, and what a registry adds.
func itemsNamed(p *lint.Pass, key string) map[string]string {
	items := map[string]string{}
	add := func(prefix, path string) {
		if filepath.Base(path) == "SKILL.md" || filepath.Base(path) == "agent.md" {
			path = filepath.Dir(path)
		}
		for _, name := range []string{filepath.Base(path), strings.TrimSuffix(filepath.Base(path), ".md")} {
			items[name], items[prefix+name] = path, path
		}
	}
	addFolder := func(prefix, container string) {
		if registry := p.Load(filepath.Join(container, key+".json"), model.KindRegistry); registry != nil && key != "hooks" {
			for _, declared := range registry.Declared {
				add(prefix, declared.Path)
			}
		}
		for _, name := range p.FS.List(filepath.Join(container, key)) {
			add(prefix, filepath.Join(container, key, name))
		}
	}
	var containers []string // the nearest last, so that it wins
	for _, name := range antigravity.RootNames {
		containers = append(containers, filepath.Join(p.Workspace, name))
	}
	for _, container := range slices.DeleteFunc(append(containers, p.Root, p.Plugin), func(dir string) bool { return dir == "" }) {
		for _, plugin := range p.FS.List(filepath.Join(container, "plugins")) {
			addFolder(plugin+":", filepath.Join(container, "plugins", plugin))
		}
		addFolder(filepath.Base(container)+":", container)
	}
	return items
}
