package script

import (
	"slices"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

func (m *machine) evalBlock(n *neutral.Node) value {
	isDeclaration := func(n *neutral.Node) bool {
		return n != nil && n.Text != "" && (n.Op == neutral.Func || n.Op == neutral.Class)
	}
	for _, kid := range n.Kids {
		if isDeclaration(kid) && kid.Op == neutral.Func {
			m.set(m.scope.declare(kid.Text), m.evalFunc(kid))
		}
	}
	v := null
	for _, kid := range n.Kids {
		// A class is declared in its turn, since its body may use what comes before it.
		if v = m.eval(kid); m.ended {
			return nil
		} else if isDeclaration(kid) && kid.Op == neutral.Class {
			m.set(m.scope.declare(kid.Text), v)
		}
	}
	return v
}

func (m *machine) evalScope(n *neutral.Node) value {
	outer := m.scope
	m.scope = &scope{parent: outer}
	v := m.evalBlock(n)
	m.scope = outer
	return v
}

// branch follows the ways that a condition, whose value is v, may go.
func (m *machine) branch(condition *neutral.Node, v value, follow func(holds bool) value) value {
	mayHold, mayFail := m.truth(v)
	if mayHold != mayFail {
		return follow(mayHold)
	}
	return m.fork(2, func(i int) value {
		if m.narrow(condition, i == 0); m.needsSwitch(v, i == 0) {
			m.set(m.isSwitched, yes)
		}
		return follow(i == 0)
	})
}

func (m *machine) evalIf(n *neutral.Node) value {
	return m.branch(n.Kid(0), m.evalTested(n.Kid(0)), func(holds bool) value {
		if holds {
			return m.eval(n.Kid(1))
		}
		return m.eval(n.Kid(2))
	})
}

func (m *machine) evalNot(n *neutral.Node) value {
	v := m.evalTested(n.Kid(0))
	mayHold, mayFail := m.truth(v)
	if mayHold && mayFail && m.needsSwitch(v, true) != m.needsSwitch(v, false) {
		return switched(m.needsSwitch(v, false))
	}
	return boolean(mayFail, mayHold)
}

func (m *machine) evalAndOr(n *neutral.Node) value {
	left := m.eval(n.Kid(0))
	v := m.branch(n.Kid(0), left, func(holds bool) value {
		if holds == (n.Op == neutral.And) {
			return m.standIn(left, m.eval(n.Kid(1)))
		}
		return left.where(func(t *thing) bool { return m.mayBe(t, holds) }).each(func(t *thing) value {
			if t.kind == kindUnknown && m.inShell() || t.kind == kindField && !holds { // an empty field is no longer of interest
				return boolean(holds, !holds)
			}
			return value{t}
		})
	})
	if goesOn := n.Op == neutral.And; len(v.without(kindBool)) == 0 && len(v) > 1 && m.needsSwitch(left, goesOn) {
		return switched(goesOn)
	}
	return v
}

func (m *machine) evalDefault(n *neutral.Node) value {
	v, fallback := m.eval(n.Kid(0)), n.Kid(1)
	if fallback == nil || fallback.Op != neutral.Import {
		return m.orDefault(v, fallback)
	} else if (v.has(kindLibrary) || v.has(kindUnknown)) && m.locateModule(fallback.Text) != "" { // a module within a package
		return m.eval(fallback)
	}
	return v
}

// orDefault returns v, with the fallback in place of what is missing. In a shell, what is empty counts as missing.
func (m *machine) orDefault(v value, fallback *neutral.Node) value {
	given := v.where(func(t *thing) bool { return t.kind != kindNull && (!m.inShell() || t.kind != kindText || t.text != "") })
	switch {
	case len(given) == 0:
		return m.standIn(v, m.eval(fallback))
	case len(given) == len(v) && !slices.ContainsFunc(v, m.mayBeMissing):
		return v
	}
	return m.fork(2, func(i int) value {
		if i == 0 {
			return given
		}
		return m.eval(fallback)
	})
}

// standIn marks a fallback that is no better than the unset variable which it replaces: the working directory, or nothing.
func (m *machine) standIn(missing, fallback value) value {
	if len(missing) != 1 || missing[0].unset == nil {
		return fallback
	}
	missing[0].unset.Defaulted = missing[0].unset.Defaulted || slices.ContainsFunc(fallback, func(t *thing) bool { return t.kind != kindNull && (t.kind != kindText || t.text != "") })
	return fallback.each(func(t *thing) value {
		if t.kind != kindNull && t.origin.in != fromCwd && (t.kind != kindText || t.text != "" && t.text != ".") {
			return value{t}
		}
		marked := *t
		marked.unset = missing[0].unset
		return value{&marked}
	})
}

// round runs a loop's body once.
func (m *machine) round(body *neutral.Node, exit *landing) {
	outer, next := m.frame, m.newLanding()
	m.breakTo, m.continueTo = exit, next
	m.within(outer, body)
	m.land(next, nil)
}

// someRounds runs a body that may run any number of times: once, after which what it counted or gathered is unknown.
func (m *machine) someRounds(run func()) {
	mark := len(m.log)
	run()
	for _, c := range slices.Clone(m.log[mark:]) {
		switch v := c.cell.value; {
		case len(c.old) == 0 || len(v) == 0 || m.ended || c.cell == m.pending || c.old.has(kindUnset):
		case v[0].kind == kindContents && len(v[0].contents.items) > 0:
			m.set(c.cell, value{{kind: kindContents, contents: blend(v)}})
		case v.has(kindNumber) || c.cell == m.cwd:
			m.set(c.cell, join(v, unknown))
		}
	}
}

func (m *machine) evalEach(n *neutral.Node) value {
	items := m.itemsOf(m.eval(n.Kid(1)))
	exit := m.newLanding()
	visit := func(item value) {
		m.bind(n.Kid(0), item, !m.inShell())
		m.round(n.Kid(2), exit)
	}
	if items.open || len(items.items) > 4 && m.isThrifty() {
		m.maybe(func() { m.someRounds(func() { visit(items.anyItem()) }) })
	} else {
		for _, item := range items.items {
			visit(item)
		}
	}
	m.land(exit, nil)
	return null
}

// evalWhile goes round for as long as the condition is sure, as when a script works through its arguments.
func (m *machine) evalWhile(n *neutral.Node) value {
	const mostRounds = 12
	exit, condition := m.newLanding(), n.Kid(0)
	for i := 0; !m.ended; i++ {
		mayHold, mayFail := m.truth(m.eval(condition))
		if !mayHold {
			break
		} else if !mayFail && len(exit.outcomes) == 0 && i < mostRounds && !m.isThrifty() && condition.Op != neutral.Bool {
			m.round(n.Kid(1), exit)
			continue
		}
		rounds := func() { m.someRounds(func() { m.round(n.Kid(1), exit) }) }
		if mayFail {
			m.maybe(rounds)
		} else {
			rounds()
		}
		break
	}
	m.land(exit, nil)
	return null
}

func (m *machine) evalBreak(n *neutral.Node) value {
	to := m.breakTo
	if n.Op == neutral.Continue {
		to = m.continueTo
	}
	if to == nil {
		return null
	}
	return m.jump(to, nil)
}

func (m *machine) evalReturn(n *neutral.Node) value {
	v := m.eval(n.Kid(0))
	if m.inShell() {
		v = m.asStatus(v, m.siteOf(n))
	} else if len(v) == 1 && v[0].kind == kindNumber && v[0].printed == nil { // it may become the exit status
		v = m.asStatus(v, v[0].at)
	}
	return m.jump(m.returnTo, v)
}

func (m *machine) evalThrow(n *neutral.Node) value {
	if m.eval(n.Kid(0)); m.throwTo == nil {
		return m.exit(unknownFailure)
	}
	return m.jump(m.throwTo, nil)
}

// evalTry takes it that the body may fail at its start, as well as where it throws.
func (m *machine) evalTry(n *neutral.Node) value {
	if n.Kid(1) == nil {
		v := m.eval(n.Kid(0))
		m.eval(n.Kid(2))
		return v
	}
	outer, thrown := m.frame, m.newLanding()
	v := m.fork(2, func(i int) value {
		if i == 0 {
			m.throwTo = thrown
			return m.within(outer, n.Kid(0))
		}
		m.resume(append(thrown.outcomes, nil))
		m.onError = true
		return m.within(outer, n.Kid(1))
	})
	m.eval(n.Kid(2))
	return v
}

func (m *machine) evalYield(n *neutral.Node) value {
	v := m.eval(n.Kid(0))
	switch given := v.without(kindNull); {
	case m.ended || len(given) == 0:
	case m.yieldTo != nil:
		m.update(value{m.yieldTo}, func(c *contents) { c.add(v) })
	default:
		m.write(m.concat(given.without(kindBool), value{plain("\n")}), m.siteOf(n))
	}
	return null
}

func (m *machine) evalCollect(n *neutral.Node) value {
	outer, list := m.frame, m.newList(&contents{})
	m.yieldTo = list[0]
	if m.within(outer, n.Kid(0)); n.Text != neutral.Unwrap {
		return list
	}
	return list[0].cell.value.each(func(t *thing) value {
		switch c := t.contents; {
		case c.open:
			return join(c.anyItem(), unknown)
		case len(c.items) == 0:
			return null
		case len(c.items) == 1:
			return c.items[0]
		}
		return m.newList(t.contents)
	})
}
