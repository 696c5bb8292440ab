package mcp

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var mcpVariableUnexpanded = serverRule("mcp-variable-unexpanded", "variable reaches the MCP server as literal text", lint.Error, checkServerVariables)

// serverVariables checks the placeholders of one server.
type serverVariables struct {
	*lint.Pass
	declared    map[string]bool
	names       []string        // a few that are expanded, to compare typos with
	own         map[string]bool // the keys of its env, which a proxy may expand in its arguments
	expandsArgs bool            // it starts a shell or mcp-remote
	reported    map[string]bool
}

func checkServerVariables(p *lint.Pass, s *model.Server) {
	const mostCompared = 20
	v := serverVariables{Pass: p, declared: map[string]bool{}, own: map[string]bool{}, reported: map[string]bool{}}
	for _, variable := range s.Node.Get("variables").Elements() {
		// A declaration of the wrong form has its own finding.
		name := cmp.Or(variable.Get("name").Str(), variable.Str())
		if v.declared[name] = true; len(v.names) < mostCompared {
			v.names = append(v.names, name)
		}
	}
	for _, entry := range s.Node.Get("env").Members() {
		if v.own[entry.Name()] = true; p.Plugin != "" && isPluginFolder(entry.Name()) {
			p.Report(lint.Finding{Span: entry.Key.Inner(), Message: text.Quote(entry.Name()) + ` is reserved, and must not be a key of "env"`, Help: "pass it under another name"})
		}
	}
	v.expandsArgs = slices.ContainsFunc(s.Words, func(word *tree.Node) bool {
		return strings.HasPrefix(word.Text, "mcp-remote") || slices.Contains([]string{"sh", "bash", "zsh", "dash", "pwsh", "powershell", "cmd"}, strings.TrimSuffix(path.Base(word.Text), ".exe"))
	})
	for _, member := range s.Node.Items {
		if key := member.Name(); key == "cwd" || slices.Contains(antigravity.ExpandsDeclared, key) {
			for _, node := range append([]*tree.Node{member}, member.Items...) {
				v.check(node, key)
			}
		}
	}
}

func isPluginFolder(name string) bool {
	return name == antigravity.PluginRoot || name == antigravity.PluginData
}

// bareVariable finds $NAME or %NAME% only as a whole value, a path's start or a token: a password may hold those signs too.
var bareVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Bearer )?(\$[A-Z_]{2,}|%[A-Z_]{3,}%)(?:$|[/\\])`)
})

func (v *serverVariables) check(node *tree.Node, key string) {
	uses := slices.Collect(model.Placeholders(node))
	if at := bareVariable().FindStringSubmatchIndex(node.Str()); at != nil {
		in := text.Span{Start: at[2], End: at[3]}
		uses = append(uses, model.Placeholder{Name: strings.Trim(in.In(node.Text), "$%"), Node: node, In: in})
	}
	for _, use := range uses {
		f, isLiteral := v.checkUse(use, key)
		if isLiteral && (!v.reported[use.Name] || f.Fixes != nil) {
			v.reported[use.Name] = true
			v.Report(f)
		}
	}
}

func (v *serverVariables) checkUse(use model.Placeholder, key string) (f lint.Finding, isLiteral bool) {
	written := use.In.In(use.Node.Text)
	isBraced, inPlugin := written[1] == '{', mayBeInPlugin(v.Pass)
	f = lint.Finding{Severity: lint.Warning, Span: use.Span(), Message: text.Quote(written) + " is not expanded"}
	switch {
	case isBraced && inPlugin && isPluginFolder(use.Name):
		f.Severity, f.Message, f.Help = lint.Error, f.Message+" in "+text.Quote(key), `it is expanded only in "args", "cwd" and "env"`
		if key == "command" {
			f.Help = `name an interpreter as the command, and put the path in "args"`
		}
		return f, !slices.Contains(antigravity.ExpandsPluginFolders, key)
	case isBraced && v.declared[use.Name]: // outside a plugin, the declaration is what is reported
		f.Severity, f.Message, f.Help = lint.Error, f.Message+` in "cwd"`, `pass it in "args" or "env"`
		return f, key == "cwd" && inPlugin
	case key == "args" && (v.own[use.Name] || v.expandsArgs && !strings.HasSuffix(use.Name, "PLUGIN_ROOT")):
		return f, false
	}
	f.Message += ", so the server gets this text as it is"
	v.adviseOnEnvironment(&f, use, key)
	if isPluginFolder(use.Name) && !inPlugin {
		f.Help = "it exists only in a plugin"
	}
	if v.Plugin != "" {
		f.Help, f.Fixes = `declare it in the server's "variables", as {"name": "NAME"}, and write ${NAME}`, nil
		if key == "env" && use.Node.Name() == use.Name {
			f.Help += "; or remove the entry, since the server inherits the CLI's environment"
		}
		if suggestion := v.suggest(use.Name, key); suggestion != "" {
			f.Help, f.Fixes = "write ${"+text.Printable(suggestion)+"}", lint.UnsafeFix("Change to ${"+text.Printable(suggestion)+"}", use.Rename(suggestion))
		}
	}
	return f, true
}

// adviseOnEnvironment says how a value can reach the server without being written into the file, since it may be a secret.
func (v *serverVariables) adviseOnEnvironment(f *lint.Finding, use model.Placeholder, key string) {
	const inApp = "; the desktop app has little of that environment, so for the app, start the server through a script that sets the variable"
	name := strings.TrimPrefix(use.Name, "env:")
	switch {
	case slices.Contains([]string{"HOME", "USERPROFILE", "PWD", "userHome", "workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR"}, name):
		f.Help = "write the absolute path"
	case key == "env" && use.Node.Name() == name && use.In.Len() == len(use.Node.Text):
		f.Help = "remove the entry, since the server inherits the CLI's environment" + inApp
		if !v.Doc.Broken() {
			f.Fixes = lint.UnsafeFix("Remove the entry, and let the server inherit it", v.Doc.Remove(use.Node))
		}
	case key == "env":
		f.Help = "remove the entry and export " + text.Quote(use.Node.Name()) + " yourself, since the server inherits the CLI's environment" + inApp
	case key == "command" || key == "args" || key == "cwd":
		f.Help = `start the server through a script or "sh" with "-c", which inherits the CLI's environment and expands it`
	default:
		f.Help = `keep a secret out of this file: use "oauth", a plugin's "variables", or a local proxy that inherits the CLI's environment`
	}
}

// suggest returns the variable that a plugin has in place of another tool's, or of a typo, if it works under this key.
func (v *serverVariables) suggest(name, key string) string {
	var candidates []string
	if key != "cwd" {
		candidates = v.names
	}
	if slices.Contains(antigravity.ExpandsPluginFolders, key) {
		candidates = append([]string{antigravity.PluginRoot, antigravity.PluginData}, candidates...)
		if name == "extensionPath" || strings.HasSuffix(name, antigravity.PluginRoot) {
			return antigravity.PluginRoot
		}
	}
	suggestion, _ := text.Nearest(strings.TrimPrefix(strings.TrimPrefix(name, "env:"), "CLAUDE_"), candidates)
	return suggestion
}
