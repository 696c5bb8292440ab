package tree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
)

// skipSpace passes white space, and reports comments and the odd spaces that come with pasted text.
func (p *jsonParser) skipSpace() {
	for p.at < len(p.src) {
		rest := p.src[p.at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == ' ' || r == '\n' || r == '\t' || r == '\r':
			p.at++
		case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || r == '#':
			p.comment()
		case isOddSpace(r):
			span := text.Span{Start: p.at, End: len(p.src) - len(strings.TrimLeftFunc(rest, isOddSpace))}
			spaces := strings.Repeat(" ", utf8.RuneCountInString(span.In(p.src)))
			p.fail(span, fmt.Sprintf("%U is not white space in JSON", r), repairWith("Use plain spaces", true, span, spaces))
			p.at = max(span.End, p.at+size)
		default:
			return
		}
	}
}

func isOddSpace(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF'
}

func (p *jsonParser) comment() {
	span := text.Span{Start: p.at, End: len(p.src)}
	rest, wellFormed := p.src[p.at:], p.peek() == '/'
	if strings.HasPrefix(rest, "/*") {
		n := strings.Index(rest[2:], "*/")
		if wellFormed = n >= 0; wellFormed {
			span.End = p.at + n + 4
		}
	} else if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
		span.End = p.at + n
	}
	p.at = span.End
	if !wellFormed {
		p.fail(span, "JSON allows no comment", nil)
		return
	}
	// Unsafe, because the author's words are lost.
	p.tolerable(Comment, span, "JSON allows no comment", repairWith("Remove the comment", false, withItsSpace(p.src, span), ""))
}

// withItsSpace widens a span that is to be removed over the space before it, and over its line if it is alone there.
func withItsSpace(src string, span text.Span) text.Span {
	span.Start = len(strings.TrimRight(src[:span.Start], " \t"))
	after := strings.TrimLeft(src[span.End:], " \t")
	opensLine := span.Start == 0 || src[span.Start-1] == '\n'
	if opensLine && (after == "" || after[0] == '\n' || after[0] == '\r') {
		span.End = text.NextLine(src, span.End)
	}
	return span
}

// nextToken returns the span of what comes next: a short string, a word or one character.
func (p *jsonParser) nextToken() text.Span {
	rest := p.src[p.at:]
	if strings.HasPrefix(rest, `"`) {
		if n := strings.IndexAny(rest[1:], "\"\r\n"); n >= 0 && rest[n+1] == '"' {
			return text.Span{Start: p.at, End: p.at + n + 2}
		}
	}
	n := strings.IndexFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t\r\n,:{}[]\"/", r) || isOddSpace(r) })
	if n < 0 {
		n = len(rest)
	} else if n == 0 {
		_, n = utf8.DecodeRuneInString(rest)
	}
	return text.Span{Start: p.at, End: p.at + n}
}

// quotes returns the opening quote at the cursor and the one that would close it.
func (p *jsonParser) quotes() (opening, closing string) {
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"”", "”"}} {
		if strings.HasPrefix(p.src[p.at:], pair[0]) {
			return pair[0], pair[1]
		}
	}
	return "", ""
}

func (p *jsonParser) atQuote() bool {
	opening, _ := p.quotes()
	return opening != ""
}

func (p *jsonParser) quoted(n *Node) {
	opening, closing := p.quotes()
	p.at += len(opening)
	if opening != `"` {
		n.anchors = []anchor{{0, p.at}}
	}
	if n.Span.Start == 0 || strings.IndexByte(" \t\r\n:,[{", p.src[n.Span.Start-1]) >= 0 {
		p.quiet = false // not so for a quote in the middle of a broken string
	}
	start, known := p.at, len(p.doc.Errors)
	closed := p.stringContent(n, closing)
	n.Kind, n.Span.End = String, p.at
	switch {
	case !closed:
		p.fail(n.Span, "this string is not closed before the end of its line", nil)
		return
	case opening != `"`:
		p.failWith(Quoting, n.Span, "a JSON string needs straight double quotes", requote(n.Span, p.src[start:p.at-len(closing)], opening))
	}
	if errs := p.doc.Errors[known:]; len(errs) > 0 && errs[0].Span.In(p.src) == `\` {
		errs[0].Repair = DoubleBackslashes(p.src, text.Span{Start: start, End: p.at - len(closing)})
	}
}

// requote puts double quotes round the content of a string, whose other bytes stay. It returns nil if the string's
// ends are in doubt: its own opening quote is inside it, or a double quote that seems to close it.
func requote(span text.Span, content, opening string) *Repair {
	_, rest, _ := strings.Cut(content, `"`)
	if opening != "'" && strings.Contains(content, "“") || strings.IndexAny(strings.TrimLeft(rest, " "), ",:}]") == 0 {
		return nil
	}
	escaped := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`)
	if opening != "'" && strings.Contains(content, `\'`) {
		return nil
	}
	return repairWith("Use double quotes", true, span, `"`+escaped.Replace(content)+`"`)
}

