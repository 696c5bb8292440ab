// Package markdown finds the parts of a Markdown body that can name a file. goldmark decides what they are.
package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	goldtext "github.com/yuin/goldmark/text"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Kind is what an Item is.
type Kind uint8

// The comments say what the item's Span covers.
const (
	Link      Kind = iota // the destination of a link or an image
	CodeSpan              // the code, which is on one line
	CodeBlock             // the lines of code, fenced or indented
	Mention               // what follows @ on a line that holds nothing else
)

// Item is a part of a body that can name a file. Offsets index the file's text.
type Item struct {
	Kind     Kind
	Span     text.Span
	Start    int    // of the opening bracket, backtick or at sign
	Language string // of a code block, in lower case
}

// Items appends the items in the body of f to list, in order. What exceeds a limit is noted in f.Unchecked.
func Items(list []Item, f *model.File) []Item {
	if all, ok := scanSimple(list, f.Text, f.Body); ok {
		return all
	}
	return append(list, parse(f).items...)
}

var stepLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^[ \t*_]*(?:(?:step|phase) *\d|\(?\d+[.):、])`)
})

// Outlined is Items, and also reports whether the body has a heading, a list or numbered steps.
func Outlined(f *model.File) (items []Item, hasOutline bool) {
	d := parse(f)
	return d.items, d.hasOutline || len(f.Unchecked) > 0 || stepLine().MatchString(f.Body.In(f.Text))
}

// document is what one parse collects.
type document struct {
	src        string
	body       []byte // what goldmark reads
	base       int    // the offset of body in src
	items      []Item
	hasOutline bool
	defined    map[int]bool // the destinations of link definitions that are in items already
}

func parse(f *model.File) *document {
	d := &document{src: f.Text, body: readablePart(f.Body.In(f.Text)), base: f.Body.Start}
	if len(d.body) < f.Body.Len() {
		passOver(f, d.base+len(d.body), fmt.Sprintf("the body is longer than %d KiB or %s lines, so the paths from here on were not checked",
			maxBody>>10, text.Number(maxLines)))
	}
	context := newBudget()
	root := boundedParser().Parse(goldtext.NewReader(d.body), context.option())
	if context.exceeded {
		passOver(f, d.base+context.exceededAt, "the Markdown here is too deeply nested or has too many unclosed brackets, so not all of its paths were checked")
	}
	_ = ast.Walk(root, d.visit) // visit gives no error
	return d
}

func passOver(f *model.File, offset int, message string) {
	f.Unchecked = append(f.Unchecked, model.Message{Span: text.Span{Start: offset, End: offset}, Text: message})
}

// readablePart returns the whole lines that are within the limits, with LF for the one line ending
// that goldmark does not know, a lone CR.
func readablePart(s string) []byte {
	body := []byte(s[:min(len(s), maxBody)])
	lines, end := 0, 0
	for i, c := range body {
		if c == '\n' || c == '\r' && !strings.HasPrefix(s[i:], "\r\n") {
			body[i], end = '\n', i+1
			if lines++; lines == maxLines {
				return body[:end]
			}
		}
	}
	if len(body) < len(s) {
		return body[:end]
	}
	return body
}

func (d *document) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := node.(type) {
	case *ast.Heading, *ast.List:
		d.hasOutline = true
	case *ast.Paragraph, *ast.TextBlock:
		d.mentions(n.Lines())
	case *ast.FencedCodeBlock:
		d.codeBlock(n.Lines(), string(n.Language(d.body)))
	case *ast.CodeBlock:
		d.codeBlock(n.Lines(), "")
	case *ast.CodeSpan:
		if code, ok := n.FirstChild().(*ast.Text); ok && n.ChildCount() == 1 {
			d.items = appendCode(d.items, d.src, d.span(code.Segment), d.base+n.Pos())
		}
	case *ast.Link:
		d.link(n.Destination, n.Pos())
		return ast.WalkSkipChildren, nil // a label is only words, even in backticks
	case *ast.Image:
		d.link(n.Destination, n.Pos())
		return ast.WalkSkipChildren, nil
	}
	return ast.WalkContinue, nil
}

func (d *document) span(s goldtext.Segment) text.Span {
	return text.Span{Start: d.base + s.Start, End: d.base + s.Stop}
}

func appendCode(items []Item, src string, code text.Span, start int) []Item {
	if code = text.Trim(src, code); code.Len() == 0 {
		return items
	}
	return append(items, Item{Kind: CodeSpan, Span: code, Start: start})
}

// link places a destination, which goldmark gives as a slice of its source without saying where.
func (d *document) link(destination []byte, start int) {
	at := cap(d.body) - cap(destination)
	if len(destination) == 0 || at < 0 || at >= len(d.body) || &d.body[at] != &destination[0] || d.defined[at] {
		return
	}
	if d.defined == nil {
		d.defined = map[int]bool{}
	}
	d.defined[at] = true
	d.items = append(d.items, Item{Kind: Link, Span: text.Span{Start: at, End: at + len(destination)}.Shift(d.base), Start: d.base + start})
}

func (d *document) codeBlock(lines *goldtext.Segments, language string) {
	if lines.Len() > 0 {
		span := text.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop}.Shift(d.base)
		d.items = append(d.items, Item{Kind: CodeBlock, Span: span, Start: span.Start, Language: strings.ToLower(language)})
	}
}

func (d *document) mentions(lines *goldtext.Segments) {
	for i := range lines.Len() {
		line := text.Trim(d.src, d.span(lines.At(i)))
		if s := line.In(d.src); len(s) > 1 && s[0] == '@' && !strings.ContainsAny(s, " \t[`") {
			d.items = append(d.items, Item{Kind: Mention, Span: text.Span{Start: line.Start + 1, End: line.End}, Start: line.Start})
		}
	}
}
