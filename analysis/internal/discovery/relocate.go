package discovery

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// relocation is a folder that has a customization folder's layout, or part of it, and is not read.
type relocation struct {
	from, to string
	why      string
	once     bool // say so on a plugin's manifest alone, not on each of its files
	shared   bool // another tool keeps files there too
	certain  bool // the name can only be a typo, on any file system
}

// relocate recognises such a folder by its name.
func relocate(d *folder, name string) {
	parent := d.parent
	sections := []string{"skills", "rules", "workflows", "agents", "plugins", "sidecars"}
	lower := strings.ToLower(name)
	switch plural := strings.TrimSuffix(lower, "s") + "s"; {
	case parent.path == parent.workspace && (name == ".antigravity" || name == ".gemini" || slices.Contains(antigravity.RootNames, lower)):
		d.becomeRoot(model.NotInstalled)
		d.unread = &relocation{
			from: d.path, to: parent.child(antigravity.RootNames[0]), shared: name == ".gemini",
			why: "Antigravity does not read a workspace's " + name + " folder",
		}
	case name == "config" && parent.name() == ".gemini": // the source of someone's global folder, among their dotfiles
		d.becomeRoot(model.NotInstalled)
	case d.container == "" || d.unread != nil:
	case d.depth == 1 && plural == "subagents" && !d.inPlugin():
		d.section = "agents"
		d.unread = &relocation{from: d.path, to: parent.child("agents"), why: "Antigravity reads agents/, not " + name + "/", shared: true}
	case !slices.Contains(sections, plural):
	case d.depth == 1 && name != plural && !d.inPlugin():
		d.section, d.inSkills = plural, plural == "skills"
		d.unread = &relocation{
			from: d.path, to: parent.child(plural), why: "Antigravity reads " + plural + "/, not " + name + "/",
			once: plural == "plugins", certain: lower != plural,
		}
	case d.depth == 2 && d.inPlugin() && slices.Contains(antigravity.ManifestFolders, d.section):
		d.section, d.depth = plural, 1
		d.unread = &relocation{from: d.path, to: disk.Child(d.plugin, plural), why: "Antigravity loads a plugin's components only from the top of the plugin"}
	}
}

// relocated turns the verdict on a file in an unread folder into one on its place.
func (f *Finder) relocated(d *folder, name string, v verdict) verdict {
	r, move := d.unread, d.child(name)
	switch {
	case r.once && v.kind != model.KindPlugin:
		return verdict{kind: v.kind &^ model.KindMisplaced, outside: true}
	case v.kind == model.KindMisplaced && !r.shared && r.from == d.container && v.misplaced.To != "": // misnamed as well
		rel, _ := disk.Inside(r.from, v.misplaced.To)
		return unread(misplaced(min(v.misplaced.Level, tree.Warning), r.why, v.misplaced.Move, filepath.Join(r.to, filepath.FromSlash(rel))))
	case v.kind == model.KindSkill && r.shared:
		return f.geminiSkill(d)
	case v.kind == model.KindMisplaced, r.shared && !f.isPlainlyOurs(move, v.kind) && (r.from == d.root || v.kind != model.KindAgent || !f.isAgent(move)):
		return verdict{}
	case v.kind == model.KindPlugin:
		move = d.plugin
	case v.kind.Is(model.KindSkill | model.KindSidecar):
		move = d.path
	}
	rel, _ := disk.Inside(r.from, move)
	v.misplaced = misplaced(tree.Warning, r.why, move, filepath.Join(r.to, filepath.FromSlash(cmp.Or(rel, name))))
	if r.certain && f.isSurelyMeant(move, v.kind) {
		v.misplaced.Level = tree.Error
	}
	if !f.isWorthReading(d.child(name), v.kind) {
		v.kind = model.KindMisplaced
	}
	return v
}

func (f *Finder) isSurelyMeant(path string, kind model.Kind) bool {
	return kind.Is(model.KindSkill|model.KindPlugin) || kind == model.KindRule && f.isPlainlyOurs(path, kind)
}

// isWorthReading reports whether a misplaced file's content is checked too.
func (f *Finder) isWorthReading(path string, kind model.Kind) bool {
	return kind.Is(model.KindSkill|model.KindPlugin) || f.isPlainlyOurs(path, kind&(model.KindHooks|model.KindMCP))
}

// geminiSkill checks only the place of a skill in a workspace's .gemini folder. It is Gemini CLI's own if that
// has settings there, or if Antigravity has a copy.
func (f *Finder) geminiSkill(d *folder) verdict {
	hasCopy := func(root string) bool { return f.exists(filepath.Join(d.workspace, root, "skills", d.name())) }
	if f.exists(disk.Child(d.root, "settings.json")) || slices.ContainsFunc(antigravity.RootNames, hasCopy) {
		return verdict{}
	}
	return unread(misplaced(tree.Warning, d.unread.why, d.path, filepath.Join(d.unread.to, "skills", d.name())))
}

func (f *Finder) isPlainlyOurs(path string, kind model.Kind) bool {
	switch kind {
	case model.KindHooks:
		return f.isOurHooks(path)
	case model.KindMCP:
		return f.isOurMCP(path, true)
	case model.KindRule:
		return f.frontmatterHas(path, "trigger")
	}
	return kind == model.KindWorkflow
}
