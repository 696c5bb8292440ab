package script

import (
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (m *machine) evalCommand(n *neutral.Node) value {
	args := m.evalArguments(n.Kids)
	if m.ended || len(args.items) == 0 {
		return null
	}
	outer := m.frame
	m.caller = m.siteOf(n)
	words := make([]string, len(args.items))
	for i, item := range args.items {
		words[i] = m.wordOf(item, i == 0)
	}
	if f, _ := m.scope.lookUp(words[0] + "()"); len(f) > 0 && f[0].kind == kindFunction {
		return m.callShellFunction(outer, f[0].function, &contents{items: args.items[1:], open: args.open})
	}
	m.scope = &scope{parent: m.scope}
	m.scope.declare(neutral.Words).value = m.newList(&contents{items: args.items})
	return m.within(outer, m.language().Command(words))
}

// wordOf returns the text of a command's word. Of several programs that do the same, such as python3 and python, the first will do.
func (m *machine) wordOf(v value, isProgram bool) string {
	if i := slices.IndexFunc(v, func(t *thing) bool { return t.kind == kindText && t.text != "" && t.text != hole }); isProgram && i >= 0 {
		return v[i].text
	} else if len(v) != 1 {
		return hole
	}
	return m.asText(v[0]).text
}

// callShellFunction lets the function see its caller's variables, as a shell does.
func (m *machine) callShellFunction(outer frame, f *function, args *contents) value {
	if m.active[f.node] > 0 {
		m.frame = outer
		return unknown
	}
	m.active[f.node]++
	m.source, m.scope = f.source, &scope{parent: m.scope}
	m.scope.declare(neutral.Positional).value = m.newList(args)
	back := m.newLanding()
	m.returnTo = back
	status := m.land(back, m.within(outer, f.node.Kid(0)))
	m.active[f.node]--
	return status
}
