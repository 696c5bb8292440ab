package discovery

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// incomplete reports a folder that stands where a skill or a plugin would, and lacks the file that makes it one.
// The finding goes on a file in it where there is one, since editors show findings on files.
func (f *Finder) incomplete(d *folder, entries []disk.Entry) (Found, bool) {
	if d.depth != 2 || d.unread != nil || d.foreign || isSetAside(d) {
		return Found{}, false
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(e disk.Entry) bool { return slices.Contains(names, e.Name) })
	}
	stray := &model.Stray{Layout: true, Move: d.path}
	on := ""
	switch {
	case d.isItemOf("skills") && d.inPlugin() && !has(skillName) && !slices.Contains([]string{"shared", "common", "scripts", "references", "assets", "lib"}, d.name()):
		stray.Harm, stray.Message = tree.Likely, "the folder "+text.Quote(d.name())+" has no SKILL.md, so it is not a skill"
		stray.Help = "add a SKILL.md, or move the folder out of skills/"
	case !d.isItemOf("plugins") || d.inPlugin():
		return Found{}, false
	case has(".claude-plugin"):
		on = filepath.Join(d.path, ".claude-plugin", manifestName)
		stray.Harm, stray.Message = tree.Certain, "a Claude Code manifest alone does not make a plugin, so Antigravity loads nothing from "+text.Quote(d.name())
		stray.Help = "add a plugin.json at the top of the plugin, or convert it with: agy plugin install"
	case !d.otherPlugin && has("skills", "rules", "agents", "sidecars", hooksName, mcpName):
		stray.Harm, stray.Message = tree.Certain, "the folder "+text.Quote(d.name())+" has no plugin.json, so Antigravity loads nothing from it"
		stray.Help = "add a plugin.json with " + `{"name": ` + text.Quote(d.name()) + "}"
	default:
		return Found{}, false
	}
	return f.found(d, cmp.Or(on, firstFile(d, entries), d.path), unread(stray))
}

// firstFile returns a file that has no verdict of its own, or "".
func firstFile(d *folder, entries []disk.Entry) string {
	first := ""
	for _, e := range entries {
		if e.Type.IsRegular() && e.Name != hooksName && e.Name != mcpName && (first == "" || e.Name < first) {
			first = e.Name
		}
	}
	if first == "" {
		return ""
	}
	return d.child(first)
}

// withoutGroups drops the complaint about a skill folder that only groups others, or whose file is
// misnamed: those files have findings of their own.
func withoutGroups(found []Found) []Found {
	holdsSkills := map[string]bool{}
	for _, one := range found {
		if one.Stray != nil && !one.Stray.Layout && one.Plugin != "" {
			for dir := one.Dir(); len(dir) > len(one.Plugin); dir = filepath.Dir(dir) {
				holdsSkills[dir] = true
			}
		}
	}
	return slices.DeleteFunc(found, func(one Found) bool { return one.Stray != nil && one.Stray.Layout && holdsSkills[one.Stray.Move] })
}

// unwalkable reports a folder, or a link to one, that Antigravity would scan and that cannot be read.
func (f *Finder) unwalkable(d *folder, cause string) (Found, bool) {
	if d.root == "" && !slices.Contains(f.Anchors, d.path) {
		return Found{}, false
	}
	found, ok := f.found(d, d.path, verdict{kind: model.KindStray})
	found.Fault = "this folder cannot be checked: " + cause
	return found, ok
}
