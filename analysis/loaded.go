package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/aglint/aglint/analysis/internal/discovery"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

// nearby holds the files that are not being checked, but have a say in whether the checked ones load.
type nearby struct {
	summaries []*loader.Summary
	changed   bool         // since the loader last ran
	dependsOn dependencies // what the loader itself asked of the disk
}

func (w *workspace) loader() loader.Loader {
	return loader.Loader{Dir: w.options.Dir, Home: w.options.Home}
}

// globalStart is the start folder of the session in which the user's own files are checked, or "" if they count in none.
func (w *workspace) globalStart() string {
	switch {
	case !w.options.Global:
		return ""
	case len(w.folders) > 0:
		return w.folders[0]
	}
	return w.options.Dir
}

// summaries returns those of the entries, in the order of their paths, and then those of the nearby files.
func (w *workspace) summaries() []*loader.Summary {
	all := make([]*loader.Summary, 0, len(w.entries))
	for _, path := range slices.Sorted(maps.Keys(w.entries)) {
		all = append(all, w.entries[path].summary)
	}
	return append(all, w.nearby.summaries...)
}

// reload gives the entries their outcomes after some were parsed, and returns the others that must be checked again.
// The loader runs only if a summary has changed, which a keystroke seldom does.
func (w *workspace) reload(parsed []*entry, someGone bool) (affected []*entry) {
	inParallel(parsed, func(e *entry) {
		if e.early != nil {
			return
		}
		if summary := w.loader().Summarize(e.file, e.Config.Target); !summary.Same(e.summary) {
			e.summary, e.loaded = summary, nil
		}
	})
	stale := map[*entry]bool{}
	if someGone || w.nearby.changed || slices.ContainsFunc(parsed, func(e *entry) bool { return e.loaded == nil }) {
		w.nearby.dependsOn = dependencies{}
		outcomes := w.loader().LoadEach(w.view.recording(&w.nearby.dependsOn), w.summaries(), w.globalStart())
		for path, e := range w.entries {
			if e.result != nil && !e.loaded.Same(outcomes[path]) {
				stale[e] = true
			}
			e.loaded = outcomes[path]
		}
		w.nearby.changed = false
	}
	seen := map[string]bool{}
	for _, e := range parsed {
		// The findings on duplicates compare their texts. Workflows share only a folder.
		if group := e.loaded.Duplicates; len(group) > 0 && !seen[group[0]] && e.Kind != model.KindWorkflow {
			seen[group[0]] = true
			for _, path := range group {
				if other := w.entries[path]; other != nil && other.result != nil {
					stale[other] = true
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(stale), func(a, b *entry) int { return cmp.Compare(a.Path, b.Path) })
}

// duplicatesOf returns a few: a thousand skills of one name must not cost a million comparisons.
func (w *workspace) duplicatesOf(e *entry) (files []*model.File) {
	const most = 8
	if e.loaded == nil {
		return nil
	}
	for _, path := range e.loaded.Duplicates {
		if len(files) == most {
			break
		} else if other := w.entries[path]; other != nil && path != e.Path {
			files = append(files, other.file)
		}
	}
	return files
}

func (w *workspace) ResultsFrom(start, user string) []*session.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	summaries := w.summaries()
	results := make([]*session.Result, len(w.entries))
	for i, outcome := range w.loader().Load(summaries, loader.Folders(w.FS(), start), user)[:len(results)] {
		result := *w.entries[summaries[i].Path].result
		result.Loaded, results[i] = outcome, &result
	}
	return results
}

// decidedBy returns the kinds of file that can stop this one, where a rule or a run depends on that.
func decidedBy(f *model.FileInfo) model.Kind {
	const switches = model.KindRegistry | model.KindPlugin | model.KindUserConfig
	switch {
	case f.Kind == model.KindWorkflow:
		return switches | model.KindSkill
	case f.Kind.Is(model.KindHooks|model.KindSidecar) && (f.Plugin != "" || f.Scope == model.Global):
		return switches | model.KindHooks
	}
	return 0
}

// findNearby reads what decides whether the checked files load, so that one file checked alone gets the verdict
// that it has in its whole workspace.
func (w *workspace) findNearby(ctx context.Context, finder *discovery.Finder, checked []discovery.Found, isNamed func(string) bool) {
	var kinds model.Kind
	starts, paths, isChecked := map[string]bool{}, map[string]bool{}, make(map[string]bool, len(checked))
	for i := range checked {
		f := &checked[i].FileInfo
		if isChecked[f.Real] = true; decidedBy(f) == 0 {
			continue
		}
		switch kinds |= decidedBy(f); {
		case f.Scope == model.NotInstalled:
			paths[f.Plugin] = true
		case f.Scope == model.Workspace:
			starts[f.Workspace] = true
		case w.options.Global:
			starts[w.globalStart()] = true
		default:
			paths[f.Root] = true
		}
	}
	for start := range starts {
		for _, path := range w.loader().PathsIn(finder.FS, loader.Folders(finder.FS, start)) {
			paths[path] = true
		}
	}
	around := discovered{notWalked: map[string]bool{}}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if path != "" && !w.isInFolders(path) && finder.FS.Stat(path).IsDir() {
			around.files = append(around.files, finder.Walk(ctx, path)...)
		}
	}
	w.declare(ctx, finder, &around, nil)
	var summaries []*loader.Summary
	for _, one := range discovery.Unique(around.files, isNamed) {
		if one.Kind.Is(kinds) && !isChecked[one.Real] {
			e := &entry{Found: one, file: &model.File{FileInfo: one.FileInfo}}
			guard(e, func() { e.file = w.parseAlone(one.FileInfo, w.env(one.Config, finder.FS)) })
			summaries = append(summaries, w.loader().Summarize(e.file, one.Config.Target))
		}
	}
	w.nearby.changed = w.nearby.changed || !slices.EqualFunc(summaries, w.nearby.summaries, (*loader.Summary).Same)
	w.nearby.summaries = summaries
}
