// Package skill holds the rules for SKILL.md.
package skill

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	skillNameMismatch, skillNameUnportable, skillDuplicate, skillDescriptionLength, skillBodyEmpty,
	skillBodyTruncated, skillUnreachable, skillVariableUnexpanded, skillScriptMissing, skillLinkBroken,
	skillPathForeign,
}

var skillRule = shared.RuleFor(model.KindSkill)

var skillDescriptionLength = skillRule("skill-description-length", "skill's description is too short to choose it by, or over the limit", lint.Warning, func(p *lint.Pass) {
	const longestUseless = 10
	node := p.Tree().Get("description")
	description := strings.TrimSpace(node.Str())
	isChosenByAgent := !p.Tree().Get("disable-model-invocation").True()
	switch length := utf8.RuneCountInString(description); {
	case length > antigravity.MaxSkillDescription:
		severity := lint.Note
		if isChosenByAgent {
			severity = lint.Warning
		}
		p.Report(lint.Finding{
			Severity: severity,
			Span:     node.Key.Inner(),
			Message:  fmt.Sprintf("the description has %s characters, over the documented limit of %s", text.Number(length), text.Number(antigravity.MaxSkillDescription)),
			Help:     "keep what the skill does and when to use it, and move the rest into the body",
		})
	case isChosenByAgent && length > 0 && lettersIn(description) <= longestUseless && shared.LostToComment(p, node).Len() == 0:
		p.Report(lint.Finding{
			Span:    node.Inner(),
			Message: fmt.Sprintf("the description %s is too short for the agent to tell when to use the skill", text.Quote(description)),
			Help:    "say what the skill does, and when to use it",
		})
	}
})

// lettersIn counts a Chinese, Japanese or Korean character as the three or so letters that say as much.
func lettersIn(s string) (n int) {
	for _, r := range s {
		if n++; r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			n += 2
		}
	}
	return n
}

var skillBodyEmpty = skillRule("skill-body-empty", "skill has almost no instructions", lint.Warning, func(p *lint.Pass) {
	const longestUseless = 50
	body := text.Trim(p.Text, p.Body)
	if p.Frontmatter.State != model.HasFrontmatter || body.Len() > longestUseless*utf8.UTFMax {
		return
	}
	f := lint.Finding{Span: body, Help: "write the instructions below the frontmatter"}
	switch length := utf8.RuneCountInString(strings.ReplaceAll(body.In(p.Text), "\r\n", "\n")); {
	case length > longestUseless, pointsAtFile(p):
		return
	case length == 0:
		f.Span, f.Message = text.LineAt(p.Text, p.Frontmatter.YAML.End), "the skill's body is empty, so the agent has nothing to follow"
	default:
		f.Message = fmt.Sprintf("the skill's body has only %s, so the agent has little to follow", text.Count(length, "character"))
	}
	p.Report(f)
})

// pointsAtFile recognises a body such as "Follow ./workflow.md".
func pointsAtFile(p *lint.Pass) bool {
	words := strings.FieldsFunc(p.Body.In(p.Text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`()[]@,", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimRight(word, ".")
		return filepath.Ext(word) != "" && (len(p.References) > 0 || p.FS.Stat(filepath.Join(p.Dir(), word)).Exists())
	})
}

var skillBodyTruncated = skillRule("skill-body-truncated", "skill's body is cut at the size limit", lint.Warning, func(p *lint.Pass) {
	if body := text.Trim(p.Text, p.Body); body.Len() > antigravity.MaxSkillBody {
		const advice = "move details into files under references/, and link to them"
		p.Report(shared.Truncation(p, "the body is", advice, body.Len(), antigravity.MaxSkillBody, body.Start+antigravity.MaxSkillBody))
	}
})

var skillUnreachable = &lint.Rule{
	Name:     "skill-unreachable",
	Summary:  "neither the agent nor a slash command can start the skill",
	Severity: lint.Warning,
	Kinds:    model.KindSkill,
	Run: func(p *lint.Pass) {
		if byModel, bySlash := p.Tree().Get("disable-model-invocation"), p.Tree().Get("disable-slash-command"); byModel.True() && bySlash.True() {
			p.Report(lint.Finding{
				Span:    bySlash.Whole(),
				Message: `"disable-model-invocation" and "disable-slash-command" are both true, which leaves no way to start the skill`,
				Help:    "remove one of them",
				Related: []lint.Related{{Span: byModel.Whole(), Message: "the other is set here"}},
			})
		}
	},
}

var skillVariableUnexpanded = skillRule("skill-variable-unexpanded", "skill relies on a substitution that only Claude Code makes", lint.Note, func(p *lint.Pass) {
	body := p.Body.In(p.Text)
	if !strings.Contains(body, "$") || p.Scope == model.NotInstalled && p.Plugin == "" {
		return // a skill that is not installed may be meant for Claude Code alone
	}
	for _, variable := range []struct{ name, help string }{
		{"$ARGUMENTS", `refer to "the user's request" in words`},
		{"${CLAUDE_SKILL_DIR}", "write paths from the skill's folder, such as scripts/run.sh"},
		{"${CLAUDE_PLUGIN_ROOT}", "write paths from the skill's folder, such as ../../scripts/run.sh"},
	} {
		i := strings.Index(body, variable.name)
		if i >= 0 && !slices.ContainsFunc(p.Skill().Displaced, func(path model.Displaced) bool { return path.Span.Start == p.Body.Start+i }) {
			p.Report(lint.Finding{
				Span:    text.Span{Start: i, End: i + len(variable.name)}.Shift(p.Body.Start),
				Message: variable.name + " is Claude Code's, so Antigravity probably does not fill it in",
				Help:    variable.help,
			})
		}
	}
})
