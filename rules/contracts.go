package rules

import "github.com/aglint/aglint/internal/lint"

var contractRules = []*lint.Rule{}
