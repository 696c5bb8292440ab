package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// truth says which ways a condition may go.
func (m *machine) truth(v value) (mayHold, mayFail bool) {
	for _, t := range v {
		mayHold, mayFail = mayHold || m.mayBe(t, true), mayFail || m.mayBe(t, false)
	}
	return mayHold, mayFail
}

// mayBe reports whether t may count as true, or as false.
func (m *machine) mayBe(t *thing, holds bool) bool {
	switch t.kind {
	case kindNull:
		return holds == m.inShell() // there it is the value of a statement that did nothing
	case kindBool:
		return holds == (t.text == "true")
	case kindNumber:
		return holds == (t.text != "0") != m.inShell()
	case kindText:
		return t.text == hole || holds == (t.text != "")
	case kindField:
		return holds || m.mayBeEmpty(t)
	case kindList, kindObject:
		return slices.ContainsFunc(t.cell.value, func(c *thing) bool {
			isFull := m.language().EmptyIsTrue || c.contents.opaque || len(c.contents.items)+len(c.contents.members) > 0
			return c.contents.open && !m.language().EmptyIsTrue || holds == isFull
		})
	case kindFunction, kindClass, kindModule, kindEnv:
		return holds
	}
	return !holds || t.text != notGiven
}

// pairs joins what f gives for each pair of alternatives.
func (m *machine) pairs(a, b value, f func(a, b *thing) value) value {
	m.spend(len(a) * len(b) / 4)
	return a.each(func(x *thing) value { return b.each(func(y *thing) value { return f(x, y) }) })
}

// test evaluates the two operands of a comparison, which becomes the place of what it notes.
func (m *machine) test(n *neutral.Node, decide func(a, b value) value) value {
	evalLeft := m.eval
	if right := n.Kid(1); right != nil && right.Op == neutral.Null {
		evalLeft = m.evalTested
	}
	a, b := evalLeft(n.Kid(0)), m.eval(n.Kid(1))
	outer := m.caller
	m.caller = m.siteOf(n)
	v := decide(a, b)
	m.caller = outer
	return v
}

func (m *machine) evalEqual(n *neutral.Node) value {
	return m.test(n, func(a, b value) value {
		return m.pairs(a, b, func(x, y *thing) value { return m.equal(x, y, n.Text != "") })
	})
}

func (m *machine) equal(a, b *thing, anyCase bool) value {
	if a.isKnown() || a.kind == kindNull && !b.isKnown() {
		a, b = b, a // the fixed one comes second
	}
	switch {
	case b.kind == kindNull && !m.inShell():
		return boolean(a.kind == kindNull || m.mayBeMissing(a), a.kind != kindNull)
	case b.kind == kindNull:
		b = plain("")
	}
	return m.compare(a, b, model.Equals, anyCase)
}

// compare tests a subject against a fixed value or a pattern.
func (m *machine) compare(subject, fixed *thing, how model.TestKind, anyCase bool) value {
	switch {
	case !fixed.isKnown():
		m.noteComparison(subject, fixed, how)
		return either
	case subject.unset != nil && subject.unset.Name == "" && how == model.Equals && fixed.text != "": // an argument that picks a mode may be left out
		subject.unset.Defaulted = true
		return no
	case subject.kind == kindNull && how == model.Equals: // jq prints it as "null"
		return boolean(m.inShell() && (fixed.text == "" || fixed.text == "null"), !m.inShell() || fixed.text != "" && fixed.text != "null")
	case subject.kind == kindNull:
		return passes("", fixed.text, how, anyCase)
	case subject.isKnown():
		return passes(subject.text, fixed.text, how, anyCase)
	case subject.isInput():
		return m.compareField(subject, fixed, how, anyCase)
	case how != model.Equals:
		return either
	}
	return m.equalsUnknown(subject, fixed.text)
}

// equalsUnknown compares a word with something that is not known, and is no part of the payload.
func (m *machine) equalsUnknown(subject *thing, word string) value {
	switch {
	case antigravity.IsOwnName(word) || antigravity.IsOtherProduct(word): // a script that asks which product runs it is taken to find out rightly
		return boolean(antigravity.IsOwnName(word), antigravity.IsOtherProduct(word))
	case word != antigravity.Stop.Name && slices.Contains(antigravity.EventNames(), word): // and so is one that asks for which event
		return boolean(word == m.Event.Name, word != m.Event.Name)
	case antigravity.EventDescribedBy(word) != nil:
		m.trace.IsUnsure = true
	case subject.kind == kindUnknown && subject.origin.in == fromSwitch:
		return switched(word != "")
	case subject.kind == kindText && word == "":
		return boolean(m.mayBe(subject, false), true)
	}
	return either
}

