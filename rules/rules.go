// Package rules lists aglint's checks and explains them.
package rules

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/rules/internal/agtest"
	"github.com/aglint/aglint/rules/internal/common"
	"github.com/aglint/aglint/rules/internal/contract"
	"github.com/aglint/aglint/rules/internal/hook"
	"github.com/aglint/aglint/rules/internal/instructions"
	"github.com/aglint/aglint/rules/internal/machine"
	"github.com/aglint/aglint/rules/internal/mcp"
	"github.com/aglint/aglint/rules/internal/permission"
	"github.com/aglint/aglint/rules/internal/plugin"
	"github.com/aglint/aglint/rules/internal/policy"
	"github.com/aglint/aglint/rules/internal/program"
	"github.com/aglint/aglint/rules/internal/script"
	"github.com/aglint/aglint/rules/internal/sidecar"
	"github.com/aglint/aglint/rules/internal/skill"
	"github.com/aglint/aglint/rules/internal/suite"
)

//go:embed docs/*.md
var pages embed.FS

var all = sync.OnceValue(func() []*lint.Rule {
	return slices.Concat(
		common.Rules, hook.Rules, skill.Rules, instructions.Rules, sidecar.Rules, plugin.Rules, mcp.Rules, program.Rules,
		permission.Rules, agtest.Rules, policy.Rules, suite.Rules, contract.Rules, script.Rules, machine.Rules,
	)
})

// All returns the checks themselves, which the caller must not change.
//
// It is wiring for package analysis: it names an internal type, and may change in any release.
func All() []*lint.Rule { return all() }

// Rule describes one check.
type Rule struct {
	Name     string `json:"name"`     // permanent
	Severity string `json:"severity"` // "error", "warning" or "note": the most that its findings have by default
	Summary  string `json:"summary"`
}

// List returns every rule, sorted by name.
func List() []Rule {
	list := make([]Rule, len(all()))
	for i, r := range all() {
		list[i] = Rule{r.Name, r.Severity.String(), r.Summary}
	}
	slices.SortFunc(list, func(a, b Rule) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// Explain returns a rule's page, in Markdown.
func Explain(name string) (page string, ok bool) {
	data, err := pages.ReadFile("docs/" + name + ".md")
	return string(data), err == nil
}
