package discovery

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// A good file where Antigravity never looks. It must be recognisably one of ours, since a customization
// folder also holds notes, scripts and other tools' files.

func misplaced(level tree.Level, message, move, to string) *model.Misplaced {
	return &model.Misplaced{Level: level, Message: message, Move: move, To: to}
}

func unread(misplaced *model.Misplaced) verdict {
	return verdict{kind: model.KindMisplaced, misplaced: misplaced}
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// softened makes a note of a misplaced file whose proper place is taken: it is then a leftover, or another tool's copy.
func (f *Finder) softened(misplaced *model.Misplaced) *model.Misplaced {
	if misplaced != nil && misplaced.To != "" && !strings.EqualFold(misplaced.To, misplaced.Move) && f.exists(misplaced.To) && !f.lacksEntriesOf(misplaced.To, misplaced.Move) {
		misplaced.Level = tree.Note
	}
	return misplaced
}

// lacksEntriesOf reports whether a misplaced JSON file has a hook or a server that the right one has not.
func (f *Finder) lacksEntriesOf(right, misplaced string) bool {
	if filepath.Ext(misplaced) != ".json" {
		return false
	}
	have, want := f.json(right), f.json(misplaced)
	switch {
	case want.Get("mcpServers") != nil:
		have, want = have.Get("mcpServers"), want.Get("mcpServers")
	case !f.isOurHooks(misplaced):
		return false
	}
	names := have.ByName()
	return slices.ContainsFunc(want.Members(), func(m *tree.Node) bool { return names[m.Name()] == nil })
}

func (f *Finder) outsideRoot(d *folder, name string) *model.Misplaced {
	level := tree.Warning
	if strings.Contains(f.read(d.child("README.md")), ".gemini") { // it says how to install the file
		level = tree.Note
	}
	return misplaced(level, "Antigravity does not read "+name+" at the top of a workspace",
		d.child(name), filepath.Join(d.path, antigravity.RootNames[0], name))
}

func (f *Finder) unreadInstructions(d *folder, name string) verdict {
	return unread(misplaced(tree.Warning, "Antigravity does not read "+name, d.child(name), d.child("AGENTS.md")))
}

func (f *Finder) retiredUserFile(path string, row *antigravity.UserPlace) verdict {
	v := verdict{kind: model.KindHooks, misplaced: misplaced(tree.Warning, row.Retired, path, filepath.Join(f.globalRoot(), row.Holds))}
	if row.Holds == mcpName {
		if v.kind = model.KindMCP; !f.isOurMCP(path, true) {
			return verdict{} // an empty one is left behind by every upgrade
		}
	}
	return v
}

// geminiSettings reports Antigravity's hooks in Gemini CLI's settings, whose own events have other names.
func (f *Finder) geminiSettings(path string) verdict {
	if !f.isOurHooks(path) && !hasAnyKey(f.json(path).Get("hooks"), antigravity.PreToolUse.Name, antigravity.PostToolUse.Name) {
		return verdict{}
	}
	return unread(&model.Misplaced{
		Level: tree.Warning, Message: "this is Gemini CLI's settings file, so Antigravity never runs the hooks in it",
		Help: "move them to ~/" + antigravity.GlobalRoot + "/" + hooksName,
	})
}

func (f *Finder) misplacedTopFile(d *folder, name string) verdict {
	path := d.child(name)
	switch lower := strings.ToLower(name); {
	case isInstructions(name) && d.root != "":
		return unread(misplaced(tree.Warning, "a plugin's "+name+" is loaded only from its rules folder", path, filepath.Join(d.path, "rules", name)))
	case name == skillName && !d.inPlugin():
		return f.looseSkill(d, name)
	case lower == "mcp.json" && d.inPlugin() && f.isAgentPluginsManifest(f.manifestIn(d.path)):
		// The Agent Plugins format has its servers there.
	case slices.Contains([]string{"mcp.json", ".mcp.json", "mcp-config.json", "mcpconfig.json", "mcp_servers.json", mcpName, mcpName + "c"}, lower):
		if f.isOurMCP(path, true) {
			return misnamed(d, name, mcpName)
		}
	case slices.Contains([]string{"hook.json", ".hooks.json", "settings.json", hooksName, hooksName + "c"}, lower):
		return f.misnamedSettings(d, name)
	case lower == "rules.md" && !d.inPlugin() && (d.unread != nil || f.frontmatterHas(path, "trigger")):
		return unread(misplaced(tree.Warning, "Antigravity loads rules only from the rules folder", path, filepath.Join(d.path, "rules", name)))
	}
	return verdict{}
}

func misnamed(d *folder, name, right string) verdict {
	return unread(misplaced(tree.Warning, "Antigravity reads "+right+", not "+text.Printable(name), d.child(name), d.child(right)))
}

// misnamedSettings finds hooks, permissions or servers in a file that is named as another tool's would be.
func (f *Finder) misnamedSettings(d *folder, name string) verdict {
	path := d.child(name)
	switch root := f.json(path); {
	case f.isOurHooks(path) || !d.inPlugin() && hasAnyKey(root.Get("hooks"), antigravity.EventNames()...):
		return misnamed(d, name, hooksName)
	case d.inPlugin():
	case hasOurPermissions(root):
		return unread(&model.Misplaced{
			Level: tree.Warning, Message: "Antigravity is not known to read permissions from this folder",
			Help: "move them to ~/" + antigravity.CLISettings + ", or give this file to agy with --settings",
		})
	case f.isOurMCP(path, true):
		return misnamed(d, name, mcpName)
	}
	return verdict{}
}

// fileBelowTop finds a file of the container's top level that is one folder too deep.
func (f *Finder) fileBelowTop(d *folder, name string) verdict {
	path, isManifestFolder := d.child(name), slices.Contains(antigravity.ManifestFolders, d.section)
	switch {
	case name == skillName && !d.inPlugin():
		return verdict{kind: model.KindSkill, misplaced: misplaced(tree.Warning, "Antigravity loads skills only from the skills folder",
			d.path, filepath.Join(d.container, "skills", d.name()))}
	case d.section == "hooks" && name != hooksName && filepath.Ext(name) == ".json" && f.isOurHooks(path):
		return unread(misplaced(tree.Warning, "Antigravity reads hooks only from "+hooksName, path, disk.Child(d.container, hooksName)))
	case name != hooksName && name != mcpName, d.section != "hooks" && d.section != "mcp" && !isManifestFolder:
		return verdict{}
	}
	v := unread(misplaced(tree.Warning, "Antigravity does not read "+d.section+"/"+name, path, disk.Child(d.container, name)))
	switch {
	case isManifestFolder: // only reported not to be read
	case f.isOurHooks(path):
		v.kind, v.misplaced.Level = model.KindHooks, tree.Error
	case d.parent.otherPlugin:
		return verdict{}
	}
	return v
}

func (f *Finder) manifest(d *folder, name string) verdict {
	path := d.child(name)
	if first := f.manifestIn(d.plugin); first != "" && !strings.EqualFold(first, path) {
		misplaced := &model.Misplaced{Level: tree.Note, Help: "keep one manifest, unless another tool reads this one"}
		if isForOthers := d.otherPlugin || d.path != d.plugin && d.parent.otherPlugin || f.isAgentPluginsManifest(path); !isForOthers && f.read(path) != f.read(first) {
			misplaced.Level = tree.Warning
		}
		misplaced.Message = "Antigravity reads " + disk.Display(d.plugin, first) + " and ignores this manifest"
		return unread(misplaced)
	}
	return verdict{kind: model.KindPlugin}
}

func (f *Finder) looseSkill(d *folder, name string) verdict {
	folder := stem(name)
	if strings.EqualFold(name, skillName) {
		folder = "my-skill"
		if own := f.frontmatter(d.child(name)).Get("name").Str(); filepath.IsLocal(own) && !strings.ContainsAny(own, `/\`) {
			folder = own
		}
	}
	return unread(misplaced(tree.Error, "a skill must be a folder that holds SKILL.md, so Antigravity never loads this file",
		d.child(name), filepath.Join(d.container, "skills", folder, skillName)))
}

func (f *Finder) misplacedSkill(d *folder, name string) verdict {
	path := d.child(name)
	switch {
	case name == skillName && d.depth > 2:
		tooDeep := misplaced(tree.Error, "Antigravity looks only one folder deep in "+text.Quote("skills/")+", so it never loads this skill",
			d.path, filepath.Join(d.container, "skills", d.name()))
		if isSetAside(d) {
			tooDeep.Level = tree.Note
		}
		return verdict{kind: model.KindSkill, misplaced: tooDeep}
	case d.depth == 1 && !isReadme(name) && !isInstructions(name) && !isSkillTemplate(name) && (name == skillName || f.frontmatterHas(path, "description")):
		return f.looseSkill(d, name)
	case d.depth != 2 || slices.Contains(f.FS.List(d.path), skillName):
	case strings.EqualFold(name, skillName):
		return verdict{kind: model.KindSkill, misplaced: misplaced(tree.Warning,
			"the documented name is SKILL.md, and "+name+" is not known to load", path, d.child(skillName))}
	case (strings.EqualFold(name, "SKILLS.md") || stem(name) == d.name()) && f.frontmatterHas(path, "description"):
		return unread(misplaced(tree.Error, "a skill's file must be named SKILL.md, so Antigravity never loads this one", path, d.child(skillName)))
	}
	return verdict{}
}

// isSkillTemplate recognises the file that new skills are copied from, but not a skill such as email-template.md.
func isSkillTemplate(name string) bool {
	bare := strings.NewReplacer("skill", "", "_", "", "-", "", ".", "").Replace(strings.ToLower(stem(name)))
	return bare == "template"
}

// isSetAside recognises a folder whose name says that its content is not meant to load.
func isSetAside(d *folder) bool {
	for ; d.depth > 1; d = d.parent {
		name := strings.ToLower(d.name())
		if name[0] == '_' || name[0] == '.' || slices.Contains([]string{"archive", "archived", "deprecated", "disabled", "templates"}, name) {
			return true
		}
	}
	return false
}

// nested reports a Markdown item that lies below the one level that is scanned.
func nested(d *folder, level tree.Level, name, what string) verdict {
	if isSetAside(d) {
		return verdict{}
	}
	return unread(misplaced(level, "Antigravity looks only one level deep in "+text.Quote(d.section+"/")+", so it never loads this "+what,
		d.child(name), filepath.Join(d.container, d.section, name)))
}

func (f *Finder) misplacedRule(d *folder, name string) verdict {
	path := d.child(name)
	switch {
	case d.depth == 1 && filepath.Ext(name) == ".mdc" && !d.parent.otherPlugin:
		return unread(misplaced(tree.Warning, "Antigravity loads only the .md files in the rules folder", path, d.child(stem(name)+".md")))
	case !isMarkdown(name) || isReadme(name):
		return verdict{}
	case f.frontmatterHas(path, "trigger"):
		return nested(d, tree.Error, name, "rule")
	}
	return nested(d, tree.Note, name, "file") // it may be there to be included
}

func (f *Finder) misplacedAgent(d *folder, name string) verdict {
	path := d.child(name)
	switch {
	case name == "agent.json" && d.depth <= 2 && !f.exists(d.child("agent.md")), filepath.Ext(name) == ".toml" && d.depth == 1 && !f.exists(d.child(stem(name)+".md")):
		return unread(&model.Misplaced{
			Level: tree.Warning, Message: "Antigravity ignores an agent that is not written in Markdown",
			Help: "write it as " + text.Printable(stem(name)) + ".md, with name and description in its frontmatter",
		})
	case !isMarkdown(name) || d.depth == 1 || f.exists(d.child("agent.md")) && name != "agent.md" || name == skillName:
		return verdict{}
	case f.isAgent(path):
		v := nested(d, tree.Warning, name, "agent")
		if v.misplaced != nil && strings.EqualFold(name, "agent.md") {
			v.misplaced.To = filepath.Join(d.container, "agents", d.name(), "agent.md")
		}
		return v
	}
	return verdict{}
}

func (f *Finder) misplacedWorkflow(d *folder, name string) verdict {
	switch {
	case !f.frontmatterHas(d.child(name), "description"):
		return verdict{}
	case d.inPlugin():
		level := tree.Warning
		if d.depth > 1 || d.parent.otherPlugin {
			level = tree.Note
		}
		return unread(misplaced(level, "Antigravity loads skills from a plugin, but never workflows",
			d.child(name), filepath.Join(d.plugin, "skills", stem(name), skillName)))
	}
	return nested(d, tree.Warning, name, "workflow")
}

// misplacedCommand leaves alone the commands of a plugin that serves other tools too.
func (f *Finder) misplacedCommand(d *folder, name string) verdict {
	if d.depth > 1 || d.parent.otherPlugin || isReadme(name) || !isMarkdown(name) && filepath.Ext(name) != ".toml" {
		return verdict{}
	}
	misplaced := &model.Misplaced{Level: tree.Warning, Message: "Antigravity never loads a plugin's commands folder"}
	skill := filepath.Join(d.plugin, "skills", stem(name), skillName)
	if misplaced.Help = "write it as a skill, in " + text.Printable(disk.Display(d.plugin, skill)); f.exists(skill) {
		misplaced.Level, misplaced.Help = tree.Note, "the skill of the same name is what loads"
	}
	return unread(misplaced)
}

func (f *Finder) misplacedSidecar(d *folder, name string) verdict {
	path := d.child(name)
	switch {
	case name == sidecarName && d.depth == 2:
		return verdict{kind: model.KindSidecar, misplaced: &model.Misplaced{
			Level: tree.Note, Message: "no sidecars folder in a workspace is documented, so this sidecar may never start",
			Help: "install it as " + text.Printable("~/"+antigravity.GlobalRoot+"/sidecars/"+d.name()) + ", or in a plugin",
		}}
	case filepath.Ext(name) != ".json" || d.depth > 1 && name != sidecarName || !f.isOurSidecar(path, false):
		return verdict{}
	}
	folder := stem(name)
	if d.depth > 1 {
		folder = d.name()
	}
	return unread(misplaced(tree.Error, "a sidecar must be sidecars/<name>/sidecar.json, so Antigravity never starts this one",
		path, filepath.Join(d.container, "sidecars", folder, sidecarName)))
}
