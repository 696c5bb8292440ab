package registry

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Loader resolves the paths of one file, and declares the items of one kind that they hold.
// Each folder is scanned once, however many entries name it.
type Loader struct {
	file     *model.File
	env      *model.Env
	kind     model.Kind
	bases    []string
	scans    map[string]*scan
	declared map[string]bool
	leaving  map[string]bool // whether a link takes a path outside
	hidden   map[string]bool // the names that the file excludes from every entry
	leftOut  map[string]bool // the items that an exclusion has met
}

type scan struct {
	pending []string // items that no entry has declared yet
	empty   bool
	nested  string
	last    *model.Source // the last entry that named the folder
}

// NewLoader returns a loader that tries relative paths from each of bases.
func NewLoader(f *model.File, env *model.Env, kind model.Kind, bases []string) *Loader {
	return &Loader{
		file: f, env: env, kind: kind, bases: bases,
		scans: map[string]*scan{}, declared: map[string]bool{}, leaving: map[string]bool{}, leftOut: map[string]bool{},
	}
}

// Source resolves the path in a node, and adds it to the file's references. It returns nil for no path.
func (l *Loader) Source(node *tree.Node) *model.Source {
	if strings.TrimSpace(node.Str()) == "" {
		return nil
	}
	s := &model.Source{Reference: &model.Reference{Span: node.Inner(), Written: node.Text, Rewrite: node.Set}}
	l.file.References = append(l.file.References, s.Reference)
	if s.IsUnexpanded() || s.IsNetworkPath() {
		return s // to look a UNC path up would contact its server
	}
	s.Resolve(l.env.FS, l.bases[0])
	for _, base := range l.bases[1:] {
		if other := *s.Reference; s.Presence == model.Missing {
			if other.Resolve(l.env.FS, base); other.Exists() {
				*s.Reference = other
			}
		}
	}
	if top := cmp.Or(l.file.Plugin, l.file.Repo, l.file.Workspace); l.file.Scope != model.Global {
		if _, known := l.leaving[s.Path]; !known && s.Exists() {
			l.leaving[s.Path] = leaves(top, s.Path)
		}
		s.Outside = l.leaving[s.Path] || !disk.Contains(top, s.Path) || s.HasDrive() && !filepath.IsAbs(s.Written)
	}
	return s
}

// leaves reports whether a link takes a path out of a folder.
func leaves(top, path string) bool {
	realTop, topErr := filepath.EvalSymlinks(top)
	realPath, pathErr := filepath.EvalSymlinks(path)
	return topErr == nil && pathErr == nil && !disk.Contains(realTop, realPath)
}

// Load declares what the sources hold, as their filters allow.
func (l *Loader) Load(sources []*model.Source) {
	for _, s := range sources {
		if s.Exists() && !s.Refused {
			l.load(s)
		}
	}
	for _, folder := range l.scans {
		folder.last.Filtered = slices.DeleteFunc(folder.pending, func(item string) bool { return l.declared[item] })
	}
	for _, item := range slices.Sorted(maps.Keys(l.leftOut)) {
		if !l.declared[item] {
			l.file.Declared = append(l.file.Declared, model.DeclaredPath{Path: item, Kind: l.kind, Excluded: true})
		}
	}
}

func filterNames(filters []*tree.Node) map[string]bool {
	names := map[string]bool{}
	for _, name := range filters {
		names[path.Clean(name.Text)] = true
	}
	return names
}

func (l *Loader) load(s *model.Source) {
	folder := l.scan(s.Path)
	folder.last = s
	excluded := filterNames(s.Exclude)
	admit := func(item string) bool {
		if slices.ContainsFunc(model.ItemNames(item), func(name string) bool { return excluded[name] || l.hidden[name] }) {
			l.leftOut[item] = true
			return false
		}
		l.declare(item, cmp.Or(l.kind, model.KindSkill))
		return true
	}
	if len(s.IncludeOnly) == 0 {
		folder.pending = slices.DeleteFunc(folder.pending, admit)
		s.Empty, s.Nested = folder.empty && l.kind != 0, folder.nested
	}
	for _, name := range s.IncludeOnly {
		if item := l.named(s.Path, name.Text); item == "" && l.kind != 0 {
			s.Unmatched = append(s.Unmatched, name)
		} else if item != "" && !excluded[path.Clean(name.Text)] {
			admit(item)
		}
	}
}

func (l *Loader) declare(path string, kind model.Kind) {
	if !l.declared[path] {
		l.declared[path] = true
		l.file.Declared = append(l.file.Declared, model.DeclaredPath{Path: path, Kind: kind})
	}
}

// named returns the item that a name in include_only stands for, or "".
func (l *Loader) named(dir, name string) string {
	if !filepath.IsLocal(name) {
		return ""
	}
	inside := filepath.Join(dir, name)
	if item := cmp.Or(l.item(inside), l.item(inside+".md")); item != "" {
		return item
	}
	if self := l.item(dir); self != "" && slices.Contains(model.ItemNames(self), name) {
		return self
	}
	return ""
}

func (l *Loader) scan(dir string) *scan {
	folder := l.scans[dir]
	if folder != nil {
		return folder
	}
	folder = &scan{}
	l.scans[dir] = folder
	if item := l.item(dir); item != "" {
		folder.pending = []string{item}
		return folder
	}
	levels := 1
	if l.env.Target.Version < antigravity.RegistryOneLevelSince {
		levels = 4 // any depth then; the bound ends a loop of links
	}
	folder.pending = l.itemsIn(dir, levels)
	if folder.empty = len(folder.pending) == 0; folder.empty {
		for _, name := range l.env.FS.List(dir) {
			if deeper := l.itemsIn(disk.Child(dir, name), 1); len(deeper) > 0 {
				folder.nested = name + "/" + model.ItemNames(deeper[0])[0]
				break
			}
		}
	}
	return folder
}

func (l *Loader) itemsIn(dir string, levels int) []string {
	var items []string
	for _, name := range l.env.FS.List(dir) {
		if item := l.item(disk.Child(dir, name)); item != "" {
			items = append(items, item)
		} else if levels > 1 {
			items = append(items, l.itemsIn(disk.Child(dir, name), levels-1)...)
		}
	}
	return items
}

// item returns the path to declare if path is an item of the loader's kind, else "".
func (l *Loader) item(path string) string {
	name := filepath.Base(path)
	marker := ""
	switch l.kind {
	case model.KindPlugin:
		for _, sub := range append([]string{"."}, antigravity.ManifestFolders...) {
			if l.env.FS.Stat(filepath.Join(path, sub, "plugin.json")).Exists() {
				return path
			}
		}
	case model.KindSkill, 0:
		marker = "SKILL.md"
	case model.KindSidecar:
		marker = "sidecar.json"
	case model.KindAgent:
		marker = "agent.md"
	}
	isProse := strings.EqualFold(name, "README.md") || name == "AGENTS.md" || name == "GEMINI.md"
	switch {
	case name == marker, l.kind.Is(model.KindRule|model.KindWorkflow|model.KindAgent) && strings.HasSuffix(name, ".md") && !isProse:
	case marker != "":
		path = disk.Child(path, marker)
	default:
		return ""
	}
	if entry := l.env.FS.Stat(path); !entry.Exists() || entry.IsDir() {
		return ""
	}
	return path
}
