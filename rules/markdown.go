package rules

import "github.com/aglint/aglint/internal/lint"

var markdownRules = []*lint.Rule{}
