// Package skill parses SKILL.md: its name, and the scripts and other files that its body refers to.
package skill

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Parse fills in the model of a skill.
func Parse(f *model.File, env *model.Env) {
	dir, _ := strings.CutSuffix(f.Path, string(filepath.Separator)+filepath.Base(f.Path))
	r := resolver{file: f, files: env.FS, dir: dir, skill: &model.Skill{Folder: filepath.Base(dir)}}
	f.Content, f.Name = r.skill, cmp.Or(strings.TrimSpace(f.Tree().Get("name").Str()), r.skill.Folder)

	items := markdown.Items(f)
	for _, item := range items {
		switch item.Kind {
		case markdown.Link:
			r.link(item)
		case markdown.CodeSpan:
			r.codeSpan(item)
		case markdown.CodeBlock:
			r.codeBlock(item)
		}
	}
	r.excuseElsewhere(items)
	r.dropExcused()
}

func (r *resolver) link(item markdown.Item) {
	if ref := markdown.Target(r.file.Text, item); ref != nil {
		r.add(ref, mention{form: linked, around: text.Span{Start: item.Start, End: item.Span.End}})
	} else if strings.HasPrefix(item.Span.In(r.file.Text), "file:///") {
		r.fileURL(item)
	}
}

// fileURL checks a link that names one of the skill's own files by where it was on the author's machine, as the agent writes them.
func (r *resolver) fileURL(item markdown.Item) {
	url, _, _ := strings.Cut(item.Span.In(r.file.Text), "#")
	_, own, _ := strings.Cut(url, "/skills/"+r.skill.Folder+"/")
	if !filepath.IsLocal(own) || r.inSample || !isLiteral(strings.Replace(strings.TrimPrefix(url, "file:"), ":", "", 1)) {
		return
	}
	target := filepath.Join(r.dir, filepath.FromSlash(own))
	if strings.HasSuffix(url, filepath.ToSlash(target)) || !r.files.Stat(target).Exists() {
		return
	}
	r.skill.Displaced = append(r.skill.Displaced, model.Displaced{Span: text.Span{Start: item.Span.Start, End: item.Span.Start + len(url)}, Own: own})
}

func (r *resolver) codeSpan(item markdown.Item) {
	code, around := item.Span.In(r.file.Text), text.Span{Start: item.Start, End: item.Span.End}
	switch {
	case !strings.Contains(code, "/"):
	case !strings.Contains(code, " "):
		if isLiteral(code) && concernsSkill(code) {
			r.add(markdown.Literal(r.file.Text, item.Span), mention{form: named, around: around})
		}
	case mayRunScript(code):
		r.commands(item.Span, mention{form: executed, around: around}, true)
	}
}
