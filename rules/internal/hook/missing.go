package hook

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/convert"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

var hookScriptMissing = hookRule("hook-script-missing", "command names a script that is not there", lint.Error, func(p *lint.Pass) {
	// A search lists folders, so a hostile file gets only so many.
	finder := scriptFinder{Pass: p, searches: 100}
	for _, h := range p.Hooks().All() {
		if !finder.checkFolders(h) {
			finder.checkScripts(h)
		}
		checkAdaptedScript(p, h)
	}
})

// checkAdaptedScript looks for the script that the adapter of aglint migrate runs, which is easily deleted with the other tool's folder.
func checkAdaptedScript(p *lint.Pass, h *model.Handler) {
	entry := convert.Behind(p.FS, p.Dir(), h.Command.Text)
	if entry == nil || strings.ContainsAny(entry.Command, ";&|\n") || p.RunResults != nil { // such a command may test for it, and a probe shows the error itself
		return
	}
	if scripts := entry.Scripts(); len(scripts) > 0 && strings.HasPrefix(scripts[0], ".") &&
		p.FS.Stat(filepath.Join(p.Workspace, filepath.FromSlash(scripts[0]))).Presence == model.Missing {
		reportInHook(p, h.Hook, lint.Finding{
			Severity: lint.Warning, Span: h.Command.Span, Message: "the adapter runs " + text.Quote(scripts[0]) + ", which does not exist",
			Help: "restore it, or correct its command in " + convert.TablePath,
		})
	}
}

// scriptFinder looks for the file that a wrong path was meant to name.
type scriptFinder struct {
	*lint.Pass
	searches int
}

// checkFolders reports whether a cd leads nowhere, after which the place of a script is not known.
func (p *scriptFinder) checkFolders(h *model.Handler) bool {
	for _, folder := range foldersOf(h) {
		if folder.ref.Presence == model.Missing {
			// When the command goes on regardless, its scripts run from the folder that it started in.
			isLost := func(s hookPath) bool {
				return s.ref.Presence == model.Missing && !s.Guarded && !p.FS.Stat(filepath.Join(folder.ref.Base, s.Path)).Exists()
			}
			if !folder.Guarded && !folder.Fallback && (!folder.ExitIgnored || slices.ContainsFunc(scriptsOf(h), isLost)) {
				p.report("folder", []hookPath{folder})
			}
			return true
		}
	}
	return false
}

func (p *scriptFinder) checkScripts(h *model.Handler) {
	var order []string
	byPath, satisfied := map[string][]hookPath{}, map[int]bool{}
	presentNames := map[string]bool{}
	for _, s := range scriptsOf(h) {
		switch {
		case s.OnPath:
			p.checkBareName(s)
		case s.ref.Presence != model.Missing:
			satisfied[s.Choice], presentNames[path.Base(s.Path)] = true, true
			p.checkNotFolder(s)
		default:
			if byPath[s.ref.Path] == nil {
				order = append(order, s.ref.Path)
			}
			byPath[s.ref.Path] = append(byPath[s.ref.Path], s)
		}
	}
	for _, missing := range order {
		s := byPath[missing][0]
		// Commands that serve several tools try each one's path in turn.
		isOneOfSeveral := s.Choice != 0 && satisfied[s.Choice] && (s.Fallback || presentNames[path.Base(s.Path)])
		if !isOneOfSeveral && (!s.Guarded || len(s.Tests) > 0 && !presentNames[path.Base(s.Path)] && p.fromOtherFolder(s) != "") {
			p.report("script", byPath[missing])
		}
	}
}

func (p *scriptFinder) checkNotFolder(s hookPath) {
	if s.ref.IsDir() && !s.Guarded && slices.Contains([]string{"", "sh", "bash"}, s.Interpreter) {
		f := s.failure(p.Pass, text.Quote(s.Path)+" is a folder, not a script")
		f.Help = "name the script in it, and quote a path that has spaces"
		reportInHook(p.Pass, s.handler.Hook, f)
	}
}

func (p *scriptFinder) checkBareName(s hookPath) {
	target := s.ref.Path
	if !s.ref.Exists() {
		target = p.fromOtherFolder(s)
	}
	if target == "" || !p.Target.OnUnix() || s.isForWindows() || strings.Contains(s.handler.Command.Text, "PATH=") {
		return
	}
	right := s.relativeTo(s.ref.Base, target)
	f := s.failure(p.Pass, text.Quote(s.Path)+" is looked for only on PATH")
	f.Help, f.Fixes = "write "+text.Quote(right), changePath(right, true, s)
	reportInHook(p.Pass, s.handler.Hook, f)
}