// passes tests a known text.
func passes(s, pattern string, how model.TestKind, anyCase bool) value {
	if anyCase {
		s, pattern = strings.ToLower(s), strings.ToLower(pattern)
	}
	var holds bool
	switch how {
	case model.Equals:
		holds = s == pattern
	case model.Contains:
		holds = strings.Contains(s, pattern)
	case model.StartsWith:
		holds = strings.HasPrefix(s, pattern)
	case model.EndsWith:
		holds = strings.HasSuffix(s, pattern)
	default:
		return matches(s, pattern, how)
	}
	return boolean(holds, !holds)
}

// matches tests a known text against a regular expression or a glob. Flags are not known, so case may or may not count.
func matches(s, pattern string, how model.TestKind) value {
	re := compiled(pattern, how)
	switch {
	case re == nil:
		return either
	case re.MatchString(s):
		return yes
	}
	folded := compiled(strings.ToLower(pattern), how)
	return boolean(how == model.MatchesRE && (folded == nil || folded.MatchString(strings.ToLower(s))), true)
}

var patterns = newCache[[2]string, *regexp.Regexp](512)

// compiled returns nil for a pattern that is too long, or that Go's dialect lacks.
func compiled(pattern string, how model.TestKind) *regexp.Regexp {
	const longest = 400
	if len(pattern) > longest || strings.Contains(pattern, `\|`) || strings.Contains(pattern, `\(`) && strings.Contains(pattern, `\)`) {
		return nil
	}
	return patterns.get([2]string{pattern, string(how)}, func() *regexp.Regexp {
		if how == model.MatchesAll {
			pattern = "(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]").Replace(regexp.QuoteMeta(pattern)) + "$"
		}
		re, _ := regexp.Compile(pattern)
		return re
	})
}

// anyOf joins tests of which one must hold.
func (m *machine) anyOf(c *contents, test func(value) value) value {
	mayHold, mayFail, needsSwitch := c.open, true, !c.open
	for _, item := range c.items {
		v := test(item)
		holds, fails := m.truth(v)
		mayHold, mayFail, needsSwitch = mayHold || holds, mayFail && (fails || c.open), needsSwitch && (!holds || m.needsSwitch(v, true))
	}
	if mayHold && mayFail && needsSwitch {
		return switched(true)
	}
	return boolean(mayHold, mayFail)
}

func (m *machine) evalContains(n *neutral.Node) value {
	return m.test(n, func(containers, items value) value {
		if text := containers.where(func(t *thing) bool { return t.kind != kindList && t.kind != kindObject }); len(text) > 0 {
			m.noteWholePayload(text, items, model.Contains)
		}
		return m.pairs(containers, items, func(container, item *thing) value { return m.contains(container, item, n.Text != "") })
	})
}

func (m *machine) contains(container, item *thing, anyCase bool) value {
	switch {
	case container.kind == kindList || container.kind == kindObject:
		return m.anyOf(m.itemsOf(value{container}), func(v value) value {
			return v.each(func(t *thing) value { return m.equal(item, t, anyCase) })
		})
	case container.kind == kindEnv && item.isKnown():
		v := m.variable(item.text, item.place(m.caller))
		return boolean(len(v.without(kindNull)) > 0, slices.ContainsFunc(v, m.mayBeMissing))
	case container.isWhole() && !container.origin.encoded && item.isKnown():
		return m.hasField(container, item)
	case container.kind == kindText && container.isKnown() && item.isInput(): // "Bash Edit".includes(name)
		return either
	}
	return m.compare(container, item, model.Contains, anyCase)
}

func (m *machine) evalMatch(n *neutral.Node) value {
	how := model.TestKind(n.Text)
	return m.test(n, func(subjects, given value) value {
		patterns := &contents{items: []value{given}}
		if given.has(kindList) {
			patterns = m.itemsOf(given)
		}
		return m.anyOf(patterns, func(pattern value) value {
			m.noteWholePayload(subjects, pattern, how)
			return m.pairs(subjects, pattern, func(s, p *thing) value { return m.compare(s, p, how, false) })
		})
	})
}

func (m *machine) evalLess(n *neutral.Node) value {
	return m.test(n, func(a, b value) value {
		return m.pairs(a, b, func(x, y *thing) value {
			left, isNumber := value{x}.integer()
			right, isAlsoNumber := value{y}.integer()
			if !isNumber || !isAlsoNumber {
				return either
			}
			return boolean(left < right, left >= right)
		})
	})
}

func (m *machine) evalIsType(n *neutral.Node) value {
	return m.evalTested(n.Kid(0)).each(func(t *thing) value { return m.isType(t, n.Text) })
}

func (m *machine) isType(t *thing, name string) value {
	is := map[kind]string{kindNull: "null", kindBool: "bool", kindNumber: "number", kindText: "string", kindList: "list", kindObject: "object"}[t.kind]
	if t.kind == kindField {
		is = m.typeOfField(t)
	}
	if is == "" {
		return either
	}
	return boolean(is == name, is != name || t.kind == kindField && m.mayBeMissing(t))
}
