package permission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Prompt is a kind of command that makes Antigravity ask.
type Prompt struct {
	Command string `json:"command"`
	Count   int    `json:"count"`          // of the lines that hold it
	Rule    string `json:"rule,omitempty"` // the narrowest that allows it in all of them
	WhyNot  string `json:"whyNot,omitempty"`
}

// Asked is a command line whose verdict is Asks.
type Asked struct {
	Line string
	By   string // what decided
}

// Prompts groups the commands that make these lines ask, by program and subcommand. The commonest come first.
func (p *Policy) Prompts(lines []Asked) []Prompt {
	groups := map[string]*promptGroup{}
	for i, asked := range lines {
		req := p.requestOf(Call{"run_command", map[string]any{"CommandLine": asked.Line}})
		if req.line.rough {
			req.resources = req.resources[:1]
		}
		for _, res := range req.resources {
			isCause, whyNoRule := p.causes(asked.By, req, res)
			if len(res.part.words) == 0 || !isCause {
				continue
			}
			name := strings.Join(kindOf(res.part.words), " ")
			if groups[name] == nil {
				groups[name] = &promptGroup{lines: map[int]bool{}}
			}
			group := groups[name]
			group.lines[i], group.uses = true, append(group.uses, use{req, res})
			group.whyNoRule = cmp.Or(group.whyNoRule, whyNoRule)
		}
	}
	prompts := make([]Prompt, 0, len(groups))
	for name, group := range groups {
		prompt := Prompt{Command: shown(name), Count: len(group.lines)}
		prompt.Rule, prompt.WhyNot = group.rule(p.System)
		prompts = append(prompts, prompt)
	}
	slices.SortFunc(prompts, func(a, b Prompt) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Command, b.Command)) })
	return prompts
}

// causes reports whether a part of a line is why it asks, and why an allow rule would not change that.
func (p *Policy) causes(by string, req *request, res resource) (isCause bool, whyNoRule string) {
	switch {
	case by == ByPermission:
		return p.bestFor(Ask, req, res).level == certain, "an ask rule beats any allow rule"
	case by == ByHook:
		return true, "a hook asks, whatever is allowed"
	case p.modes()[0].strict:
		return true, "strict mode ignores allow rules"
	}
	return p.bestFor(Allow, req, res).level != certain, ""
}

type promptGroup struct {
	whyNoRule string
	lines     map[int]bool
	uses      []use
}

type use struct {
	req *request
	res resource
}

func (g *promptGroup) rule(system System) (rule, whyNot string) {
	if g.whyNoRule != "" {
		return "", g.whyNoRule
	}
	common := g.uses[0].res.part.words
	for _, u := range g.uses {
		words, n := u.res.part.words, 0
		if !isEveryday(words) {
			return "", "it is not known to be harmless"
		}
		for n < min(len(common), len(words)) && common[n] == words[n] && plainWord().MatchString(words[n]) && text.Mask(words[n]) == words[n] {
			n++
		}
		common = common[:n]
	}
	rule = commandAction + "(" + strings.Join(common, " ") + ")"
	parsed := Parse(rule, Allow, system)
	switch {
	case len(common) == 0 || text.Mask(rule) != rule:
		return "", "it cannot be written as a plain rule"
	case !isEveryday(common):
		return "", "a rule for all its uses would allow much more"
	case !slices.ContainsFunc(g.uses, func(u use) bool { return u.req.matchOne(parsed, u.res).level == certain }):
		return "", "a prefix does not apply to the lines that it is in"
	}
	return rule, ""
}
