package list

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// What one file does to another: registries, plugins, and names that clash.

// loadedAs returns the path by which a registry names a file.
func loadedAs(f *model.File) string {
	if f.Kind == model.KindPlugin {
		return f.Plugin
	}
	return f.Path
}

func nameSet(names []*tree.Node) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[filepath.Base(name.Text)] = true
	}
	return set
}

func isNamedIn(set map[string]bool, path string) bool {
	return slices.ContainsFunc(model.ItemNames(path), func(name string) bool { return set[name] })
}

// registryWalk follows the registries of a session.
type registryWalk struct {
	*builder
	verdicts map[string]verdict // by path; the zero verdict for one that a registry loads
	visits   map[string]int
}

// applyRegistries settles the items that only a registry names, and those that one excludes.
func (b *builder) applyRegistries(results []*session.Result) {
	w := registryWalk{b, map[string]verdict{}, map[string]int{}}
	type scope struct {
		kind   model.Kind
		plugin string
	}
	hidden := map[scope]map[string]bool{}
	for _, r := range results {
		f := r.File
		if f.Registry() == nil || f.Dir() != f.Root && f.Dir() != f.Plugin || b.placeVerdict(f).status != "" {
			continue
		}
		w.follow(r, func(string) verdict { return verdict{} })
		if key := (scope{f.Registry().Holds, f.Plugin}); fileVerdict(r).status != Skipped {
			if hidden[key] == nil {
				hidden[key] = map[string]bool{}
			}
			for name := range nameSet(f.Registry().Exclude) {
				hidden[key][name] = true
			}
		}
	}
	for _, item := range b.items {
		f := item.file
		v, isNamed := w.verdicts[loadedAs(f)]
		switch {
		case isNamed && v.status == "" && item.Status == Elsewhere:
			item.Status, item.Reason = Loads, ""
		case isNamed && (item.Status == Elsewhere || !isInStandardPlace(f)):
			item.lower(v)
		}
		if item.Status != Elsewhere && (isNamedIn(hidden[scope{f.Kind, ""}], loadedAs(f)) || isNamedIn(hidden[scope{f.Kind, f.Plugin}], loadedAs(f))) {
			item.lower(skipped(`a registry's "exclude" hides it`))
		}
	}
}

// isInStandardPlace reports whether a file would load without any registry.
func isInStandardPlace(f *model.File) bool {
	container, path := f.Root, loadedAs(f)
	if f.Plugin != "" && f.Kind != model.KindPlugin {
		container = f.Plugin
	}
	folder := kindName(f.Kind) + "s"
	rel, ok := disk.Inside(filepath.Join(container, folder), path)
	return ok && (!strings.Contains(rel, "/") || strings.Count(rel, "/") == 1 && len(model.ItemNames(path)) == 1)
}

// follow records what a registry loads. outer gives the verdict of the filters that it was inherited through.
func (w registryWalk) follow(r *session.Result, outer func(path string) verdict) {
	const mostVisits = 4 // which also ends a cycle
	f := r.File
	if w.visits[f.Path]++; w.visits[f.Path] > mostVisits || f.Registry() == nil {
		return
	}
	if fileVerdict(r).status == Skipped {
		outer = func(string) verdict { return skipped("its registry, " + w.show(f.Path) + ", is skipped") }
	}
	filtered := skipped("a filter in " + w.show(f.Path) + " leaves it out")
	record := func(path string, v verdict) {
		if earlier, ok := w.verdicts[path]; !ok || earlier.status != "" {
			w.verdicts[path] = v
		}
	}
	for _, declared := range f.Declared {
		switch {
		case declared.Excluded:
			record(declared.Path, filtered)
		case declared.Kind == model.KindRegistry:
			record(declared.Path, verdict{})
		default:
			record(declared.Path, outer(declared.Path))
		}
	}
	for _, s := range f.Registry().Entries {
		for _, path := range s.Filtered {
			record(path, filtered)
		}
	}
	for _, s := range f.Registry().Inherits {
		if inherited := w.results[s.Path]; inherited != nil {
			only, excluded := nameSet(s.IncludeOnly), nameSet(s.Exclude)
			w.follow(inherited, func(path string) verdict {
				if isNamedIn(excluded, path) || len(only) > 0 && !isNamedIn(only, path) {
					return filtered
				}
				return outer(path)
			})
		}
	}
}

// applyPlugins gives each component the fate of its plugin.
func (b *builder) applyPlugins() {
	plugins := map[string]*Item{}
	for _, item := range b.items {
		if item.file.Kind == model.KindPlugin {
			plugins[item.file.Plugin] = item
		}
	}
	for _, item := range b.items {
		plugin := plugins[item.file.Plugin]
		if plugin == nil || plugin == item {
			continue
		}
		if item.file.Kind == model.KindSkill && item.file.Misplaced == nil {
			item.Name = plugin.Name + ":" + item.Name
		}
		switch plugin.Status {
		case Skipped, Off:
			item.lower(verdict{plugin.Status, "its plugin is " + string(plugin.Status)})
		case Unsure:
			item.lower(verdict{Unsure, "its plugin may not load"})
		}
	}
}

// precedence is higher for the skill or agent that wins a name. Evidence: official, the discovery and skills pages.
func (b *builder) precedence(f *model.File) int {
	under := func(rel string) bool { return disk.Contains(filepath.Join(b.Home, filepath.FromSlash(rel)), f.Path) }
	switch {
	case f.Kind == model.KindPlugin:
		return 0 // no source says which is dropped
	case f.Scope != model.Global && f.Root == b.personal:
		return 4
	case f.Scope != model.Global:
		return 3
	case under(".gemini/skills"), under(filepath.Dir(antigravity.CLISettings)):
		return 5
	case under(".agents"):
		return 1
	}
	return 2
}

// applyClashes settles the items of some kinds that have one name.
func (b *builder) applyClashes(kinds model.Kind) {
	type key struct{ kind, plugin, name string }
	groups := map[key][]*Item{}
	for _, item := range b.items {
		if f := item.file; f.Kind.Is(kinds) && (item.Status == Loads || item.Status == Unsure) && f.Scope != model.NotInstalled {
			k := key{item.Kind, item.Plugin, item.Name}
			if f.Kind == model.KindPlugin {
				k.plugin = ""
			}
			groups[k] = append(groups[k], item)
		}
	}
	for k, group := range groups {
		if k.kind == "workflow" {
			if skills := groups[key{"skill", "", k.name[1:]}]; len(skills) > 0 {
				for _, item := range group {
					item.lower(skipped("the skill of the same name takes its command"))
				}
			}
			continue
		}
		slices.SortStableFunc(group, func(x, y *Item) int { return b.precedence(y.file) - b.precedence(x.file) })
		best := group[0]
		for _, item := range group[1:] {
			if b.precedence(item.file) < b.precedence(best.file) {
				item.lower(skipped(b.show(best.file.Path) + " has the same name, and wins"))
				continue
			}
			item.lower(verdict{Unsure, b.show(best.file.Path) + " has the same name, and only one of them loads"})
			best.lower(verdict{Unsure, b.show(item.file.Path) + " has the same name, and only one of them loads"})
		}
	}
}
