package permission

import (
	"cmp"
	"strings"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Call is a use of a tool.
type Call struct {
	Tool string
	Args map[string]any
}

func (c Call) arg(name string) string {
	value, _ := c.Args[name].(string)
	return value
}

const (
	commandAction = "command"
	readAction    = "read_file"
	writeAction   = "write_file"
	urlAction     = "read_url"
	browserAction = "execute_url"
	mcpAction     = "mcp"
)

// request is a call as the permission check sees it.
type request struct {
	tool      string
	action    string // "" if none is known
	resources []resource

	line          *line // of a command
	leavesSandbox bool
	area          area // of a file
}

// resource is something that a call needs leave for: a part of a command line, a file, a host or an MCP tool.
type resource struct {
	text  string
	part  *part
	match func(*Rule) match // for a rule that governs the action, and has a target other than "*"
}

func (p *Policy) requestOf(call Call) *request {
	req := &request{tool: call.Tool}
	one := func(action, text string, match func(*Rule) match) {
		req.action, req.resources = action, []resource{{text: text, match: match}}
	}
	tool := cmp.Or(antigravity.ToolNamed(call.Tool), &antigravity.Tool{})
	switch {
	case tool.Family == antigravity.Commands:
		req.line = parseLine(call.arg(tool.Arg(antigravity.CommandArg)), p.System)
		req.action, req.resources, req.leavesSandbox = commandAction, commandResources(req.line), call.Args["BypassSandbox"] == true
	case tool.Arg(antigravity.PathArg) != "":
		file := call.arg(tool.Arg(antigravity.PathArg))
		one(readAction, file, func(r *Rule) match { return p.matchFile(r, file) })
		if req.area = p.areaOf(file); tool.ChangesFiles() {
			req.action = writeAction
		}
	case call.Tool == "read_url_content":
		address := call.arg(tool.Arg(antigravity.URLArg))
		one(urlAction, address, func(r *Rule) match { return matchURL(r, address) })
	case call.Tool == "call_mcp_tool":
		server, name := call.arg("ServerName"), call.arg("ToolName")
		one(mcpAction, server+"/"+name, func(r *Rule) match { return matchTool(r, server, name) })
	case strings.HasPrefix(call.Tool, antigravity.EagerMCPPrefix):
		one(mcpAction, call.Tool, func(r *Rule) match { return p.matchEagerTool(r, call.Tool) })
	case strings.Contains(call.Tool, "browser"):
		one(browserAction, call.Tool, func(*Rule) match { return matches })
	}
	return req
}

// matchOne tries one rule on one resource of the request.
func (req *request) matchOne(r *Rule, res resource) (m match) {
	switch {
	case !r.inForce() || !r.governs(req.action):
	case strings.HasPrefix(req.tool, antigravity.EagerMCPPrefix) && r.system.Version < antigravity.EagerRulesSince:
	case req.action == commandAction && r.namesNoCommand() && (r.List == Allow || r.Target != ""):
	case r.Target == "":
		m = matches.doubted("the effect of a rule without a target is not known")
	case req.action == browserAction:
		m = matches.doubted("it is not known which site a browser tool is checked against")
	case r.CoversAll():
		m = matches
	default:
		m = res.match(r)
	}
	if strings.TrimSpace(r.Text) != r.Text {
		m = m.doubted("it is not known whether Antigravity reads a rule with a space before or after it")
	}
	m.rule = r
	return m
}
