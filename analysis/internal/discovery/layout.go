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

// incomplete reports a folder that is where a skill or a plugin would be, and lacks the file that makes it one.
// The finding goes on a file in it where there is one, since editors show findings on files.
func (f *Finder) incomplete(d *folder, entries []disk.Entry) (Found, bool) {
	if d.depth != 2 || d.unread != nil || d.foreign || isSetAside(d) {
		return Found{}, false
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(e disk.Entry) bool { return slices.Contains(names, e.Name) })
	}
	misplaced := &model.Misplaced{Layout: true, Move: d.path}
	on := ""
	switch {
	case d.isItemOf("skills") && d.inPlugin() && !has(skillName) && !slices.Contains([]string{"shared", "common", "scripts", "references", "assets", "lib"}, d.name()):
		misplaced.Level, misplaced.Message = tree.Warning, "the folder "+text.Quote(d.name())+" has no SKILL.md, so it is not a skill"
		misplaced.Help = "add a SKILL.md, or move the folder out of skills/"
	case !d.isItemOf("plugins") || d.inPlugin():
		return Found{}, false
	case has(".claude-plugin"):
		on = filepath.Join(d.path, ".claude-plugin", manifestName)
		misplaced.Level, misplaced.Message = tree.Error, "the folder "+text.Quote(d.name())+" has only a Claude Code manifest, so Antigravity loads nothing from it"
		misplaced.Help = "add a plugin.json at the top of the plugin, or convert it with: agy plugin install"
	case !d.otherPlugin && has("skills", "rules", "agents", "sidecars", hooksName, mcpName):
		misplaced.Level, misplaced.Message = tree.Error, "the folder "+text.Quote(d.name())+" has no plugin.json, so Antigravity loads nothing from it"
		misplaced.Help = "add a plugin.json with " + `{"name": ` + text.Quote(d.name()) + "}"
	default:
		return Found{}, false
	}
	return f.found(d, cmp.Or(on, firstFile(d, entries), d.path), unread(misplaced))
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
		if one.Misplaced != nil && !one.Misplaced.Layout && one.Plugin != "" {
			for dir := one.Dir(); len(dir) > len(one.Plugin); dir = filepath.Dir(dir) {
				holdsSkills[dir] = true
			}
		}
	}
	return slices.DeleteFunc(found, func(one Found) bool {
		return one.Misplaced != nil && one.Misplaced.Layout && holdsSkills[one.Misplaced.Move]
	})
}

// unwalkable reports a folder, or a link to one, that Antigravity would scan and that cannot be read.
func (f *Finder) unwalkable(d *folder, cause string) (Found, bool) {
	if d.root == "" && !slices.Contains(f.Anchors, d.path) {
		return Found{}, false
	}
	found, ok := f.found(d, d.path, verdict{kind: model.KindMisplaced})
	found.Fault.Text = "this folder cannot be checked: " + cause
	return found, ok
}
