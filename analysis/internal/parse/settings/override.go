package settings

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Every kind of target is a prefix of what it matches: words of a command, folders of a path, labels of a host
// from the right. So one trie finds the rule that covers another, in time linear in the file.

type edge struct {
	from int
	step string
}

type index struct {
	edges   map[edge]int
	rules   map[int]*model.Permission
	regexes []regexRule
	budget  int // for matching regexes, which no index helps with
}

type regexRule struct {
	rule  *model.Permission
	words []*regexp.Regexp
}

// markOverridden takes rules in order of their lists' strength.
func markOverridden(rules []*model.Permission) {
	x := index{edges: map[edge]int{}, rules: map[int]*model.Permission{}, budget: 20_000_000}
	for _, list := range lists {
		var live []*model.Permission
		for _, p := range rules {
			if p.List != list || p.Dropped() || p.RegexFault != nil || p.Action.ReplacedBy != "" {
				continue
			}
			if p.OverriddenBy = x.covering(p); p.OverriddenBy == nil && list != "allow" {
				live = append(live, p)
			}
		}
		for _, p := range live {
			x.add(p)
		}
	}
}

func steps(p *model.Permission) []string {
	switch target := p.Target; {
	case target == "*":
		return nil
	case isRegex(p):
		return strings.Fields(target[len(regexPrefix):])
	case p.Action.Target == antigravity.CommandTarget:
		return strings.Fields(target)
	case p.Action.Target == antigravity.FileTarget:
		return strings.Split(strings.TrimSuffix(path.Clean(strings.ReplaceAll(target, `\`, "/")), "/"), "/")
	case p.Action.Target == antigravity.HostTarget:
		name, _ := model.HostOf(target)
		labels := strings.Split(strings.ToLower(name), ".")
		slices.Reverse(labels)
		return labels
	default:
		return strings.Split(strings.TrimSuffix(target, "/*"), "/")
	}
}

func (x *index) add(p *model.Permission) {
	const deepest = 64
	words := steps(p)
	if len(words) > deepest || p.Action.Target == antigravity.ToolTarget && p.Target != "*" && !strings.Contains(p.Target, "/") {
		return
	}
	if isRegex(p) {
		x.addRegex(p, words)
	}
	x.insert(p.Name, words, p)
	if p.List == "deny" && p.Name == "read_file" {
		x.insert("write_file", words, p)
	}
}

func (x *index) insert(action string, words []string, p *model.Permission) {
	at := 0
	for _, step := range append([]string{action}, words...) {
		next, ok := x.edges[edge{at, step}]
		if !ok {
			next = len(x.edges) + 1
			x.edges[edge{at, step}] = next
		}
		at = next
	}
	if x.rules[at] == nil && len(words) > 0 == (p.Target != "*") {
		x.rules[at] = p
	}
}

func (x *index) addRegex(p *model.Permission, words []string) {
	const most, longest = 100, 200
	if len(x.regexes) == most || len(p.Target) > longest || len(words) == 0 || strings.Contains(p.Target, "{") {
		return
	}
	rule := regexRule{rule: p}
	for _, word := range words {
		compiled, err := regexp.Compile("^(?:" + word + ")$")
		if err != nil {
			return
		}
		rule.words = append(rule.words, compiled)
	}
	x.regexes = append(x.regexes, rule)
}

func (x *index) covering(p *model.Permission) *model.Permission {
	words := steps(p)
	at, ok := x.edges[edge{0, p.Name}]
	for i := 0; ok; i++ {
		if x.rules[at] != nil {
			return x.rules[at]
		}
		if i == len(words) {
			break
		}
		at, ok = x.edges[edge{at, words[i]}]
	}
	if p.Action.Target != antigravity.CommandTarget || isRegex(p) {
		return nil
	}
	for _, r := range x.regexes {
		if x.budget -= len(r.rule.Target) * len(p.Target); x.budget < 0 {
			break
		}
		if len(words) >= len(r.words) && slices.EqualFunc(r.words, words[:len(r.words)], (*regexp.Regexp).MatchString) {
			return r.rule
		}
	}
	return nil
}
