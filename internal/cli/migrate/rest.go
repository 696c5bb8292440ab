package migrate

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

func (p *planner) pluginReason() string {
	if p.from.Importer == "" {
		return "plugins are left to Antigravity's importer; ask the agent in its app to import this one"
	}
	return "plugins are left to Antigravity's importer: " + p.from.Importer
}

// leaveOtherSettings gives an item to each part of a settings file that nothing has claimed.
func (p *planner) leaveOtherSettings(settings []*source) {
	for _, src := range settings {
		if src.take("$schema"); src.root == nil {
			continue
		}
		for _, node := range src.unclaimed(src.root) {
			item := p.itemAt(src, node, keyPath(node))
			switch key := node.Name(); {
			case node.Is(tree.Array|tree.Object) && len(node.Items) == 0:
				item.leave("it is empty")
			case isReplaced(node):
				item.leave("a later key of the same name replaces it")
			case key == "enabledPlugins" || key == "extraKnownMarketplaces" || key == "extensions" || key == "plugins":
				item.leave(p.pluginReason())
			case key == "env":
				item.leave("Antigravity has no such setting; set the variables where you start it")
			case key == "sequential":
				item.leave("Antigravity runs hooks one by one, in no fixed order")
			case key == "sandbox" || key == "core" || node.Get("sandbox") != nil || node.Get("core") != nil:
				item.leave("it is not translated, so nothing enforces what it forbids")
			default:
				item.leave("it has no known counterpart in Antigravity")
			}
		}
	}
}

// leaveOtherFiles gives an item to each of the product's files that nothing has claimed.
func (p *planner) leaveOtherFiles() {
	holders := map[string]bool{}
	for file := range p.claimed {
		for dir := path.Dir(file); dir != "." && dir != "/" && !holders[dir]; dir = path.Dir(dir) {
			holders[dir] = true
		}
	}
	holders[p.from.Folder] = true
	var visit func(file string)
	visit = func(file string) {
		switch {
		case p.claimed[file] || !p.stat(file).Exists():
		case holders[file]:
			for _, name := range p.files.List(p.abs(file)) {
				visit(path.Join(file, name))
			}
		default:
			p.item(file).leave(p.whyFileStays(file))
		}
	}
	for _, file := range slices.Concat([]string{p.from.Folder}, p.from.Plugins, p.from.Others) {
		visit(file)
	}
}

var itemFolders = []string{"rules", "commands", "skills", "agents"}

func (p *planner) whyFileStays(file string) string {
	for _, h := range p.hooks {
		if slices.ContainsFunc(h.Scripts(), func(script string) bool { return strings.HasPrefix(script+"/", file+"/") }) {
			return "keep it: the moved hooks run from here"
		}
	}
	switch personal := p.whyPersonal(file); {
	case slices.Contains(p.from.Plugins, file):
		return p.pluginReason()
	case personal != "":
		return personal
	case path.Base(file) == "hooks":
		return "scripts stay where they are, and no moved hook is seen to run these"
	case strings.HasSuffix(file, "ignore") && slices.Contains(p.from.Others, file):
		return "Antigravity does not read it, so it hides nothing from the agent"
	case slices.Contains(itemFolders, path.Base(file)):
		return "it holds nothing that " + p.from.Name + " loads"
	case slices.Contains(itemFolders, path.Base(path.Dir(file))):
		return p.from.Name + " does not load it from here either"
	}
	return "it has no known counterpart in Antigravity"
}
