package instructions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var agentNameReserved = agentRule("agent-name-reserved", "agent has the name of a built-in one", lint.Error, func(p *lint.Pass) {
	if slices.Contains(antigravity.ReservedAgentNames, p.Name) {
		p.Report(lint.Finding{
			Span:    p.Tree().Get("name").Inner(),
			Message: "the name " + text.Quote(p.Name) + " is reserved for a built-in agent",
			Help:    "choose a name other than " + text.List(antigravity.ReservedAgentNames, "or"),
		})
	}
})

var agentDuplicate = agentRule("agent-duplicate", "two agents have one name", lint.Warning, func(p *lint.Pass) { shared.ReportDuplicates(p, "agent", "so only one can be started") })

var agentInheritConflict = agentRule("agent-inherit-conflict", "agent sets both inheritCustomizations and inheritScopes", lint.Error, func(p *lint.Pass) {
	all, scopes := p.Tree().Get("inheritCustomizations"), p.Tree().Get("inheritScopes")
	if all != nil && scopes != nil && !all.Is(tree.Null) && !scopes.Is(tree.Null) {
		p.Report(lint.Finding{
			Span:    scopes.Key.Inner(),
			Message: `"inheritScopes" cannot be combined with "inheritCustomizations"`,
			Help:    "remove one of them",
			Related: []lint.Related{{Span: all.Key.Inner(), Message: "the other is set here"}},
		})
	}
})

var agentPathMissing = agentRule("agent-path-missing", "agent lists a skill, plugin, rule, agent or hook file that does not exist", lint.Warning, func(p *lint.Pass) {
	byName := map[string]*lint.Finding{}
	for i, listed := range p.Agent().Listed {
		if listed.Presence != model.Missing {
			continue
		}
		item := itemNamed(p, listed.Key, listed.Written)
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

// itemNamed returns the path of what Claude Code would take a bare name or "plugin:name" for under a key, or "".
// It knows the standard folders, those of plugins, and what a registry adds.
func itemNamed(p *lint.Pass, key, written string) string {
	if strings.ContainsAny(written, `/\`) {
		return ""
	}
	owner, name, hasOwner := strings.Cut(written, ":")
	if !hasOwner {
		name = written
	}
	containers := []string{p.Plugin, p.Root} // the nearest first
	for _, root := range antigravity.RootNames {
		containers = append(containers, filepath.Join(p.Workspace, root))
	}
	for _, container := range slices.Compact(slices.DeleteFunc(containers, func(dir string) bool { return dir == "" })) {
		folders := []string{container}
		for _, plugin := range p.FS.List(filepath.Join(container, "plugins")) {
			folders = append(folders, filepath.Join(container, "plugins", plugin))
		}
		for _, folder := range folders {
			if hasOwner && owner != filepath.Base(folder) {
				continue
			}
			if item := itemIn(p, filepath.Join(folder, key), name); item != "" {
				return item
			}
		}
	}
	return ""
}

// itemIn looks in a folder such as .agents/skills, and in the registry beside it.
func itemIn(p *lint.Pass, folder, name string) string {
	for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, name+".md")} {
		if filepath.Dir(path) == folder && p.FS.Stat(path).Exists() {
			return path
		}
	}
	registry := p.Load(folder+".json", model.KindRegistry)
	if registry == nil || filepath.Base(folder) == "hooks" {
		return ""
	}
	for _, declared := range registry.Declared {
		path := declared.Path
		if filepath.Base(path) == "SKILL.md" || filepath.Base(path) == "agent.md" {
			path = filepath.Dir(path)
		}
		if filepath.Base(path) == name || filepath.Base(path) == name+".md" {
			return path
		}
	}
	return ""
}
