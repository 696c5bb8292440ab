// Package program finds the scripts that a sidecar or an MCP server runs.
package program

import (
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/shell"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Folders are what a program's paths start from. Any may be "" for unknown.
type Folders struct {
	Start   string
	Guessed bool   // Start is only the likeliest working folder
	Plugin  string // what ${PLUGIN_ROOT} stands for in an argument
}

const pluginRoot = "${" + antigravity.PluginRoot + "}/"

// Resolve completes a program from its Words, and adds its scripts to the file's references.
func Resolve(p *model.Program, f *model.File, env *model.Env, folders Folders) {
	const mostWords = 256 // a script is named early
	if len(p.Words) == 0 {
		return
	}
	if p.IsLine = isLine(p.Words[0].Text, env.FS, folders.Start); p.IsLine {
		return
	}
	argv := p.Argv()[:min(len(p.Words), mostWords)]
	for _, call := range shell.CallsOfArgv(argv) {
		call.Span = p.Words[call.Arg].Sub(call.Span.Start, call.Span.End)
		p.Calls = append(p.Calls, call)
	}
	for _, s := range shell.Argv(argv).Scripts {
		ref := locate(s, p, env, folders)
		if s.OnPath && !ref.Exists() {
			continue
		}
		f.References, p.Calls = append(f.References, ref), append(p.Calls, shell.CallsOfScript(s, ref, env.FS)...)
		if !s.Guarded && !s.Fallback && s.Choice == 0 {
			p.Scripts = append(p.Scripts, &model.ProgramScript{
				Reference: ref, Executed: s.Interpreter == "" && !s.Chmod, OnPath: s.OnPath, Guessed: folders.Guessed && s.Root == "",
				Relative: !s.Unknown && s.Root+s.DirRoot == "" && !isAbsolute(s.Path) && !isAbsolute(s.Dir),
			})
		}
	}
}

// isAbsolute knows the paths of every system.
func isAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || strings.Index(path, ":") == 1
}

func locate(s *model.Script, p *model.Program, env *model.Env, folders Folders) *model.Reference {
	node, span, rewrite := p.Words[s.Arg], s.Span, s.Rewrite
	if rest, ok := strings.CutPrefix(node.Text, pluginRoot); ok && s.Arg > 0 && span.Len() == len(node.Text) {
		s.Root, s.Path, s.Unknown, span.Start = antigravity.PluginRoot, rest, false, len(pluginRoot)
		rewrite = func(path string) text.Edit { return text.Edit{Span: span, New: path} }
	}
	// Whether anything else is expanded is unknown, or another rule's to report.
	s.Unknown = s.Unknown || strings.ContainsAny(s.Path+s.Dir, "$~%<{") || s.Backslashes
	ref := shell.Locate(s, env.FS, folders.Start, func(root string) string {
		if root == antigravity.PluginRoot {
			return folders.Plugin
		}
		return ""
	})
	if ref.Span = node.Sub(span.Start, span.End); rewrite != nil {
		ref.Rewrite = func(path string) text.Edit {
			edit := rewrite(path)
			return node.Replace(edit.Span.Start, edit.Span.End, edit.New)
		}
	}
	return ref
}

// isLine tells "node server.js" from "/Applications/My App/bin/server".
func isLine(executable string, files model.FS, dir string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(executable), " ")

	switch {
	case rest == "" || files.Stat(disk.Abs(dir, executable)).Exists():
		return false
	case !strings.ContainsAny(first, `/\`), strings.HasPrefix(rest, "-") && !strings.HasPrefix(rest, "- "):
		return true
	}
	entry := files.Stat(disk.Abs(dir, first))
	return entry.Exists() && !entry.IsDir()
}
