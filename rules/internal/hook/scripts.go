package hook

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// hookPath is a file or folder that a handler's command names.
type hookPath struct {
	*model.Script
	handler *model.Handler
	ref     *model.Reference
}

func scriptsOf(h *model.Handler) []hookPath { return hookPaths(h, h.Shell.Scripts, h.Scripts) }
func foldersOf(h *model.Handler) []hookPath { return hookPaths(h, h.Shell.Folders, h.Folders) }

func hookPaths(h *model.Handler, scripts []*model.Script, refs []*model.Reference) []hookPath {
	paths := make([]hookPath, len(scripts))
	for i, s := range scripts {
		paths[i] = hookPath{s, h, refs[i]}
	}
	return paths
}

// presentScripts yields the regular files that each handler runs, each once.
func presentScripts(p *lint.Pass) iter.Seq[hookPath] {
	return func(yield func(hookPath) bool) {
		for _, h := range p.Hooks().All() {
			seen := map[[2]string]bool{}
			for _, s := range scriptsOf(h) {
				key := [2]string{s.ref.Path, s.Interpreter}
				if s.ref.Exists() && s.ref.Mode.IsRegular() && !s.OnPath && !seen[key] && !yield(s) {
					return
				}
				seen[key] = true
			}
		}
	}
}

// failure completes a fact that makes the script fail, with what follows when that is certain.
func (s hookPath) failure(p *lint.Pass, fact string) lint.Finding {
	f := lint.Finding{Span: s.ref.Span, Message: fact}
	switch {
	case s.Fallback || s.Guarded:
		f.Severity = lint.Warning
	case s.ExitIgnored || !s.handler.Hook.Enabled || p.Hooks().Discarded || s.handler.Event.Grouped != s.isInGroup():
	case s.handler.Event == antigravity.PreToolUse && s.handler.Matcher == nil:
		f.Message += ", so the hook blocks every tool"
	case s.handler.Event == antigravity.PreToolUse:
		f.Message += ", so the hook blocks the tools it matches"
	default:
		f.Message += ", so the hook fails"
	}
	return f
}

func (s hookPath) isInGroup() bool { return s.handler.Node.Parent.Parent != s.handler.Hook.Node }

// rewrite returns the edits that put another path for the script and in the tests for it, or nil.
func (s hookPath) rewrite(to string) (edits []text.Edit) {
	for _, at := range append(slices.Clone(s.Tests), s.ShellPath) {
		if at.Rewrite == nil {
			return nil
		}
		edits = append(edits, s.handler.RewritePath(s.Script, at, to))
	}
	return edits
}

// relativeTo writes a path as the command must, in the folder that it has reached.
func (s hookPath) relativeTo(base, target string) string {
	rel := disk.Relative(base, target)
	if s.Interpreter == "" && !strings.Contains(rel, "/") && strings.Trim(rel, ".") != "" {
		return "./" + rel
	}
	return rel
}

func (s hookPath) isForWindows() bool {
	return slices.Contains([]string{"cmd", "powershell"}, s.Interpreter) ||
		slices.Contains([]string{".cmd", ".bat", ".exe", ".ps1"}, strings.ToLower(path.Ext(s.Path)))
}

var hookScriptNotExecutable = hookRule("hook-script-not-executable", "script is run directly but lacks the executable bit", lint.Error, func(p *lint.Pass) {
	for s := range presentScripts(p) {
		if p.Target.OnUnix() && s.Interpreter == "" && s.ref.LacksExecBit() && !s.Chmod && !s.isForWindows() {
			f := s.failure(p, text.Quote(s.Path)+" is not executable")
			f.Help = fmt.Sprintf("run chmod +x %s and commit the mode, or name its interpreter in the command", shared.ShownPath(p, s.ref.Path))
			f.Actions = []lint.Action{{Kind: lint.MakeExecutable, Path: s.ref.Path}}
			reportInHook(p, s.handler.Hook, f)
		}
	}
})

var hookScriptCRLF = hookRule("hook-script-crlf", "script has Windows line endings that break it on Unix", lint.Error, func(p *lint.Pass) {
	if !p.Target.OnUnix() {
		return
	}
	known := map[string]lineEndings{}
	for s := range presentScripts(p) {
		isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", ".", "source"}, s.Interpreter)
		if !isShell && s.Interpreter != "" || s.isForWindows() {
			continue
		}
		endings, ok := known[s.ref.Path]
		if !ok {
			src, _ := p.FS.Read(s.ref.Path) // what cannot be read shows nothing
			endings = lineEndingsOf(src)
			known[s.ref.Path] = endings
		}
		var f lint.Finding
		switch name := text.Quote(s.Path); {
		case s.Interpreter == "" && endings.inShebang:
			f = s.failure(p, name+" has CRLF in its #! line")
		case !isShell && !strings.HasSuffix(s.Path, ".sh") || !endings.anywhere:
			continue
		case endings.afterKeyword:
			f = s.failure(p, name+" has CRLF line endings")
		default:
			f = lint.Finding{Severity: lint.Warning, Span: s.ref.Span, Message: name + " has CRLF line endings, so the shell misreads the last word of each line"}
		}
		f.Help = `save it with LF line endings, and keep them with "*.sh text eol=lf" in .gitattributes`
		reportInHook(p, s.handler.Hook, f)
	}
})

// lineEndings says where a script has a carriage return before a line feed.
type lineEndings struct{ anywhere, inShebang, afterKeyword bool }

func lineEndingsOf(src string) (e lineEndings) {
	if strings.Contains(src, "\x00") {
		return e
	}
	first, _, _ := strings.Cut(src, "\n")
	e.inShebang = strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "\r")
	for line := range strings.Lines(src) {
		if code, ok := strings.CutSuffix(strings.TrimLeft(line, " \t"), "\r\n"); ok && !strings.HasPrefix(code, "#") {
			e.anywhere = true
			e.afterKeyword = e.afterKeyword || code == "fi" || code == "done" || code == "esac" || strings.HasPrefix(code, "set -") || strings.HasPrefix(code, "exit ")
		}
	}
	return e
}
