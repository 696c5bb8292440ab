package instructions

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var agentListString = agentRule("agent-list-string", "agent's tools or paths are one string instead of a list", lint.Error, func(p *lint.Pass) {
	for _, member := range p.Tree().Members() {
		field := p.Format.Schema.Field(member.Name())
		if field == nil || field.Schema == nil || field.Schema.Items == nil || field.Schema.Items.Kinds != tree.String || !member.Is(tree.String) {
			continue
		}
		written := itemsIn(member.Text, field.Name == "tools")
		items, title := written, "Make it a list"
		if field.Name == "tools" && len(written) <= mostToolsFixed {
			items = translateTools(p, written)
		}
		isGuess := !slices.Equal(items, written)
		if isGuess {
			title += " of Antigravity's tools"
		}
		list := flowList(items)
		f := lint.Finding{
			Span:    member.Head(),
			Message: text.Quote(field.Name) + " must be a list, not a string, so Antigravity drops the agent",
			Help:    "write " + field.Name + ": " + text.Printable(text.Shorten(list, 200)),
			Fixes:   replaceValue(p, title, member, list),
		}
		if field.Name == "tools" {
			if left := failingTools(p, items); len(left) > 0 {
				f.Help, isGuess = f.Help+", and then replace "+text.QuoteList(left, "and"), true
			}
		}
		if isGuess {
			shared.AsGuess(&f)
		}
		p.Report(f)
	}
})

