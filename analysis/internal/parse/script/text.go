package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// piece says where part of a text was written.
type piece struct {
	text.Span // in the text
	at        site
}

// place returns where t was written, or else the fallback.
func (t *thing) place(fallback site) site { return t.placeOf(text.Span{End: len(t.text)}, fallback) }

// placeOf returns where part of a text was written: exactly, unless escapes lie in the way.
func (t *thing) placeOf(part text.Span, fallback site) site {
	i := slices.IndexFunc(t.pieces, func(p piece) bool { return p.End > part.Start && p.Start < max(part.End, part.Start+1) })
	if i < 0 {
		return cmp.Or(t.at.orNone(), fallback)
	}
	p := t.pieces[i]
	at, written := p.at, p.at.span.In(p.at.source.text)
	inPiece := text.Span{Start: max(part.Start, p.Start), End: min(part.End, p.End)}
	if offset := strings.Index(written, p.In(t.text)); offset >= 0 {
		at.span = inPiece.Shift(p.at.span.Start + offset - p.Start)
	} else if offset := strings.Index(written, inPiece.In(t.text)); offset >= 0 {
		at.span = inPiece.Shift(p.at.span.Start + offset - inPiece.Start)
	}
	if last := slices.IndexFunc(t.pieces, func(p piece) bool { return p.End >= part.End }); last > i && t.pieces[last].Start < part.End {
		end := t.placeOf(text.Span{Start: t.pieces[last].Start, End: part.End}, fallback)
		if end.source == at.source && end.span.End > at.span.End && end.span.End-at.span.Start <= 2*part.Len()+2 {
			at.span.End = end.span.End
		}
	}
	return at
}

// cut returns part of a text.
func (t *thing) cut(part text.Span) *thing {
	cut := *t
	cut.text, cut.pieces = part.In(t.text), nil
	for _, p := range t.pieces {
		if inside := (text.Span{Start: max(p.Start, part.Start), End: min(p.End, part.End)}); inside.Len() > 0 {
			cut.pieces = append(cut.pieces, piece{inside.Shift(-part.Start), t.placeOf(inside, p.at)})
		}
	}
	return &cut
}

// asText returns how t reads within a text.
func (m *machine) asText(t *thing) *thing {
	switch {
	case t.kind == kindText || t.kind == kindNumber || t.kind == kindBool && m.inShell():
		return t
	case t.kind == kindNull && (m.inShell() || t.unset != nil):
		return &thing{kind: kindText, unset: t.unset}
	case t.kind == kindObject:
		if c := t.inside(); !c.opaque && !c.open && len(c.members) > 0 { // no language shows an object as JSON
			return &thing{kind: kindText, text: "{'" + c.members[0].key + "': " + hole + "}", at: t.at}
		}
	}
	return &thing{kind: kindText, text: hole, origin: t.origin}
}

func isBlank(v value) bool {
	return len(v) == 0 || len(v) == 1 && v[0].kind == kindText && v[0].unset == nil && strings.TrimSpace(v[0].text) == ""
}

// concat joins texts. Something that is not text stays itself when only white space is added, as when a shell echoes it.
func (m *machine) concat(parts ...value) value {
	parts = slices.DeleteFunc(parts, func(v value) bool { return len(v) == 0 })
	if solid := slices.DeleteFunc(slices.Clone(parts), isBlank); len(solid) == 1 {
		return solid[0].each(func(t *thing) value {
			if t.kind == kindField || t.kind == kindUnknown || t.decoded != nil || t.kind == kindNull && m.inShell() {
				return value{t}
			}
			narrowed := slices.Clone(parts)
			narrowed[slices.IndexFunc(parts, func(v value) bool { return !isBlank(v) })] = value{t}
			return m.product(narrowed)
		})
	}
	return m.product(parts)
}

// product returns each text that the parts can make. While those are too many, the part with the most alternatives is given up.
func (m *machine) product(parts []value) value {
	for {
		count, widest := 1, 0
		for i, part := range parts {
			if count = min(count*len(part), mostItems); len(part) > len(parts[widest]) {
				widest = i
			}
		}
		if count <= mostAlternatives {
			break
		}
		m.spend(len(parts) / 4)
		parts[widest] = unknown
	}
	chains := [][]*thing{nil}
	for _, part := range parts {
		var longer [][]*thing
		for _, chain := range chains {
			for i, t := range part {
				if i > 0 {
					chain = slices.Clone(chain)
				}
				longer = append(longer, append(chain, m.asText(t)))
			}
		}
		chains = longer
	}
	var all value
	for _, chain := range chains {
		all = join(all, value{m.glue(chain)})
	}
	return all
}

func (m *machine) glue(texts []*thing) *thing {
	var out strings.Builder
	whole := &thing{kind: kindText}
	for _, t := range texts {
		if t.text != hole || !strings.HasSuffix(out.String(), hole) {
			for _, p := range t.pieces {
				whole.pieces = append(whole.pieces, piece{p.Shift(out.Len()), p.at})
			}
			out.WriteString(t.text)
		}
		if whole.origin.in == "" && (t.isInput() || out.Len() == len(t.text)) {
			whole.origin = t.origin
			whole.origin.altered = t.isInput()
		}
		whole.unset, whole.at = cmp.Or(whole.unset, t.unset), cmp.Or(whole.at, t.at.orNone())
	}
	if m.spend(len(whole.pieces)/8 + out.Len()/512); out.Len() > longestText {
		return plain(hole)
	}
	whole.text = out.String()
	return whole
}

func (m *machine) evalConcat(n *neutral.Node) value {
	return m.concat(m.evalArguments(n.Kids).items...)
}

func (m *machine) evalAdd(n *neutral.Node) value {
	left, right := m.eval(n.Kid(0)), m.eval(n.Kid(1))
	a, isNumber := left.integer()
	b, isAlsoNumber := right.integer()
	switch {
	case slices.ContainsFunc(left, (*thing).isWhole) && slices.ContainsFunc(right, (*thing).isWhole): // it is read piece by piece
		return right
	case left.has(kindList):
		sum := &contents{}
		m.spread(sum, left)
		m.spread(sum, right)
		return m.newList(sum)
	case left.has(kindObject): // jq and PowerShell
		sum := &contents{}
		m.copyMembers(sum, left)
		m.copyMembers(sum, right)
		return m.newContainer(kindObject, sum, left[0].at)
	case isNumber && isAlsoNumber && left.has(kindNumber) && right.has(kindNumber):
		return number(a + b)
	case left.has(kindText) || right.has(kindText):
		return m.concat(left, right)
	}
	return m.lose([]value{left, right})
}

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
		parts := &contents{}
		for _, part := range strings.SplitN(s, separator, mostItems+1) {
			parts.add(value{plain(part)})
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
		} else if start := commonStart(list); start != nil {
			return m.concat(start, unknown)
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

// commonStart returns the item with which a list starts on every path, or nil.
func commonStart(list value) (first value) {
	if len(list) != 1 || list[0].kind != kindList {
		return nil
	}
	for _, t := range list[0].cell.value {
		if t.contents.open || len(t.contents.items) == 0 {
			return nil
		}
		first = join(first, t.contents.items[0])
	}
	return first
}
