package script

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

func (m *machine) parseJSON(t *thing) value {
	switch {
	case t.decoded != nil:
		return t.decoded
	case t.kind == kindField && t.origin.encoded && !t.origin.altered:
		from := t.origin
		from.encoded = false
		return value{{kind: kindField, origin: from}}
	case t.kind == kindField && !t.origin.altered && m.describe(t).kind != tree.String:
		return value{t} // a shell does not tell a value from its text
	case t.kind == kindNull:
		return value{t}
	case t.kind == kindText && strings.TrimSpace(t.text) == "{}":
		return m.newContainer(kindObject, &contents{}, t.at)
	}
	m.lose([]value{{t}})
	return unknown
}

func (m *machine) evalToJSON(n *neutral.Node) value {
	v := m.eval(n.Kid(0))
	if given := v.without(kindNull).without(kindBool); len(given) > 0 { // a null or a false beside a reply is seldom meant to be printed
		v = given
	}
	return v.each(m.toJSON)
}

func (m *machine) toJSON(t *thing) value {
	if t.kind == kindField {
		from := t.origin
		from.encoded, from.altered = t.isWhole() || from.in == model.InTranscript, from.altered || !isObjectPath(from.path)
		return value{{kind: kindField, origin: from}}
	}
	return m.encode(t, 0).each(func(encoded *thing) value {
		whole := *encoded
		whole.decoded, whole.origin, whole.unset = value{t}, origin{}, nil
		return value{&whole}
	})
}

// written returns a text that is put down to one place as a whole.
func written(s string, at site) value {
	t := &thing{kind: kindText, text: s, at: at}
	if at.source != nil {
		t.pieces = []piece{{text.Span{End: len(s)}, at}}
	}
	return value{t}
}

// encode returns the JSON texts that t may give. What is unknown is a bare hole.
func (m *machine) encode(t *thing, depth int) value {
	const deepestReply, longestString = 5, 200
	m.spend(1)
	switch {
	case t.kind == kindText:
		return written(tree.QuoteJSON(text.Shorten(t.text, longestString)), t.at)
	case t.kind == kindBool || t.kind == kindNumber:
		return written(t.text, t.at)
	case t.kind == kindField && m.typeOfField(t) == "string":
		return written(`"`+hole+`"`, site{})
	case t.kind != kindList && t.kind != kindObject || depth > deepestReply || m.ended:
		return written(hole, site{})
	}
	return t.cell.value.each(func(c *thing) value {
		if c.contents.opaque {
			return written(hole, site{})
		}
		return m.encodeContents(t, c.contents, depth+1)
	})
}

// unknownKey stands for the members that an object may have besides those that are known.
const unknownKey = `"` + hole + `":` + hole

func (m *machine) encodeContents(t *thing, c *contents, depth int) value {
	const mostEncoded = 24
	brackets := "{}"
	if t.kind == kindList {
		brackets = "[]"
	}
	parts := []value{written(brackets[:1], t.at)}
	add := func(more ...value) {
		if len(parts) > 1 {
			parts = append(parts, value{plain(",")})
		}
		parts = append(parts, more...)
	}
	encode := func(v value) value {
		if len(v) > 1 && v.has(kindUnknown) && !v.has(kindObject) && !v.has(kindList) {
			v = v.without(kindUnknown)
		}
		return v.each(func(t *thing) value { return m.encode(t, depth) })
	}
	for _, item := range c.items[:min(len(c.items), mostEncoded)] {
		add(encode(item))
	}
	isOpen := c.open || len(t.cell.value) > 1 // one that is filled in on some paths is seldom printed on the others
	for _, mem := range c.members[:min(len(c.members), mostEncoded)] {
		if given := mem.value.without(kindNull).without(kindFunction); len(given) > 0 {
			if mem.key == "reason" && given.has(kindText) { // many reasons must not crowd out the decisions
				given = value{slices.MaxFunc(given, func(a, b *thing) int { return len(a.text) - len(b.text) })}
			}
			add(written(tree.QuoteJSON(mem.key), mem.at), value{plain(":")}, encode(given))
		} else {
			isOpen = true
		}
	}
	if isOpen && t.kind == kindObject {
		add(value{plain(unknownKey)})
	}
	return m.product(append(parts, value{plain(brackets[1:])}))
}

// isUnfinished reports whether a text opens a JSON object and does not close it.
func isUnfinished(s string) bool {
	depth := 0
	inString := scanJSON(s, func(_ int, r rune) {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
	})
	return strings.HasPrefix(strings.TrimSpace(s), "{") && (depth > 0 || inString)
}

// scanJSON visits the characters that lie outside strings, and reports whether the text ends within one.
func scanJSON(s string, visit func(offset int, r rune)) (inString bool) {
	escaped := false
	for i, r := range s {
		switch {
		case escaped:
			escaped = false
		case r == '"':
			inString = !inString
		case inString:
			escaped = r == '\\'
		default:
			visit(i, r)
		}
	}
	return inString
}

// blankHoles returns JSON of the same length in which each unknown value is an empty list, and says where those are.
// The members that unknownKey stands for become white space.
func blankHoles(s string) (filled string, holes []int) {
	spaces := func(n int) string { return strings.Repeat(" ", n) }
	out := []byte(strings.NewReplacer(","+unknownKey, spaces(len(unknownKey)+1), unknownKey, spaces(len(unknownKey))).Replace(s))
	scanJSON(string(out), func(offset int, r rune) {
		if string(r) == hole {
			copy(out[offset:], "[ ]")
			holes = append(holes, offset)
		}
	})
	return string(out), holes
}
