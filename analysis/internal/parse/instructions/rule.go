// Package instructions parses the Markdown kinds other than skills: rules, AGENTS.md, workflows and custom agents.
package instructions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/model/frontmatter"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// ParseRule fills in the model of a file in a rules folder.
func ParseRule(f *model.File, env *model.Env) {
	root := f.Tree()
	rule := &model.Rule{Trigger: root.Get("trigger").Str(), Globs: cmp.Or(root.Get("globs"), root.Get("glob"))}
	if !repairListOfGlobs(f, rule.Globs) {
		rule.Patterns = patterns(rule.Globs.Str())
	}
	// A missing trigger and a list of globs have rules of their own, which can fix them.
	f.SchemaErrors = slices.DeleteFunc(f.SchemaErrors, func(p tree.SchemaError) bool {
		return p.Kind == tree.MissingKey || p.Kind == tree.WrongType && p.Node == rule.Globs && p.Node.Is(tree.Array)
	})
	parseBody(f, env, rule)
}

// ParseInstructions fills in the model of an AGENTS.md or a GEMINI.md.
func ParseInstructions(f *model.File, env *model.Env) {
	parseBody(f, env, &model.Rule{Trigger: antigravity.AlwaysOn})
}

func parseBody(f *model.File, env *model.Env, rule *model.Rule) {
	f.Content = rule
	mentions := commonmark.Find(f.Text, f.Body, '@', func(at int) bool { return at == 0 || f.Text[at-1] <= ' ' || f.Text[at-1] == '>' })
	for _, item := range markdown.Items(f, mentions...) {
		var include model.Include
		switch {
		case item.Kind == markdown.Mention && strings.HasSuffix(item.Span.In(f.Text), ".md"):
			include = model.Include{Reference: markdown.Literal(f.Text, item.Span), Bare: true}
		case item.Kind == markdown.Link && item.Start > 0 && strings.HasPrefix(f.Text[item.Start-1:], "@["):
			include.Reference = markdown.Target(f.Text, item)
		default:
			addLink(f, env, item)
		}
		if include.Reference == nil {
			continue
		}
		if resolveInclude(f, env, include); include.Presence != model.Missing || !markdown.IsPlaceholder(include.Written) {
			rule.Includes, f.References = append(rule.Includes, include), append(f.References, include.Reference)
		}
	}
	measure(f, env, rule)
}

func resolveInclude(f *model.File, env *model.Env, include model.Include) {
	include.Role = model.IncludeReference
	if include.Bare {
		resolve(include.Reference, env, f.Dir(), filepath.Dir(f.Real), f.Workspace)
	} else {
		resolve(include.Reference, env, f.Dir(), filepath.Dir(f.Real))
	}
}

// measure adds up the body and what it includes. Whether an included file's own includes count is not known.
func measure(f *model.File, env *model.Env, rule *model.Rule) {
	at := f.Body.Start
	advance := func(to int) {
		if room := antigravity.MaxRuleSize - rule.Size; rule.CutAt == 0 && to-at > room {
			rule.CutAt = at + room
		}
		rule.Size, at = rule.Size+to-at, to
	}
	for _, include := range rule.Includes {
		// Past the limit nothing more is read, so that a file cannot have thousands of large ones read.
		if include.Bare || !include.Exists() || include.Span.End < at {
			continue
		} else if advance(include.Span.End); rule.CutAt != 0 {
			break
		}
		content, _ := env.FS.Read(include.Path) // what cannot be read adds nothing
		_, body := frontmatter.Split(content)
		if rule.Size += body.Len(); rule.Size > antigravity.MaxRuleSize {
			rule.CutAt = include.Span.Start
		}
	}
	advance(f.Body.End)
}
