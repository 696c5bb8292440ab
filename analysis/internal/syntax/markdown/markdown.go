// Package markdown finds the parts of a Markdown body that can name a file. goldmark decides what they are.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	goldtext "github.com/yuin/goldmark/v2/text"

	"github.com/aglint/aglint/internal/base/commonmark"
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

// Items returns items in the body of f, in order: each link that may lead to a file, and whatever holds one of the
// wanted offsets. Other items may be missing. What exceeds a limit is noted in f.Unchecked.
func Items(f *model.File, wanted ...int) []Item {
	if len(commonmark.Find(f.Text, f.Body, ']', func(at int) bool { return mayDefineLabel(f.Text, at) })) > 0 {
		return itemsIn(f, commonmark.Parse(f.Text, f.Body)) // any bracket may be a link
	}
	links := commonmark.Find(f.Text, f.Body, ']', func(at int) bool {
		destination, isLink := strings.CutPrefix(f.Text[at:], "](")
		return isLink && !strings.HasPrefix(destination, "https://") && !strings.HasPrefix(destination, "http://") && !strings.HasPrefix(destination, "#")
	})
	return itemsIn(f, commonmark.ParseAround(f.Text, f.Body, append(links, wanted...)))
}

// mayDefineLabel tells the bracket at an offset in "[label]: destination" from one in code such as "rows[0]:".
func mayDefineLabel(src string, at int) bool {
	const longestLabel = 4096
	rest, ok := strings.CutPrefix(src[at:min(at+longestLabel, len(src))], "]:")
	if !ok {
		return false
	}
	rest, _, _ = strings.Cut(rest, "\n")
	if words := strings.Fields(rest); len(words) > 1 && !strings.ContainsAny(rest, "<\"'(\r") {
		return false // only a title may follow the destination
	}
	before := src[max(at-longestLabel, 0):at]
	before = strings.TrimRight(before[:max(strings.LastIndexByte(before, '['), 0)], " \t>-+*.)0123456789")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n\\")
}

func itemsIn(f *model.File, parsed *commonmark.Document) []Item {
	d := &document{src: f.Text, Document: parsed}
	for _, limit := range d.Limits {
		f.Unchecked = append(f.Unchecked, model.Message{Span: text.Span{}.Shift(limit.At), Text: limit.Cause + ", so not all of its paths were checked"})
	}
	_ = ast.Walk(d.Root, d.visit) // visit gives no error
	return d.items
}

// document is what one parse collects.
type document struct {
	*commonmark.Document
	src     string
	items   []Item
	defined map[int]bool // the destinations of link definitions that are in items already
}

func (d *document) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := node.(type) {
	case *ast.Paragraph:
		d.mentions(n.Source())
	case *ast.CodeBlock:
		language, _ := n.Language(d.Source)
		d.codeBlock(n, language)
	case *ast.CodeSpan:
		if code := n.Value.Indices(); len(code) == 1 {
			d.items = appendCode(d.items, d.src, d.Span(code[0].Start, code[0].Stop), d.Offset(n.Pos()))
		}
	case *ast.Link:
		d.link(n.Destination.Index(), n.Pos())
		return ast.WalkSkipChildren, nil // a label is only words, even in backticks
	case *ast.Image:
		d.link(n.Destination.Index(), n.Pos())
		return ast.WalkSkipChildren, nil
	}
	return ast.WalkContinue, nil
}

func appendCode(items []Item, src string, code text.Span, start int) []Item {
	if code = text.Trim(src, code); code.Len() == 0 {
		return items
	}
	return append(items, Item{Kind: CodeSpan, Span: code, Start: start})
}

func (d *document) link(destination goldtext.Index, start int) {
	at := destination.Start
	if destination.IsEmpty() || d.defined[at] {
		return
	}
	if d.defined == nil {
		d.defined = map[int]bool{}
	}
	d.defined[at] = true
	d.items = append(d.items, Item{Kind: Link, Span: d.Span(at, destination.Stop), Start: d.Offset(start)})
}

func (d *document) codeBlock(block ast.Node, language string) {
	if span := d.Lines(block); span.Len() > 0 {
		d.items = append(d.items, Item{Kind: CodeBlock, Span: span, Start: span.Start, Language: strings.ToLower(language)})
	}
}

func (d *document) mentions(lines []goldtext.Segment) {
	for _, segment := range lines {
		line := text.Trim(d.src, d.Span(segment.Start, segment.Stop))
		if s := line.In(d.src); len(s) > 1 && s[0] == '@' && !strings.ContainsAny(s, " \t[`") {
			d.items = append(d.items, Item{Kind: Mention, Span: text.Span{Start: line.Start + 1, End: line.End}, Start: line.Start})
		}
	}
}
