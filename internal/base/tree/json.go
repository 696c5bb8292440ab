package tree

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
)

// ParseJSON parses src as strict JSON. The document has no error exactly
// when encoding/json accepts the text and it is within the limits.
func ParseJSON(src string) *Doc { return readJSON(src).finished() }

func readJSON(src string) *Doc {
	p := &jsonParser{doc: &Doc{Source: src}, src: src}
	if p.skipSpace(); p.at == len(src) && p.overLimit == nil {
		p.doc.Errors = []SyntaxError{{Code: Empty, Message: "the file is empty, which is not valid JSON"}}
		return p.doc
	}
	p.doc.Root = p.value(nil)
	p.skipSpace()
	if p.overLimit != nil {
		return &Doc{Source: src, Errors: []SyntaxError{*p.overLimit}}
	}
	if p.at < len(src) {
		if p.guessAtBrackets(); p.syntaxErrors == 0 {
			p.fail(p.nextToken(), "text follows the end of the JSON value", nil)
		}
	}
	for i, e := range p.doc.Errors {
		if p.doc.Guessed(e.Span) {
			p.doc.Errors[i].Repair = nil
		}
	}
	return p.doc
}

type jsonParser struct {
	doc          *Doc
	src          string
	at           int
	open         []byte // the closing bracket of each open collection
	nodes        int
	syntaxErrors int
	quiet        bool // an error was given and no value was read since: what follows is its echo
	overLimit    *SyntaxError
}

func (p *jsonParser) peek() byte {
	if p.at == len(p.src) {
		return 0
	}
	return p.src[p.at]
}

func (p *jsonParser) fail(span text.Span, message string, repair *Repair) {
	p.failWith(Syntax, span, message, repair)
}

func (p *jsonParser) failWith(code ErrorCode, span text.Span, message string, repair *Repair) {
	if !p.quiet && p.syntaxErrors < maxErrors {
		p.syntaxErrors++
		p.doc.Errors = append(p.doc.Errors, SyntaxError{Code: code, Span: span, Message: message, Repair: repair})
	}
	if p.quiet = true; repair == nil {
		p.guessFrom(span.Start)
	}
}

// guessFrom puts a line and all after it in doubt: one lost quote turns the strings around it inside out.
func (p *jsonParser) guessFrom(offset int) {
	if p.doc.guessed == nil {
		p.doc.guessed = []text.Span{{Start: text.LineAt(p.src, offset).Start, End: len(p.src)}}
	}
}

// guessAtBrackets is for brackets that do not pair up, whose cause may be anywhere.
func (p *jsonParser) guessAtBrackets() { p.guessFrom(0) }

func (p *jsonParser) giveUp(message string) {
	if p.overLimit == nil {
		p.overLimit = &SyntaxError{Code: OverLimit, Span: p.nextToken(), Message: message}
	}
	p.at = len(p.src)
}

func (p *jsonParser) count() {
	if p.nodes++; p.nodes > MaxNodes {
		p.giveUp(tooManyValues())
	}
}

func tooManyValues() string {
	return fmt.Sprintf("the file holds more than %s values", text.Number(MaxNodes))
}

func tooDeep() string {
	return fmt.Sprintf("values are nested more than %d levels deep", MaxDepth)
}

func repairWith(title string, safe bool, span text.Span, replacement string) *Repair {
	return &Repair{Title: title, Safe: safe, Edits: []text.Edit{{Span: span, New: replacement}}}
}

func (p *jsonParser) value(parent *Node) *Node {
	p.count()
	n := &Node{Parent: parent, Span: text.Span{Start: p.at, End: p.at}}
	switch c := p.peek(); {
	case c == '{' || c == '[':
		p.collection(n)
	case p.atQuote():
		p.quoted(n)
		p.rejoin(n)
	case p.at == len(p.src) || strings.IndexByte(",:}]", c) >= 0:
		p.fail(p.nextToken(), "a value is missing here", nil)
	default:
		p.literal(n)
	}
	return n
}

func (p *jsonParser) literal(n *Node) {
	n.Span = p.nextToken()
	n.Text, p.at = n.Span.In(p.src), n.Span.End
	lower := strings.ToLower(n.Text)
	switch {
	case lower == "true" || lower == "false":
		n.Kind = Bool
	case lower == "null" || lower == "none":
		n.Kind, lower = Null, "null"
	case strings.IndexByte("-0123456789", n.Text[0]) >= 0 && json.Valid([]byte(n.Text)):
		n.Kind, lower = Number, n.Text
	case strings.HasPrefix(n.Text, "```"):
		p.fail(n.Span, "a Markdown code fence is not part of JSON", nil)
		return
	default:
		p.fail(n.Span, text.Quote(n.Text)+" is not a JSON value", nil)
		return
	}
	p.quiet = false
	if lower != n.Text {
		p.fail(n.Span, fmt.Sprintf("JSON spells %s as %s", n.Text, lower), repairWith("Change to "+lower, true, n.Span, lower))
		n.Text = lower
	}
}

