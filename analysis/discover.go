package analysis

import (
	"context"
	"maps"
	"slices"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/analysis/internal/parse/script"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// rediscover finds the files afresh, and checks those that are new, have another place, or are stale.
func (w *workspace) rediscover(ctx context.Context, stale func(*entry) bool) session.Update {
	found, finder := w.discover(ctx)
	if ctx.Err() != nil {
		return session.Update{}
	}
	before := w.entries
	w.entries = make(map[string]*entry, len(found.files))
	var dirty []*entry
	enter := func(one discovery.Found, isWalked bool, reachers []reacher) {
		e := before[one.Path]
		delete(before, one.Path)
		if e == nil {
			e = &entry{}
		}
		if e.file == nil || !e.is(one) || !slices.EqualFunc(e.reachers, reachers, reacher.is) || stale(e) {
			e.Found, e.reachers = one, reachers
			dirty = append(dirty, e)
		}
		e.walked, w.entries[one.Path] = isWalked, e
	}

	// To find scripts may be to wait for Python to start, so the files that have nothing to do with them are parsed meanwhile.
	scripts := make(chan []*foundScript, 1)
	go func() { scripts <- w.findScripts(ctx, finder, found) }()
	var hooks []discovery.Found
	for _, one := range found.files {
		if one.Kind == model.KindHooks {
			hooks = append(hooks, one)
		} else {
			enter(one, !found.notWalked[one.Path], nil)
		}
	}
	w.parseAll(dirty, w.options.FindingsOnly)
	parsed := len(dirty)
	for _, script := range <-scripts {
		enter(script.Found, script.isWalked, script.reachers)
	}
	for _, one := range hooks {
		enter(one, !found.notWalked[one.Path], nil)
	}
	w.parseAll(dirty[parsed:], false)
	w.found, found.files = found, nil
	return w.checkParsed(dirty, slices.Collect(maps.Values(before)))
}

func (w *workspace) declaredPaths(files discovery.Disk, declarer discovery.Found) []model.DeclaredPath {
	paths, _ := files.Decide(func(files discovery.Disk) any {
		defer func() { _ = recover() }() // checking the declaring file itself reports the crash
		f := w.parseAlone(declarer.FileInfo, w.env(declarer.Config, files))
		w.keepParsed(declarer, f)
		return f.Declared
	}).([]model.DeclaredPath)
	return paths
}

// namingMatters reports whether opening or closing a file changes what discovery finds.
func (w *workspace) namingMatters(path string) bool {
	switch e := w.entries[path]; {
	case !slices.Equal(w.found.anchors, w.anchors()), w.found.sharesAFile[path]:
		return true
	case e != nil:
		return !e.walked
	case script.MayBeScript(path) && !w.isInFolders(path):
		return true
	}
	return w.isNamed(path) && w.view.recording(&w.found.dependsOn).Decide(func(files discovery.Disk) any {
		_, isOurs := w.finder(files).File(path, true)
		return isOurs
	}).(bool)
}

func (w *workspace) finder(files discovery.Disk) *discovery.Finder {
	return &discovery.Finder{FS: files, Home: w.options.Home, Config: w.configIn, Anchors: w.anchors(), InFixtures: w.options.InFixtures}
}

// discovered is the outcome of one discovery.
type discovered struct {
	files       []discovery.Found
	notWalked   map[string]bool // found only by being named or declared
	sharesAFile map[string]bool // links lead these and other paths to one file, which is checked under the named one
	anchors     []string
	dependsOn   dependencies
}

// discover finds all files but scripts.
func (w *workspace) discover(ctx context.Context) (*discovered, *discovery.Finder) {
	d := &discovered{notWalked: map[string]bool{}, sharesAFile: map[string]bool{}, anchors: w.anchors()}
	finder := w.finder(w.view.recording(&d.dependsOn))
	var above []discovery.Found
	for _, dir := range w.folders {
		d.files = append(d.files, finder.Walk(ctx, dir)...)
		above = append(above, finder.DeclaringFiles(dir)...)
	}
	if w.options.Global {
		d.files = append(d.files, finder.UserFiles(ctx)...)
	}
	for _, path := range w.named() {
		d.notWalked[path] = true
	}
	for i := range d.files {
		delete(d.notWalked, d.files[i].Path)
	}
	asked := map[[3]string]bool{} // files of one workspace, root and plugin have the same declaring files
	for _, path := range slices.Sorted(maps.Keys(d.notWalked)) {
		if one, isOurs := finder.File(path, true); isOurs {
			d.files = append(d.files, one)
			if home := [...]string{one.Workspace, one.Root, one.Plugin}; !asked[home] && one.Dir() != one.Root && one.Dir() != one.Workspace {
				asked[home], above = true, append(above, finder.DeclaringFiles(one.Dir())...)
			}
		}
	}
	w.declare(ctx, finder, d, above)
	isNamed := func(path string) bool {
		d.sharesAFile[path] = true
		return w.isNamed(path)
	}
	d.files = discovery.Unique(d.files, isNamed)
	w.findNearby(ctx, finder, d.files, isNamed)
	return d, finder
}

// declare applies the declared paths of every declaring file. One that lies above what is being checked only corrects
// the place of files that were found anyway.
func (w *workspace) declare(ctx context.Context, finder *discovery.Finder, d *discovered, above []discovery.Found) {
	type declarer struct {
		discovery.Found
		mayAdd bool
	}
	var queue []declarer
	for _, one := range d.files {
		if one.Kind.Info().Declares && one.Misplaced == nil {
			queue = append(queue, declarer{one, true})
		}
	}
	for _, one := range above {
		queue = append(queue, declarer{one, false})
	}
	if len(queue) == 0 {
		return
	}
	index := make(map[string]int, len(d.files))
	for i, one := range d.files {
		index[one.Path] = i
	}
	followed := map[string]bool{}
	var paths [][]model.DeclaredPath // of the first in the queue
	for ; len(queue) > 0; queue, paths = queue[1:], paths[1:] {
		if len(paths) == 0 {
			paths = mapInParallel(queue, func(g declarer) []model.DeclaredPath { return w.declaredPaths(finder.FS, g.Found) })
		}
		g := queue[0]
		if followed[g.Real] {
			continue
		}
		followed[g.Real] = true
		for _, declared := range paths[0] {
			for _, one := range finder.Declare(ctx, &g.FileInfo, declared) {
				switch i, known := index[one.Path]; {
				case known && d.files[i].Misplaced == nil && d.files[i].Scope != model.NotInstalled:
					continue // it loads where it is
				case known:
					d.files[i] = one
				case g.mayAdd:
					index[one.Path], d.files = len(d.files), append(d.files, one)
					d.notWalked[one.Path] = true
				}
				if one.Kind.Info().Declares {
					queue = append(queue, declarer{one, g.mayAdd})
				}
			}
		}
	}
}