// report gives one finding for all the places where a command names one missing path.
func (p *scriptFinder) report(what string, uses []hookPath) {
	s := uses[0]
	fact := fmt.Sprintf("the %s %s does not exist", what, text.Quote(s.Span.In(s.handler.Command.Text)))
	f := uses[len(uses)-1].failure(p.Pass, fact)
	f.Span = s.ref.Span
	const whereHooksRun = "a hook runs in the folder that holds hooks.json"
	if target := p.fromOtherFolder(s); target != "" {
		right := s.relativeTo(s.ref.Base, target)
		if f.Help = whereHooksRun + ", not in the workspace root: write " + text.Quote(right); s.Dir != "" {
			f.Help = "after the cd, write " + text.Quote(right)
		}
		f.Fixes = changePath(right, true, uses...)
	} else if p.isBuilt(s.ref.Path) {
		f.Severity, f.Message = lint.Warning, fact
		f.Help = "it looks like the output of a build or an install, without which the hook fails; test for the file first, or commit it"
	} else {
		f.Help = "create it, or correct the path; " + whereHooksRun
		p.suggest(&f, uses)
		if what == "script" && disk.Contains(p.Workspace, s.ref.Path) {
			f.Actions = []lint.Action{{Kind: lint.CreateScript, Path: s.ref.Path}}
			if onWindows, ok := unstartable(p.Target, s); ok {
				f.Actions[0].With = onWindows.Fixes
			}
		}
	}
	if isHookTemplate(p.Pass) {
		f.Severity, f.Message, f.Fixes = lint.Note, fact, nil
		f.Help = whereHooksRun + ", so the path must be right wherever this file is installed"
	}
	if sought := shared.ShownPath(p.Pass, s.ref.Path); !path.IsAbs(s.Path) && (s.Root != "" || sought != path.Clean(s.Path)) && s.Root != "HOME" {
		f.Help += " (looked for " + text.Shorten(sought, 120) + ")"
	}
	reportInHook(p.Pass, s.handler.Hook, f)
}

// isHookTemplate reports whether a hooks.json has yet to be put in the folder that its commands will run in.
func isHookTemplate(p *lint.Pass) bool {
	return p.Misplaced != nil || p.Scope == model.NotInstalled && p.Plugin == ""
}

func changePath(to string, safe bool, uses ...hookPath) []lint.Fix {
	fix := lint.Fix{Title: "Change to " + text.Quote(to), Safe: safe}
	edited := map[text.Span]bool{}
	for _, s := range uses {
		edits := s.rewrite(to)
		if edits == nil {
			return nil
		}
		for _, edit := range edits {
			if !edited[edit.Span] {
				fix.Edits, edited[edit.Span] = append(fix.Edits, edit), true
			}
		}
	}
	return []lint.Fix{fix}
}

// otherFolders are those that an author may take for the working folder.
func (p *scriptFinder) otherFolders() []string {
	if p.Scope == model.Global {
		return []string{p.Dir(), p.Home}
	}
	return slices.DeleteFunc([]string{p.Workspace, p.Dir(), p.Repo}, func(dir string) bool { return dir == "" })
}

// fromOtherFolder returns the file that the path names when it is followed from one of otherFolders, or "".
func (p *scriptFinder) fromOtherFolder(s hookPath) string {
	if s.Root != "" || s.DirRoot != "" || s.Unknown || path.IsAbs(s.Path) || strings.HasPrefix(s.Path, "../") && s.Dir == "" {
		return ""
	}
	for _, dir := range p.otherFolders() {
		if target := filepath.Join(dir, filepath.FromSlash(s.Path)); p.FS.Stat(target).Exists() {
			return target
		}
	}
	return ""
}

func (p *scriptFinder) isBuilt(file string) bool {
	for _, part := range strings.Split(disk.Display(p.Workspace, file), "/") {
		if part == "node_modules" || part == ".venv" || part == "venv" {
			return true
		}
	}
	p.searches--
	return p.searches > 0 && p.FS.Ignored(file) && !p.FS.Ignored(p.Path)
}

// suggest adds the nearest file that exists, if one is near.
func (p *scriptFinder) suggest(f *lint.Finding, uses []hookPath) {
	s := uses[0]
	target := p.nearest(s)
	if target == "" || target == p.Path {
		return
	}
	right := s.relativeTo(s.ref.Base, target)
	if path.IsAbs(s.Path) {
		right = filepath.ToSlash(target)
	}
	f.Help = "did you mean " + text.Quote(right) + "?"
	if s.Root == "" && strings.EqualFold(path.Ext(right), path.Ext(s.Path)) { // another language needs another interpreter
		f.Fixes = changePath(right, false, uses...)
	}
}

func (p *scriptFinder) nearest(s hookPath) string {
	if p.searches <= 0 {
		return ""
	}
	if target := shared.NearestPath(p.FS, s.ref.Path); target != "" {
		return target
	}
	for _, dir := range p.otherFolders() {
		for _, sub := range []string{".", "hooks", "scripts"} {
			if target := filepath.Join(dir, sub, path.Base(s.Path)); p.FS.Stat(target).Exists() {
				return target
			}
		}
	}
	return shared.NearestPath(p.FS, filepath.Join(p.Workspace, filepath.FromSlash(s.Path)))
}
