package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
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

// heldAt returns what the first hole at or after an offset stands for, or nil if that is not known.
func (t *thing) heldAt(offset int) *thing {
	if i := strings.Count(t.text[:min(offset, len(t.text))], hole); len(t.holes) == strings.Count(t.text, hole) && i < len(t.holes) {
		return t.holes[i]
	}
	return nil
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
	return &thing{kind: kindText, text: hole, origin: t.origin, holes: []*thing{t}}
}

// isPayloadText reports whether v may be the payload. Added to itself it stays the payload, since a script may read it piece by piece.
func isPayloadText(v value) bool { return slices.ContainsFunc(v, (*thing).isWhole) }

func isBlank(v value) bool {
	return len(v) == 0 || len(v) == 1 && v[0].kind == kindText && v[0].unset == nil && strings.TrimSpace(v[0].text) == ""
}

// concat joins texts. Something that is not text stays itself when only white space is added, as when a shell echoes it.
func (m *machine) concat(parts ...value) value {
	parts = slices.DeleteFunc(parts, func(v value) bool { return len(v) == 0 })
	if len(parts) == 2 && isPayloadText(parts[0]) && isPayloadText(parts[1]) {
		return parts[1]
	} else if solid := slices.DeleteFunc(slices.Clone(parts), isBlank); len(solid) == 1 {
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
		if whole.origin.in == "" && (t.isInput() || out.Len() == 0) {
			whole.origin = t.origin
			whole.origin.altered = t.isInput()
		}
		if t.text != hole || !strings.HasSuffix(out.String(), hole) {
			for _, p := range t.pieces {
				whole.pieces = append(whole.pieces, piece{p.Shift(out.Len()), p.at})
			}
			out.WriteString(t.text)
			whole.holes = append(whole.holes, t.holes...)
		}
		whole.unset, whole.at = cmp.Or(whole.unset, t.unset), cmp.Or(whole.at, t.at.orNone())
	}
	if m.spend((len(whole.pieces)+len(whole.holes))/8 + out.Len()/512); out.Len() > longestText {
		return plain(hole)
	}
	whole.text = out.String()
	return whole
}

func (m *machine) evalConcat(n *neutral.Node) value {
	parts := m.evalArguments(n.Kids).items
	if len(parts) == 1 && len(parts[0]) == 1 && parts[0][0].isWhole() { // str(payload) is much like its JSON
		return m.toJSON(parts[0][0])
	}
	return m.concat(parts...)
}

func (m *machine) evalAdd(n *neutral.Node) value {
	left, right := m.eval(n.Kid(0)), m.eval(n.Kid(1))
	a, isNumber := left.integer()
	b, isAlsoNumber := right.integer()
	switch {
	case isPayloadText(left) && isPayloadText(right):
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
