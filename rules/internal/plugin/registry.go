package plugin

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var registryPathMissing = registryRule("registry-path-missing", "registry names a path that does not exist", lint.Warning, func(p *lint.Pass) {
	var speller shared.PathSpeller
	for _, s := range slices.Concat(p.Registry().Entries, p.Registry().Inherits) {
		if s.Presence != model.Missing || s.Refused {
			continue
		}
		f := lint.Finding{Span: s.Span, Message: text.Quote(s.Written) + " does not exist, so this entry loads nothing"}
		switch {
		case strings.ContainsAny(s.Written, "*?"):
			f.Help = "a path is literal; name the folder, and all that is directly in it is loaded"
		case speller.Suggest(p, s.Reference, &f, p.Dir()):
			f.Help = shared.StartsAt(p, s.Base) + "; " + f.Help
		case s.Outside || p.FS.Ignored(s.Path) && !p.FS.Ignored(p.Path):
			f.Severity, f.Message = lint.Note, text.Quote(s.Written)+" does not exist on this machine"
		case !filepath.IsAbs(s.Written):
			f.Help = shared.StartsAt(p, s.Base)
		}
		p.Report(f)
	}
})

var registryEntryIneffective = registryRule("registry-entry-ineffective", "registry entry is skipped, or finds nothing to load", lint.Error, func(p *lint.Pass) {
	var speller shared.PathSpeller
	r := p.Registry()
	for i, s := range slices.Concat(r.Entries, r.Inherits) {
		inherits := i >= len(r.Entries)
		f := lint.Finding{Severity: lint.Warning, Span: s.Span, Message: text.Quote(s.Written)}
		switch {
		case s.IsUnexpanded():
			f.Message += " has a ~ or a variable, which a registry probably does not expand"
			f.Help = "write the path out; your own customizations can go in ~/" + antigravity.GlobalRoot
		case s.IsNetworkPath():
			f.Message, f.Help = f.Message+" is a network or device path, which Antigravity refuses in several places", "use a local path"
		case inherits && s.IsDir():
			f = inheritedFolder(p, s)
		case inherits && s.Path == p.Path:
			f.Message, f.Help = f.Message+" is this file itself", "remove the entry"
		case inherits && s.Exists() && areDifferentRegistries(filepath.Base(s.Path), filepath.Base(p.Path)):
			f.Message, f.Help = f.Message+" is a registry of another kind", "inherit it from the registry of that name"
		case s.Refused:
			f.Message += " leaves the repository, so Antigravity skips it from version " + antigravity.RegistryConfinedSince.String()
			f.Help = "move it into the repository, or name it in the registry in ~/" + antigravity.GlobalRoot
			if s.Presence == model.Missing {
				speller.Suggest(p, s.Reference, &f, p.Dir())
			}
		case s.Empty && !s.IsDir() && filepath.Ext(s.Path) == ".json":
			f.Message, f.Help = f.Message+" is a file, but not an item to load", `another registry goes under "inherits"`
		case s.Empty:
			f = emptySource(s, strings.TrimSuffix(strings.TrimSuffix(filepath.Base(p.Path), ".json"), "s"))
		case s.Outside && s.Exists() && p.Target.Version >= antigravity.RegistryConfinedSince:
			f.Severity, f.Message = lint.Note, f.Message+" leaves the repository, so Antigravity may skip it"
		default:
			continue
		}
		p.Report(f)
	}
})

func areDifferentRegistries(a, b string) bool {
	return a != b && slices.Contains(antigravity.RegistryNames, a) && slices.Contains(antigravity.RegistryNames, b)
}

func inheritedFolder(p *lint.Pass, s *model.Source) lint.Finding {
	f := lint.Finding{
		Span: s.Span, Message: text.Quote(s.Written) + ` is a folder, and "inherits" takes a registry file, so it loads nothing`,
		Help: `name the registry in it, or move this to "entries"`,
	}
	for _, sub := range []string{".", antigravity.RootNames[0]} {
		if name := path.Join(sub, filepath.Base(p.Path)); p.FS.Stat(filepath.Join(s.Path, name)).Exists() {
			suggestion := path.Join(s.Written, name)
			f.Fixes = lint.UnsafeFix("Change to "+text.Quote(suggestion), s.Rewrite(suggestion))
		}
	}
	return f
}

func emptySource(s *model.Source, item string) lint.Finding {
	f := lint.Finding{Severity: lint.Note, Span: s.Span, Message: text.Quote(s.Written) + " holds no " + text.Printable(item)}
	if s.Nested != "" {
		f.Severity, f.Message = lint.Warning, f.Message+" at its top, and Antigravity looks only one level deep"
		f.Help = "to load " + text.Quote(s.Nested) + ", name the folder that holds it"
	}
	return f
}

var registryFilterUnmatched = registryRule("registry-filter-unmatched", "registry filter is a pattern, or names nothing", lint.Warning, checkRegistryFilters)

func isPattern(filter *tree.Node) bool { return strings.ContainsAny(filter.Text, "*?^$|") }

