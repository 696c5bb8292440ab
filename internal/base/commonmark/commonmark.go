// Package commonmark is the one Markdown parser: goldmark, held to limits.
package commonmark

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	goldtext "github.com/yuin/goldmark/text"

	"github.com/aglint/aglint/internal/base/text"
)

// Document is goldmark's tree of one part of a file.
type Document struct {
	Root   ast.Node
	Source []byte // what goldmark read; its offsets index this
	Base   int    // the offset of Source in the file
	Limits []Limit

	closingFences map[ast.Node]int
}

// Limit is a place from which not all was read.
type Limit struct {
	At    int
	Cause string
}

// Parse reads a part of src.
func Parse(src string, part text.Span) *Document {
	d := &Document{Source: readablePart(part.In(src)), Base: part.Start}
	if len(d.Source) < part.Len() {
		d.Limits = append(d.Limits, Limit{d.Base + len(d.Source), fmt.Sprintf("the body is longer than %d KiB or %s lines", maxBody>>10, text.Number(maxLines))})
	}
	context := newBudget()
	d.closingFences = context.closingFences
	if d.Root = boundedParser().Parse(goldtext.NewReader(d.Source), context.option()); context.exceeded {
		d.Limits = append(d.Limits, Limit{d.Base + context.exceededAt, "the Markdown has too much nesting or too many unclosed brackets"})
	}
	return d
}

// Span returns where a segment lies in the file.
func (d *Document) Span(s goldtext.Segment) text.Span {
	return text.Span{Start: d.Base + s.Start, End: d.Base + s.Stop}
}

// Lines returns where a block's own text lies in the file. It is empty, at the block's start, if there is none.
func (d *Document) Lines(block ast.Node) text.Span {
	lines := block.Lines()
	if lines.Len() == 0 {
		return text.Span{}.Shift(d.Base + min(block.Pos(), len(d.Source)))
	}
	return text.Span{Start: lines.At(0).Start, End: lines.At(lines.Len() - 1).Stop}.Shift(d.Base)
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
