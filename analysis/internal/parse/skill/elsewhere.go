package skill

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
)

// mostSought bounds the missing paths of one skill that are looked for in other folders, and those folders.
const mostSought = 50

// isAnotherSkills recognises "the pdf skill's scripts/fill.py".
func (r *resolver) isAnotherSkills(ref *model.Reference, m mention) bool {
	if m.around.Len() == 0 || len(r.absent) > mostSought {
		return false
	}
	s := sentenceAround(r.file.Text, m.around)
	names := strings.FieldsFunc(s.before+" "+s.after, func(c rune) bool { return !isLiteral(string(c)) || strings.ContainsRune(" ./", c) })
	return slices.ContainsFunc(names, func(name string) bool { return r.holds(disk.Child(filepath.Dir(r.dir), name), ref) })
}

func (r *resolver) holds(dir string, ref *model.Reference) bool {
	return r.isFolder(dir) && r.files.Stat(filepath.Join(dir, filepath.FromSlash(ref.Written))).Exists()
}

// excuseElsewhere spares a path that is there from a folder which the skill names: "run it from `backend/`".
func (r *resolver) excuseElsewhere() {
	if len(r.skill.Absent) == 0 {
		return
	}
	var dirs []string
	present := r.files.List(r.file.Workspace)
	for quoted := range strings.SplitSeq(r.file.Body.In(r.file.Text), "`") {
		name := strings.TrimPrefix(strings.TrimSpace(quoted), "cd ")
		top, _, _ := strings.Cut(strings.TrimPrefix(name, "./"), "/")
		if _, isThere := slices.BinarySearch(present, top); !isThere || len(dirs) == mostSought || hasExtension(name) || !filepath.IsLocal(name) || strings.Contains(name, "\n") {
			continue
		}
		if dir := filepath.Join(r.file.Workspace, filepath.FromSlash(name)); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, absent := range r.skill.Absent[:min(len(r.skill.Absent), mostSought)] {
		if ref := absent.Mentions[0]; slices.ContainsFunc(dirs, func(dir string) bool { return r.holds(dir, ref) }) {
			r.excused[ref.Path] = true
		}
	}
}

// dropExcused forgets the mentions that came before the excuse.
func (r *resolver) dropExcused() {

	isExcused := func(ref *model.Reference) bool { return ref.Presence == model.Missing && r.excused[ref.Path] }
	r.file.References = slices.DeleteFunc(r.file.References, isExcused)
	r.skill.Absent = slices.DeleteFunc(r.skill.Absent, func(a *model.Absent) bool { return isExcused(a.Mentions[0]) })
}
