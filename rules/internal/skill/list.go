// Package skill holds the rules for SKILL.md.
package skill

import (
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	skillNameMismatch, skillNameUnportable, skillDuplicate, skillDescriptionLength, skillBodyEmpty,
	skillBodyTruncated, skillUnreachable, skillVariableUnexpanded, skillScriptMissing, skillLinkBroken,
	skillPathForeign,
}

var skillRule = shared.RuleFor(model.KindSkill)
