// Package skill parses SKILL.md: its name, and the scripts and other files that its body refers to.
package skill

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/commonmark"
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
		switch item.Kind {
		case markdown.Link:
			r.link(item)
		case markdown.CodeSpan:
			r.codeSpan(item)
			r.foreignPaths(item.Span)
		case markdown.CodeBlock:
			r.codeBlock(item)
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
	case !strings.Contains(code, "/"):
	case !strings.Contains(code, " "):
		if isLiteral(code) && concernsSkill(code) {
			r.add(markdown.Literal(r.file.Text, item.Span), mention{form: named, around: around})
		}
	case mayRunScript(code):
		r.commands(item.Span, mention{form: executed, around: around}, true)
	}
}
