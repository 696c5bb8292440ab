package instructions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var ruleIncludeBroken = &lint.Rule{
	Name:     "rule-include-broken",
	Summary:  "rule includes a file that is missing, or only points at it",
	Severity: lint.Warning,
	Kinds:    model.KindRule | model.KindInstructions,
	Run:      checkIncludes,
}

func checkIncludes(p *lint.Pass) {
	room := antigravity.MaxRuleSize - p.Rule().Size
	for i, include := range p.Rule().Includes {
		f := lint.Finding{Span: include.Span}
		switch quoted := text.Quote(include.Written); {
		case include.Presence == model.Missing:
			f.Message, f.Help = "the included file "+quoted+" does not exist", "the path starts at this file's folder"
			if p.Scope != model.Global && strings.HasPrefix(include.Written, "~/") || p.FS.Ignored(include.Path) {
				f.Severity, f.Help = lint.Note, "it is not part of the repository, so each user has to supply it"
			} else if i < shared.MostGuessed {
				shared.SuggestPath(&f, suggestInclude(p, include.Reference), include.Reference)
			}
		case include.IsDir():
			f.Message, f.Help = quoted+" is a folder, and only a file can be included", "include each of its files"
		case include.Bare && include.Exists() && !isLoadedAnyway(p, include.Path):
			f = bareInclude(p, include, &room)
		default:
			continue
		}
		p.Report(f)
	}
}

// isLoadedAnyway recognises the GEMINI.md that points at the AGENTS.md beside it, for Gemini CLI's sake.
func isLoadedAnyway(p *lint.Pass, path string) bool {
	name := filepath.Base(path)
	return (name == "AGENTS.md" || name == "GEMINI.md") && slices.Contains([]string{p.Dir(), p.Workspace, p.Root}, filepath.Dir(path))
}

func suggestInclude(p *lint.Pass, ref *model.Reference) string {
	if fromRoot := filepath.Join(p.Workspace, filepath.FromSlash(ref.Written)); p.FS.Stat(fromRoot).Exists() {
		return shared.PathFromFile(p, fromRoot)
	}
	return shared.SuggestBelow(p.FS, ref.Base, ref.Written)
}

// bareInclude takes the size of the file from room, which is what the rule has left for all that fixes would inline.
func bareInclude(p *lint.Pass, include model.Include, room *int) lint.Finding {
	target := include.Written
	if include.Base == p.Workspace && p.Workspace != p.Dir() {
		target = shared.PathFromFile(p, include.Path)
	}
	inlined := fmt.Sprintf("[%s](%s)", filepath.Base(include.Path), strings.ReplaceAll(target, " ", "%20"))
	f := lint.Finding{
		Severity: lint.Note,
		Span:     include.Span,
		Message:  text.Quote("@"+include.Written) + " points at the file without including its text",
		Help:     "to inline it, write " + text.Quote("@"+inlined),
		Fixes:    lint.UnsafeFix("Inline the file", text.Edit{Span: include.Span, New: inlined}),
	}
	if *room >= 0 {
		content, _ := p.FS.Read(include.Path) // what cannot be read adds nothing
		*room -= len(content) + len(inlined)
	}
	if *room < 0 {
		f.Fixes = nil
		f.Help = "to inline it would pass the limit of " + text.Number(antigravity.MaxRuleSize) + " bytes; split it into rules, or tell the agent to read it"
	}
	return f
}

var ruleTruncated = &lint.Rule{
	Name:     "rule-truncated",
	Summary:  "rule, AGENTS.md or GEMINI.md is cut at the size limit",
	Severity: lint.Warning,
	Kinds:    model.KindRule | model.KindInstructions,
	Run: func(p *lint.Pass) {
		rule := p.Rule()
		if rule.CutAt == 0 {
			return
		}
		subject := "the text is"
		if rule.Size > p.Body.Len() {
			subject = "with its includes it is"
		}
		p.Report(shared.Truncation(p, subject, "split it into several rules, or move procedures into skills", rule.Size, antigravity.MaxRuleSize, rule.CutAt))
	},
}

var ruleOverBudget = &lint.Rule{
	Name:     "rule-over-budget",
	Summary:  "always-on rules together exceed their budget of tokens",
	Severity: lint.Warning,
	Kinds:    model.KindRule,
	Run:      checkRuleBudget,
}

// checkRuleBudget reports on the largest always-on rule of a folder, which is the first to shrink.
func checkRuleBudget(p *lint.Pass) {
	const (
		bytesPerToken = 4    // usual for English; other scripts take more tokens
		smallest      = 2000 // so that editing an ordinary rule does not read all the others
		mostRead      = 200
	)
	size := alwaysOnSize(p.File)
	if size < smallest {
		return
	}
	total, count := size, 1
	names := p.FS.List(p.Dir())
	for _, name := range names[:min(len(names), mostRead)] {
		path := disk.Child(p.Dir(), name)
		if path == p.Path || filepath.Ext(name) != ".md" {
			continue
		}
		switch other := alwaysOnSize(p.Load(path, model.KindRule)); {
		case other > size, other == size && path < p.Path:
			return
		case other > 0:
			total, count = total+other, count+1
		}
	}
	if tokens := total / bytesPerToken; tokens > antigravity.AlwaysOnTokens {
		p.Report(lint.Finding{
			Span:    p.Tree().Get("trigger").Inner(),
			Message: "the always-on rules in this folder are too long together, so this one shrinks",
			Help: fmt.Sprintf(`the %d of them take about %s of %s tokens, and the largest shrink to a path and a description; give some the trigger "glob" or "model_decision"`,
				count, text.Number(tokens/100*100), text.Number(antigravity.AlwaysOnTokens)),
		})
	}
}

func alwaysOnSize(f *model.File) int {
	if f == nil || f.Rule().Trigger != antigravity.AlwaysOn {
		return 0
	}
	return min(f.Rule().Size, antigravity.MaxRuleSize)
}
