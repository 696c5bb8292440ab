package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
)

const (
	// maxValue bounds what is kept of one argument or message. A longer one counts as cut.
	maxValue = 8 << 20
	// maxResult bounds what is looked at of a tool's output. Its outcome is in the first lines.
	maxResult = 64 << 10
	maxName   = 4 << 10
	maxDepth  = 1000
)

// A scanner reads JSON Lines in constant memory. The JSON libraries hold a whole string at least, and one string
// here can be any size. After a syntax error every method does nothing until the next line.
type scanner struct {
	source io.Reader
	buf    []byte // buf[pos:] is unread
	pos    int
	err    error // from source
	line   int
	broken bool // this line is not JSON
	depth  int
	unread bool // nothing has consumed the value of the current member

	kept     *rawValue // receives what is read, from buf[keptFrom:]
	keptFrom int
	keptMax  int
	scratch  rawValue
}

// A rawValue is JSON text, or the start of it.
type rawValue struct {
	json []byte
	cut  bool
}

func newScanner(source io.Reader) *scanner {
	return &scanner{source: source, buf: make([]byte, 0, 64<<10)}
}

const endOfInput = -1

func (s *scanner) peek() int {
	if s.pos == len(s.buf) && !s.fill() {
		return endOfInput
	}
	return int(s.buf[s.pos])
}

func (s *scanner) fill() bool {
	if s.err != nil {
		return false
	}
	s.flushKept()
	n, err := io.ReadAtLeast(s.source, s.buf[:cap(s.buf)], 1)
	s.buf, s.pos, s.keptFrom, s.err = s.buf[:n], 0, 0, err
	return n > 0
}

func (s *scanner) flushKept() {
	if s.kept == nil {
		return
	}
	read := s.buf[s.keptFrom:s.pos]
	if room := s.keptMax - len(s.kept.json); len(read) > room {
		read, s.kept.cut = read[:room], true
	}
	s.kept.json = append(s.kept.json, read...)
}

// readError returns the error, if any, that ended the input early.
func (s *scanner) readError() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// next returns the first byte after any blanks, without consuming it.
func (s *scanner) next() int {
	for !s.broken {
		c := s.peek()
		if c != ' ' && c != '\t' && c != '\r' {
			return c
		}
		s.pos++
	}
	return endOfInput
}

func (s *scanner) accept(c byte) bool {
	if s.next() != int(c) {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.broken = true
	}
}

// startLine moves to the next line that is not blank, and reports whether there is one.
func (s *scanner) startLine() bool {
	s.broken = false
	for {
		s.line++
		for _, c := range []byte("\uFEFF") {
			s.accept(c)
		}
		if !s.accept('\n') {
			return s.next() != endOfInput
		}
	}
}

// endLine consumes the rest of the line. It reports whether the line was JSON, and whether a line break ended it.
func (s *scanner) endLine() (valid, terminated bool) {
	c := s.next()
	valid = !s.broken && (c == '\n' || c == endOfInput)
	for s.peek() != endOfInput {
		if i := bytes.IndexByte(s.buf[s.pos:], '\n'); i >= 0 {
			s.pos += i + 1
			return valid, true
		}
		s.pos = len(s.buf)
	}
	return valid, false
}

// object calls member for each key, and skips the value if member leaves it unread. It skips a value that is no object.
func (s *scanner) object(member func(key string)) bool {
	return s.container('{', '}', func() {
		if s.next() != '"' {
			s.broken = true
		}
		key := s.name()
		s.expect(':')
		s.unread = true
		if member(key); s.unread {
			s.skip()
		}
	})
}

// array calls item for each element, which must consume it. It skips a value that is no array.
func (s *scanner) array(item func()) bool { return s.container('[', ']', item) }

func (s *scanner) container(opening, closing byte, element func()) bool {
	s.unread = false
	if !s.accept(opening) {
		s.skip()
		return false
	}
	if s.accept(closing) {
		return true
	}
	if s.depth++; s.depth > maxDepth {
		s.broken = true
	}
	for more := !s.broken; more; more = s.accept(',') {
		element()
	}
	s.depth--
	s.expect(closing)
	return true
}

