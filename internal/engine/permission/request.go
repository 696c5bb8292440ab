package permission

import (
	"cmp"
	"net/url"
	"slices"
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

// splitSite splits a URL, or the target of a URL rule, into its host name, its port and what else it holds.
func splitSite(site string) (name, port string, hasMore bool) {
	authority := strings.TrimSpace(site)
	if scheme, rest, found := strings.Cut(authority, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		authority = rest
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 { // the path plays no part, even if it is not valid
		authority = authority[:end]
	}
	u, err := url.Parse("//" + authority)
	if err != nil {
		return site, "", false
	}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), u.Port(), u.Host != site
}

func matchURL(r *Rule, address string) match {
	name, port, _ := splitSite(address)
	ruleName, rulePort, hasMore := splitSite(r.Target)
	ruleName, starred := strings.CutPrefix(ruleName, "*.")
	m := matchIf(ruleName != "" && (name == ruleName || strings.HasSuffix(name, "."+ruleName)))
	switch {
	case hasMore || starred:
		return m.doubted("it is not known what Antigravity makes of a URL rule that is more than a host")
	case port != "" || rulePort != "":
		return m.doubted("it is not known whether the port counts")
	}
	return m
}

func matchTool(r *Rule, server, name string) match {
	ruleServer, ruleName, _ := strings.Cut(r.Target, "/")
	if ruleName == "" {
		return matchIf(ruleServer == server).doubted("it is not known what an MCP rule without a tool covers")
	}
	return matchIf(ruleServer == server && (ruleName == "*" || ruleName == name))
}

// matchEagerTool tries a rule on mcp_<server>_<tool>, where both names may hold underscores.
func (p *Policy) matchEagerTool(r *Rule, tool string) match {
	server, _, _ := strings.Cut(r.Target, "/")
	joined := strings.TrimPrefix(tool, antigravity.EagerMCPPrefix)
	name, ok := strings.CutPrefix(joined, server+"_")
	if !ok {
		return match{}
	}
	m := matchTool(r, server, name)
	if slices.ContainsFunc(p.Servers, func(other string) bool { return other != server && strings.HasPrefix(joined, other+"_") }) {
		if !slices.Contains(p.Servers, server) {
			return match{}
		}
		return m.doubted("the tool's name fits two servers")
	}
	return m
}
