package discovery

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/model/frontmatter"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Other programs have files of the same names. Outside a customization folder, the content must settle it.

func (f *Finder) json(path string) *tree.Node { return tree.ParseJSON(f.read(path)).Root }

func hasAnyKey(object *tree.Node, keys ...string) bool {
	return slices.ContainsFunc(object.Members(), func(m *tree.Node) bool { return slices.Contains(keys, m.Name()) })
}

func (f *Finder) frontmatter(path string) *tree.Node {
	src := f.read(path)
	block, _ := frontmatter.Split(src)
	return tree.ParseYAML(src, block.YAML).Root
}

func (f *Finder) frontmatterHas(path, key string) bool { return f.frontmatter(path).Get(key) != nil }

func (f *Finder) isAgent(path string) bool {
	keys := f.frontmatter(path)
	return keys.Get("name") != nil && keys.Get("description") != nil
}

// hasOurPermissions tells Antigravity's rules from those of other tools, which name their own tools.
func hasOurPermissions(settings *tree.Node) bool {
	return slices.ContainsFunc(settings.Get("permissions").Members(), func(list *tree.Node) bool {
		return slices.ContainsFunc(list.Elements(), func(rule *tree.Node) bool {
			action, _, _ := strings.Cut(rule.Str(), "(")
			return slices.Contains([]string{"command", "read_url", "execute_url", "mcp"}, action) || strings.HasSuffix(action, "_file")
		})
	})
}

// isOurHooks looks for an event inside a named hook. Other tools put their events inside "hooks".
func (f *Finder) isOurHooks(path string) bool {
	return slices.ContainsFunc(f.json(path).Members(), func(hook *tree.Node) bool {
		if hook.Name() == "hooks" {
			return hasAnyKey(hook, antigravity.PreInvocation.Name, antigravity.PostInvocation.Name)
		}
		return hasAnyKey(hook, antigravity.EventNames()...)
	})
}

func (f *Finder) isAgentPluginsManifest(path string) bool {
	return strings.Contains(f.read(path), "agent-plugins.org")
}

func (f *Finder) isCursorHooks(path string) bool {
	root := f.json(path)
	return root.Get("version") != nil && root.Get("hooks") != nil && !f.isOurHooks(path)
}

// isOurMCP takes any list of servers at the top of a workspace, and elsewhere one with a key that only Antigravity has.
func (f *Finder) isOurMCP(path string, atTop bool) bool {
	return slices.ContainsFunc(f.json(path).Get("mcpServers").Members(), func(server *tree.Node) bool {
		return atTop || hasAnyKey(server, "serverUrl", "authProviderType", "timeoutSeconds", "$typeName")
	})
}

// isWindsurfs recognises by its folder a file of Windsurf, which has an mcp_config.json and "serverUrl" too.
func isWindsurfs(d *folder) bool { return strings.Contains(strings.ToLower(d.name()), "windsurf") }

func (f *Finder) isOurRegistry(path string) bool {
	root := f.json(path)
	return slices.ContainsFunc(slices.Concat(root.Get("entries").Elements(), root.Get("inherits").Elements()), func(entry *tree.Node) bool {
		return entry.Get("path") != nil && !slices.ContainsFunc(entry.Members(), func(m *tree.Node) bool {
			return !slices.Contains([]string{"path", "include_only", "exclude"}, m.Name())
		})
	})
}

func (f *Finder) isOurSidecar(path string, inSidecarsFolder bool) bool {
	root := f.json(path)
	if inSidecarsFolder {
		return !hasAnyKey(root, "image", "apiVersion", "kind", "spec", "containers", "ports")
	}
	return root.Get("builtin").Str() == "schedule" || hasAnyKey(root, "agent_permissions", "has_web_ui", "ui_config") ||
		hasAnyKey(root, "restart_policy") && hasAnyKey(root, "command", "builtin") && !hasAnyKey(root, "image")
}

// isOurManifest checks a plugin.json at the top of a folder that lies in no plugins folder.
func (f *Finder) isOurManifest(d *folder) bool {
	root := f.json(d.child(manifestName))
	switch {
	case strings.Contains(root.Get("$schema").Str(), "antigravity"), hasAnyKey(root, "suggestedPrompts", "suggested_prompts"),
		f.exists(d.child(mcpName)), f.isOurHooks(d.child(hooksName)), f.isOurHooks(filepath.Join(d.path, "hooks", hooksName)):
		return true
	case !root.Get("name").IsText() || hasAnyKey(root, "id", "type", "main", "hooks", "agents", "commands"):
		return false
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return f.exists(d.child(name)) })
	}
	if strings.Contains(strings.ToLower(root.Get("description").Str()+d.name()), "antigravity") {
		return has("skills", "rules", "agents", "sidecars", hooksName)
	}
	return has("skills", "rules", "sidecars") && !has("agents", hooksName)
}

func importsSDK(source string) bool {
	for line := range strings.Lines(source) {
		words := strings.Fields(line)
		if len(words) > 1 && (words[0] == "import" || words[0] == "from") &&
			(strings.Contains(line, "google.antigravity") || words[1] == "google" && strings.Contains(line, "antigravity")) {
			return true
		}
	}
	return false
}

// isSuiteCase recognises an agent test by its first heading, or by the one over its criteria.
func (f *Finder) isSuiteCase(d *folder, name string) bool {
	if strings.Contains(name, "template") {
		return false
	}
	src := f.read(d.child(name))
	_, body := frontmatter.Split(src)
	for i, h := range commonmark.BlocksOf(src, body).Headings {
		if i == 0 && h.Level == 1 && strings.HasPrefix(h.Title, "Agent Test:") || h.Level == 2 && strings.HasPrefix(h.Title, "Pass Criteria") {
			return true
		}
	}
	return false
}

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
