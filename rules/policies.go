package rules

import "github.com/aglint/aglint/internal/lint"

var policyRules = []*lint.Rule{}
