package hooks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/shell"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// The work on one file's commands is bounded, in bytes of shell text. A command and a path each cost some more.
const (
	shellBudget = 3 << 20
	commandCost = 32
	pathCost    = 96
)

func (p *parser) parseShell(src string) *model.Shell {
	if p.shellSpent += len(src) + commandCost; p.shellSpent > shellBudget {
		return &model.Shell{TooLarge: true}
	}
	shell := shell.Parse(src)
	p.shellSpent += pathCost * (len(shell.Scripts) + len(shell.Folders) + len(shell.Variables))
	return shell
}

// command reads a handler's command and looks up the files that it names.
func (p *parser) command(h *model.Handler) {
	if h.Shell = p.parseShell(h.Command.Text); h.Shell.TooLarge {
		p.unchecked(h.Command, "the commands of this file are too long or too deeply nested, so some were not checked")
	}
	for _, folder := range h.Shell.Folders {
		h.Folders = append(h.Folders, p.reference(h, folder, model.PathReference))
	}
	for _, script := range h.Shell.Scripts {
		ref := p.reference(h, script, model.ScriptReference)
		h.Scripts = append(h.Scripts, ref)
		if script.Interpreter == "sh" && ref.Exists() && ref.Mode.IsRegular() {
			if bashism := p.bashismIn(ref.Path); bashism != "" {
				h.NeedsBash = append(h.NeedsBash, model.Message{Span: ref.Span, Text: bashism})
			}
		}
	}
	p.calls(h)
}

// calls records the programs that a handler needs.
func (p *parser) calls(h *model.Handler) {
	if h.Shell.TooLarge || !h.Hook.Enabled {
		return
	}
	for _, call := range shell.Calls(h.Command.Text) {
		isBashism := slices.ContainsFunc(h.Shell.Bashisms, func(m model.Message) bool { return m.Span.Start == call.Span.Start })
		call.Span, call.IsBash = h.Command.Sub(call.Span.Start, call.Span.End), call.IsBash && !isBashism // that has a rule of its own
		p.Calls = append(p.Calls, call)
	}
}

// ParseScript records the programs that a hook's script needs, if it is a shell script.
func ParseScript(f *model.File, _ *model.Env) {
	interpreter := map[string]string{".sh": "sh", ".bash": "bash"}[filepath.Ext(f.Path)]
	f.Calls = shell.CallsOfText(f.Text, interpreter)
}

func (p *parser) reference(h *model.Handler, s *model.Script, role model.ReferenceRole) *model.Reference {
	roots := func(variable string) string { return p.folderOf(variable, h.Shell) }
	ref := shell.Locate(s, p.FS, p.Dir(), roots)
	if target := filepath.Dir(p.Real); ref.Presence == model.Missing && target != p.Dir() && strings.HasPrefix(s.Dir+s.Path, "..") {
		// Out of a linked folder, ".." leads to the parent of its target.
		if physical := shell.Locate(s, p.FS, target, roots); physical.Exists() {
			ref = physical
		}
	}
	ref.Role, ref.Span = role, h.Command.Sub(s.Span.Start, s.Span.End)
	if ref.Presence == model.Missing && !p.mustBeHere(s, ref) {
		ref.Presence = model.Unknown
	}
	if s.Rewrite != nil && s.Root == "" {
		ref.Rewrite = func(to string) text.Edit { return h.RewritePath(s, s.ShellPath, to) }
	}
	if ref.Presence != model.Unknown {
		p.References = append(p.References, ref)
	}
	return ref
}

// folderOf returns what a variable holds when the hook runs, or "".
func (p *parser) folderOf(variable string, shell *model.Shell) string {
	switch {
	case variable == "HOME":
		return p.Home
	case variable == model.RepositoryRoot && p.Scope == model.Workspace:
		return p.Repo
	case variable == "PLUGIN_ROOT" && p.Target.Version >= antigravity.PluginVariablesSince &&
		slices.ContainsFunc(shell.Variables, func(v model.Variable) bool { return v.Name == variable }):
		return p.Plugin
	}
	return ""
}

// mustBeHere reports whether a path that is missing on this machine is missing wherever the hook runs.
func (p *parser) mustBeHere(s *model.Script, ref *model.Reference) bool {
	root := s.Root
	if root == "" && !path.IsAbs(s.Path) {
		root = s.DirRoot
	}
	switch {
	case s.OnPath || p.Misplaced != nil || root == model.RepositoryRoot:
		return false
	case p.Scope == model.Global || root == "PLUGIN_ROOT":
		return true
	case root == "HOME":
		return false
	case path.IsAbs(s.Path) || filepath.IsAbs(s.Path) || path.IsAbs(s.Dir):
		return disk.Contains(p.Workspace, ref.Path)
	}
	return true
}

// bashismIn names some syntax that sh may lack in a script whose first line asks for bash, or returns "".
func (p *parser) bashismIn(script string) string {
	bashism, seen := p.bashisms[script]
	if seen {
		return bashism
	}
	src, _ := p.FS.Read(script) // what cannot be read shows nothing
	if line, _, _ := strings.Cut(src, "\n"); strings.HasPrefix(line, "#!") && strings.Contains(line, "bash") && !strings.Contains(src, "BASH_VERSION") {
		if shell := p.parseShell(src); len(shell.Bashisms) > 0 {
			bashism = shell.Bashisms[0].Text
		}
	}
	p.bashisms[script] = bashism
	return bashism
}
