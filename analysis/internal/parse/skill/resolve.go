package skill

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// form is how a body names a path.
type form uint8

const (
	linked   form = iota // the destination of a link
	named                // alone in a code span
	executed             // the script of a command
)

type mention struct {
	form   form
	around text.Span // the link or code span in its sentence; empty in a code block
}

// resolver looks up the paths of one skill. A path that is there costs one Stat.
type resolver struct {
	file  *model.File
	files model.FS
	dir   string
	top   string // the skill's folder, if dir is that of one of its pages
	home  string
	skill *model.Skill

	known    map[string]*model.Reference // by Written
	absent   map[string]*model.Absent    // by Path
	excused  map[string]bool             // by Path: missing at every mention for a good reason, such as that the agent is to make it
	inSample bool                        // between the fences of a Markdown sample that an inner block closed too early
}

func newResolver(f *model.File, env *model.Env) *resolver {
	return &resolver{
		file: f, files: env.FS, dir: f.Dir(), home: env.Home, skill: &model.Skill{},
		known: map[string]*model.Reference{}, absent: map[string]*model.Absent{}, excused: map[string]bool{},
	}
}

func (r *resolver) add(ref *model.Reference, m mention) {
	if m.form == executed || looksLikeScript(ref.Written) {
		ref.Role = model.ScriptReference
	}
	if first := r.known[ref.Written]; first != nil {
		ref.Entry, ref.Base, ref.Path = first.Entry, first.Base, first.Path
	} else {
		r.resolve(ref)
		r.known[ref.Written] = ref
	}
	if ref.Exists() || ref.Presence == model.Missing && r.isMeant(ref, m) {
		r.file.References = append(r.file.References, ref)
	}
}

// resolve tries each folder from which the agent might. A missing path is left as from the likeliest.
func (r *resolver) resolve(ref *model.Reference) {
	f := r.file
	switch ref.Written[0] {
	case '~':
		return
	case '/': // from the top of the repository, or else a web route or a path on someone's machine
		fromTop := filepath.Join(f.Workspace, filepath.FromSlash(ref.Written))
		if entry := r.files.Stat(fromTop); entry.Exists() {
			ref.Base, ref.Path, ref.Entry, ref.Rewrite = f.Workspace, fromTop, entry, nil
		}
		return
	}
	likeliest := r.dir
	if concernsSkill(ref.Written) && !isBundleFolder(topFolder(ref.Written)) {
		likeliest = f.Workspace
	}
	if r.lookUp(ref, likeliest); ref.Presence != model.Missing {
		return
	}
	bases := []string{likeliest, r.dir, filepath.Dir(f.Real), f.Workspace, f.Repo, f.Plugin, f.Root, r.top}
	for i, base := range bases {
		if other := *ref; base != "" && !slices.Contains(bases[:i], base) {
			if r.lookUp(&other, base); other.Presence != model.Missing {
				*ref = other
				return
			}
		}
	}
}

// lookUp is Reference.Resolve without the cost of cleaning base again, which is a fifth of the whole parse.
func (r *resolver) lookUp(ref *model.Reference, base string) {
	if filepath.Separator != '/' || ref.Written[0] == '.' || path.Clean(ref.Written) != ref.Written {
		ref.Resolve(r.files, base)
		return
	}
	ref.Base, ref.Path = base, disk.Child(base, ref.Written)
	ref.Entry = r.files.Stat(ref.Path)
}

// isMeant decides whether a missing path was meant to be there, and if so records its absence.
func (r *resolver) isMeant(ref *model.Reference, m mention) bool {
	if r.inSample || !r.isCheckable(ref, m.form) || markdown.IsPlaceholder(ref.Written) {
		return false
	}
	if m.form == linked && !concernsSkill(ref.Written) && isInTemplate(r.file.Text, m.around) {
		return false
	}
	switch intentOf(r.file.Text, m, r.file.Scope != model.Workspace) {
	case produces:
		r.excused[ref.Path] = true
		return false
	case illustrates:
		return false
	}
	absent := r.absent[ref.Path]
	if absent == nil {
		if r.isAnotherSkills(ref, m) || r.files.Ignored(ref.Path) {
			r.excused[ref.Path] = true // what git ignores, a build or an installer makes
			return false
		}
		absent = &model.Absent{Bundled: r.isBundled(ref)}
		r.absent[ref.Path], r.skill.Absent = absent, append(r.skill.Absent, absent)
	}
	absent.Mentions, absent.InProse = append(absent.Mentions, ref), absent.InProse || m.around.Len() > 0
	return true
}

// isCheckable reports whether the path would have to be where we can see.
func (r *resolver) isCheckable(ref *model.Reference, how form) bool {
	f, written := r.file, ref.Written
	switch {
	case r.excused[ref.Path], !disk.Contains(cmp.Or(f.Repo, f.Workspace), ref.Path) && !disk.Contains(filepath.Dir(r.dir), ref.Path):
		return false
	case how == linked:
		return isLiteral(withoutPunctuation(written)) && looksLikePath(written)
	case how == named && !hasExtension(written) && ref.Role != model.ScriptReference:
		return false
	case isBundleFolder(topFolder(written)):
		return ref.Role == model.ScriptReference || r.isBundled(ref)
	}
	// The rest spell out where a skill is installed, which only a workspace's own skill can be held to.
	return disk.Contains(r.dir, ref.Path) || f.Scope == model.Workspace && topFolder(written) != "skills" && ref.Role == model.ScriptReference
}

// isBundled reports whether the path lies in one of the skill's own folders, and that folder is there.
func (r *resolver) isBundled(ref *model.Reference) bool {
	rel, inside := disk.Inside(r.dir, ref.Path)
	top := topFolder(rel)
	return inside && isBundleFolder(top) && r.isFolder(disk.Child(r.dir, top))
}

func (r *resolver) isFolder(dir string) bool { return r.files.Stat(dir).IsDir() }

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
