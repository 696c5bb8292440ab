package powershell

import (
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
	"github.com/aglint/aglint/internal/base/text"
)

// parser reads the source a character at a time, since what makes a token depends on where it stands.
type parser struct {
	src      string
	at       int
	depth    int
	switches map[string]bool        // the parameters that take no value, of those read so far
	piped    map[*neutral.Node]bool // the parameters that take what is piped in
	// setter is how a variable is set: a function has its own, while a script block mostly shares its caller's.
	setter neutral.Op
}

func (p *parser) fail(why string) { panic(syntaxError(why)) }

// deeper counts a level of the tree. The caller puts p.depth back with defer p.restore(p.depth).
func (p *parser) deeper() {
	if p.depth++; p.depth > deepestTree {
		p.fail("the code is nested too deeply")
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

// node returns a node that runs from start to the last thing read.
func (p *parser) node(start int, op neutral.Op, kids ...*neutral.Node) *neutral.Node {
	return p.with(start, op, "", kids...)
}

func (p *parser) with(start int, op neutral.Op, s string, kids ...*neutral.Node) *neutral.Node {
	return &neutral.Node{Op: op, Text: s, Kids: kids, Span: text.Span{Start: start, End: max(start, p.at)}}
}

// peek returns the byte at the position, or 0 at the end.
func (p *parser) peek() byte {
	if p.at >= len(p.src) {
		return 0
	}
	return p.src[p.at]
}

func (p *parser) isAt(anyOf string) bool { return strings.IndexByte(anyOf, p.peek()) >= 0 }

func (p *parser) sees(s string) bool { return strings.HasPrefix(p.src[p.at:], s) }

// take reads s, if it stands right at the position.
func (p *parser) take(s string) bool {
	if !p.sees(s) {
		return false
	}
	p.at += len(s)
	return true
}

// skipTo moves past the next end, and returns what came before it.
func (p *parser) skipTo(end string) string {
	before, _, found := strings.Cut(p.src[p.at:], end)
	if !found {
		p.fail(text.Quote(end) + " is missing")
	}
	p.at += len(before) + len(end)
	return before
}

// blanks skips spaces, comments and escaped line breaks, and returns the position.
func (p *parser) blanks() int {
	for {
		switch {
		case p.take(" "), p.take("\t"), p.take("\r"), p.take("\u00a0"), p.take("`\n"), p.take("`\r\n"):
		case p.take("<#"):
			p.skipTo("#>")
		case p.take("#"):
			p.while(func(c byte) bool { return c != '\n' })
		default:
			return p.at
		}
	}
}

// lines skips line breaks too.
func (p *parser) lines() int {
	for p.blanks(); p.take("\n"); {
		p.blanks()
	}
	return p.at
}

// next reads s if it is the next thing on the line. If not, it reads nothing.
func (p *parser) next(s string) bool {
	before := p.at
	if p.blanks(); p.take(s) {
		return true
	}
	p.at = before
	return false
}

func (p *parser) expect(s string) {
	if p.lines(); !p.take(s) {
		p.fail(text.Quote(s) + " is missing")
	}
}

func (p *parser) while(accepts func(byte) bool) string {
	start := p.at
	for p.at < len(p.src) && accepts(p.src[p.at]) {
		p.at++
	}
	return p.src[start:p.at]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

func isInName(c byte) bool { return isLetter(c) || isDigit(c) }

func isInWord(c byte) bool { return !strings.ContainsRune(" \t\r\n;|&(){},", rune(c)) }

// word reads a keyword, or the name of a command, in lower case.
func (p *parser) word() string { return strings.ToLower(p.while(isInWord)) }

// keyword reads this word if it comes next, on whatever line. If not, it reads nothing.
func (p *parser) keyword(word string) bool {
	before := p.at
	if p.lines(); strings.EqualFold(p.while(func(c byte) bool { return isInName(c) || c == '-' }), word) {
		return true
	}
	p.at = before
	return false
}

// typeName reads a type or an attribute in square brackets.
func (p *parser) typeName() string {
	start := p.at
	p.skipBrackets('[', ']')
	return strings.TrimPrefix(strings.ToLower(p.src[start+1:p.at-1]), "system.")
}

// skipBrackets moves past the bracket that closes the one at the position.
func (p *parser) skipBrackets(opener, closer byte) {
	for open := 0; ; {
		switch p.lines(); {
		case p.at >= len(p.src):
			p.fail("a bracket is not closed")
		case p.isAt(`'"`):
			p.quoted()
			continue
		case p.peek() == opener:
			open++
		case p.peek() == closer:
			open--
		}
		if p.at++; open == 0 {
			return
		}
	}
}
