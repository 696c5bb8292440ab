package migrate

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// Offer holds lines for the user's own settings of Antigravity. They would hold in every folder, so they are only shown.
type Offer struct {
	Permissions    map[string][]string `json:"permissions,omitempty"`
	AgentMode      *string             `json:"agentMode,omitempty"`
	ToolPermission string              `json:"toolPermission,omitempty"`
}

// add puts a rule into one of the lists, and returns it.
func (o *Offer) add(list, rule string) string {
	if o.Permissions == nil {
		o.Permissions = map[string][]string{}
	}
	if !slices.Contains(o.Permissions[list], rule) {
		o.Permissions[list] = append(o.Permissions[list], rule)
	}
	return rule
}

// permissionLists says where the products keep rules. wrap makes a whole rule of an entry.
var permissionLists = []struct{ holder, key, list, wrap string }{
	{"permissions", "allow", "allow", ""}, {"permissions", "ask", "ask", ""}, {"permissions", "deny", "deny", ""},
	{"", "terminalAllowlist", "allow", "Shell"}, {"", "mcpAllowlist", "allow", "Mcp"},
	{"tools", "allowed", "allow", ""}, {"tools", "confirmationRequired", "ask", ""}, {"tools", "exclude", "deny", ""},
}

func (p *planner) offerPermissions(settings []*source) {
	for _, src := range settings {
		for _, where := range permissionLists {
			rules := src.root.Get(where.key)
			if where.holder != "" {
				rules = src.root.Get(where.holder).Get(where.key)
			}
			if !p.expect(src, rules, tree.Array) {
				continue
			}
			for _, node := range rules.Items {
				if p.expect(src, node, tree.String) {
					tool, target, _ := strings.Cut(node.Text, "(")
					if target = strings.TrimSuffix(target, ")"); where.wrap != "" {
						tool, target = where.wrap, node.Text
					}
					p.offerRule(p.itemAt(src, node, where.list+" rule "+text.Quote(node.Text)), where.list, tool, target)
				}
			}
		}
		p.offerMode(src, cmp.Or(src.get("permissions", "defaultMode"), src.get("general", "defaultApprovalMode")))
	}
}

const printed = "printed below as "

func (p *planner) offerRule(item *Item, list, tool, target string) {
	rule, catch := p.translateRule(tool, target)
	switch {
	case len(text.Unshowable(tool+" "+target)) > 0:
		item.leave("it seems to hold a secret, so it is not printed")
	case rule != "" && !permission.Parse(rule, list, permission.SystemOf(p.target)).Invalid():
		if item.leave(printed + p.Offer.add(list, rule)); catch != "" {
			item.note(catch)
		}
		if words, ok := strings.CutPrefix(rule, "command("); ok && p.target.OnWindows() && words != "*)" && !strings.HasPrefix(words, "regex:") {
			p.Offer.add(list, "command(regex:"+regexp.QuoteMeta(strings.TrimSuffix(words, ")"))+" .*)")
		}
	default:
		leaveRule(item, list, cmp.Or(catch, "no rule of Antigravity's says this"))
	}
}

func leaveRule(item *Item, list, why string) {
	if list != "allow" {
		why += ", so nothing enforces it; a hook can: aglint new guard NAME"
	}
	item.leave(why)
}

