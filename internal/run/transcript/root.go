package transcript

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Root is the workspace on the recording machine.
type Root struct {
	dir string
	// Known is false when nothing shows the workspace. The folder that holds all the run's paths, if any, is then a guess.
	Known bool
}

// Root returns the given workspace, or infers it if that is empty. here, the workspace on this machine, is one candidate.
func (r *Run) Root(given, here string) Root {
	if given == "" {
		given = r.inferRoot(here)
	}
	if given == "" {
		return Root{dir: r.commonFolder()}
	}
	return Root{dir: resolve(cleanPath(here), cleanPath(given)), Known: true}
}

func (r Root) String() string { return displayPath(r.dir) }

// isInArtifacts reports whether p is in a workspace that is itself an artifact folder. Exempting it would check nothing.
func (r Root) isInArtifacts(p string, agent *Agent) bool {
	return r.Known && isArtifact(r.dir, agent) && isWithin(p, r.dir)
}

// Spellings returns the ways in which a person may write a recorded path: normalized first, then from the root and
// as recorded. Where the root is not known, each further ending of the path is a possible one.
func (r Root) Spellings(recorded string) (unambiguous, possible []string) {
	p := cleanPath(recorded)
	if r.Known {
		p = resolve(r.dir, p)
	}
	unambiguous = []string{displayPath(p)}
	if r.dir != "" && isWithin(p, r.dir) {
		unambiguous = append(unambiguous, cmp.Or(strings.TrimPrefix(p[len(r.dir):], "/"), "."))
	}
	if !strings.Contains(recorded, "..") {
		unambiguous = append(unambiguous, recorded, strings.ReplaceAll(recorded, `\`, "/"))
	}
	const mostEndings = 32
	for i := len(p) - 1; !r.Known && path.IsAbs(p) && i > 0 && len(possible) < mostEndings; i-- {
		if p[i] == '/' {
			possible = append(possible, p[i+1:])
		}
	}
	return unambiguous, possible
}

// inferRoot takes the best evidence there is. It returns "" if there is none.
func (r *Run) inferRoot(here string) string {
	if r.Dir != "" {
		return r.Dir
	}
	dirs, files := r.recordedPaths()
	if here != "" {
		if here = cleanPath(here); slices.ContainsFunc(slices.Concat(dirs, files), func(p string) bool { return isWithin(p, here) }) {
			return here
		}
	}
	busiest := outermostOfCommonest(slices.DeleteFunc(dirs, isTooBroad))
	for _, file := range files {
		dir, _, ok := strings.Cut(file, "/.agents/")
		if ok && !isTooBroad(dir) && (busiest == "" || isWithin(busiest, dir)) {
			return dir
		}
	}
	return busiest
}

// recordedPaths returns the absolute working folders and file paths of the run's calls, apart from the product's own.
func (r *Run) recordedPaths() (dirs, files []string) {
	add := func(list []string, value Text, agent *Agent) []string {
		if p := cleanPath(value.Value); !value.Cut && len(p) <= longestPath && path.IsAbs(p) && !isArtifact(p, agent) {
			return append(list, p)
		}
		return list
	}
	for call := range r.Calls() {
		cwd, _ := call.firstArg("Cwd")
		file, _ := call.Path()
		dirs, files = add(dirs, cwd, call.Agent), add(files, file, call.Agent)
	}
	return dirs, files
}

// outermostOfCommonest allows for commands that mostly ran in a folder of the workspace, and now and then elsewhere.
func outermostOfCommonest(dirs []string) (best string) {
	counts := map[string]int{}
	for _, dir := range dirs {
		if counts[dir]++; counts[dir] > counts[best] {
			best = dir
		}
	}
	for _, dir := range dirs {
		if isWithin(best, dir) {
			best = dir
		}
	}
	return best
}

// commonFolder is the deepest folder that holds every path of the run, or "" if that cannot be a workspace.
func (r *Run) commonFolder() string {
	_, files := r.recordedPaths()
	common := ""
	for _, file := range files {
		if strings.Contains(file, "/.gemini/") {
			continue
		}
		for common = cmp.Or(common, file); !isWithin(file, common); {
			common = common[:max(1, strings.LastIndexByte(common, '/'))]
		}
	}
	if isTooBroad(common) {
		return ""
	}
	return common
}

// isTooBroad reports whether dir is a drive, a home folder or the temporary folder.
func isTooBroad(dir string) bool {
	_, dir = splitDrive(dir)
	parts := strings.Split(strings.ToLower(strings.Trim(dir, "/")), "/")
	return len(parts) == 1 && slices.Contains([]string{"", "root", "tmp"}, parts[0]) ||
		len(parts) <= 2 && (parts[0] == "home" || parts[0] == "users")
}

// isArtifact reports whether p is in the brain/<id> folder of the agent or of one that dispatched it.
// Where the conversation's id is unknown, any conversation's folder will do.
func isArtifact(p string, agent *Agent) bool {
	_, rest, _ := strings.Cut(p, "/.gemini/")
	parts := strings.SplitN(rest, "/", 4)
	if len(parts) < 3 || !strings.HasPrefix(parts[0], "antigravity") || parts[1] != "brain" {
		return false
	}
	for ; agent != nil; agent = agent.parent {
		if agent.ID == "" || agent.ID == parts[2] {
			return true
		}
	}
	return false
}