func checkRegistryFilters(p *lint.Pass) {
	const mostSuggested = 20
	r, suggested := p.Registry(), 0
	filters := slices.Clone(r.Exclude)
	for _, s := range slices.Concat(r.Entries, r.Inherits) {
		filters = append(append(filters, s.IncludeOnly...), s.Exclude...)
		for _, name := range s.Unmatched {
			if isPattern(name) {
				continue
			}
			f := lint.Finding{Span: name.Inner(), Message: text.Quote(name.Text) + " matches nothing in " + text.Quote(s.Written), Help: "name a nested item by its path from that folder"}
			if suggested++; suggested <= mostSuggested {
				shared.SuggestName(&f, name, 0, len(name.Text), itemNamesIn(p, s.Path, name.Text))
				shared.AsGuess(&f) // the item may be gone, and the near name another's
			}
			p.Report(f)
		}
	}
	for _, filter := range filters {
		if isPattern(filter) {
			p.Report(lint.Finding{Span: filter.Inner(), Message: text.Quote(filter.Text) + " looks like a pattern, and filters are documented as literal names", Help: "list each name"})
		}
	}
}

// itemNamesIn lists a folder as a filter would name its items, but for one name.
func itemNamesIn(p *lint.Pass, dir, except string) []string {
	var names []string
	for _, name := range p.FS.List(dir) {
		if name = strings.TrimSuffix(name, ".md"); name != except {
			names = append(names, name)
		}
	}
	return names
}

var configFolderInvalid = &lint.Rule{
	Name:     "config-folder-invalid",
	Summary:  "personal_customization_dir does not lead to a customization folder",
	Severity: lint.Warning,
	Kinds:    model.KindRepoConfig,
	Run:      checkPersonalFolder,
}

func checkPersonalFolder(p *lint.Pass) {
	node := p.Tree().Get("personal_customization_dir")
	if !shared.IsSet(node) || !node.Is(tree.String) {
		return
	}
	f := lint.Finding{Span: node.Inner(), Message: text.Quote(node.Text)}
	switch clean := path.Clean(node.Text); {
	case !filepath.IsLocal(node.Text) || node.Text[0] == '~':
		f.Message, f.Help = f.Message+" is not a path inside the repository", "write it from the repository root"
	case strings.ContainsAny(strings.ReplaceAll(node.Text, "{user}", ""), "{$%"):
		f.Message, f.Help = f.Message+" has a variable that is not replaced", "the only one is {user}"
	case len(p.Declared) > 0:
		return
	case path.Base(clean) == antigravity.RootNames[0]:
		f.Message += " ends in .agents, so Antigravity looks for .agents/.agents"
		f.Help, f.Fixes = "name the folder that holds it", lint.UnsafeFix("Change to "+text.Quote(path.Dir(clean)), node.Set(path.Dir(clean)))
	default:
		f.Severity, f.Message = lint.Note, f.Message+" leads to no .agents folder on this machine"
	}
	p.Report(f)
}

var configEntryUnmatched = &lint.Rule{
	Name:     "config-entry-unmatched",
	Summary:  "config.json names a sidecar, plugin or project that is not there",
	Severity: lint.Warning,
	Kinds:    model.KindUserConfig,
	Run: func(p *lint.Pass) {
		checkPluginEntries(p)
		checkSidecarEntries(p)
	},
}

// installed lists a folder of the global root. ok is false when a registry may add to it.
func installed(p *lint.Pass, section string) (names []string, ok bool) {
	return p.FS.List(filepath.Join(p.Dir(), section)), !p.FS.Stat(filepath.Join(p.Dir(), section+".json")).Exists()
}

// checkPluginEntries is silent on a key that is no plugin's name either, since a workspace may hold that plugin.
func checkPluginEntries(p *lint.Pass) {
	entries := p.Settings().Plugins
	if len(entries) == 0 {
		return
	}
	folders, _ := installed(p, "plugins")
	for _, folder := range folders {
		manifest := shared.ManifestOf(p, filepath.Join(p.Dir(), "plugins", folder))
		if manifest == nil {
			continue
		}
		name := manifest.Tree().Get("name").Str()
		if _, isFolder := slices.BinarySearch(folders, name); entries[name] != nil && entries[folder] == nil && !isFolder {
			key := entries[name].Key
			p.Report(lint.Finding{
				Span: key.Inner(), Message: text.Quote(name) + " is a plugin's name, and entries go by its folder, so this one has no effect",
				Help: "write " + text.Quote(folder), Fixes: lint.SafeFix("Change to "+text.Quote(folder), key.Set(folder)),
			})
		}
	}
}

func checkSidecarEntries(p *lint.Pass) {
	const mostSuggested = 20
	sidecars, isComplete := installed(p, "sidecars")
	projects, _ := installed(p, "projects")
	for i, entry := range p.Tree().Get("sidecars").Members() {
		if !entry.Get("enabled").True() {
			continue
		}
		if _, found := slices.BinarySearch(sidecars, entry.Name()); !found && isComplete && !strings.Contains(entry.Name(), "/") {
			f := lint.Finding{Severity: lint.Note, Span: entry.Key.Inner(), Message: "there is no sidecar named " + text.Quote(entry.Name()), Help: `the id is its folder's name, or "plugin/name" in a plugin`}
			if i < mostSuggested {
				shared.SuggestName(&f, entry.Key, 0, len(entry.Name()), slices.DeleteFunc(slices.Clone(sidecars), func(id string) bool { return p.Settings().Sidecars[id] != nil }))
				shared.AsGuess(&f) // it would start a program that is off
			}
			p.Report(f)
		}
		project := entry.Get("projectId")
		if _, found := slices.BinarySearch(projects, project.Str()+".json"); !found && project.Str() != "" && len(projects) > 0 {
			p.Report(lint.Finding{Severity: lint.Note, Span: project.Inner(), Message: "the projects folder has no file for " + text.Quote(project.Text), Help: "a project's id is the name of its file there"})
		}
	}
}
