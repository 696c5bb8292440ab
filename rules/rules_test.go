package rules_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/linttest"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

const casesDir = "../testdata/rules"

func TestRules(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			page, _ := rules.Explain(rule.Name)
			h := linttest.Harness{Rule: rule, Page: page, Dir: filepath.Join(casesDir, rule.Name), Open: analysis.Open}
			if rule.Kinds == model.KindPolicy {
				testenv.Program(t, "python3")
			}
			if rule.Stage == lint.OnRunResults {
				if strings.Contains(page, "jq -") {
					testenv.Program(t, "jq")
				}
				h.Prepare = func(t *testing.T, s session.Session) { runHooks(t, s) }
			}
			if rule.Stage == lint.OnMachine {
				h.Open = openExamined(t, rule)
			}
			h.Run(t)
		})
	}
}

func TestEveryPageAndCaseFolderHasOneRule(t *testing.T) {
	names := map[string]bool{}
	for _, rule := range rules.List() {
		if names[rule.Name] || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`).MatchString(rule.Name) {
			t.Errorf("the name %q is used twice, or is not kebab-case", rule.Name)
		}
		names[rule.Name] = true
	}
	for _, dir := range []string{"docs", casesDir} {
		entries, err := os.ReadDir(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			if !names[strings.TrimSuffix(e.Name(), ".md")] {
				t.Errorf("%s/%s belongs to no rule", dir, e.Name())
			}
		}
	}
}
