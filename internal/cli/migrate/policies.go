package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// offerPolicies translates the rules in Gemini CLI's policy files.
func (p *planner) offerPolicies() {
	if p.from != foreign.Gemini {
		return
	}
	for _, file := range p.filesBelow(p.from.Folder+"/policies", ".toml") {
		src, values := p.readTOML(file)
		if src == nil {
			continue
		}
		rules, _ := values["rule"].([]any)
		lines := src.linesOfTOML(`\[\[\s*rule\s*\]\]`)
		for i, rule := range rules {
			fields, _ := rule.(map[string]any)
			p.offerPolicy(file, i, lines[min(i, len(lines)-1)], fields)
		}
		if len(rules) == 0 || len(values) > 1 {
			p.item(file).leave("only its [[rule]] tables have a counterpart")
		}
	}
}

func (p *planner) offerPolicy(file string, index, line int, fields map[string]any) {
	newItem := func(name string) *Item {
		item := p.item(file)
		item.name, item.Line = fmt.Sprintf("rule %d%s", index+1, name), line
		return item
	}
	limits := map[string][]string{}
	for _, key := range []string{"toolName", "commandPrefix", "mcpName"} {
		if limits[key] = stringsOf(fields[key]); limits[key] == nil { // without it, the rule would cover more
			newItem("").malformed(line, "its "+text.Quote(key)+" should be a string, or a list of at least one")
			return
		}
	}
	decision := fmt.Sprint(fields["decision"])
	list := map[string]string{"allow": "allow", "ask_user": "ask", "deny": "deny"}[decision]
	conditions := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(key string) bool {
		return limits[key] != nil || slices.Contains([]string{"decision", "priority", "denyMessage"}, key)
	})
	offer := func(server, tool, target string) {
		item := newItem(", " + text.Mask(decision) + " " + text.Quote(cmp.Or(target, tool, server)))
		if server != "" {
			tool, target = "Mcp", server+":"+tool
		} else if target != "" {
			tool = "run_shell_command"
		}
		if list == "" || len(conditions) > 0 {
			leaveRule(item, list, "a rule of Antigravity's has no such "+cmp.Or(text.QuoteList(conditions, "or"), "decision"))
		} else if p.offerRule(item, list, tool, target); list == "allow" {
			item.note("priorities are lost: a deny always wins")
		}
	}
	if len(limits["mcpName"])*len(limits["toolName"])*len(limits["commandPrefix"]) > mostOfOnePolicy {
		leaveRule(newItem(""), list, "it stands for more than "+text.Number(mostOfOnePolicy)+" rules")
		return
	}
	for _, server := range limits["mcpName"] {
		for _, tool := range limits["toolName"] {
			for _, target := range limits["commandPrefix"] {
				offer(server, tool, target)
			}
		}
	}
}

// stringsOf returns a string, or those of a list. An absent value gives one "", and any other gives nil.
func stringsOf(value any) (all []string) {
	elements, isList := value.([]any)
	if value == nil {
		return []string{""}
	} else if !isList {
		elements = []any{value}
	}
	for _, element := range elements {
		s, _ := element.(string)
		if s == "" {
			return nil
		}
		all = append(all, s)
	}
	return all
}
