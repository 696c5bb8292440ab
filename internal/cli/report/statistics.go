package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/lint"
)

// RuleCount is how often a rule fired.
type RuleCount struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"` // the highest
	Count    int    `json:"count"`
	Fixable  int    `json:"fixable"` // by a safe fix
}

// CountRules fills in the statistics, the most frequent rule first.
func (r *Report) CountRules() {
	index := map[string]int{}
	r.Statistics = []RuleCount{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if _, ok := index[f.Rule]; !ok {
			index[f.Rule], r.Statistics = len(index), append(r.Statistics, RuleCount{Rule: f.Rule})
		}
		c := &r.Statistics[index[f.Rule]]
		c.Count, c.Severity = c.Count+1, max(lint.SeverityNamed(c.Severity), lint.SeverityNamed(f.Severity)).String()
		if f.hasSafeFix() {
			c.Fixable++
		}
	}
	slices.SortFunc(r.Statistics, func(a, b RuleCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule)) })
}

// StatisticsLines returns the statistics as a table.
func (r *Report) StatisticsLines() (lines []string) {
	for _, c := range r.Statistics {
		line := fmt.Sprintf("%*d  %-7s  %s", len(fmt.Sprint(r.Statistics[0].Count)), c.Count, c.Severity, c.Rule)
		if c.Fixable > 0 {
			line += fmt.Sprintf(" (%d fixable)", c.Fixable)
		}
		lines = append(lines, line)
	}
	return lines
}

func (f *Finding) hasSafeFix() bool {
	return slices.ContainsFunc(f.Fixes, func(fix Fix) bool { return fix.Safe })
}
