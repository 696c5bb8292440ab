package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var hookVariableUnset = hookRule("hook-variable-unset", "command uses a variable that Antigravity does not set", lint.Error, func(p *lint.Pass) {
	for _, h := range p.Hooks().All() {
		reported := map[string]bool{}
		for _, v := range h.Shell.Variables {
			if f, holds, isUnset := unsetVariable(p, v.Name); isUnset && !reported[v.Name] {
				reported[v.Name] = true
				f.Span = h.Command.Sub(v.Span.Start, v.Span.End)
				if slices.ContainsFunc(h.Shell.Scripts, func(s *model.Script) bool { return s.Root == v.Name && (s.Fallback || s.Guarded) }) {
					f.Severity = lint.Warning
				}
				adviseOnVariable(p, &f, h, v.Name, holds)
				reportInHook(p, h.Hook, f)
			}
		}
	}
})

func unsetVariable(p *lint.Pass, name string) (f lint.Finding, holds antigravity.Folder, isUnset bool) {
	const empty = ", so it is empty here"
	product, holds := antigravity.ForeignVariable(name)
	switch isPluginVariable := name == "PLUGIN_ROOT" || name == "PLUGIN_DATA"; {
	case isPluginVariable && p.Target.Version < antigravity.PluginVariablesSince:
		f.Message = fmt.Sprintf("%s is not set before version %s%s", name, antigravity.PluginVariablesSince, empty)
	case isPluginVariable && p.Plugin == "" && !isHookTemplate(p):
		f.Message = name + " is set only for the hooks of a plugin" + empty
	case name == "extensionPath" && (isHookTemplate(p) || p.Plugin != "" && isGeminiStyle(p)):
		return f, holds, false
	case product != "":
		f.Message = name + " is set only by " + product + empty
		if holds == antigravity.NoFolder || name == "extensionPath" && p.Plugin != "" {
			f.Severity = lint.Warning
		}
	case antigravity.InventedVariable(name) != antigravity.NoFolder:
		f.Severity, f.Message, holds = lint.Warning, "Antigravity is not known to set "+name, antigravity.InventedVariable(name)
	default:
		return f, holds, false
	}
	if name == "PLUGIN_ROOT" {
		holds = antigravity.PluginFolder
	}
	return f, holds, true
}

func isGeminiStyle(p *lint.Pass) bool {
	return p.FS.Stat(filepath.Join(p.Plugin, "gemini-extension.json")).Exists() || p.FS.Stat(filepath.Join(p.Plugin, ".gemini-plugin")).Exists()
}

func adviseOnVariable(p *lint.Pass, f *lint.Finding, h *model.Handler, name string, holds antigravity.Folder) {
	folder := p.Dir()
	switch {
	case holds == antigravity.NoFolder:
		f.Help = "a hook gets what it needs as JSON on its standard input"
		return
	case holds == antigravity.WorkspaceFolder && (p.Scope != model.Workspace || p.Misplaced != nil):
		f.Help = "no variable names the workspace; read workspacePaths from the JSON on standard input"
		return
	case holds == antigravity.WorkspaceFolder:
		folder = p.Workspace
	case p.Plugin != "":
		folder = p.Plugin
	}
	rel, err := filepath.Rel(p.Dir(), folder)
	if err != nil {
		return
	}
	f.Help = "a hook runs in the folder that holds hooks.json, so write the path from there"
	if edits := replaceVariable(p, h, name, folder, filepath.ToSlash(rel)); edits != nil && p.Misplaced == nil {
		f.Fixes = lint.UnsafeFix("Use a relative path", edits...)
	}
}

// replaceVariable puts the way to a folder for each use of a variable. rel leads there from the hook's own folder.
func replaceVariable(p *lint.Pass, h *model.Handler, name, folder, rel string) (edits []text.Edit) {
	uses := slices.DeleteFunc(slices.Clone(h.Shell.Variables), func(v model.Variable) bool { return v.Name != name })
	if slices.ContainsFunc(uses, func(v model.Variable) bool { return v.Moved }) { // a relative path would lead elsewhere by then
		return []text.Edit{h.Command.Replace(0, 0, fmt.Sprintf(`export %s="$(cd %s && pwd)"; `, name, rel))}
	}
	scripts := slices.DeleteFunc(scriptsOf(h), func(s hookPath) bool { return s.Root != name || s.Unknown || s.Rewrite == nil })
	for _, v := range uses {
		for len(scripts) > 0 && scripts[0].Span.End <= v.Span.Start {
			scripts = scripts[1:]
		}
		if len(scripts) > 0 && scripts[0].Span.Start < v.Span.End {
			s := scripts[0]
			edits = append(edits, h.RewritePath(s.Script, s.ShellPath, s.relativeTo(p.Dir(), filepath.Join(folder, filepath.FromSlash(s.Path)))))
		} else if written := v.Span.In(h.Command.Text); strings.Count(written, `"`)%2 == 0 {
			edits = append(edits, h.Command.Replace(v.Span.Start, v.Span.End, rel))
		} else {
			return nil
		}
	}
	return edits
}
