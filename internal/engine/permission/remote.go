package permission

import (
	"net/url"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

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
