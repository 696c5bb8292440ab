package script

import (
	"strconv"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
)

func (m *machine) evalGet(n *neutral.Node) value {
	from, key := m.eval(n.Kid(0)), m.eval(n.Kid(1))
	outer := m.caller
	m.caller = m.siteOf(n)
	v := m.get(from, key)
	m.caller = outer
	return v
}

func (m *machine) get(from, keys value) value {
	return from.each(func(t *thing) value {
		return keys.each(func(key *thing) value {
			if m.spend(1); key.isKnown() {
				return m.member(t, key)
			}
			return m.anyMember(t, key)
		})
	})
}

func (m *machine) member(t, key *thing) value {
	switch t.kind {
	case kindNull:
		return null
	case kindObject, kindClass:
		if c := t.inside(); c.opaque && c.index(neutral.Getter+key.text) >= 0 {
			return m.call(m.memberOf(c, neutral.Getter+key.text), arguments{self: value{t}})
		}
		return t.cell.value.each(func(c *thing) value { return m.memberOf(c.contents, key.text) })
	case kindList:
		return m.item(t, key)
	case kindModule:
		if v, _ := t.scope.lookUp(key.text); len(v) > 0 {
			return v
		}
		return unknown
	case kindLibrary, kindFunction:
		return m.library(t.text+"."+key.text, m.caller)
	case kindEnv:
		return m.variable(key.text, key.place(m.caller))
	case kindOptions:
		return m.option(t, key.text)
	case kindField:
		if v := m.fieldMember(t, key); v != nil {
			return v
		}
	}
	return m.property(t, key.text)
}

func (m *machine) property(t *thing, name string) value {
	if property := m.language().Properties[name]; property != nil {
		outer := m.frame
		m.scope = &scope{}
		m.scope.declare(neutral.Self).value = value{t}
		return m.within(outer, property)
	} else if t.kind == kindField && t.origin.in == model.InPayload {
		return value{altered(t)}
	}
	return unknown
}

func (m *machine) memberOf(c *contents, key string) value {
	for _, mem := range c.members {
		if mem.key == key || m.language().IgnoresCase && strings.EqualFold(mem.key, key) {
			return mem.value
		}
	}
	if c.open {
		return unknown
	}
	return null
}

func (m *machine) item(list, key *thing) value {
	index, err := strconv.Atoi(key.text)
	if err != nil {
		return m.property(list, key.text)
	}
	return list.cell.value.each(func(t *thing) value {
		c, i := t.contents, index
		if i < 0 {
			i += len(c.items)
		}
		switch {
		case c.open:
			return c.anyItem()
		case i >= 0 && i < len(c.items):
			return c.items[i]
		case c.isArgs && len(m.args.items) == 0:
			return value{{kind: kindNull, unset: m.noteVariable("", m.caller)}}
		}
		return null
	})
}

// anyMember returns what a key that is not known may select. The name of a tool selects only the members that it can equal.
func (m *machine) anyMember(t, key *thing) (v value) {
	switch t.kind {
	case kindNull:
		return null
	case kindList:
		return t.inside().anyItem()
	case kindField:
		return m.fieldItems(t).anyItem()
	case kindObject:
		c := t.inside()
		mayMiss := true
		for _, mem := range c.members {
			mayHit, mayFail := m.truth(m.compare(key, &thing{kind: kindText, text: mem.key, at: mem.at}, model.Equals, false))
			if mayMiss = mayMiss && mayFail; mayHit {
				v = join(v, mem.value)
			}
		}
		if c.open {
			return join(v, unknown)
		} else if mayMiss {
			return join(v, null)
		}
		return v
	}
	return m.lose([]value{{t}})
}

// itemsOf returns what a loop over v visits.
func (m *machine) itemsOf(v value) *contents {
	alternatives := v.each(func(t *thing) value {
		switch t.kind {
		case kindNull:
			return value{{kind: kindContents, contents: &contents{}}}
		case kindList:
			return t.cell.value
		case kindObject:
			return m.keys(t)[0].cell.value
		case kindStream:
			return m.lines(m.read(t))[0].cell.value
		}
		return value{{kind: kindContents, contents: m.fieldItems(t)}}
	})
	if len(alternatives) == 1 {
		return alternatives[0].contents
	}
	return blend(alternatives)
}

// spread adds the items of v to contents that are still being built. In a shell, a known text gives its words.
func (m *machine) spread(to *contents, v value) {
	s, isKnown := v.known()
	switch {
	case m.inShell() && isKnown && len(strings.Fields(s)) != 1:
		for word := range strings.FieldsSeq(s) {
			to.add(value{plain(word)})
		}
	case m.inShell() && !v.has(kindList) && len(v.without(kindNull)) > 0:
		to.add(v)
	case v.has(kindObject):
		m.copyMembers(to, v)
	default:
		c := m.itemsOf(v)
		if to.add(c.items...); c.open && len(c.items) == 0 {
			to.add(unknown)
		}
		to.open, to.isArgs = to.open || c.open, to.isArgs || c.isArgs
	}
}

func (m *machine) keys(t *thing) value {
	if t.kind != kindObject {
		return m.newList(&contents{open: true, items: []value{m.lose([]value{{t}})}})
	}
	c := t.inside()
	keys := &contents{open: c.open}
	for _, mem := range c.members {
		keys.add(value{{kind: kindText, text: mem.key, at: mem.at}})
	}
	return m.newList(keys)
}

func (m *machine) values(t *thing) value {
	switch {
	case t.kind == kindList:
		return value{t}
	case t.isWhole() && !t.origin.encoded:
		return m.newList(m.fieldValues(t))
	case t.kind != kindObject:
		return m.newList(m.itemsOf(value{t}))
	}
	c := t.inside()
	all := &contents{open: c.open}
	for _, mem := range c.members {
		all.add(mem.value)
	}
	return m.newList(all)
}

func (m *machine) evalLength(n *neutral.Node) value {
	return m.eval(n.Kid(0)).each(func(t *thing) value { return m.length(t, m.siteOf(n)) })
}

func (m *machine) length(t *thing, at site) value {
	switch {
	case t.kind == kindNull:
		return number(0)
	case t.kind == kindText && t.isKnown():
		return number(len(t.text))
	case t.kind != kindList && t.kind != kindObject:
		return unknown
	}
	return t.cell.value.each(func(c *thing) value {
		if c.contents.open {
			return unknown
		} else if c.contents.isArgs && len(m.args.items) == 0 && m.nesting > 1 { // it checks for an argument, and has none
			m.noteVariable("", at).Defaulted = true
		}
		return number(len(c.contents.items) + len(c.contents.members))
	})
}
