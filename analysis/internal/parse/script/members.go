package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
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
	return owner.kind == kindLibrary && (name == "stdout" || name == "log") && (len(v) != 1 || v[0].text != stdout)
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

func (m *machine) length(t *thing) value {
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
		}
		return number(len(c.contents.items) + len(c.contents.members))
	})
}
