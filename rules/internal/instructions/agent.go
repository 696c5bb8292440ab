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

var agentListString = &lint.Rule{
	Name:     "agent-list-string",
	Summary:  "agent's tools or paths are one string instead of a list",
	Severity: lint.Error,
	Kinds:    model.KindAgent,
	Run:      checkAgentLists,
}

func checkAgentLists(p *lint.Pass) {
	for _, member := range p.Tree().Members() {
		field := p.Format.Schema.Field(member.Name())
		if field == nil || field.Schema == nil || field.Schema.Items == nil || field.Schema.Items.Kinds != tree.String || !member.Is(tree.String) {
			continue
		}
		var items []string
		for _, item := range strings.FieldsFunc(member.Text, func(r rune) bool { return r == ',' || r == '\n' }) {
			if words := strings.Fields(item); field.Name == "tools" && !strings.Contains(item, "(") {
				items = append(items, words...)
			} else if len(words) > 0 {
				items = append(items, strings.TrimSpace(item))
			}
		}
		for i := range items {
			items[i] = tree.ScalarYAML(items[i])
		}
		list := "[" + strings.Join(items, ", ") + "]"
		p.Report(lint.Finding{
			Span:    member.Head(),
			Message: text.Quote(field.Name) + " must be a list, not a string, so Antigravity drops the agent",
			Help:    "write " + text.Quote(field.Name+": "+list),
			Fixes:   replaceValue(p, "Make it a list", member, list),
		})
	}
}

var agentToolUnknown = &lint.Rule{
	Name:     "agent-tool-unknown",
	Summary:  "agent lists a tool that Antigravity does not have",
	Severity: lint.Error,
	Kinds:    model.KindAgent,
	Run:      checkAgentTools,
}

// mostToolsFixed is far above any real list. Removing an item searches the list for it.
const mostToolsFixed = 1000

func checkAgentTools(p *lint.Pass) {
	items, listed, offered := p.Tree().Get("tools").Elements(), map[string]bool{}, map[string]bool{}
	for _, item := range items {
		listed[item.Str()] = true
	}
	for _, item := range items {
		name := item.Str()
		isMCP := strings.HasPrefix(name, antigravity.EagerMCPPrefix) && antigravity.ForeignToolNamed(name) == nil
		if name == "" || isMCP || slices.Contains(antigravity.AgentTools, name) || slices.Contains(p.Target.KnownTools, name) {
			continue
		}
		f, suggestion := agentToolFinding(name)
		switch f.Span = item.Inner(); {
		case suggestion.Suggestion == "" || item.Style == tree.Alias || len(items) > mostToolsFixed:
		case listed[suggestion.Suggestion]:
			f.Fixes = lint.UnsafeFix("Remove it, since "+text.Quote(suggestion.Suggestion)+" covers it", p.Doc.Remove(item))
		case suggestion.Safe || !offered[suggestion.Suggestion]: // else it waits for the earlier fix, so that no tool is listed twice
			offered[suggestion.Suggestion] = true
			f.Fixes = []lint.Fix{{Title: "Change to " + text.Quote(suggestion.Suggestion), Safe: suggestion.Safe, Edits: []text.Edit{item.Set(suggestion.Suggestion)}}}
		}
		p.Report(f)
	}
}

func agentToolFinding(name string) (f lint.Finding, suggestion tree.Mistake) {
	const fails = ", so the agent fails when it starts"
	quoted := text.Quote(name)
	refused := slices.IndexFunc(antigravity.RefusedAgentTools, func(m tree.Mistake) bool { return m.Written == name })
	suggestion.Suggestion, suggestion.Safe = text.Nearest(name, antigravity.AgentTools)
	switch foreign := shared.BorrowedTool(name); {
	case foreign != nil:
		f.Message, f.Help, suggestion = quoted+" is a "+foreign.Product+" tool"+fails, "remove it", tree.Mistake{}
		if ours := foreign.Ours[0]; slices.Contains(antigravity.AgentTools, ours) {
			f.Help, suggestion.Suggestion = "in Antigravity it is "+text.Quote(ours), ours
		}
	case refused >= 0:
		suggestion = antigravity.RefusedAgentTools[refused]
		f.Message, f.Help = "a custom agent cannot list "+quoted+fails, "the nearest is "+text.Quote(suggestion.Suggestion)
	case antigravity.ToolNamed(name) != nil:
		f.Severity, suggestion = lint.Note, tree.Mistake{}
		f.Message, f.Help = quoted+" exists, but may not be open to a custom agent", "check that the agent starts"
	case suggestion.Suggestion != "":
		f.Message, f.Help = "Antigravity has no tool named "+quoted+fails, "did you mean "+text.Quote(suggestion.Suggestion)+"?"
	default:
		f.Severity = lint.Warning
		f.Message = quoted + " is not a known tool, so the agent may fail when it starts"
		f.Help = "if it is newer than this release of aglint, add it to known.tools in .aglint.yaml"
	}
	return f, suggestion
}

