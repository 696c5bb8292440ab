package rules

import "github.com/aglint/aglint/internal/lint"

var hookRules = []*lint.Rule{}
