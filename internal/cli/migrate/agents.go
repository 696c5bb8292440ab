package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

const mcpTool = "call_mcp_tool"

// usualTools stand for "every tool", which an agent without a list had. In Antigravity it would have none.
var usualTools = []string{"read_file", "write_file", "edit_file", "run_command", "search_web", mcpTool}

func (p *planner) moveAgents() {
	dir := p.from.Folder + "/agents"
	for _, file := range p.filesBelow(dir, ".md") {
		if resolved := p.real(file); strings.HasPrefix(resolved, p.root+"/agents/") {
			p.item(file).move(resolved)
		} else if src := p.readMarkdown(file, "name", "description", "model", "tools", "disallowedTools", "skills", "readonly"); src != nil {
			p.moveAgent(src)
		}
	}
}

func (p *planner) moveAgent(src *source) {
	item, name, description := p.item(src.path), src.take("name").Str(), strings.TrimSpace(src.take("description").Str())
	switch {
	case p.from != foreign.Cursor && (name == "" || description == ""):
		item.leave("it lacks a name or a description, so it is no agent to " + p.from.Name + " either")
		return
	case src.take("kind").Str() == "remote":
		item.leave("Antigravity has no remote agents")
		return
	case src.secret() != "":
		item.leave(src.secret())
		return
	}
	var losses []string
	if name = cmp.Or(name, strings.TrimSuffix(path.Base(src.path), ".md")); slices.Contains(antigravity.ReservedAgentNames, name) {
		losses = append(losses, "it is now "+text.Quote(name+"-agent")+", since Antigravity keeps its name for itself")
		name += "-agent"
	}
	if model := src.take("model").Str(); model != "" && model != "inherit" {
		losses = append(losses, "its model, "+text.Quote(model)+", becomes that of the conversation")
	}
	tools, toolLosses := p.agentTools(src)
	header := []string{
		field("name", name), field("description", cmp.Or(description, firstLine(src.body), name)),
		"model: inherit", "tools: [" + strings.Join(tools, ", ") + "]", "mainAgent: false",
	}
	var skills []string
	for _, skill := range list(src.take("skills")) {
		if file := p.skills[skill]; file != "" {
			skills = append(skills, path.Dir(file))
		} else {
			losses = append(losses, "its skill "+text.Quote(skill)+" is not in the workspace")
		}
	}
	if len(skills) > 0 {
		header = append(header, "skills: "+strings.Join(strings.Fields(indentedJSON(skills)), " "))
	}
	target := p.root + "/agents/" + slug(name, "unnamed") + ".md"
	p.place(item, target, markdown(header, p.rebaseLinks(src.body, src.path, target)), slices.Concat(losses, toolLosses, src.lostKeys())...)
}

func (p *planner) agentTools(src *source) (tools, losses []string) {
	listed := src.take("tools")
	names := list(listed)
	if len(names) == 1 && !strings.Contains(names[0], "(") {
		names = strings.Fields(names[0])
	}
	if listed == nil || slices.Contains(names, "*") {
		names, tools = nil, slices.Clone(usualTools)
	}
	var missing, widened []string
	for _, name := range names {
		ours := p.agentTool(name)
		if ours == "" {
			missing = append(missing, name)
		} else if !slices.Contains(tools, ours) {
			tools = append(tools, ours)
		}
		if ours != "" && (strings.Contains(name, "(") || ours == mcpTool && name != "mcp_*") {
			widened = append(widened, name)
		}
	}
	for _, name := range list(src.take("disallowedTools")) {
		tools = slices.DeleteFunc(tools, func(tool string) bool { return tool == p.agentTool(name) })
	}
	if isOn(src.take("readonly")) {
		tools, losses = []string{"read_file", "search_web"}, append(losses, "being read-only, it cannot search files, which takes run_command")
	}
	if len(missing) > 0 {
		losses = append(losses, "an agent gets no tool like "+text.QuoteList(missing, "or"))
		if !slices.Contains(tools, "run_command") {
			losses = append(losses, "to search or fetch it needs run_command, which can also write; add that if you want")
		}
	}
	if len(widened) > 0 {
		losses = append(losses, "it gets the whole tool, where it had only "+text.QuoteList(widened, "and"))
	}
	return tools, losses
}

// agentTool returns the tool that an agent should list for one of the product's, or "".
func (p *planner) agentTool(name string) string {
	name, _, _ = strings.Cut(name, "(")
	switch ours := p.from.Counterparts(name); {
	case strings.HasPrefix(name, "mcp_"):
		return mcpTool
	case len(ours) == 0 || slices.Contains(antigravity.DroppedAgentTools, ours[0]) || !slices.Contains(antigravity.AgentTools, ours[0]):
		return ""
	case ours[0] == "list_dir":
		return "read_file" // which reads folders too
	default:
		return ours[0]
	}
}
