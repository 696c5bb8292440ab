package permission

import (
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Folders are the absolute paths that give a file its standing. Any may be empty.
type Folders struct{ Workspace, Home, Temp string }

// area is where a file lies, as far as the modes care.
type area uint8

const (
	outside area = iota
	inWorkspace
	inTemp
	guarded // by rules of Antigravity's own, which are not published
)

// slashed writes a path as Antigravity compares it: on Windows, with forward slashes and no drive.
func (s System) slashed(file string) string {
	if !s.Windows && !hasDrive(file) {
		return file
	}
	if hasDrive(file) {
		file = file[2:]
	}
	return strings.ReplaceAll(file, `\`, "/")
}

func hasDrive(file string) bool {
	return len(file) > 2 && file[1] == ':' && (file[2] == '/' || file[2] == '\\')
}

// absolute does not clean the path, since Antigravity may not.
func (p *Policy) absolute(file string) string {
	if file = p.slashed(file); path.IsAbs(file) {
		return file
	}
	return strings.TrimSuffix(p.slashed(p.Workspace), "/") + "/" + file
}

func within(file, folder string) bool {
	return folder != "" && strings.HasPrefix(file+"/", strings.TrimSuffix(folder, "/")+"/")
}

func (p *Policy) matchFile(r *Rule, file string) match {
	folder, written := path.Clean(p.absolute(r.Target)), p.absolute(file)
	clean := path.Clean(written)
	if slices.Contains(strings.Split(written, "/"), "..") && within(written, folder) != within(clean, folder) {
		return matches.doubted(`it is not known whether Antigravity resolves ".." first`)
	}
	return matchIf(within(clean, folder)).
		or(matchIf(within(strings.ToLower(clean), strings.ToLower(folder))).doubted("it is not known whether letter case counts"))
}

func (p *Policy) areaOf(file string) area {
	file = path.Clean(p.absolute(file))
	workspace, home := p.slashed(p.Workspace), p.slashed(p.Home)
	own := func(folder string) bool { return home != "" && within(file, path.Join(home, folder)) }
	sensitive := func(below string) bool {
		return slices.ContainsFunc(strings.Split(strings.TrimPrefix(file, below), "/"), func(name string) bool {
			return slices.Contains(antigravity.SensitiveNames, name) || strings.HasPrefix(name, ".env.")
		})
	}
	temp := p.slashed(p.Temp)
	inScratchHome := within(home, temp) && within(file, home)
	switch {
	case own(antigravity.GlobalRoot) || own(antigravity.CLISettings):
		return guarded
	case within(file, workspace) && !sensitive(workspace):
		return inWorkspace
	case own(".gemini") || sensitive(""):
		return guarded
	case within(file, temp) && !inScratchHome && p.Version >= antigravity.TempGrantedSince:
		return inTemp
	}
	return outside
}

// IsRelativeGrant reports whether the rule allows a relative path. Allowed paths become the mounts of
// Antigravity's sandbox, which does not start with a relative one.
func (r *Rule) IsRelativeGrant() bool {
	return r.List == Allow && r.inForce() && r.Action.Target == antigravity.FileTarget && r.Target != "" && !r.CoversAll() &&
		!path.IsAbs(r.system.slashed(r.Target)) && !strings.ContainsAny(r.Target[:1], `$%\`)
}
