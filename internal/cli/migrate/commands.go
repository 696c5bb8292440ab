package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Antigravity has no commands, so each becomes a skill.

func (p *planner) moveCommands() {
	dir := p.from.Folder + "/commands"
	for _, file := range p.filesBelow(dir, p.from.CommandEnding) {
		s := skill{name: flatName(dir, file), userOnly: p.from != foreign.Claude} // Claude Code's model may call a command too
		var losses []string
		if path.Base(file) != s.name+p.from.CommandEnding {
			losses = append(losses, "the command is now /"+s.name)
		}
		if p.from == foreign.Gemini {
			p.moveTOMLCommand(file, s, losses)
		} else if src := p.readMarkdown(file, skillKeys...); src != nil {
			p.writeSkill(src, s, losses...)
		}
	}
}

func (p *planner) moveTOMLCommand(file string, s skill, losses []string) {
	src, values := p.readTOML(file)
	if src == nil {
		return
	}
	prompt, hasPrompt := values["prompt"].(string)
	description, isString := values["description"].(string)
	if !hasPrompt {
		p.item(file).malformed(src.linesOfTOML(`prompt\s*=`)[0], `it has no "prompt" that is a string`)
		return
	} else if !isString && values["description"] != nil {
		p.item(file).malformed(src.linesOfTOML(`description\s*=`)[0], `its "description" is not a string`)
		return
	}
	src.body, s.description = text.Unix(prompt), description
	delete(values, "prompt")
	delete(values, "description")
	p.writeSkill(src, s, append(losses, lost(slices.Sorted(maps.Keys(values)))...)...)
}

// writeSkill makes a SKILL.md of a command, a manual rule, or a skill that cannot load as it is.
func (p *planner) writeSkill(src *source, s skill, losses ...string) {
	item, target := p.item(src.path), p.root+"/skills/"+s.name+"/"+skillFile
	if why := src.secret(); why != "" {
		item.leave(why)
		return
	} else if loaded := cmp.Or(p.skills[s.name], p.workflows[s.name]); loaded != "" && loaded != target {
		item.leave(fmt.Sprintf("the name %s is taken by %s", text.Quote(s.name), loaded))
		return
	} else if strings.TrimSpace(src.body) == "" {
		item.leave("it has no text")
		return
	}
	header := s.header(src)
	body, changes := p.rewritePrompt(src, s.name, target)
	if folder := path.Dir(src.path); path.Base(src.path) == skillFile && len(p.files.List(p.abs(folder))) > 1 {
		body = "The other files of this skill are in `" + folder + "/`, from the workspace root.\n\n" + strings.TrimLeft(body, "\n")
	}
	if p.place(item, target, markdown(header, body), slices.Concat(losses, changes, src.lostKeys(), tooLong(body))...) {
		p.skills[s.name] = target
	}
}

func (s skill) header(src *source) []string {
	src.take("name")
	description := strings.TrimSpace(cmp.Or(s.description, src.take("description").Str(), firstLine(src.body), s.name) + " " + src.take("when_to_use").Str())
	header := []string{field("name", s.name), field("description", description)}
	if isOn(src.take("disable-model-invocation")) || s.userOnly {
		header = append(header, "disable-model-invocation: true")
	}
	if isOff(src.take("user-invocable")) {
		header = append(header, "disable-slash-command: true")
	}
	for _, key := range []string{"license", "compatibility", "metadata"} {
		if node := src.root.Get(key); node.Is(tree.String) && key != "metadata" || node.Is(tree.Object) && key == "metadata" {
			header = append(header, key+": "+strings.ReplaceAll(indentedJSON(src.take(key).Value()), "\n", "\n  "))
		}
	}
	return header
}

// firstLine stands in for a description, as it does in Claude Code. A heading such as "Purpose" says too little, and is skipped.
func firstLine(body string) (first string) {
	const shortest, longest = 20, 200
	body, _, _ = strings.Cut(body, "```")
	for line := range strings.Lines(body) {
		line = strings.NewReplacer("$ARGUMENTS", "what the user gives", "{{args}}", "what the user gives").Replace(strings.Trim(line, "#>*- \t\n"))
		if strings.HasPrefix(line, "<") {
			continue
		} else if first = cmp.Or(first, line); len(line) >= shortest {
			return text.Shorten(line, longest)
		}
	}
	return first
}

func tooLong(body string) []string {
	if len(body) <= antigravity.MaxSkillBody {
		return nil
	}
	return []string{"Antigravity reads only its first " + text.Number(antigravity.MaxSkillBody) + " bytes"}
}
