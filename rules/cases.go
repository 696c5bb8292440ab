package rules

import "github.com/aglint/aglint/internal/lint"

var caseRules = []*lint.Rule{}