// rejoin recovers from unescaped quotes inside a string, as in "echo "hi"": text right after the closing
// quote shows that the string was meant to go on, to the last quote before something that can follow a value.
func (p *jsonParser) rejoin(n *Node) {
	const searched = 2000
	if p.at == len(p.src) || p.src[p.at-1] != '"' || strings.IndexByte(" \t\r\n,:}]/\"", p.peek()) >= 0 {
		return
	}
	p.fail(text.Span{Start: p.at - 1, End: p.at}, `a quote inside a string must be written \"`, nil)
	line, _, _ := strings.Cut(p.src[p.at:min(p.at+searched, len(p.src))], "\n")
	quotes := 1
	for i := range len(line) {
		if line[i] != '"' {
			continue
		}
		rest := strings.TrimLeft(line[i+1:], " \t\r")
		if quotes++; quotes%2 == 1 && (rest == "" || strings.IndexByte(",}]", rest[0]) >= 0) {
			p.at += i + 1
			n.Kind, n.Span.End = Invalid, p.at
			return
		}
	}
}

func (p *jsonParser) stringContent(n *Node, closing string) (closed bool) {
	var decoded []byte
	run := p.at // where the text that needs no decoding began
	for p.at < len(p.src) && p.src[p.at] != '\n' && p.src[p.at] != '\r' {
		c := p.src[p.at]
		if closed = c == closing[0] && strings.HasPrefix(p.src[p.at:], closing); closed {
			break
		}
		if c == '\\' {
			decoded = append(decoded, p.src[run:p.at]...)
			decoded = utf8.AppendRune(decoded, p.escape(closing))
			n.anchors = append(n.anchors, anchor{len(decoded), p.at})
			run = p.at
			continue
		}
		if c < ' ' {
			span := text.Span{Start: p.at, End: p.at + 1}
			p.fail(span, fmt.Sprintf("a JSON string cannot hold a raw %q", c), repairWith("Escape it", true, span, escapeJSON(span.In(p.src))))
		}
		p.at++
	}
	if n.Text = p.src[run:p.at]; decoded != nil {
		n.Text = string(decoded) + n.Text
	}
	if closed {
		p.at += len(closing)
	}
	return closed
}

// escape reads the escape at the cursor. A backslash that starts none stands for itself.
func (p *jsonParser) escape(closing string) rune {
	rest := p.src[p.at+1:]
	if r, ok := unicodeEscape(p.src[p.at:]); ok {
		p.at += 6
		low, _ := unicodeEscape(p.src[p.at:])
		if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
			p.at += 6
			return pair
		}
		return r
	}
	if rest != "" {
		if i := strings.IndexByte(`"\/bfnrt`, rest[0]); i >= 0 {
			p.at += 2
			return rune("\"\\/\b\f\n\r\t"[i])
		}
		if rest[0] == '\'' && closing == "'" {
			p.at += 2
			return '\''
		}
	}
	span := text.Span{Start: p.at, End: p.at + 1}
	p.fail(span, `this backslash must be written \\ in JSON`, &Repair{}) // quoted fills it in, once the string's end is known
	p.at++
	return '\\'
}

func unicodeEscape(s string) (rune, bool) {
	if len(s) < 6 || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	code, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(code), err == nil
}
