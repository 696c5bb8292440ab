// Package discovery finds the files to check, and says what each one is and whether Antigravity looks there.
package discovery

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Found is a file to check.
type Found struct {
	model.FileInfo
	Config *config.Config
	Fault  model.Message // why a folder could not be walked
}

// Disk is the file system as discovery sees it. All that discovery learns comes through it, so that
// the analysis knows which changes call for another.
type Disk interface {
	model.FS

	// Entries lists a folder for a walk. keep says that parsers and rules are likely to look for paths in it.
	Entries(dir string, keep bool) ([]disk.Entry, error)

	// Decide returns what decide does. A change to the files that decide reads then matters only if it would return something else.
	Decide(decide func(Disk) any) any
}

// decide is Disk.Decide for a method of the Finder that does not enter folders.
func decide[T any](f *Finder, how func(*Finder) T) T {
	return f.FS.Decide(func(files Disk) any {
		inner := *f
		inner.FS = files
		return how(&inner)
	}).(T)
}

// Finder looks at the disk as it is at one moment: it remembers the folders above the paths that it was given.
// Its methods are not for concurrent use.
type Finder struct {
	FS   Disk
	Home string

	// Config returns the settings in a file, or for "" those of files that have none. A walk calls it concurrently.
	Config func(path string) *config.Config

	// Anchors are the folders being checked, which are the workspace roots of files that have no other.
	Anchors []string

	// InFixtures makes a walk enter the folders of test inputs too, except those named testdata.
	InFixtures bool

	folders map[string]*folder
}

func (f *Finder) exists(path string) bool { return f.FS.Stat(path).Exists() }

// read returns nothing for a file that cannot be read, which then looks like nobody's.
func (f *Finder) read(path string) string {
	content, _ := f.FS.Read(path)
	return strings.TrimPrefix(content, text.BOM)
}

// folderAt enters every folder down to dir.
func (f *Finder) folderAt(dir string) *folder {
	if d := f.folders[dir]; d != nil {
		return d
	}
	d := &folder{path: dir, real: dir, config: f.Config("")}
	if parent := filepath.Dir(dir); parent != dir {
		d = f.step(f.folderAt(parent), filepath.Base(dir))
		if disk.IsLink(dir) {
			d.real = f.resolved(dir)
		}
	}
	f.settle(d, f.probe(dir))
	if f.folders == nil {
		f.folders = map[string]*folder{}
	}
	f.folders[dir] = d
	return d
}

// Walk returns the files at and below a folder.
func (f *Finder) Walk(ctx context.Context, dir string) []Found {
	return f.walk(ctx, f.folderAt(dir))
}

// File returns what one file is. named is true when the user named or opened it.
func (f *Finder) File(path string, named bool) (Found, bool) {
	if ext := filepath.Ext(path); !mayBeOurs(path) && ext != "" && ext != filepath.Base(path) {
		return Found{}, false // without a look at the folders above it
	}
	d := f.folderAt(filepath.Dir(path))
	if !mayBeOurs(path) {
		return f.folderAsText(d, filepath.Base(path))
	}
	if d.isInsideSkill(f) && filepath.Base(path) == skillName {
		return f.found(d, path, verdict{kind: model.KindSkill, outside: true})
	}
	found, ok := f.classify(d, filepath.Base(path), named)
	found.Real = f.resolved(path)
	return found, ok
}

// isInsideSkill reports whether d is below a skill's own folder, where a SKILL.md is a sample, not a misplaced skill.
func (d *folder) isInsideSkill(f *Finder) bool {
	for above := d.parent; above != nil && above.inSkills && above.name() != "skills"; above = above.parent {
		if f.exists(above.child(skillName)) {
			return !d.foreign
		}
	}
	return false
}

// UserFiles returns the files in the user's own folders.
func (f *Finder) UserFiles(ctx context.Context) []Found {
	var found []Found
	tops := []string{".gemini"}
	for _, place := range antigravity.UserPlaces {
		if !strings.HasPrefix(place.Path, ".gemini/") {
			tops = append(tops, place.Path)
		}
	}
	for _, rel := range tops {
		if dir := filepath.Join(f.Home, filepath.FromSlash(rel)); f.Home != "" && f.exists(dir) {
			found = append(found, f.Walk(ctx, dir)...)
		}
	}
	return found
}

