package script

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

func (m *machine) evalAlter(n *neutral.Node) value {
	args := m.evalArguments(n.Kids).items
	if len(args) == 0 {
		return unknown
	}
	m.lose(args[1:])
	return args[0].each(func(t *thing) value {
		switch {
		case t.kind == kindNull || t.kind == kindText && strings.TrimSpace(t.text) == "":
			return value{t}
		case n.Text == neutral.Trim && t.kind == kindText:
			return value{t.cut(text.Trim(t.text, text.Span{End: len(t.text)}))}
		case n.Text == neutral.Trim:
			return value{t}
		case n.Text != "":
			return recased(t, n.Text)
		}
		return m.alter(t, slices.Concat(args[1:]...))
	})
}

func recased(t *thing, how string) value {
	changed := *t
	if changed.origin.folded, changed.decoded = t.isInput(), nil; t.kind == kindText {
		change := strings.ToLower
		if how == neutral.Upper {
			change = strings.ToUpper
		}
		changed.text, changed.pieces = change(t.text), nil
	}
	return value{&changed}
}

// alter returns some text that was made from t, by means of these patterns.
func (m *machine) alter(t *thing, patterns value) value {
	switch {
	case t.isWhole() && t.origin.encoded:
		for _, pattern := range patterns {
			if picked := m.pick(pattern); picked != nil {
				return picked
			}
		}
		if len(patterns) == 0 || slices.ContainsFunc(patterns, func(t *thing) bool { return !t.isKnown() }) {
			return m.lose([]value{{t}})
		}
		return value{t}
	case t.origin.in == model.InTranscript:
		return value{t}
	}
	return m.lose([]value{{t}})
}

func (m *machine) evalSlice(n *neutral.Node) value {
	whole, from, to := m.eval(n.Kid(0)), m.eval(n.Kid(1)), m.eval(n.Kid(2))
	within := func(length int) (part text.Span, ok bool) {
		bound := func(v value, fallback int) int {
			i, isKnown := v.integer()
			if ok = ok && (isKnown || len(v.without(kindNull)) == 0); !isKnown {
				return fallback
			} else if i < 0 {
				i += length
			}
			return min(max(i, 0), length)
		}
		ok = true
		part.Start = bound(from, 0)
		part.End = max(bound(to, length), part.Start)
		return part, ok
	}
	return whole.each(func(t *thing) value {
		if t.kind == kindList {
			c := t.inside()
			part, ok := within(len(c.items))
			if c.open || !ok {
				return m.newList(&contents{items: c.items, open: true})
			}
			return m.newList(&contents{items: c.items[part.Start:part.End], isArgs: c.isArgs})
		} else if part, ok := within(len(t.text)); ok && t.kind == kindText && (t.isKnown() || m.inShell()) {
			return value{t.cut(part)}
		} else if start, isKnown := from.integer(); t.isWhole() && !m.inShell() && (isKnown && start <= 1 || from.has(kindNull)) {
			return value{t} // a cap on its size, or a byte order mark cut off
		}
		return m.alter(t, nil)
	})
}

// lines returns the list of a text's lines. The payload is one line.
func (m *machine) lines(v value) value {
	if len(v) == 1 && v[0].isWhole() {
		return m.newList(&contents{items: []value{v}})
	}
	return m.newList(&contents{open: true, items: []value{v.each(func(t *thing) value { return m.alter(t, nil) })}})
}

func (m *machine) evalSplit(n *neutral.Node) value {
	whole, by := m.eval(n.Kid(0)), m.eval(n.Kid(1))
	s, isKnown := whole.known()
	separator, isFixed := by.known()
	switch {
	case isKnown && isFixed && separator != "" && !strings.ContainsAny(separator, `\[|`):
		parts, start := &contents{}, 0
		for _, part := range strings.SplitN(s, separator, mostItems+1) {
			item := plain(part)
			if len(whole[0].pieces) == 1 { // each key of a path such as "toolCall.name" has its own place
				item.pieces = whole[0].cut(text.Span{Start: start, End: start + len(part)}).pieces
			}
			parts.add(value{item})
			start += len(part) + len(separator)
		}
		return m.newList(parts)
	case separator == "\n":
		return m.lines(whole)
	}
	return m.newList(&contents{open: true, items: []value{whole.each(func(t *thing) value { return m.alter(t, nil) })}})
}

func (m *machine) evalJoin(n *neutral.Node) value {
	list, separator := m.eval(n.Kid(0)), m.eval(n.Kid(1))
	c := m.itemsOf(list)
	if c.open {
		// The order is lost, but a text that is built of plain lines is still no JSON.
		if first := c.anyItem().without(kindUnknown); len(c.items) == 1 && len(first) == 1 && first[0].isInput() {
			return first
		} else if len(c.items) > 0 && isProse(c.items[0]) {
			return join(m.concat(c.items[0], unknown), unknown)
		}
		return unknown
	}
	var parts []value
	for i, item := range c.items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	return m.concat(parts...)
}

// isProse reports whether v is a text that cannot open a reply.
func isProse(v value) bool {
	return len(v) > 0 && !slices.ContainsFunc(v, func(t *thing) bool {
		start := strings.TrimSpace(t.text)
		return t.kind != kindText || start == "" || strings.ContainsAny(start[:1], `{["`) || strings.HasPrefix(start, hole)
	})
}
