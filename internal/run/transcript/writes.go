package transcript

import (
	"path"
	"slices"
	"strings"
)

// Writes sorts out a run's writes that are not plainly within some folders.
type Writes struct {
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

// WritesWithin checks every write that may have run. Relative folders start at root.
// An agent's own artifact folder is always allowed.
func (r *Run) WritesWithin(folders []string, root Root) Writes {
	var report Writes
	var writes []write
	for call := range r.Calls() {
		if !call.writes() || !call.Outcome.MayHaveRun() {
			continue
		}
		if target, _ := call.Path(); target.Cut || target.Value == "" {
			report.Unreadable = append(report.Unreadable, call)
		} else if p := cleanPath(target.Value); !isArtifact(p, call.Agent) || root.isInArtifacts(p, call.Agent) {
			writes = append(writes, write{call, p})
		}
	}
	allowed := make([]string, len(folders))
	for i, folder := range folders {
		allowed[i] = cleanPath(strings.TrimSuffix(folder, "/**"))
	}
	if root.Known {
		report.Outside = callsOf(outside(writes, allowed, root.dir))
	} else {
		report.placeWithoutRoot(writes, allowed, root.dir)
	}
	return report
}

// placeWithoutRoot tries every root that would allow the first absolute write.
func (report *Writes) placeWithoutRoot(writes []write, allowed []string, guess string) {
	const someRoot = "/\x00/\x00/\x00"
	doubtful := outside(writes, allowed, someRoot)
	first := slices.IndexFunc(doubtful, func(w write) bool { return path.IsAbs(w.path) })
	if first < 0 {
		report.Outside = callsOf(doubtful)
		return
	}
	escaped := doubtful[:first+1]
	const deepestRoot = 32
	parts := strings.Split(doubtful[first].path, "/")
	for depth, possible := 2, false; depth < min(len(parts), deepestRoot); depth++ {
		root := strings.Join(parts[:depth], "/")
		if len(outside(doubtful[first:first+1], allowed, root)) > 0 {
			continue
		}
		left := outside(doubtful, allowed, root)
		if len(left) == 0 && samePath(root, guess) && !slices.Contains(allowed, ".") {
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
