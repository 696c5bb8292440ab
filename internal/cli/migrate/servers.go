package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/convert"
)

const serversKey = "mcpServers"

// server is a member of mcp_config.json.
type server struct {
	Command       string            `json:"command,omitempty"`
	Args          []string          `json:"args,omitempty"`
	Env           map[string]string `json:"env,omitempty"`
	Cwd           string            `json:"cwd,omitempty"`
	URL           string            `json:"serverUrl,omitempty"`
	Headers       map[string]string `json:"headers,omitempty"`
	OAuth         map[string]string `json:"oauth,omitempty"`
	AuthProvider  string            `json:"authProviderType,omitempty"`
	EnabledTools  []string          `json:"enabledTools,omitempty"`
	DisabledTools []string          `json:"disabledTools,omitempty"`
	Timeout       int               `json:"timeoutSeconds,omitempty"`
	Disabled      bool              `json:"disabled,omitempty"`

	losses []string
}

func (p *planner) moveServers(settings []*source) {
	for _, src := range settings {
		if !p.expect(src, src.root.Get(serversKey), tree.Object) {
			continue
		}
		for _, node := range src.root.Get(serversKey).Members() {
			if isReplaced(node) || !p.expect(src, node, tree.Object) {
				continue
			}
			if p.hasRightKinds(src, slices.Concat(node.Items, node.Get("oauth").Members())...) {
				p.moveServer(src, node, isTurnedOff(settings, node.Name()))
			}
			src.claimed[node] = true
		}
	}
}

// isTurnedOff reads the lists by which shared settings choose among the servers.
func isTurnedOff(settings []*source, name string) (off bool) {
	for _, src := range settings {
		if src.personal == "" {
			allowed := src.take("mcp", "allowed")
			excluded := slices.Concat(list(src.take("disabledMcpjsonServers")), list(src.take("disabledMcpServers")), list(src.take("mcp", "excluded")))
			off = off || slices.Contains(excluded, name) || len(list(allowed)) > 0 && !slices.Contains(list(allowed), name)
		}
	}
	return off
}

func (p *planner) moveServer(src *source, node *tree.Node, off bool) {
	name := node.Name()
	item := p.itemAt(src, node, "MCP server "+text.Quote(name))
	if src.personal != "" {
		item.leave(src.personal)
		return
	}
	s, err := p.convertServer(node)
	file, openErr := p.open("mcp_config.json", serversKey, tree.Object)
	if err = cmp.Or(err, openErr, refuseToken(member(name, s))); err != nil {
		item.leave(err.Error())
		return
	}
	s.Disabled = s.Disabled || off
	present := file.Root.Get(serversKey).Get(name)
	if present != nil && !reflect.DeepEqual(present.Value(), tree.ParseJSON(indentedJSON(s)).Root.Value()) {
		item.leave("the name " + text.Quote(name) + " is taken in " + file.path + ", and nothing is overwritten")
		return
	}
	if present == nil && len(file.Root.Get(serversKey).Members()) >= mostServers {
		item.leave(file.path + " gets no more than " + text.Number(mostServers) + " servers")
		return
	}
	if item.move(file.path+": "+name, s.losses...); s.Disabled {
		item.note("it is off, as it was")
	}
	if present != nil {
		item.note(alreadyThere)
	} else {
		file.add(serversKey, member(name, s))
	}
}

func (p *planner) convertServer(node *tree.Node) (*server, error) {
	s := &server{Env: map[string]string{}, Headers: map[string]string{}, OAuth: map[string]string{}}
	var dropped []string
	for _, m := range node.Items {
		if !s.take(m) {
			dropped = append(dropped, m.Name())
		}
	}
	if node.Get("trust").True() && refuseToken(node.Name()) == nil {
		s.losses = append(s.losses, `"trust" becomes the permission rule `+p.Offer.add("allow", "mcp("+node.Name()+"/*)"))
	}
	s.losses = append(s.losses, lost(dropped)...)
	if address := node.Get("httpUrl").Str(); address != "" {
		s.URL = address
	}
	transport, _, _ := strings.Cut(s.URL, "?")
	switch kind := strings.ToLower(node.Get("type").Str()); {
	case kind == "sse" || kind == "ws" || strings.HasPrefix(s.URL, "ws"):
		return nil, fmt.Errorf("Antigravity does not support its transport, %s; ask for a Streamable HTTP address", strings.ToUpper(cmp.Or(kind, "ws"))) //nolint:staticcheck // a name
	case kind == "" && node.Get("httpUrl") == nil && strings.HasSuffix(strings.TrimSuffix(transport, "/"), "/sse"):
		return nil, errors.New("its address ends in /sse, and Antigravity does not support SSE; ask for a Streamable HTTP address")
	case s.AuthProvider != "" && s.AuthProvider != "google_credentials":
		return nil, errors.New("Antigravity drops a server whose authProviderType is " + text.Quote(s.AuthProvider))
	case s.URL != "":
		return s, p.settleRemote(s)
	case s.Command == "":
		return nil, errors.New("it has neither a command nor an address")
	}
	return s, p.settleLocal(s)
}

// take carries over one key of a server, and reports whether it has a counterpart.
func (s *server) take(m *tree.Node) bool {
	switch m.Name() {
	case "type", "trust":
	case "command":
		s.Command = m.Str()
	case "args":
		for _, arg := range m.Items {
			s.Args = append(s.Args, arg.Text)
		}
	case "cwd":
		s.Cwd = m.Str()
	case "url", "httpUrl", "serverUrl":
		s.URL = m.Str()
	case "env", "headers":
		for _, entry := range m.Items {
			map[string]map[string]string{"env": s.Env, "headers": s.Headers}[m.Name()][entry.Name()] = entry.Text
		}
	case "oauth", "auth":
		s.takeSignIn(m)
	case "authProviderType":
		s.AuthProvider = strings.TrimPrefix(m.Str(), "dynamic_discovery") // Gemini CLI's default
	case "includeTools":
		s.EnabledTools = list(m)
	case "excludeTools", "disabledTools":
		s.DisabledTools = list(m)
	case "disabled":
		s.Disabled = m.True()
	case "enabled":
		s.Disabled = !m.True()
	case "timeout":
		seconds, ok := convert.Seconds(m, time.Millisecond)
		s.Timeout = seconds
		return ok
	default:
		return false
	}
	return true
}

func (s *server) takeSignIn(holder *tree.Node) {
	var dropped []string
	for _, m := range holder.Members() {
		switch text.Fold(m.Name()) {
		case "clientid":
			s.OAuth["clientId"] = m.Str()
		case "clientsecret":
			s.losses = append(s.losses, "its client secret is not copied; to use one, define the server in ~/.gemini/config/mcp_config.json")
		default:
			dropped = append(dropped, holder.Name()+"."+m.Name())
		}
	}
	s.losses = append(s.losses, lost(dropped)...)
}
