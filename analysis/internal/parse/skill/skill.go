// Package skill parses SKILL.md: its name, and the scripts and other files that its body refers to.
package skill

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Parse fills in the model of a skill.
func Parse(f *model.File, env *model.Env) {
	r := newResolver(f, env)
	r.skill.Folder = filepath.Base(r.dir)
	f.Content, f.Name = r.skill, cmp.Or(strings.TrimSpace(f.Tree().Get("name").Str()), r.skill.Folder)

	slashes := commonmark.Find(f.Text, f.Body, '/', func(at int) bool { return endsInSkillFolder(f.Text[:at]) })
	for _, item := range markdown.Items(f, slashes...) {
		isSample := item.Kind == markdown.CodeBlock && r.noteSample(item)
		switch i, _ := slices.BinarySearch(slashes, item.Span.Start); {
		case item.Kind == markdown.Link:
			r.link(item)
		case i == len(slashes) || slashes[i] >= item.Span.End:
		case item.Kind == markdown.CodeSpan:
			r.codeSpan(item)
			r.foreignPaths(item.Span)
		case item.Kind == markdown.CodeBlock:
			if !isSample {
				r.codeBlock(item)
			}
			r.foreignPaths(item.Span)
		}
	}
	r.excuseElsewhere()
	r.dropExcused()
}

func (r *resolver) link(item markdown.Item) {
	if ref := markdown.Target(r.file.Text, item); ref != nil {
		r.add(ref, mention{form: linked, around: text.Span{Start: item.Start, End: item.Span.End}})
	} else if strings.HasPrefix(item.Span.In(r.file.Text), "file:///") {
		r.fileURL(item)
	}
}

func (r *resolver) codeSpan(item markdown.Item) {
	code, around := item.Span.In(r.file.Text), text.Span{Start: item.Start, End: item.Span.End}
	switch {
	case !strings.Contains(code, " "):
		if isLiteral(code) && concernsSkill(code) {
			r.add(markdown.Literal(r.file.Text, item.Span), mention{form: named, around: around})
		}
	case mayRunScript(code):
		r.commands(item.Span, mention{form: executed, around: around}, true)
	}
}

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
