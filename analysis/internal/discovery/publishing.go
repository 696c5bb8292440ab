package discovery

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// publishingKind recognises a plugin's auth.json and a marketplace.json, or returns 0. Many tools have files of both names.
func (f *Finder) publishingKind(d *folder, name string, named bool) model.Kind {
	switch {
	case name == "auth.json" && d.inPlugin() && d.depth == 0 && d.unread == nil && (d.root != "" || strings.Contains(f.read(d.child(name)), "provider")):
		return model.KindAuth
	case name != "marketplace.json", d.section == "plugins" && d.depth == 1 && !d.inPlugin(): // that one is Codex's
	case slices.Contains(antigravity.ManifestFolders, d.name()), f.isOurMarketplace(d, name, named):
		return model.KindMarketplace
	}
	return 0
}

// isOurMarketplace takes any list of archives, and other sources only where the file is prominent and bears no other tool's keys.
func (f *Finder) isOurMarketplace(d *folder, name string, named bool) bool {
	root := f.json(d.child(name))
	hasSource := func(test func(*tree.Node) bool) bool {
		return slices.ContainsFunc(root.Get("plugins").Elements(), func(entry *tree.Node) bool { return test(entry.Get("source")) })
	}
	switch {
	case hasSource(func(source *tree.Node) bool { return source.Get("type").Str() == "archive" }):
		return true
	case hasAnyKey(root, "owner", "interface", "metadata"):
		return false
	}
	return named || (d.isTop() || d.path == d.plugin) && hasSource(func(source *tree.Node) bool { return source != nil })
}
