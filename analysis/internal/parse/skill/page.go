package skill

import (
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// ParsePage fills in the model of one of a skill's other Markdown files. Only its links to the skill's own files are checked:
// a page is often copied from a manual, whose other links lead nowhere.
func ParsePage(f *model.File, env *model.Env) {
	r := newResolver(f, env)
	for r.top = r.dir; !env.FS.Stat(disk.Child(r.top, "SKILL.md")).Exists() && disk.Contains(f.Workspace, filepath.Dir(r.top)) && r.top != filepath.Dir(r.top); {
		r.top = filepath.Dir(r.top)
	}
	f.Content, r.skill.Folder = r.skill, filepath.Base(r.top)
	for _, item := range markdown.Items(f) {
		if item.Kind == markdown.CodeBlock {
			r.noteSample(item)
		} else if ref := markdown.Target(f.Text, item); item.Kind == markdown.Link && ref != nil {
			r.add(ref, mention{form: linked, around: text.Span{Start: item.Start, End: item.Span.End}})
		}
	}
	r.dropExcused()
	r.skill.Absent = slices.DeleteFunc(r.skill.Absent, func(a *model.Absent) bool { return !disk.Contains(r.top, a.Mentions[0].Path) })
}