func (p *jsonParser) collection(n *Node) {
	n.Kind = Array
	closer := byte(']')
	if p.peek() == '{' {
		n.Kind, closer = Object, '}'
	}
	if len(p.open) == MaxDepth {
		p.giveUp(tooDeep())
		return
	}
	p.open = append(p.open, closer)
	p.at++
	for comma := -1; ; {
		p.skipSpace()
		if p.closes(n, closer, comma) {
			break
		}
		if c := p.peek(); c == ',' || c == ':' {
			p.unexpected()
			continue
		}
		if len(n.Items) > 0 && p.closesBeforeKey(n) {
			break
		}
		if len(n.Items) > 0 && comma < 0 {
			p.missingComma(n.Items[len(n.Items)-1])
		}
		if n.Kind == Object {
			n.Items = append(n.Items, p.member(n))
		} else {
			n.Items = append(n.Items, p.value(n))
		}
		comma = -1
		if p.skipSpace(); p.peek() == ',' {
			comma = p.at
			p.at++
		}
	}
	p.open = p.open[:len(p.open)-1]
	n.Span.End = p.at
}

// closes reads the end of a collection, if that is what comes next.
func (p *jsonParser) closes(n *Node, closer byte, comma int) bool {
	switch c := p.peek(); {
	case p.at == len(p.src):
		if p.guessAtBrackets(); p.syntaxErrors == 0 { // after another error, the count of brackets means little
			opening := text.Span{Start: n.Span.Start, End: n.Span.Start + 1}
			p.fail(opening, fmt.Sprintf(`this "%s" is never closed by a "%c"`, opening.In(p.src), closer), nil)
		}
	case c == closer:
		if comma >= 0 {
			span := text.Span{Start: comma, End: comma + 1}
			p.tolerable(TrailingComma, span, "JSON allows no comma after the last item", repairWith("Remove the comma", true, span, ""))
		}
		p.at++
	case c == '}' || c == ']':
		if p.guessAtBrackets(); p.syntaxErrors == 0 {
			p.fail(p.nextToken(), fmt.Sprintf(`found "%c" where "%c" was expected`, c, closer), nil)
		}
		if len(p.open) < 2 || p.open[len(p.open)-2] != c { // it is not the parent's: take it as a typo for ours
			p.at++
		}
	default:
		return false
	}
	return true
}

// closesBeforeKey ends a list that runs into its parent's next key, since its bracket was forgotten.
func (p *jsonParser) closesBeforeKey(n *Node) bool {
	if n.Kind != Array || !n.Parent.Is(Object) || p.peek() != '"' {
		return false
	}
	key, after, _ := strings.Cut(p.src[p.at+1:min(p.at+200, len(p.src))], `"`)
	if !strings.HasPrefix(after, ":") || strings.HasSuffix(key, `\`) {
		return false
	}
	p.guessAtBrackets()
	p.fail(text.Span{Start: p.at, End: p.at + len(key) + 2}, `the list before this key is never closed by a "]"`, nil)
	return true
}

func (p *jsonParser) unexpected() {
	p.count()
	span := p.nextToken()
	var repair *Repair
	if p.peek() == ',' {
		repair = repairWith("Remove the comma", true, span, "")
	}
	p.fail(span, fmt.Sprintf(`unexpected "%s"`, span.In(p.src)), repair)
	p.at = span.End
}

func (p *jsonParser) missingComma(previous *Node) {
	gap := text.Span{Start: previous.Span.End, End: p.at}
	repair := repairWith("Add the comma", true, text.Span{Start: gap.Start, End: gap.Start}, ",")
	if previous.Kind == String && mayGoOn(previous, gap.In(p.src)) {
		repair = nil
		p.guessFrom(gap.Start)
	}
	p.fail(p.nextToken(), "a comma is missing before this", repair)
}

// mayGoOn reports whether what closed a string, with no comma after it, may be a quote inside it, as in "cut -d " " -f1".
func mayGoOn(s *Node, gap string) bool {
	onOneLine := !strings.ContainsAny(gap, "\r\n")
	return gap == "" || !unicode.IsSpace(rune(gap[0])) || onOneLine && strings.TrimRight(s.Text, " =") != s.Text
}

func (p *jsonParser) member(object *Node) *Node {
	key := &Node{Kind: String, Parent: object, Span: text.Span{Start: p.at, End: p.at}}
	switch c := p.peek(); {
	case p.atQuote():
		p.quoted(key)
	case c == '{' || c == '[':
		p.fail(p.nextToken(), "a key is missing before this value", nil)
		skipped := p.value(object)
		return &Node{Key: key, Parent: object, Span: skipped.Span}
	default:
		key.Style, key.Span = Plain, p.nextToken()
		key.Text, p.at = key.Span.In(p.src), key.Span.End
		p.failWith(Quoting, key.Span, "the key "+text.Quote(key.Text)+" needs double quotes", p.quoteKey(key))
	}
	afterKey := p.at
	if p.skipSpace(); p.peek() != ':' {
		p.fail(key.Span, "a colon is missing after this key", nil)
		if c := p.peek(); c != '{' && c != '[' {
			return &Node{Key: key, Parent: object, Span: text.Span{Start: afterKey, End: afterKey}}
		}
	} else {
		p.at++
		p.skipSpace()
	}
	value := p.value(object)
	value.Key = key
	return value
}

func (p *jsonParser) quoteKey(key *Node) *Repair {
	if p.peek() != ':' || strings.ContainsAny(key.Text, "'`\\=‘’“”„«»") {
		return nil
	}
	return repairWith("Quote the key", true, key.Span, QuoteJSON(key.Text))
}

// tolerable records what some of Antigravity's readers accept. It has no echo.
func (p *jsonParser) tolerable(code ErrorCode, span text.Span, message string, repair *Repair) {
	p.count()
	p.doc.Errors = append(p.doc.Errors, SyntaxError{Code: code, Span: span, Message: message, Repair: repair})
}
