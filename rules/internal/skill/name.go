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

var skillNameMismatch = skillRule("skill-name-mismatch", "skill's name differs from its folder's", lint.Warning, func(p *lint.Pass) {
	if !differsFromFolder(p) {
		return
	}
	name, folder := p.Tree().Get("name"), p.Skill().Folder
	f := lint.Finding{
		Span:    name.Inner(),
		Message: fmt.Sprintf("the skill is named %s, but its folder is %s", text.Quote(p.Name), text.Quote(folder)),
		Help:    "give both the same name; Antigravity loads it, but its validator warns and other agents refuse it",
	}
	typo, _ := text.Nearest(p.Name, []string{folder})
	isTypo := typo != "" && text.Fold(p.Name) != text.Fold(folder)
	isVariant := !isTypo && (hasWordsOf(p.Name, folder) || hasWordsOf(folder, p.Name))
	if isVariant {
		f.Severity = lint.Note // a title or a prefix, chosen on purpose
	}
	isValid := portableNameFault(p.Name) == ""
	switch {
	case isValid && (isVariant || isCommandInUse(p) || isTypo && familiarity(p, p.Name) >= familiarity(p, folder)):
		f.Help = "the name is its slash command, so rename the folder; Antigravity loads it, but other agents refuse it"
	case portableNameFault(folder) == "":
		f.Fixes = lint.UnsafeFix("Change to "+text.Quote(folder), name.Set(folder))
	}
	if to := filepath.Join(filepath.Dir(p.Dir()), p.Name); isValid && p.FS.Stat(to).Presence == model.Missing {
		f.Actions = []lint.Action{{Kind: lint.Move, Path: p.Dir(), To: to}}
	}
	p.Report(f)
})

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasWordsOf reports whether name holds every word of other.
func hasWordsOf(name, other string) bool {
	words := wordsOf(name)
	return !slices.ContainsFunc(wordsOf(other), func(word string) bool { return !slices.Contains(words, word) })
}

// isCommandInUse reports whether the skill itself or the workspace's instructions call it by its name.
func isCommandInUse(p *lint.Pass) bool {
	all := p.Body.In(p.Text)
	for _, name := range []string{"AGENTS.md", "GEMINI.md"} {
		content, _ := p.FS.Read(filepath.Join(p.Workspace, name)) // either may be missing
		all += "\n" + content
	}
	return slices.Contains(strings.FieldsFunc(all, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`\"'*(),.:", r) }), "/"+p.Name)
}

// familiarity tells which of two spellings is the typo: it counts the runs of three letters that the skill's own text has too.
func familiarity(p *lint.Pass, spelling string) (n int) {
	own := strings.ToLower(p.Tree().Get("description").Str() + " " + p.Body.In(p.Text))
	for i := 0; i+3 <= len(spelling); i++ {
		if strings.Contains(own, spelling[i:i+3]) {
			n++
		}
	}
	return n
}

// differsFromFolder spares a skill that is a whole repository, whose folder is named by whoever clones it.
func differsFromFolder(p *lint.Pass) bool {
	return p.Name != p.Skill().Folder && p.Name != filepath.Base(filepath.Dir(p.Real)) &&
		(p.Scope != model.NotInstalled || p.Dir() != p.Repo && p.Dir() != p.Workspace)
}

var skillNameUnportable = skillRule("skill-name-unportable", "skill's name is absent, or breaks the Agent Skills specification", lint.Note, func(p *lint.Pass) {
	switch name := p.Tree().Get("name"); {
	case name.Str() != "":
		if fault := portableNameFault(name.Text); fault != "" && !differsFromFolder(p) {
			p.Report(lint.Finding{
				Span:    name.Inner(),
				Message: fmt.Sprintf("the name %s %s, so other agents refuse it", text.Quote(name.Text), fault),
				Help:    "the Agent Skills specification asks for lower-case words joined by single hyphens; rename the folder too",
			})
		}
	case name == nil && p.Frontmatter.State == model.HasFrontmatter && len(p.Doc.Errors)+len(p.SchemaErrors) == 0:
		p.Report(lint.Finding{
			Span:    p.Frontmatter.Opening,
			Message: `the skill has no "name", which other agents require`,
			Help:    "Antigravity uses the folder's name; add " + text.Quote("name: "+p.Skill().Folder),
			Fixes:   nameAfterFolder(p),
		})
	}
})

func nameAfterFolder(p *lint.Pass) []lint.Fix {
	if folder := p.Skill().Folder; portableNameFault(folder) == "" {
		return shared.AddKeys(p, "Add the folder's name", "name", folder)
	}
	return nil
}

func portableNameFault(name string) string {
	switch {
	case strings.ContainsFunc(name, unicode.IsUpper):
		return "has capital letters"
	case strings.ContainsFunc(name, func(r rune) bool {
		return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}):
		return "has spaces or punctuation"
	case strings.HasPrefix(name, "-") || strings.HasSuffix(name, "-") || strings.Contains(name, "--"):
		return "has a leading, trailing or doubled hyphen"
	case utf8.RuneCountInString(name) > antigravity.MaxSkillName:
		return fmt.Sprintf("is longer than %d characters", antigravity.MaxSkillName)
	}
	return ""
}

var skillDuplicate = skillRule("skill-duplicate", "two skills have one name", lint.Warning, func(p *lint.Pass) { shared.ReportDuplicates(p, "skill", "so only one is loaded") })
