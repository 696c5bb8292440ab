package loader

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Folders returns the folders whose customizations count in a session that starts in dir: dir, then its parents up to
// the root of its git repository. Outside a repository only dir counts. Evidence: official, the discovery page.
func Folders(files model.FS, dir string) []string {
	folders := []string{dir}
	for at := dir; !files.Stat(filepath.Join(at, ".git")).Exists(); folders = append(folders, at) {
		if filepath.Dir(at) == at {
			return folders[:1]
		}
		at = filepath.Dir(at)
	}
	return folders
}

// PathsIn returns what Antigravity reads in these folders, leaving out the user's own customizations.
func (l Loader) PathsIn(files model.FS, folders []string) (paths []string) {
	for _, dir := range folders {
		read := []string{"AGENTS.md", "GEMINI.md"}
		if dir != l.Home {
			read = slices.Concat(read, antigravity.RootNames, []string{".gemini/config.json"})
		}
		for _, name := range read {
			if path := filepath.Join(dir, filepath.FromSlash(name)); files.Stat(path).Exists() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// workspace holds the summaries of one workspace, or of the user's own files.
type workspace struct {
	all      []*Summary
	switches []*Summary            // those that can affect any file
	named    map[string][]*Summary // the skills and agents, which affect only a file of their name
}

func (w *workspace) add(s *Summary) {
	switch w.all = append(w.all, s); {
	case s.Kind.Is(model.KindSkill | model.KindAgent):
		w.named[s.name] = append(w.named[s.name], s)
	case s.Kind.Is(model.KindRegistry | model.KindPlugin | model.KindHooks | model.KindMCP | model.KindUserConfig):
		w.switches = append(w.switches, s)
	}
}

// LoadEach returns the outcome of each file, by its path, in a session that starts in the file's own workspace.
// The user's own files meet only those of the session that starts in global, or if that is "", only each other.
func (l Loader) LoadEach(files model.FS, summaries []*Summary, global string) map[string]*Outcome {
	const users = "" // the root that stands for the user's own files
	workspaces, rootOf := map[string]*workspace{}, make(map[string]string, len(summaries))
	for _, s := range summaries {
		root := s.Workspace
		if s.Scope == model.Global {
			root = users
		}
		if rootOf[s.namedAs()] = root; workspaces[root] == nil {
			workspaces[root] = &workspace{named: map[string][]*Summary{}}
		}
		workspaces[root].add(s)
	}
	outcomes := make(map[string]*Outcome, len(summaries))
	for root, own := range workspaces {
		var folders []string
		if start := cmp.Or(root, global); start != "" {
			folders = Folders(files, start)
		}
		roots := append([]string{root}, folders...)
		if global != "" {
			roots = append(roots, users)
		}
		met := own.with(reached(roots, workspaces, rootOf)[1:])
		for i, outcome := range l.Load(met, folders, "")[:len(own.all)] {
			outcomes[met[i].Path] = outcome
		}
	}
	return outcomes
}

// reached returns the workspaces at some roots, in that order, and those that their registries reach into.
func reached(roots []string, workspaces map[string]*workspace, rootOf map[string]string) (all []*workspace) {
	for taken := map[*workspace]bool{nil: true}; len(roots) > 0; roots = roots[1:] {
		w := workspaces[roots[0]]
		if taken[w] {
			continue
		}
		taken[w], all = true, append(all, w)
		for _, s := range w.switches {
			if s.registry == nil {
				continue
			}
			for _, declared := range s.registry.declared {
				if root, ok := rootOf[declared.Path]; ok && !taken[workspaces[root]] {
					roots = append(roots, root)
				}
			}
		}
	}
	return all
}

// with returns the workspace's files, then those of the others that can affect them. Leaving out the rest keeps
// a repository with many workspaces from costing their number times the files at its root.
func (w *workspace) with(others []*workspace) []*Summary {
	met := slices.Clone(w.all)
	if len(others) == 0 {
		return met
	}
	names := slices.Collect(maps.Keys(w.named))
	for _, s := range w.all {
		if s.Kind == model.KindWorkflow {
			names = append(names, strings.TrimPrefix(s.items[0].Name, "/"))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, other := range others {
		met = append(met, other.switches...)
		for _, name := range names {
			met = append(met, other.named[name]...)
		}
	}
	return met
}
