package loader

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// registry is the summary of a skills.json or one of its like.
type registry struct {
	holds    model.Kind
	exclude  names
	declared []model.DeclaredPath
	filtered []string // what the filters of its entries leave out
	inherits []inherited
}

type inherited struct {
	path          string
	only, exclude names
}

// registryEntries adds the registry, and an item for each entry that loads nothing.
func (s summarizer) registryEntries() {
	r, item := s.file.Registry(), s.addFile()
	s.registry = &registry{holds: r.Holds, exclude: namesIn(r.Exclude), declared: s.file.Declared}
	added := slices.DeleteFunc(slices.Clone(s.file.Declared), func(d model.DeclaredPath) bool { return d.Excluded })
	item.Detail = "adds " + text.Count(len(added), "path")
	for i, source := range slices.Concat(r.Entries, r.Inherits) {
		isInherited := i >= len(r.Entries)
		if v := sourceVerdict(source, isInherited); v.Status != "" {
			s.add("registry", s.items[0].Name+": "+source.Written).lower(v)
		}
		if s.registry.filtered = append(s.registry.filtered, source.Filtered...); isInherited {
			s.registry.inherits = append(s.registry.inherits, inherited{source.Path, namesIn(source.IncludeOnly), namesIn(source.Exclude)})
		}
	}
}

func sourceVerdict(s *model.Source, isInherited bool) Verdict {
	switch {
	case s.Refused:
		return skipped("it is outside the repository")
	case s.Presence == model.Missing:
		return skipped("it does not exist")
	case s.Path == "":
		return unsure("~, variables and network paths are not known to work here")
	case isInherited && s.IsDir():
		return skipped(`"inherits" takes a file, not a folder`)
	case s.Empty:
		return skipped("there is nothing to load directly inside it")
	}
	return Verdict{}
}

// registryWalk follows the registries of a session.
type registryWalk struct {
	Loader
	registries map[string]*file
	verdicts   map[string]Verdict // by path; the zero verdict for one that a registry loads
	visits     map[string]int
}

// applyRegistries settles the files that only a registry names, and those that one excludes.
func (l *load) applyRegistries() {
	w := registryWalk{l.Loader, map[string]*file{}, map[string]Verdict{}, map[string]int{}}
	for _, f := range l.files {
		if f.registry != nil {
			w.registries[f.Path] = f
		}
	}
	hidden := map[nameKey]names{} // by kind and plugin
	for _, path := range slices.Sorted(maps.Keys(w.registries)) {
		f := w.registries[path]
		if !f.isAtTop() || f.place.Status != "" {
			continue
		}
		w.follow(f, func(string) Verdict { return Verdict{} })
		if key := (nameKey{kind: f.registry.holds, plugin: f.Plugin}); !f.verdict.Stopped() {
			all := maps.Clone(f.registry.exclude)
			maps.Copy(all, hidden[key])
			hidden[key] = all
		}
	}
	for _, f := range l.files {
		if v, isNamed := w.verdicts[f.namedAs()]; isNamed && (f.place.Status == Elsewhere || !f.isInStandardPlace()) {
			f.place = v
		}
		isHidden := hidden[nameKey{kind: f.Kind}].match(f.namedAs()) || hidden[nameKey{kind: f.Kind, plugin: f.Plugin}].match(f.namedAs())
		if isHidden && f.place.Status == "" && !l.isOnlyTheCLIs(f) {
			f.place = Verdict{Status: Skipped, Reason: `a registry's "exclude" hides it`, Chosen: true}
		}
	}
}

// isInStandardPlace reports whether a file would load without any registry.
func (s *Summary) isInStandardPlace() bool {
	container, path := s.Root, s.namedAs()
	if s.Plugin != "" && s.Kind != model.KindPlugin {
		container = s.Plugin
	}
	rel, ok := disk.Inside(filepath.Join(container, s.Kind.Info().Name+"s"), path)
	return ok && (!strings.Contains(rel, "/") || strings.Count(rel, "/") == 1 && len(model.ItemNames(path)) == 1)
}

// follow records what a registry loads. outer gives the verdict of the filters that it was inherited through.
func (w registryWalk) follow(f *file, outer func(path string) Verdict) {
	const mostVisits = 4 // which also ends a cycle
	if w.visits[f.Path]++; w.visits[f.Path] > mostVisits {
		return
	}
	if f.verdict.Stopped() {
		outer = func(string) Verdict { return skipped("its registry, " + w.Show(f.Path) + ", is skipped") }
	}
	filtered := Verdict{Status: Skipped, Reason: "a filter in " + w.Show(f.Path) + " leaves it out", Chosen: true}
	record := func(path string, v Verdict) {
		if earlier, ok := w.verdicts[path]; !ok || earlier.Status != "" {
			w.verdicts[path] = v
		}
	}
	for _, declared := range f.registry.declared {
		switch {
		case declared.Excluded:
			record(declared.Path, filtered)
		case declared.Kind == model.KindRegistry:
			record(declared.Path, Verdict{})
		default:
			record(declared.Path, outer(declared.Path))
		}
	}
	for _, path := range f.registry.filtered {
		record(path, filtered)
	}
	for _, source := range f.registry.inherits {
		if parent := w.registries[source.path]; parent != nil {
			w.follow(parent, func(path string) Verdict {
				if source.exclude.match(path) || len(source.only) > 0 && !source.only.match(path) {
					return filtered
				}
				return outer(path)
			})
		}
	}
}
