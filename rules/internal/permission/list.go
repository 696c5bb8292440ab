// Package permission holds the rules for Antigravity's settings: the allow, ask and deny lists, and the keys beside them.
package permission

import (
	"path/filepath"

	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	permissionMalformed, permissionIneffective, permissionOverridden, permissionTooBroad, permissionListMisplaced, settingIneffective,
}

const settingsFiles = model.KindCLISettings | model.KindUserConfig | model.KindProject

func rulesOf(p *lint.Pass, file *model.File) []*permission.Rule {
	return permission.RulesOf(file, permission.SystemOf(p.Target))
}

// userFile returns another of the user's own files, or nil. A workspace's findings must not depend on those.
func userFile(p *lint.Pass, path string, kind model.Kind) *model.File {
	if path = filepath.Join(p.Home, path); path == p.Path {
		return p.File
	}
	if !p.Kind.Is(settingsFiles) || p.Home == "" {
		return nil
	}
	return p.Load(path, kind)
}