// translateRule returns Antigravity's rule, and how it differs. If there is none, catch may say why.
func (p *planner) translateRule(tool, target string) (rule, catch string) {
	ours := ""
	if counterparts := p.from.Counterparts(tool); len(counterparts) > 0 {
		ours = counterparts[0]
	}
	switch {
	case ours == "run_command" || tool == "ShellTool":
		return p.commandRule(strings.TrimSpace(target))
	case tool == "Write" && target != "" && p.from == foreign.Claude:
		return "", "Claude Code never consults a Write rule with a path"
	case ours == "read_file":
		return p.fileRule("read_file", target)
	case ours == "write_file" || ours == "edit_file" || ours == "write_to_file":
		return p.fileRule("write_file", target)
	case ours == "read_url_content":
		host := strings.TrimPrefix(strings.TrimPrefix(target, "domain:"), "*.")
		if host == "" || host == "*" {
			return "read_url(*)", ""
		} else if !strings.ContainsAny(host, "*/") {
			return "read_url(" + host + ")", "it is wider: it covers the host and its subdomains"
		}
	case tool == "Mcp":
		server, name, _ := strings.Cut(target, ":")
		return mcpRule(server, name)
	case strings.HasPrefix(tool, "mcp__") && target == "":
		server, name, _ := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__")
		return mcpRule(server, name)
	}
	return "", ""
}

func (p *planner) commandRule(target string) (rule, catch string) {
	words := strings.TrimSuffix(strings.TrimSuffix(target, ":*"), " *")
	isExact := words == target && p.from == foreign.Claude
	if program, rest, ok := strings.Cut(words, ":"); ok && p.from == foreign.Cursor && !strings.Contains(program, " ") {
		words = program + " " + rest
	}
	switch {
	case words == "" || words == "*":
		return "command(*)", ""
	case strings.ContainsAny(words, "|&;<>()`\n$"):
		return "", "a rule of Antigravity's names one plain command"
	case strings.Contains(words, "*"):
		return "command(regex:" + strings.NewReplacer(`\*\*`, ".*", `\*`, ".*").Replace(regexp.QuoteMeta(words)) + ")", "a wildcard now stands for part of one word"
	case isExact:
		return "command(" + words + ")", "it is wider: further words may follow"
	}
	return "command(" + words + ")", ""
}

func (p *planner) fileRule(action, target string) (rule, catch string) {
	if target == "" || target == "*" {
		return action + "(*)", ""
	}
	place := strings.TrimSuffix(strings.TrimSuffix(target, "**"), "/")
	switch isClaude := p.from == foreign.Claude; {
	case strings.ContainsAny(place, "*?[{"):
		return "", "Antigravity's rules have no globs"
	case isClaude && !strings.Contains(target, "/") && place != "":
		return "", "it means that name at any depth, and Antigravity's rules have no globs"
	case isClaude && strings.HasPrefix(target, "//"):
		place = cmp.Or(place[1:], "/")
	case strings.HasPrefix(target, "~/") && p.home == "":
		return "", "your home folder is not known"
	case strings.HasPrefix(target, "~/"):
		place = filepath.Join(p.home, place[1:])
	case isClaude || !strings.HasPrefix(target, "/"):
		place = p.abs(place)
	}
	return action + "(" + filepath.ToSlash(place) + ")", ""
}

func mcpRule(server, tool string) (rule, catch string) {
	switch tool = cmp.Or(tool, "*"); {
	case server == "*" && tool == "*":
		return "mcp(*)", ""
	case strings.Contains(server, "*") || tool != "*" && strings.Contains(tool, "*"):
		return "", "a rule of Antigravity's names one server, and one tool or all"
	}
	return "mcp(" + server + "/" + tool + ")", ""
}

func (p *planner) offerMode(src *source, node *tree.Node) {
	if !node.Is(tree.String) {
		return
	}
	item := p.itemAt(src, node, keyPath(node)+" "+text.Quote(node.Str()))
	mode, ok := map[string]string{"default": "", "manual": "", "acceptEdits": "accept-edits", "auto_edit": "accept-edits", "plan": "plan", "auto": "auto"}[node.Str()]
	switch {
	case ok:
		p.Offer.AgentMode = &mode
		if item.leave(printed + member("agentMode", mode)); mode == "plan" {
			item.note("that mode forbids nothing")
		}
	case node.Str() == "bypassPermissions":
		p.Offer.ToolPermission = "always-proceed"
		item.leave(printed+member("toolPermission", p.Offer.ToolPermission), "nothing would ask first, in any folder")
	default:
		item.leave("Antigravity has no such mode")
	}
}
