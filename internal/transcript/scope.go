package transcript

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Writes sorts out a run's writes that are not plainly within some folders.
type Writes struct {
	// Root is the recorded workspace, as given or inferred. It is empty if unknown.
	Root    string
	Outside []*Call
	// Unreadable writes have a path that is cut or absent.
	Unreadable []*Call
	// Unplaced writes are within the folders under one possible root, but nothing shows that it is the real one.
	Unplaced []*Call
}

// A write is a call with its path in the form that cleanPath gives.
type write struct {
	call *Call
	path string
}

// WritesWithin checks every write that may have run. Folders start at root, the workspace on the recording machine.
// If root is empty it is inferred, and here, the workspace on this machine, is one candidate.
// An agent's own artifact folder is always allowed.
func (r *Run) WritesWithin(folders []string, root, here string) Writes {
	var report Writes
	var writes []write
	for call := range r.Calls() {
		if !call.writes() || !call.Outcome.MayHaveRun() {
			continue
		}
		const longestPath = 32 << 10
		if target, _ := call.Path(); target.Cut || target.Value == "" || len(target.Value) > longestPath {
			report.Unreadable = append(report.Unreadable, call)
		} else if p := cleanPath(target.Value); !isArtifact(p, call.Agent) {
			writes = append(writes, write{call, p})
		}
	}
	allowed := make([]string, len(folders))
	for i, folder := range folders {
		allowed[i] = cleanPath(strings.TrimSuffix(folder, "/**"))
	}
	if root == "" {
		root = r.inferRoot(here)
	}
	if root == "" {
		r.placeWithoutRoot(&report, writes, allowed)
		return report
	}
	root = cleanPath(root)
	report.Root, report.Outside = displayPath(root), callsOf(outside(writes, allowed, root))
	return report
}

// placeWithoutRoot tries every root that would allow the first absolute write.
func (r *Run) placeWithoutRoot(report *Writes, writes []write, allowed []string) {
	const someRoot = "/\x00/\x00/\x00"
	doubtful := outside(writes, allowed, someRoot)
	first := slices.IndexFunc(doubtful, func(w write) bool { return path.IsAbs(w.path) })
	if first < 0 {
		report.Outside = callsOf(doubtful)
		return
	}
	escaped, common := doubtful[:first+1], r.commonFolder()
	const deepestRoot = 32
	parts := strings.Split(doubtful[first].path, "/")
	for depth, possible := 2, false; depth < min(len(parts), deepestRoot); depth++ {
		root := strings.Join(parts[:depth], "/")
		if len(outside(doubtful[first:first+1], allowed, root)) > 0 {
			continue
		}
		left := outside(doubtful, allowed, root)
		if len(left) == 0 && samePath(root, common) && !slices.Contains(allowed, ".") {
			report.Root = displayPath(root)
			return
		}
		if !possible || len(left) < len(escaped) {
			escaped, possible = left, true
		}
	}
	if report.Outside = callsOf(escaped); len(escaped) == 0 {
		report.Unplaced = callsOf(doubtful)
	}
}

func outside(writes []write, allowed []string, root string) []write {
	folders := make([]string, len(allowed))
	for i, folder := range allowed {
		folders[i] = resolve(root, folder)
	}
	return slices.DeleteFunc(slices.Clone(writes), func(w write) bool {
		p := resolve(root, w.path)
		return slices.ContainsFunc(folders, func(folder string) bool { return isWithin(p, folder) })
	})
}

func callsOf(writes []write) []*Call {
	var calls []*Call
	for _, w := range writes {
		calls = append(calls, w.call)
	}
	return calls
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
		if p := cleanPath(value.Value); !value.Cut && path.IsAbs(p) && !isArtifact(p, agent) {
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
			common = path.Dir(common)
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

// cleanPath gives paths from any system one form, without consulting this one: forward slashes, no dots, and a
// Windows drive as /c:. What starts at a home folder counts as absolute.
func cleanPath(p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	p = strings.TrimPrefix(strings.TrimPrefix(p, "file://"), "//?/")
	if drive, rest := splitDrive("/" + strings.TrimPrefix(p, "/")); drive != "" {
		return strings.TrimSuffix(strings.ToLower(drive)+path.Clean("/"+rest), "/")
	}
	if p == "~" || strings.HasPrefix(p, "~/") {
		return "/~" + strings.TrimSuffix(path.Clean(p[1:]+"/"), "/")
	}
	return path.Clean(p)
}

func splitDrive(p string) (drive, rest string) {
	if len(p) >= 3 && p[0] == '/' && p[2] == ':' && 'a' <= p[1]|0x20 && p[1]|0x20 <= 'z' {
		return p[:3], p[3:]
	}
	return "", p
}

func displayPath(p string) string {
	if drive, _ := splitDrive(p); drive != "" {
		return p[1:]
	}
	return p
}

func resolve(root, p string) string {
	if path.IsAbs(p) {
		return p
	}
	return path.Join(root, p)
}

func isWithin(p, dir string) bool {
	dir = strings.TrimSuffix(dir, "/")
	return len(p) >= len(dir) && samePath(p[:len(dir)], dir) && (len(p) == len(dir) || p[len(dir)] == '/')
}

// samePath ignores case on a Windows drive.
func samePath(a, b string) bool {
	drive, _ := splitDrive(a)
	return a == b || drive != "" && strings.EqualFold(a, b)
}