// itemsIn splits a string at its commas, and at its spaces too if the items are single words.
func itemsIn(s string, areWords bool) (items []string) {
	for _, item := range strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == '\n' }) {
		if words := strings.Fields(item); areWords && !strings.Contains(item, "(") {
			items = append(items, words...)
		} else if len(words) > 0 {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}

func flowList(items []string) string {
	scalars := make([]string, len(items))
	for i, item := range items {
		scalars[i] = tree.ScalarYAML(item)
	}
	return "[" + strings.Join(scalars, ", ") + "]"
}

// translateTools puts Antigravity's name for each tool that has one, and lists none twice.
func translateTools(p *lint.Pass, names []string) (tools []string) {
	for _, name := range names {
		if !isAgentTool(p, name) {
			if _, suggestion := unknownTool(name); suggestion.Suggestion != "" {
				name = suggestion.Suggestion
			}
		}
		if !slices.Contains(tools, name) {
			tools = append(tools, name)
		}
	}
	if slices.Contains(tools, shellTool) {
		tools = slices.DeleteFunc(tools, func(tool string) bool { return isDropped(p, tool) && !slices.Contains(names, tool) })
	}
	return tools
}

// failingTools returns the first few names that stop the agent from starting.
func failingTools(p *lint.Pass, names []string) (failing []string) {
	const most = 4
	for _, name := range names[:min(len(names), mostToolsFixed)] {
		if len(failing) < most && !isAgentTool(p, name) {
			if f, _ := unknownTool(name); f.Severity == lint.Error {
				failing = append(failing, name)
			}
		}
	}
	return failing
}

var agentToolUnknown = agentRule("agent-tool-unknown", "agent lists a tool that Antigravity does not have", lint.Error, checkAgentTools)

const (
	mostToolsFixed = 1000 // far above any real list; removing an item searches the list for it
	shellTool      = "run_command"
	needsShell     = `on the CLI the agent needs "` + shellTool + `" for this, which also lets it run any other command`
)

func isAgentTool(p *lint.Pass, name string) bool {
	isMCP := strings.HasPrefix(name, antigravity.EagerMCPPrefix) && antigravity.ForeignToolNamed(name) == nil && !strings.Contains(name, "*")
	return name == "" || isMCP || slices.Contains(antigravity.AgentTools, name) || slices.Contains(p.Target.KnownTools, name)
}

func isDropped(p *lint.Pass, tool string) bool {
	return p.Target.Version >= antigravity.AgentToolsDroppedSince && slices.Contains(antigravity.DroppedAgentTools, tool)
}

func checkAgentTools(p *lint.Pass) {
	items, listed, offered := p.Tree().Get("tools").Elements(), map[string]bool{}, map[string]bool{}
	for _, item := range items {
		listed[item.Str()] = true
	}
	for _, item := range items {
		if isAgentTool(p, item.Str()) {
			continue
		}
		f, mistake := unknownTool(item.Str())
		tool, title := mistake.Suggestion, "Change to "+text.Quote(mistake.Suggestion)
		if isDropped(p, tool) {
			f.Help, title = "only the desktop app has "+text.Quote(tool)+"; "+needsShell, title+", which only the desktop app has"
			if listed[shellTool] {
				f.Help, tool = `remove it, and let the agent use "`+shellTool+`"`, shellTool
			}
		}
		switch f.Span = item.Inner(); {
		case tool == "" || item.Style == tree.Alias || len(items) > mostToolsFixed:
		case listed[tool]:
			f.Fixes = lint.UnsafeFix("Remove it, since "+text.Quote(tool)+" covers it", p.Doc.Remove(item))
		case mistake.Safe || !offered[tool]: // else it waits for the earlier fix, so that no tool is listed twice
			offered[tool] = true
			f.Fixes = []lint.Fix{{Title: title, Safe: mistake.Safe, Edits: []text.Edit{item.Set(tool)}}}
		}
		p.Report(f)
	}
}

// unknownTool describes a name that an agent is not known to be able to list, and says what to put in its place.
func unknownTool(name string) (lint.Finding, tree.Mistake) {
	const fails = ", so the agent fails when it starts"
	quoted := text.Quote(name)
	refused := slices.IndexFunc(antigravity.RefusedAgentTools, func(m tree.Mistake) bool { return m.Written == name })
	nearest, unambiguous := text.Nearest(name, antigravity.AgentTools)
	f, mistake := lint.Finding{Severity: lint.Error}, tree.Mistake{}
	switch foreign := shared.BorrowedTool(name); {
	case foreign != nil:
		f.Message, f.Help = quoted+" is a "+foreign.Product+" tool"+fails, "remove it"
		if ours := foreign.Ours[0]; strings.Contains(name, "(") { // a fix would lift the limit in the brackets
			f.Help = text.Quote(ours) + " cannot be limited here; list it, and limit it with a hook or with the permissions in settings.json"
		} else if slices.Contains(antigravity.AgentTools, ours) {
			f.Help, mistake.Suggestion = "in Antigravity it is "+text.Quote(ours), ours
		}
	case strings.Contains(name, "*") || strings.EqualFold(name, "all"):
		f.Severity, f.Message, f.Help = lint.Warning, quoted+" is no wildcard here, so the agent may fail when it starts", "list each tool by its name"
	case refused >= 0:
		mistake = antigravity.RefusedAgentTools[refused]
		f.Message, f.Help = "a custom agent cannot list "+quoted+fails, "the nearest is "+text.Quote(mistake.Suggestion)
	case antigravity.ToolNamed(name) != nil:
		f.Severity, f.Message, f.Help = lint.Note, quoted+" exists, but may not be open to a custom agent", "check that the agent starts"
	case nearest != "":
		mistake = tree.Mistake{Suggestion: nearest, Safe: unambiguous}
		f.Message, f.Help = "Antigravity has no tool named "+quoted+fails, "did you mean "+text.Quote(nearest)+"?"
	default:
		f.Severity, f.Message = lint.Warning, quoted+" is not a known tool, so the agent may fail when it starts"
		f.Help = "remove it, or if it is newer than this release of aglint, add it to known.tools in .aglint.yaml"
	}
	return f, mistake
}

var agentToolDropped = agentRule("agent-tool-dropped", "agent relies on a tool that the CLI leaves out", lint.Note, func(p *lint.Pass) {
	items := p.Tree().Get("tools").Elements()
	dropped := slices.IndexFunc(items, func(item *tree.Node) bool { return isDropped(p, item.Str()) })
	if dropped >= 0 && !slices.ContainsFunc(items, func(item *tree.Node) bool { return item.Str() == shellTool }) {
		item := items[dropped]
		p.Report(lint.Finding{Span: item.Inner(), Message: "the CLI drops " + text.Quote(item.Str()) + ", so the agent has it only in the desktop app", Help: needsShell})
	}
})
