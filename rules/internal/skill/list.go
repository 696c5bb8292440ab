// Package skill holds the rules for SKILL.md.
package skill

import "github.com/aglint/aglint/internal/lint"

// Rules lists the family.
var Rules = []*lint.Rule{
	skillNameMismatch, skillNameUnportable, skillDuplicate, skillDescriptionLength, skillBodyEmpty,
	skillBodyTruncated, skillUnreachable, skillVariableUnexpanded, skillScriptMissing, skillLinkBroken,
	skillPathForeign,
}
