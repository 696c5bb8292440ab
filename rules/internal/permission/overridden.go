package permission

import (
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/rules/internal/shared"
)

var permissionOverridden = &lint.Rule{
	Name:     "permission-overridden",
	Summary:  "permission rule is dead, because a deny or an ask covers it",
	Severity: lint.Warning,
	Kinds:    settingsFiles,
	Run:      checkOverridden,
}

func checkOverridden(p *lint.Pass) {
	own := rulesOf(p, p.File)
	if !slices.ContainsFunc(own, func(rule *permission.Rule) bool { return rule.List != permission.Deny }) {
		return
	}
	winners := permission.Overridden(slices.Concat(own, rulesPooledWith(p)))
	// A catch-all that kills a whole list is one mistake.
	killed := map[*permission.Rule]int{}
	for _, rule := range own {
		if rule.List == permission.Allow {
			killed[winners[rule]]++
		}
	}
	for _, rule := range own {
		by := winners[rule]
		if by == nil || rule.List == permission.Allow && killed[by] == 0 {
			continue
		}
		f := lint.Finding{
			Span:    rule.Node.Inner(),
			Message: fmt.Sprintf("%s has no effect, since the %s rule %s covers it", text.Quote(rule.Text), by.List, text.Quote(by.Text)),
			Help:    by.List + " beats " + rule.List + ", however specific; narrow the other rule, or remove this one",
			Related: []lint.Related{p.Relate(by.File, by.Node.Inner(), "the rule that wins")},
		}
		if by.File != p.File {
			f.Help = "the CLI pools these rules with those of " + shared.ShownPath(p, by.File.Path) + ", and " + f.Help
		}
		if rule.List == permission.Ask {
			f.Severity = lint.Note
		} else if by.CoversAll() && killed[by] > 1 {
			f.Help += "; the same goes for " + text.Count(killed[by]-1, "other rule")
			killed[by] = 0
		}
		p.Report(f)
	}
}

// rulesPooledWith returns the rules of the other files that a CLI session reads together with this one.
func rulesPooledWith(p *lint.Pass) (rules []*permission.Rule) {
	for _, other := range permission.SettingsFiles {
		if other.Kind == p.Kind { // a session is in one project
			continue
		}
		if file := userFile(p, other.Path, other.Kind); file != nil && !file.Doc.Broken() {
			rules = append(rules, rulesOf(p, file)...)
		}
	}
	return rules
}
