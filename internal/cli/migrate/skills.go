package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/model/frontmatter"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

const skillFile = "SKILL.md"

// skill is what a new SKILL.md needs besides its source.
type skill struct {
	name, description string
	userOnly          bool
}

// skillFolders returns the folders below dir that hold a skill.
func (p *planner) skillFolders(dir string) (folders []string) {
	for _, name := range p.files.List(p.abs(dir)) {
		if sub := path.Join(dir, name); p.isFile(sub + "/" + skillFile) {
			folders = append(folders, sub)
		} else if p.from == foreign.Cursor && p.real(sub) == sub && p.stat(sub).IsDir() {
			folders = append(folders, p.skillFolders(sub)...)
		}
	}
	return folders
}

// moveSkills lists in skills.json the skills that need no change. Any other gets a new SKILL.md, and its other files stay.
func (p *planner) moveSkills() {
	top := p.from.Folder + "/skills"
	folders := p.skillFolders(top)
	var listed []*Item
	for _, folder := range folders {
		p.claimed[folder] = true
		src := p.readMarkdown(folder + "/" + skillFile)
		if src == nil {
			continue
		}
		name := cmp.Or(src.root.Get("name").Str(), path.Base(folder))
		if loaded := p.skills[name]; p.sameText(loaded, src.path) && p.real(loaded) != p.real(src.path) || strings.HasPrefix(p.real(src.path), p.root+"/skills/") {
			item := p.item(src.path)
			item.move(cmp.Or(loaded, p.real(src.path)))
			item.note("Antigravity has this skill already")
		} else if p.needsRewriting(src) && p.real(loaded) != p.real(src.path) {
			p.writeSkill(src, skill{name: slug(name, "unnamed")}, "its SKILL.md is a copy, which will not follow later edits")
		} else if item := p.pointAtSkill(src, name); item != nil {
			listed = append(listed, item)
		}
	}
	p.listSkills(top, listed, len(listed) == len(folders))
}

func (p *planner) sameText(a, b string) bool {
	first, err := p.files.Read(p.abs(a))
	second, _ := p.files.Read(p.abs(b)) // the caller has read it
	return err == nil && text.Unix(first) == text.Unix(second)
}

func (p *planner) needsRewriting(src *source) bool {
	saved, _ := p.files.Read(p.abs(src.path)) // as it was before any loose value was quoted
	block, _ := frontmatter.Split(text.Unix(saved))
	invocable, isSet := src.root.Get("user-invocable").Boolean()
	_, losses := p.rewritePrompt(src, "", src.path)
	return tree.ParseYAML(text.Unix(saved), block.YAML).Broken() || src.root.Get("description").Str() == "" || src.root.Get("when_to_use") != nil ||
		isSet && !invocable || len(losses) > 0
}

// pointAtSkill returns the skill's item if it is yet to be listed.
func (p *planner) pointAtSkill(src *source, name string) *Item {
	item, loaded := p.item(src.path), p.skills[name]
	for _, key := range append(antigravity.SkillFormat.Schema.FieldNames(), "user-invocable") {
		src.claimed[src.root.Get(key)] = key != "allowed-tools"
	}
	if loaded != "" && p.real(loaded) != p.real(src.path) {
		item.leave(fmt.Sprintf("the name %s is taken by %s", text.Quote(name), loaded))
		return nil
	}
	if item.move(p.root+"/skills.json", append(src.lostKeys(), tooLong(src.body)...)...); loaded != "" {
		item.note(alreadyThere)
		return nil
	}
	p.skills[name] = src.path
	return item
}

// listSkills names the whole folder if it can, so that skills which are added later load too.
func (p *planner) listSkills(top string, items []*Item, all bool) {
	const key = "entries"
	if len(items) == 0 {
		return
	}
	file, err := p.open("skills.json", key, tree.Array)
	all = all && !slices.ContainsFunc(items, func(item *Item) bool { return path.Dir(path.Dir(item.Path)) != top })
	for _, item := range items {
		if err != nil {
			item.leave(err.Error())
			continue
		}
		folder := path.Dir(item.Path)
		if all {
			folder = top
		}
		if file.Root.Get(key) == nil {
			file.add("", tree.QuoteJSON(key)+": []")
		}
		isListed := func(entry *tree.Node) bool {
			return slices.Contains([]string{top, folder}, path.Clean(entry.Get("path").Str())) && len(entry.Items) == 1 && (path.Dir(folder) == top || entry.Get("path").Str() == folder)
		}
		if !slices.ContainsFunc(file.Root.Get(key).Items, isListed) {
			file.apply(file.AppendLines(file.Root.Get(key), "{"+member("path", folder)+"}"))
		}
	}
}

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
		} else if src := p.readMarkdown(file); src != nil {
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
	if !hasPrompt {
		p.item(file).malformed(1, `it has no "prompt" that is a string`)
		return
	}
	src.body = text.Unix(prompt)
	s.description, _ = values["description"].(string)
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
	} else if loaded := p.skills[s.name]; loaded != "" && loaded != target {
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
	if src.take("disable-model-invocation").True() || s.userOnly {
		header = append(header, "disable-model-invocation: true")
	}
	if invocable, isSet := src.take("user-invocable").Boolean(); isSet && !invocable {
		header = append(header, "disable-slash-command: true")
	}
	for _, key := range []string{"license", "compatibility", "metadata"} {
		if node := src.root.Get(key); node.Is(tree.String) && key != "metadata" || node.Is(tree.Object) && key == "metadata" {
			header = append(header, key+": "+strings.ReplaceAll(indentedJSON(src.take(key).Value()), "\n", "\n  "))
		}
	}
	return header
}

// firstLine stands in for a description, as it does in Claude Code.
func firstLine(body string) string {
	const longest = 200
	for line := range strings.Lines(body) {
		if line = strings.Trim(line, "#>*- \t\n"); line != "" && !strings.HasPrefix(line, "<") && !strings.HasPrefix(line, "```") {
			return text.Shorten(strings.NewReplacer("$ARGUMENTS", "what the user gives", "{{args}}", "what the user gives").Replace(line), longest)
		}
	}
	return ""
}

func tooLong(body string) []string {
	if len(body) <= antigravity.MaxSkillBody {
		return nil
	}
	return []string{"Antigravity reads only its first " + text.Number(antigravity.MaxSkillBody) + " bytes"}
}

// loadedSkills returns the file of each skill that the workspace has already, by name.
func (p *planner) loadedSkills() map[string]string {
	skills := map[string]string{}
	for _, r := range p.session.Results() {
		if f := r.File; f.Kind == model.KindSkill && f.Scope == model.Workspace && f.Workspace == p.Workspace && f.Plugin == "" && r.Loaded.Active() {
			skills[f.Name] = disk.Display(p.Workspace, f.Path)
		}
	}
	return skills
}
