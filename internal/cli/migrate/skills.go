package migrate

import (
	"cmp"
	"fmt"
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

var skillKeys = []string{"name", "description", "when_to_use", "disable-model-invocation", "user-invocable"}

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
		src := p.readMarkdown(folder+"/"+skillFile, skillKeys...)
		if src == nil {
			continue
		}
		name := cmp.Or(src.root.Get("name").Str(), path.Base(folder))
		if loaded := p.skills[name]; p.sameText(loaded, src.path) && p.real(loaded) != p.real(src.path) || strings.HasPrefix(p.real(src.path), p.root+"/skills/") {
			item := p.item(src.path)
			item.move(cmp.Or(loaded, p.real(src.path)))
			item.note("Antigravity has this skill already")
		} else if p.needsRewriting(src) && p.real(loaded) != p.real(src.path) {
			p.writeSkill(src, skill{name: slug(name, "unnamed")}, "Antigravity cannot take its SKILL.md as it is, so it gets a copy, which will not follow later edits")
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
	isQuoted := src.get("disable-model-invocation").Is(tree.String | tree.Number)
	_, losses := p.rewritePrompt(src, "", src.path)
	return tree.ParseYAML(text.Unix(saved), block.YAML).Broken() || src.root.Get("description").Str() == "" || src.root.Get("when_to_use") != nil ||
		isOff(src.get("user-invocable")) || isQuoted || len(losses) > 0
}

// pointAtSkill returns the skill's item if it is yet to be listed.
func (p *planner) pointAtSkill(src *source, name string) *Item {
	item, loaded := p.item(src.path), cmp.Or(p.skills[name], p.workflows[name])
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
		isListed := func(entry *tree.Node) bool { return entry.Get("path").Str() == folder }
		if !slices.ContainsFunc(file.Root.Get(key).Items, isListed) {
			file.apply(file.AppendLines(file.Root.Get(key), "{"+member("path", folder)+"}"))
		}
	}
}

// noteLoaded finds the skills and workflows that the workspace has already.
func (p *planner) noteLoaded() {
	for _, r := range p.session.Results() {
		switch f := r.File; {
		case f.Scope != model.Workspace || f.Workspace != p.Workspace || f.Plugin != "" || !r.Loaded.Active():
		case f.Kind == model.KindSkill:
			p.skills[f.Name] = disk.Display(p.Workspace, f.Path)
		case f.Workflow() != nil:
			p.workflows[f.Workflow().Command] = disk.Display(p.Workspace, f.Path)
		}
	}
}
