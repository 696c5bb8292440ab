package analysis

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// rediscover finds the files afresh, and checks those that are new, have another place, or are stale.
func (w *workspace) rediscover(ctx context.Context, stale func(*entry) bool) session.Update {
	found := w.discover(ctx)
	if ctx.Err() != nil {
		return session.Update{}
	}
	before := w.entries
	w.entries = make(map[string]*entry, len(found.files))
	var dirty, gone []*entry
	for _, one := range found.files {
		e := before[one.Path]
		delete(before, one.Path)
		if e == nil {
			e = &entry{}
		}
		if e.file == nil || !e.is(one) || stale(e) {
			e.Found = one
			dirty = append(dirty, e)
		}
		e.walked, e.declared = !found.onlyNamed[one.Path], found.declared[one.Path]
		w.entries[one.Path] = e
	}
	for _, e := range before {
		gone = append(gone, e)
	}
	return w.check(dirty, gone)
}

// refresh checks files again where they are, unless that shows that they now declare other files.
func (w *workspace) refresh(dirty []*entry) session.Update {
	for _, e := range dirty {
		if comparesWithTwin(e) || e.Kind.Info().Declares && !slices.Equal(e.file.Declared, w.declaredPaths(e.Found)) {
			return w.rediscover(context.Background(), func(e *entry) bool { return slices.Contains(dirty, e) })
		}
	}
	return w.check(dirty, nil)
}

// comparesWithTwin reports whether the level of a misplaced file depends on the content of the one in the right place.
func comparesWithTwin(e *entry) bool {
	return e.Misplaced != nil && filepath.Ext(e.Misplaced.To) == ".json"
}

func (w *workspace) declaredPaths(declarer discovery.Found) (declaredPaths []model.DeclaredPath) {
	defer func() { _ = recover() }() // checking the declaring file itself reports the crash
	return w.parseAlone(declarer.FileInfo, w.env(declarer.Config, w.FS())).Declared
}

// finder returns a fresh view of the disk.
func (w *workspace) finder() *discovery.Finder {
	return &discovery.Finder{FS: w.FS(), Home: w.options.Home, Config: w.settingsIn, Anchors: w.anchors()}
}

// discovered is the outcome of one discovery.
type discovered struct {
	files     []discovery.Found
	onlyNamed map[string]bool // no walk would find these
	declared  map[string]bool
}

func (w *workspace) discover(ctx context.Context) discovered {
	finder := w.finder()
	d := discovered{onlyNamed: map[string]bool{}, declared: map[string]bool{}}
	var above []discovery.Found
	for _, dir := range w.folders {
		d.files = append(d.files, finder.Walk(ctx, dir)...)
		above = append(above, finder.DeclaringFiles(dir)...)
	}
	if w.options.Global {
		d.files = append(d.files, finder.UserFiles(ctx)...)
	}
	for _, path := range w.named() {
		d.onlyNamed[path] = true
	}
	for i := range d.files {
		delete(d.onlyNamed, d.files[i].Path)
	}
	asked := map[[3]string]bool{} // files of one workspace, root and plugin have the same declaring files
	for _, path := range slices.Sorted(maps.Keys(d.onlyNamed)) {
		if one, isOurs := finder.File(path, true); isOurs {
			d.files = append(d.files, one)
			if home := [...]string{one.Workspace, one.Root, one.Plugin}; !asked[home] && one.Dir() != one.Root && one.Dir() != one.Workspace {
				asked[home], above = true, append(above, finder.DeclaringFiles(one.Dir())...)
			}
		}
	}
	w.declare(ctx, finder, &d, above)
	d.files = discovery.Unique(d.files, w.isNamed)
	w.findNearby(ctx, finder, d.files)
	return d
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
	for ; len(queue) > 0; queue = queue[1:] {
		g := queue[0]
		if followed[g.Real] {
			continue
		}
		followed[g.Real] = true
		for _, declared := range w.declaredPaths(g.Found) {
			for _, one := range finder.Declare(ctx, &g.FileInfo, declared) {
				switch i, known := index[one.Path]; {
				case known && d.files[i].Misplaced == nil && d.files[i].Scope != model.NotInstalled:
					continue // it loads where it is
				case known:
					d.files[i] = one
				case g.mayAdd:
					index[one.Path], d.files = len(d.files), append(d.files, one)
				}
				if d.declared[one.Path] = true; one.Kind.Info().Declares {
					queue = append(queue, declarer{one, g.mayAdd})
				}
			}
		}
	}
}