// skip consumes any value.
func (s *scanner) skip() {
	s.unread = false
	switch s.next() {
	case '"':
		s.skipString()
	case '[':
		s.array(s.skip)
	case '{':
		s.container('{', '}', func() {
			s.skipString()
			s.expect(':')
			s.skip()
		})
	default:
		s.skipLiteral()
	}
}

func (s *scanner) skipString() {
	s.expect('"')
	for !s.broken {
		for _, c := range s.buf[s.pos:] {
			if c == '"' || c == '\\' || c < ' ' {
				break
			}
			s.pos++
		}
		switch c := s.peek(); {
		case c == '"':
			s.pos++
			return
		case c == '\\':
			s.pos++
			s.skipEscape()
		case c < ' ':
			s.broken = true
		}
	}
}

func (s *scanner) skipEscape() {
	c := s.peek()
	s.expectOneOf(`"n\/bfrtu`)
	if c == 'u' {
		for range 4 {
			s.expectOneOf("0123456789abcdefABCDEF")
		}
	}
}

func (s *scanner) expectOneOf(set string) {
	if c := s.peek(); c == endOfInput || strings.IndexByte(set, byte(c)) < 0 {
		s.broken = true
		return
	}
	s.pos++
}

func (s *scanner) skipLiteral() {
	const longestNumber = 400
	literal := make([]byte, 0, 32)
	for c := s.next(); c > ' ' && c != ',' && c != '}' && c != ']' && len(literal) < longestNumber; c = s.peek() {
		literal = append(literal, byte(c))
		s.pos++
	}
	if !json.Valid(literal) || literal[0] == '[' || literal[0] == '{' {
		s.broken = true
	}
}

// keep consumes a value and stores at most limit bytes of it, reusing the memory of into.
func (s *scanner) keep(into *rawValue, limit int) {
	s.next()
	into.reset()
	s.kept, s.keptFrom, s.keptMax = into, s.pos, limit
	s.skip()
	s.flushKept()
	s.kept = nil
}

// text consumes a value, and returns a string's content or the JSON text of anything else.
func (s *scanner) text(limit int) Text {
	s.keep(&s.scratch, limit)
	return s.scratch.text(limit)
}

// name consumes a short value, and returns it if it is a string.
func (s *scanner) name() string {
	if s.next() != '"' {
		s.skip()
		return ""
	}
	return s.text(maxName).Value
}

// integer consumes a value. It reports false unless that is a whole number, quoted or not, of a plausible size.
func (s *scanner) integer() (int64, bool) {
	const largest = 1 << 40                                                             // so that sums cannot overflow
	n, err := strconv.ParseInt(strings.TrimSuffix(s.text(maxName).Value, ".0"), 10, 64) // a data tool may have rewritten 900 as 900.0
	if err != nil || n > largest || n < -largest {
		return 0, false
	}
	return n, true
}

func (s *scanner) boolean() bool { return s.text(maxName).Value == "true" }

func (v *rawValue) reset() { v.json, v.cut = v.json[:0], false }

// text decodes at most limit bytes of the value.
func (v *rawValue) text(limit int) Text {
	head := v.json[:min(limit, len(v.json))]
	return Text{Value: unquote(head), Cut: v.cut || len(head) < len(v.json)}
}

// unquote decodes a JSON string, which may be cut anywhere. Any other JSON text is returned as it is.
func unquote(raw []byte) string {
	if len(raw) == 0 || raw[0] != '"' {
		return string(raw)
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(bytes.TrimSuffix(raw[1:], []byte(`"`)))
	}
	var s string
	if json.Unmarshal(raw, &s) == nil {
		return s
	}
	for drop := 0; drop < min(len(`\u0000`), len(raw)); drop++ {
		end := len(raw) - drop
		if json.Unmarshal(append(raw[:end:end], '"'), &s) == nil {
			return s
		}
	}
	return string(raw[1:])
}
