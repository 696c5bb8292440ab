package commonmark

import (
	"sort"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/aglint/aglint/internal/base/text"
)

// Blocks are the parts of some Markdown that give it its shape, in order.
type Blocks struct {
	Headings []Heading
	Code     []Code
	HasList  bool
}

// Heading is a heading of either style.
type Heading struct {
	Level int
	Title string
	Line  text.Span // the line on which it starts
}

// Code is a block of code, at any depth of lists and quotes.
type Code struct {
	Span    text.Span // its whole lines, with any fences
	Content text.Span
	Fenced  bool
}

// BlocksOf returns the blocks in a part of src.
func BlocksOf(src string, part text.Span) (b Blocks) {
	d := Parse(src, part)
	code := func(n ast.Node, last int, fenced bool) {
		first := text.LineAt(src, min(d.Offset(n.Pos()), d.Lines(n).Start)).Start
		b.Code = append(b.Code, Code{text.Span{Start: first, End: text.NextLine(src, last)}, d.Lines(n), fenced})
	}
	_ = ast.Walk(d.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it gives no error
		if _, isBlock := node.(ast.BlockNode); !entering || !isBlock {
			return ast.WalkSkipChildren, nil
		}
		switch n := node.(type) {
		case *ast.List:
			b.HasList = true
		case *ast.Heading:
			title := text.Trim(src, d.Lines(n))
			b.Headings = append(b.Headings, Heading{n.Level, title.In(src), text.LineAt(src, title.Start)})
		case *ast.CodeBlock:
			code(n, max(d.Offset(n.Pos()), d.Lines(n).End-1, d.Offset(d.closingFences[n])), n.CodeBlockKind == ast.CodeBlockKindFenced)
		}
		return ast.WalkContinue, nil
	})
	return b
}

// CodeAt returns the block whose lines hold an offset. If there is none, the result is zero.
func (b Blocks) CodeAt(offset int) (Code, bool) {
	i := sort.Search(len(b.Code), func(i int) bool { return b.Code[i].Span.End > offset })
	if i == len(b.Code) || b.Code[i].Span.Start > offset {
		return Code{}, false
	}
	return b.Code[i], true
}