var agentNameReserved = &lint.Rule{
	Name:     "agent-name-reserved",
	Summary:  "agent has the name of a built-in one",
	Severity: lint.Error,
	Kinds:    model.KindAgent,
	Run: func(p *lint.Pass) {
		if slices.Contains(antigravity.ReservedAgentNames, p.Name) {
			p.Report(lint.Finding{
				Span:    p.Tree().Get("name").Inner(),
				Message: "the name " + text.Quote(p.Name) + " is reserved for a built-in agent",
				Help:    "choose a name other than " + text.List(antigravity.ReservedAgentNames, "or"),
			})
		}
	},
}

var agentDuplicate = &lint.Rule{
	Name:     "agent-duplicate",
	Summary:  "two agents have one name",
	Severity: lint.Warning,
	Kinds:    model.KindAgent,
	Run:      func(p *lint.Pass) { shared.ReportDuplicates(p, "agent", "so only one can be started") },
}

var agentPathMissing = &lint.Rule{
	Name:     "agent-path-missing",
	Summary:  "agent lists a skill, plugin, rule, agent or hook file that does not exist",
	Severity: lint.Warning,
	Kinds:    model.KindAgent,
	Run:      checkAgentPaths,
}

func checkAgentPaths(p *lint.Pass) {
	for i, listed := range p.Agent().Listed {
		if listed.Presence != model.Missing {
			continue
		}
		f := lint.Finding{
			Span:    listed.Span,
			Message: fmt.Sprintf("%s under %q exists neither from this file's folder nor from the workspace root", text.Quote(listed.Written), listed.Key),
			Help:    "add it, or correct the path",
		}
		if named := itemNamed(p, listed); named != "" {
			shared.SuggestPath(&f, shared.PathFromFile(p, named), listed.Reference)
			f.Severity = lint.Note
			f.Message = fmt.Sprintf("%s is a name, and only paths are documented under %q", text.Quote(listed.Written), listed.Key)
		} else if i < shared.MostGuessed {
			if shared.SuggestPath(&f, shared.SuggestBelow(p.FS, p.Dir(), listed.Written), listed.Reference); f.Fixes == nil {
				shared.SuggestPath(&f, shared.SuggestBelow(p.FS, p.Workspace, listed.Written), listed.Reference)
			}
		}
		p.Report(f)
	}
}

// itemNamed finds what a bare name means to Claude Code: the item of that name in the standard folder.
func itemNamed(p *lint.Pass, listed model.Listed) string {
	for _, container := range []string{p.Plugin, p.Root} {
		for _, name := range []string{listed.Written, listed.Written + ".md"} {
			if path := filepath.Join(container, listed.Key, name); container != "" && !strings.Contains(name, "/") && p.FS.Stat(path).Exists() {
				return path
			}
		}
	}
	return ""
}

var agentInheritConflict = &lint.Rule{
	Name:     "agent-inherit-conflict",
	Summary:  "agent sets both inheritCustomizations and inheritScopes",
	Severity: lint.Error,
	Kinds:    model.KindAgent,
	Run: func(p *lint.Pass) {
		all, scopes := p.Tree().Get("inheritCustomizations"), p.Tree().Get("inheritScopes")
		if all != nil && scopes != nil && !all.Is(tree.Null) && !scopes.Is(tree.Null) {
			p.Report(lint.Finding{
				Span:    scopes.Key.Inner(),
				Message: `"inheritScopes" cannot be combined with "inheritCustomizations"`,
				Help:    "remove one of them",
				Related: []lint.Related{{Span: all.Key.Inner(), Message: "the other is set here"}},
			})
		}
	},
}
