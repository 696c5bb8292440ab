// Package mcp holds the rules for MCP servers.
package mcp

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	mcpWrapperMissing, mcpTransportInvalid, mcpFieldIgnored, mcpVariableUnexpanded, mcpSecretExposed,
	mcpScriptMissing, mcpScriptNotExecutable, mcpServerShadowed, mcpCwdMissing,
}

var mcpWrapperMissing = &lint.Rule{
	Name:     "mcp-wrapper-missing",
	Summary:  `servers are not inside "mcpServers"`,
	Severity: lint.Error,
	Kinds:    model.KindMCP,
	Run:      checkServerWrapper,
}

func checkServerWrapper(p *lint.Pass) {
	unwrapped, root := p.Servers().Unwrapped, p.Tree()
	if len(unwrapped) == 0 || p.Doc.Broken() {
		return
	}
	f := lint.Finding{
		Span:    unwrapped[0].Key.Inner(),
		Message: antigravity.ServersNotFound.After("the server " + text.Quote(unwrapped[0].Name()) + ` is not inside "mcpServers"`),
		Help:    `write {"mcpServers": {…}} around the servers`,
	}
	if len(unwrapped) == len(root.Items) {
		f.Fixes = lint.SafeFix(`Wrap the servers in "mcpServers"`, text.Insert(root.Span.Start, `{"mcpServers": `), text.Insert(root.Span.End, "}"))
	}
	p.Report(f)
}

func serverRule(name, summary string, severity lint.Severity, check func(*lint.Pass, *model.Server)) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: model.KindMCP, Run: func(p *lint.Pass) {
		for _, server := range p.Servers().List {
			check(p, server)
		}
	}}
}

var mcpTransportInvalid = serverRule("mcp-transport-invalid", "MCP server has no command or URL that can work", lint.Error, checkTransport)

func checkTransport(p *lint.Pass, s *model.Server) {
	switch {
	case s.URL != nil:
		checkServerURL(p, s)
	case len(s.Words) > 0:
		shared.ReportCommandLine(p, &s.Program, s.Node)
	case !s.Explained && !p.Doc.Broken():
		f := lint.Finding{
			Span:    s.Node.Key.Inner(),
			Message: antigravity.ServerWithoutTransport.After(text.Quote(s.Node.Name()) + ` has neither a "command" nor a "serverUrl"`),
			Help:    `give "command" for a local server, or "serverUrl" for a remote one`,
		}
		if s.Disabled {
			f.Severity = lint.Note
		}
		p.Report(f)
	}
}

func checkServerURL(p *lint.Pass, s *model.Server) {
	const streamable = "Antigravity speaks only Streamable HTTP; most servers offer that at /mcp"
	address, _, _ := strings.Cut(strings.ToLower(s.URL.Text), "?")
	f := lint.Finding{Severity: lint.Warning, Span: s.URL.Inner(), Help: streamable}
	switch {
	case strings.HasPrefix(address, "$"):
		return
	case !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://"):
		f.Message, f.Help = "the address of "+text.Quote(s.Node.Name())+" is not an http or https URL", "Antigravity reaches a remote server only over Streamable HTTP"
	case s.Node.Get("type").Str() == "sse" || s.Node.Get("transport").Str() == "sse":
		f.Message = text.Quote(s.Node.Name()) + " is declared as a legacy SSE server, which Antigravity does not support"
	case strings.HasSuffix(strings.TrimSuffix(address, "/"), "/sse"):
		f.Severity, f.Message = lint.Note, "the address of "+text.Quote(s.Node.Name())+" ends in /sse, which suggests the legacy SSE transport"
	default:
		return
	}
	p.Report(f)
}

var mcpFieldIgnored = serverRule("mcp-field-ignored", "key has no effect on this MCP server", lint.Warning, checkIgnoredServerKeys)

func checkIgnoredServerKeys(p *lint.Pass, s *model.Server) {
	// Keys that are ignored for one reason are one mistake.
	ignored := func(why string, keys ...string) {
		for _, key := range keys {
			if m := s.Node.Get(key); m != nil && (len(m.Items) > 0 || m.Str() != "") {
				p.Report(lint.Finding{Span: m.Key.Inner(), Message: text.Quote(key) + " has no effect " + why, Help: "remove what does not apply"})
				return
			}
		}
	}
	if s.URL != nil {
		ignored("on a server that has a "+text.Quote(s.URL.Name()), "command", "args", "env", "cwd")
		if s.URL.Text != s.Node.Get("url").Str() {
			ignored(`beside "serverUrl"`, "url")
		}
	} else if len(s.Words) > 0 {
		ignored(`on a server that a "command" starts`, "headers", "oauth", "authProviderType")
	}
	if !mayBeInPlugin(p) {
		ignored("outside a plugin", "variables")
	}
	checkEnabledKey(p, s)
	checkServerTools(p, s.Node)
}

// mayBeInPlugin is true too for a file that Antigravity does not load from where it is.
func mayBeInPlugin(p *lint.Pass) bool { return p.Plugin != "" || p.Root == "" && p.Misplaced == nil }

