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
		for i, rule := range rules {
			fields, _ := rule.(map[string]any)
			p.offerPolicy(file, i+1, fields)
		}
		if len(rules) == 0 || len(values) > 1 {
			p.item(file).leave("only its [[rule]] tables have a counterpart")
		}
	}
}

func (p *planner) offerPolicy(file string, number int, fields map[string]any) {
	decision, server := fmt.Sprint(fields["decision"]), stringsOf(fields["mcpName"])[0]
	list := map[string]string{"allow": "allow", "ask_user": "ask", "deny": "deny"}[decision]
	conditions := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(key string) bool {
		return slices.Contains([]string{"toolName", "commandPrefix", "mcpName", "decision", "priority", "denyMessage"}, key)
	})
	for _, tool := range stringsOf(fields["toolName"]) {
		for _, target := range stringsOf(fields["commandPrefix"]) {
			item, tool := p.item(file), tool
			item.name = fmt.Sprintf("rule %d, %s %s", number, text.Mask(decision), text.Quote(cmp.Or(target, tool, server)))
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
	}
}

// stringsOf returns a string, or those of a list. It is never empty: an absent value gives "".
func stringsOf(value any) (all []string) {
	elements, _ := value.([]any)
	for _, element := range elements {
		all = append(all, fmt.Sprint(element))
	}
	if single, _ := value.(string); len(all) == 0 {
		return []string{single}
	}
	return all
}
