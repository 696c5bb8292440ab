package script

import (
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (m *machine) newContainer(k kind, c *contents, at site) value {
	return value{{kind: k, at: at, cell: m.newCell(value{{kind: kindContents, contents: c}})}}
}

func (m *machine) newList(c *contents) value { return m.newContainer(kindList, c, m.caller) }

func (m *machine) evalList(n *neutral.Node) value {
	args := m.evalArguments(n.Kids)
	return m.newContainer(kindList, &contents{items: args.items, open: args.open, isArgs: args.isArgs}, m.siteOf(n))
}

func (m *machine) evalObject(n *neutral.Node) value {
	if len(n.Kids) > 0 && n.Kids[0] != nil && n.Kids[0].Op == neutral.Spread {
		if first := m.eval(n.Kids[0].Kid(0)); slices.ContainsFunc(first, (*thing).isWhole) { // a copy of the payload serves as the payload
			m.evalUnknown(&neutral.Node{Kids: n.Kids[1:]})
			m.trace.Incomplete = true
			return unknown
		}
	}
	c := &contents{}
	for _, kid := range n.Kids {
		if kid != nil && kid.Op == neutral.Pair {
			c.set(m.eval(kid.Kid(0)), m.eval(kid.Kid(1)))
		} else if kid != nil {
			m.copyMembers(c, m.eval(kid.Kid(0)))
		}
	}
	return m.newContainer(kindObject, c, m.siteOf(n))
}

// set puts a member into contents that are still being built.
func (c *contents) set(key, v value) {
	if name, ok := key.known(); ok {
		c.put(member{name, key[0].at, v})
	} else {
		c.open = true
	}
}

func (m *machine) copyMembers(to *contents, from value) {
	from = from.without(kindNull).without(kindBool)
	for _, t := range from {
		if t.kind != kindObject {
			m.lose([]value{{t}})
			to.open = true
			continue
		}
		c := t.inside()
		to.open = to.open || c.open || len(from) > 1
		for _, mem := range c.members {
			to.put(mem)
		}
	}
}

// update changes a copy of the contents of each list or object. If there are several, each may be left as it was.
func (m *machine) update(targets value, edit func(*contents)) {
	targets = targets.where(func(t *thing) bool { return t.cell != nil })
	for _, t := range targets {
		edited := t.cell.value.each(func(old *thing) value {
			c := *old.contents
			c.items, c.members = slices.Clone(c.items), slices.Clone(c.members)
			m.spend((len(c.items) + len(c.members)) / 8)
			edit(&c)
			return value{{kind: kindContents, contents: &c}}
		})
		if len(targets) > 1 {
			edited = join(t.cell.value, edited)
		}
		m.set(t.cell, edited)
	}
}

func (m *machine) setMember(targets, key, v value) {
	name, _ := key.known()
	for _, t := range targets {
		switch {
		case t.kind == kindEnv && name != "":
			m.set(m.environment.declare(name), v)
		case t.kind == kindModule && name != "":
			m.set(t.scope.declare(name), v)
		case t.isWhole():
			m.added[name] = true
		case replacesStdout(t, name, v):
			m.set(m.muted, yes)
		case t.kind == kindLibrary && v.has(kindModule): // a package without a file of its own
			m.packages[t.text+"."+name] = v
		case t.kind == kindList:
			m.update(value{t}, func(c *contents) { c.add(v); c.open = true })
		case t.cell == nil:
			m.lose([]value{v.without(kindFunction)})
		}
	}
	m.update(targets.without(kindList), func(c *contents) { c.set(key, v) })
}

// replacesStdout reports whether an assignment to a member changes the script's own way of printing.
func replacesStdout(owner *thing, name string, v value) bool {
	if owner.kind == kindStream {
		return owner.text == stdout && name == "write"
	}
	return owner.kind == kindLibrary && (name == "stdout" || name == "log" || name == "print") && (len(v) != 1 || v[0].text != stdout)
}

func (m *machine) evalAppend(n *neutral.Node) value {
	list, args := m.eval(n.Kid(0)), m.evalArguments(n.Kids[min(1, len(n.Kids)):])
	m.update(list, func(c *contents) { c.add(args.items...); c.open = c.open || args.open })
	return null
}

func (m *machine) evalMerge(n *neutral.Node) value {
	object := m.eval(n.Kid(0))
	for _, other := range m.evalArguments(n.Kids[min(1, len(n.Kids)):]).items {
		m.update(object, func(c *contents) { m.copyMembers(c, other) })
		if slices.ContainsFunc(object, (*thing).isWhole) {
			var added contents
			m.copyMembers(&added, other)
			for _, mem := range added.members {
				m.added[mem.key] = true
			}
		}
	}
	return object
}