// DeclaringFiles returns the registries and manifests above a path, which may declare what is in it.
func (f *Finder) DeclaringFiles(dir string) []Found {
	var paths []string
	d := f.folderAt(dir)
	if d.plugin != "" && d.plugin != dir {
		paths = append(paths, f.manifestIn(d.plugin))
	}
	containers := []string{d.root, d.plugin}
	if d.root == "" && d.workspace != "" && d.workspace != dir {
		for _, name := range antigravity.RootNames {
			containers = append(containers, disk.Child(d.workspace, name))
		}
	}
	for _, container := range containers {
		if container == "" || container == dir || !f.exists(container) {
			continue
		}
		for _, name := range antigravity.RegistryNames {
			paths = append(paths, disk.Child(container, name))
		}
	}
	var declarers []Found
	for _, path := range paths {
		if path == "" || !f.exists(path) {
			continue
		}
		if found, ok := f.File(path, false); ok {
			declarers = append(declarers, found)
		}
	}
	return declarers
}

// Declare returns the files that a declared path brings in, as members of the declaring file's workspace or plugin.
func (f *Finder) Declare(ctx context.Context, by *model.FileInfo, declared model.DeclaredPath) []Found {
	if !f.exists(declared.Path) {
		return nil
	}
	if declared.Excluded {
		return f.excused(by, declared.Path)
	}
	if declared.Kind == 0 {
		return f.Walk(ctx, declared.Path)
	}
	dir := filepath.Dir(declared.Path)
	if declared.Kind == model.KindPlugin {
		dir = declared.Path
	}
	d := *f.folderAt(dir)
	d.scope, d.workspace, d.root, d.plugin = by.Scope, by.Workspace, by.Root, by.Plugin
	if declared.Kind == model.KindPlugin {
		d.plugin, d.container, d.section, d.depth, d.unread, d.foreign = dir, dir, "", 0, nil, false
		return f.walk(ctx, &d)
	}
	found, ok := f.found(&d, declared.Path, verdict{kind: declared.Kind})
	if !ok {
		return nil
	}
	found.Real = f.resolved(found.Path)
	return []Found{found}
}

// excused makes a note of a misplaced file that a registry leaves out by name, since it is not meant to load.
func (f *Finder) excused(registry *model.FileInfo, path string) []Found {
	found, ok := f.File(path, false)
	if !ok || found.Misplaced == nil {
		return nil
	}
	found.Misplaced = &model.Misplaced{Level: tree.Note, Message: text.Printable(filepath.Base(registry.Path)) + " excludes this, so Antigravity does not load it"}
	return []Found{found}
}

// Unique keeps one of the paths that lead to the same file: a named one, else one that Antigravity loads,
// else one without a link in it. The result is sorted by path.
func Unique(found []Found, isNamed func(path string) bool) []Found {
	rank := func(one *Found) int {
		n := 0
		for _, holds := range [...]bool{isNamed(one.Path), one.Misplaced == nil, one.Scope != model.NotInstalled, one.Real == one.Path} {
			if n *= 2; holds {
				n++
			}
		}
		return n
	}
	type file struct {
		real string
		kind model.Kind
	}
	slices.SortStableFunc(found, func(a, b Found) int { return strings.Compare(a.Path, b.Path) })
	kept := make(map[file]int, len(found))
	unique := found[:0]
	for _, one := range found {
		// A misplaced link to a file that is loaded from elsewhere is the same file, too.
		key := file{one.Real, one.Kind & (model.KindInstructions | model.KindRule)}
		i, seen := kept[key]
		if last := len(unique) - 1; !seen && last >= 0 && unique[last].Path == one.Path {
			i, seen = last, true
		}
		switch {
		case !seen:
			kept[key], unique = len(unique), append(unique, one)
		case rank(&one) > rank(&unique[i]):
			unique[i] = one
		}
	}
	slices.SortFunc(unique, func(a, b Found) int { return cmp.Compare(a.Path, b.Path) })
	return unique
}

// ConfigIn returns the configuration that a file in dir would have.
func (f *Finder) ConfigIn(dir string) *config.Config { return f.folderAt(dir).config }