func checkEnabledKey(p *lint.Pass, s *model.Server) {
	enabled := s.Node.Get("enabled")
	if enabled == nil {
		return
	}
	f := lint.Finding{Severity: lint.Note, Span: enabled.Key.Inner(), Message: `"enabled" is not a key of a server`, Help: `the key is "disabled"`}
	value, isBoolean := enabled.Boolean()
	if isBoolean && !value && !s.Disabled {
		f.Severity, f.Message, f.Help = lint.Warning, f.Message+", so this one still runs", `write "disabled": true`
	}
	if isBoolean && s.Node.Get("disabled") == nil {
		suggestion := `"disabled": ` + strconv.FormatBool(!value)
		f.Fixes = lint.SafeFix("Change to "+suggestion, text.Edit{Span: enabled.Whole(), New: suggestion})
	}
	p.Report(f)
}

func textsOf(list *tree.Node) map[string]bool {
	texts := map[string]bool{}
	for _, item := range list.Elements() {
		texts[item.Text] = true
	}
	return texts
}

func checkServerTools(p *lint.Pass, server *tree.Node) {
	enabled, disabled := textsOf(server.Get("enabledTools")), textsOf(server.Get("disabledTools"))
	for _, tool := range server.Get("tools").Members() {
		if name := tool.Name(); tool.Get("eager").True() && (disabled[name] || len(enabled) > 0 && !enabled[name]) {
			p.Report(lint.Finding{
				Span: tool.Key.Inner(), Message: `"eager" has no effect on ` + text.Quote(name) + ", since that tool is filtered out",
				Help: `check "enabledTools" and "disabledTools"`,
			})
		}
	}
	for _, tool := range server.Get("disabledTools").Elements() {
		if enabled[tool.Text] {
			p.Report(lint.Finding{Span: tool.Inner(), Message: text.Quote(tool.Text) + ` is in both "enabledTools" and "disabledTools", so one of them has no effect`, Help: "remove it from one"})
		}
	}
}

var mcpSecretExposed = serverRule("mcp-secret-exposed", "credential is written in a file that git does not ignore", lint.Warning, checkCredentials)

func checkCredentials(p *lint.Pass, s *model.Server) {
	// A home folder may be a repository too, but its files are not tracked for lying there.
	if len(s.Credentials) == 0 || p.Scope == model.Global && (p.Repo == "" || p.Repo == p.Home) || p.FS.Ignored(p.Path) {
		return
	}
	help := "add the file to .gitignore, or move the server to ~/" + antigravity.GlobalRoot + "/mcp_config.json; if it was ever pushed, revoke the credential"
	if p.Plugin != "" {
		help = `declare it under the server's "variables", and write ${NAME} here; if it was ever pushed, revoke the credential`
	}
	for _, c := range s.Credentials {
		p.Report(lint.Finding{Span: c.Span, Message: text.Quote(c.Holder) + " holds a literal credential, in a file that git does not ignore", Help: help})
	}
}

var mcpCwdMissing = serverRule("mcp-cwd-missing", "MCP server has a relative script and no working folder", lint.Note, func(p *lint.Pass, s *model.Server) {
	if s.Disabled || mayBeInPlugin(p) || shared.IsSet(s.Node.Get("cwd")) {
		return
	}
	for _, script := range s.Scripts {
		if script.Relative && !script.OnPath && script.Presence != model.Missing {
			p.Report(lint.Finding{
				Span: script.Span, Message: `the server has no "cwd", so ` + text.Quote(script.Written) + " is found only if Antigravity starts in the right folder",
				Help: `the desktop app starts servers outside the workspace; give an absolute "cwd", or move the server into a plugin, where paths start at the plugin's folder`,
			})
			return
		}
	}
})

var mcpScriptMissing = &lint.Rule{
	Name: "mcp-script-missing", Summary: "MCP server runs a file that does not exist",
	Severity: lint.Error, Kinds: model.KindMCP, Run: shared.CheckProgramFiles,
}

var mcpScriptNotExecutable = &lint.Rule{
	Name: "mcp-script-not-executable", Summary: "MCP server's command is a file that may not be executed",
	Severity: lint.Error, Kinds: model.KindMCP, Run: shared.CheckProgramModes,
}

var mcpServerShadowed = &lint.Rule{
	Name:     "mcp-server-shadowed",
	Summary:  "workspace's server has the name of a global one",
	Severity: lint.Warning,
	Kinds:    model.KindMCP,
	Run:      checkShadowed,
}

func checkShadowed(p *lint.Pass) {
	for i, server := range p.Servers().List {
		by := p.Loaded.Items[i].By
		if by == "" || by == p.Loaded.By {
			continue
		}
		name := server.Node.Name()
		f := lint.Finding{
			Span: server.Node.Key.Inner(), Message: "a global server is named " + text.Quote(name) + " too, so this entry probably has no effect",
			Help: "the server that is already running keeps the name; rename this one, or remove the one in " + shared.ShownPath(p, by),
		}
		if global := p.Load(by, model.KindMCP); global != nil {
			if other := global.Tree().Get("mcpServers").Get(name); other != nil {
				f.Related = []lint.Related{p.Relate(global, other.Key.Inner(), "the global server")}
				if reflect.DeepEqual(other.Value(), server.Node.Value()) {
					f.Severity = lint.Note
				}
			}
		}
		p.Report(f)
	}
}
