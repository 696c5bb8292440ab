package analysis

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/analysis/internal/parse/script"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// reacher is a handler whose command leads to a script.
type reacher struct {
	hooks   discovery.Found
	handler int // its index in Hooks.Intended
}

func (r reacher) is(o reacher) bool {
	return r.handler == o.handler && (&entry{Found: r.hooks}).is(o.hooks)
}

type foundScript struct {
	discovery.Found
	isWalked bool
	reachers []reacher
}

// findScripts returns the scripts that the hooks files lead to. A hooks file that lies above what is being checked
// gives only the scripts that lie within it.
func (w *workspace) findScripts(ctx context.Context, finder *discovery.Finder, d *discovered) (found []*foundScript) {
	isTaken := make(map[string]bool, len(d.files))
	var checked []discovery.Found
	for _, one := range d.files {
		if isTaken[one.Real] = true; one.Kind == model.KindHooks {
			checked = append(checked, one)
		}
	}
	byPath := map[string]*foundScript{}
	all := slices.Concat(checked, w.hooksAbove(finder, isTaken))
	scripts := mapInParallel(all, func(hooks discovery.Found) [][]string { return w.scriptsOf(finder.FS, hooks) })
	for i, hooks := range all {
		for handler, files := range scripts[i] {
			for _, path := range files {
				if byPath[path] == nil && (i < len(checked) || w.isNamed(path) || w.isInFolders(path)) {
					for _, one := range finder.Declare(ctx, &hooks.FileInfo, model.DeclaredPath{Path: path, Kind: model.KindScript}) {
						if !isTaken[one.Real] {
							byPath[path] = &foundScript{Found: one, isWalked: (i < len(checked) || w.isInFolders(path)) && !d.notWalked[hooks.Path]}
							found, isTaken[one.Real] = append(found, byPath[path]), true
						}
					}
				}
				if script := byPath[path]; script != nil {
					script.reachers = append(script.reachers, reacher{hooks, handler})
				}
			}
		}
	}
	return found
}

func (w *workspace) isInFolders(path string) bool {
	return slices.ContainsFunc(w.folders, func(dir string) bool { return disk.Contains(dir, path) })
}

// scriptsOf returns the files of each handler.
func (w *workspace) scriptsOf(files discovery.Disk, hooks discovery.Found) [][]string {
	scripts, _ := files.Decide(func(files discovery.Disk) any {
		defer func() { _ = recover() }() // checking the hooks file itself reports the crash
		env := w.env(hooks.Config, files)
		f := w.parseAlone(hooks.FileInfo, env)
		script.Follow(f, env)
		w.keepParsed(hooks, f)
		var scripts [][]string
		for _, trace := range f.Traces() {
			scripts = append(scripts, trace.Files)
		}
		return scripts
	}).([][]string)
	return scripts
}

// hooksAbove returns the hooks files, not among those taken, in the folders above the named scripts and the checked folders.
func (w *workspace) hooksAbove(finder *discovery.Finder, isTaken map[string]bool) (found []discovery.Found) {
	starts := slices.Clone(w.folders)
	for _, path := range slices.Sorted(slices.Values(w.named())) {
		if script.MayBeScript(path) {
			starts = append(starts, path)
		}
	}
	seen := map[string]bool{}
	for _, dir := range starts {
		for !finder.FS.Stat(filepath.Join(dir, ".git")).Exists() && dir != filepath.Dir(dir) && !seen[filepath.Dir(dir)] {
			dir = filepath.Dir(dir)
			seen[dir] = true
			for _, path := range hooksFilesIn(finder.FS, dir) {
				if one, ok := finder.File(path, false); ok && one.Kind == model.KindHooks && !isTaken[one.Real] {
					found, isTaken[one.Real] = append(found, one), true
				}
			}
		}
	}
	return found
}

// hooksFilesIn returns a folder's own hooks.json, and those of its customization folders and their plugins.
func hooksFilesIn(files model.FS, dir string) (paths []string) {
	holders := []string{dir}
	for _, name := range antigravity.RootNames {
		if root := filepath.Join(dir, name); files.Stat(root).IsDir() {
			holders = append(holders, root)
			for _, plugin := range files.List(filepath.Join(root, "plugins")) {
				holders = append(holders, filepath.Join(root, "plugins", plugin))
			}
		}
	}
	for _, holder := range holders {
		if path := filepath.Join(holder, "hooks.json"); files.Stat(path).Exists() {
			paths = append(paths, path)
		}
	}
	return paths
}

// followScripts completes a parsed hooks file or script with what is read of its handlers.
func (w *workspace) followScripts(e *entry, env *model.Env, loads *loadCache) {
	if e.Kind == model.KindHooks {
		script.Follow(e.file, env)
	}
	var hooks *model.File
	for _, by := range e.reachers {
		if hooks == nil || hooks.Path != by.hooks.Path {
			hooks = loads.file(w, e, by.hooks)
		}
		if hooks != nil {
			script.Add(e.file, hooks, by.handler, w.env(by.hooks.Config, env.FS))
		}
	}
}
