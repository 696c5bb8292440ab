package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// canonicalJSON rewrites JSON or JSON Lines with sorted keys, a value on each line, and one spelling for each
// string and number. It reports false for any other text.
func canonicalJSON(s string) (string, bool) {
	if start := strings.TrimSpace(s); byteAt(start, 0) != '{' && byteAt(start, 0) != '[' || !utf8.ValidString(s) {
		return "", false
	}
	var c canonicalizer
	for decoder := json.NewDecoder(strings.NewReader(s)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return string(c.out), errors.Is(err, io.EOF)
		}
		c.rest = value
		c.value(0)
		c.out = append(c.out, '\n')
	}
}

// A canonicalizer rewrites valid JSON as text. Decoding it into maps takes ten times the memory, and hides a repeated key.
type canonicalizer struct{ rest, out []byte }

// next skips blanks and separators, which valid JSON makes redundant.
func (c *canonicalizer) next() byte {
	for c.rest[0] <= ' ' || c.rest[0] == ',' || c.rest[0] == ':' {
		c.rest = c.rest[1:]
	}
	return c.rest[0]
}

func (c *canonicalizer) value(depth int) {
	switch c.next() {
	case '[':
		c.container(depth, ']', func() { c.value(depth + 1) })
	case '{':
		c.object(depth)
	case '"':
		c.text()
	default:
		end := 1
		for end < len(c.rest) && c.rest[end] > ' ' && strings.IndexByte(",]}", c.rest[end]) < 0 {
			end++
		}
		literal := json.Number(c.rest[:end])
		if !isLetter(literal[0]) {
			literal = canonicalNumber(literal)
		}
		c.out, c.rest = append(c.out, literal...), c.rest[end:]
	}
}

func (c *canonicalizer) container(depth int, closing byte, element func()) {
	c.out, c.rest = append(c.out, c.rest[0]), c.rest[1:]
	for separator := ""; c.next() != closing; separator = "," {
		c.out = append(c.out, separator...)
		c.newLine(depth + 1)
		if element(); c.next() == closing {
			c.newLine(depth)
		}
	}
	c.out, c.rest = append(c.out, closing), c.rest[1:]
}

// Indenting and sorting cost the square of the depth, so both stop here.
const maxDepth = 32

func (c *canonicalizer) newLine(depth int) {
	if depth <= maxDepth {
		c.out = append(c.out, '\n')
		for range depth {
			c.out = append(c.out, "  "...)
		}
	}
}

func (c *canonicalizer) object(depth int) {
	type member struct{ start, keyEnd, end int }
	var members []member
	c.container(depth, '}', func() {
		start := len(c.out)
		c.text()
		c.out = append(c.out, ": "...)
		keyEnd := len(c.out)
		c.value(depth + 1)
		members = append(members, member{start, keyEnd, len(c.out)})
	})
	byKey := func(a, b member) int { return bytes.Compare(c.out[a.start:a.keyEnd], c.out[b.start:b.keyEnd]) }
	if depth > maxDepth || slices.IsSortedFunc(members, byKey) {
		return
	}
	first, separator := members[0].start, c.out[members[0].end:members[1].start]
	slices.SortStableFunc(members, byKey)
	sorted := make([][]byte, len(members))
	for i, m := range members {
		sorted[i] = c.out[m.start:m.end]
	}
	copy(c.out[first:], bytes.Join(sorted, separator))
}

func (c *canonicalizer) text() {
	end, escaped := 1, false
	for ; c.rest[end] != '"'; end++ {
		if c.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := c.rest[:end+1]
	c.rest = c.rest[end+1:]
	var decoded string
	if !escaped || json.Unmarshal(quoted, &decoded) != nil {
		c.out = append(c.out, quoted...)
		return
	}
	c.out = append(c.out, '"')
	for _, b := range []byte(decoded) {
		if b < ' ' || b == '"' || b == '\\' {
			escape := strconv.Quote(string(rune(b)))
			c.out = append(c.out, escape[1:len(escape)-1]...)
		} else {
			c.out = append(c.out, b)
		}
	}
	c.out = append(c.out, '"')
}

// canonicalNumber spells 1.50, 1.5 and 15e-1 alike. It does not round a long number to a float.
func canonicalNumber(number json.Number) json.Number {
	s := string(number)
	const exactDigits = 15
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		f, err := number.Float64()
		if err != nil || e > exactDigits || f == 0 {
			return number
		}
		s = strconv.FormatFloat(f, 'f', -1, 64)
	}
	if strings.Contains(s, ".") {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return json.Number(s)
}
