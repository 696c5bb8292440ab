package loader

import (
	"maps"
	"path/filepath"
	"slices"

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

// LoadEach returns the outcome of each file, by its path, in a session that starts in the file's own workspace.
// The user's own files meet only those of the session that starts in global, or if that is "", only each other.
func (l Loader) LoadEach(files model.FS, summaries []*Summary, global string) map[string]*Outcome {
	const users = "" // the workspace that stands for the user's own files
	members, workspaceOf := map[string][]*Summary{}, make(map[string]string, len(summaries))
	for _, s := range summaries {
		workspace := s.Workspace
		if s.Scope == model.Global {
			workspace = users
		}
		members[workspace], workspaceOf[s.namedAs()] = append(members[workspace], s), workspace
	}
	outcomes := make(map[string]*Outcome, len(summaries))
	for _, workspace := range slices.Sorted(maps.Keys(members)) {
		var folders []string
		if workspace != users {
			folders = Folders(files, workspace)
		} else if global != "" {
			folders = Folders(files, global)
		}
		needed := append([]string{workspace}, folders...)
		if global != "" {
			needed = append(needed, users)
		}
		met := gather(needed, members, workspaceOf)
		for i, outcome := range l.Load(met, folders, "")[:len(members[workspace])] {
			outcomes[met[i].Path] = outcome
		}
	}
	return outcomes
}

// gather returns the members of some workspaces, in that order, and of those that their registries reach into.
func gather(needed []string, members map[string][]*Summary, workspaceOf map[string]string) (met []*Summary) {
	for taken := map[string]bool{}; len(needed) > 0; needed = needed[1:] {
		if taken[needed[0]] {
			continue
		}
		taken[needed[0]], met = true, append(met, members[needed[0]]...)
		for _, s := range members[needed[0]] {
			if s.registry == nil {
				continue
			}
			for _, declared := range s.registry.declared {
				if workspace, ok := workspaceOf[declared.Path]; ok && !taken[workspace] {
					needed = append(needed, workspace)
				}
			}
		}
	}
	return met
}
