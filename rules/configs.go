package rules

import "github.com/aglint/aglint/internal/lint"

var configRules = []*lint.Rule{}
