// Package permission holds the rules for the allow, ask and deny lists.
package permission

import "github.com/aglint/aglint/internal/lint"

// Rules lists the family.
var Rules = []*lint.Rule{
	permissionMalformed, permissionIneffective, permissionOverridden, permissionTooBroad, permissionListMisplaced,
}
