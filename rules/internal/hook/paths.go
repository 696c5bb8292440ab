package hook

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

var hookPathUnportable = hookRule("hook-path-unportable", "command has a path that works on only some machines", lint.Warning, func(p *lint.Pass) {
	for _, h := range p.Hooks().All() {
		paths := slices.Concat(foldersOf(h), scriptsOf(h))
		f, ok := pathInHomeFolder(p, h, paths)
		for i := 0; i < len(paths) && !ok; i++ {
			f, ok = unportablePath(p, paths[i])
		}
		if ok {
			reportInHook(p, h.Hook, f)
		}
	}
})

var homeFolderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s"'=:>])((?:(?:/mnt)?/[a-z]|[A-Za-z]:)?[/\\]+(?:Users|home)[/\\]+([^/\\\s"'$%]+))(?:[/\\\s"']|$)`)
})

func pathInHomeFolder(p *lint.Pass, h *model.Handler, paths []hookPath) (f lint.Finding, ok bool) {
	command := h.Command.Text
	if p.Scope == model.Global || h.Shell.TooLarge || !strings.Contains(command, "Users") && !strings.Contains(command, "home") {
		return f, false
	}
	at := homeFolderPattern().FindStringSubmatchIndex(command)
	if at == nil || slices.Contains([]string{"Shared", "Public", "linuxbrew"}, command[at[4]:at[5]]) {
		return f, false
	}
	home := command[at[2]:at[3]]
	if filepath.FromSlash(home) == p.Home && (p.Repo == "" || p.FS.Ignored(p.Path)) { // the user's own, and not shared
		return f, false
	}
	f.Span, f.Message = h.Command.Sub(at[2], at[3]), text.Quote(home)+" is one person's home folder, so the hook works only on their machine"
	f.Help = `write a path from the folder that holds hooks.json, or start it with "~"`
	if i := slices.IndexFunc(paths, func(s hookPath) bool { return s.Span.Touches(at[3]) }); i >= 0 {
		f.Span = paths[i].ref.Span
		suggestRelativePath(p, &f, paths[i])
	}
	return f, true
}

func isAbsolutePath(slashed string) bool {
	return path.IsAbs(slashed) || strings.Index(slashed, ":/") == 1
}

func unportablePath(p *lint.Pass, s hookPath) (f lint.Finding, ok bool) {
	f.Span = s.ref.Span
	switch {
	case s.Unknown || s.Root != "":
		return f, false
	case isAbsolutePath(s.Path):
		if p.Scope == model.Global || s.Guarded {
			return f, false
		}
		f.Severity, f.Message = lint.Note, "the absolute path "+text.Quote(s.Path)+" does not exist on this machine"
		f.Help = "a path from the folder that holds hooks.json works in every checkout"
		if suggestRelativePath(p, &f, s) {
			f.Message = "the absolute path " + text.Quote(s.Path) + " stops working when the workspace moves"
			return f, true
		}
		return f, s.ref.Presence == model.Unknown && path.Ext(s.Path) != ""
	case s.Backslashes && p.Target.OnUnix() && s.ref.Presence != model.Missing:
		f.Message = "this path has backslashes, so it is found only on Windows"
		if f.Help = "write " + text.Quote(s.Path); s.isForWindows() {
			f.Severity = lint.Note
		} else {
			f.Fixes = changePath(s.Path, s.Interpreter != "", s) // cmd.exe needs them in a program's own path
		}
		return f, s.Interpreter != "" && s.Interpreter != "cmd" || !s.isForWindows()
	}
	return f, false
}

// suggestRelativePath looks in the workspace for the longest end of an absolute path.
func suggestRelativePath(p *lint.Pass, f *lint.Finding, s hookPath) bool {
	const mostLevels = 12
	parts := strings.Split(path.Clean(s.Path), "/")
	if s.Dir != "" || s.DirRoot != "" || !isAbsolutePath(s.Path) || isHookTemplate(p) {
		return false
	}
	for i := max(1, len(parts)-mostLevels); i < len(parts); i++ {
		if i == len(parts)-1 && path.Ext(s.Path) == "" { // a bare name such as "bin" proves nothing
			break
		}
		for _, dir := range []string{p.Workspace, p.Dir()} {
			if target := filepath.Join(dir, filepath.Join(parts[i:]...)); p.FS.Stat(target).Exists() {
				right := s.relativeTo(p.Dir(), target)
				f.Help, f.Fixes = "a hook runs in the folder that holds hooks.json: write "+text.Quote(right), changePath(right, false, s)
				return true
			}
		}
	}
	return false
}
