// Package commonmark is the one Markdown parser: goldmark, held to limits.
package commonmark

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/aglint/aglint/internal/base/text"
)

// Document is goldmark's tree of one part of a file.
type Document struct {
	Root   ast.Node
	Source []byte // what goldmark read; its offsets index this
	Limits []Limit

	pieces        []piece
	closingFences map[ast.Node]int
}

// piece says that Source, from an offset on, stands for the file from another.
type piece struct{ inSource, inFile int }

// Limit is a place from which not all was read.
type Limit struct {
	At    int
	Cause string
}

// Parse reads a part of src.
func Parse(src string, part text.Span) *Document {
	d := &Document{closingFences: map[ast.Node]int{}}
	part = d.withinLimits(src, part)
	return d.parse(src, part, []text.Span{part}, nil)
}

// ParseAround reads just enough of a part of src for the tree to be right about the blocks that hold the wanted offsets.
func ParseAround(src string, part text.Span, wanted []int) *Document {
	if hasLoneCR(part.In(src)) {
		return Parse(src, part)
	}
	d := &Document{}
	part = d.withinLimits(src, part)
	if wanted = slices.DeleteFunc(wanted, func(at int) bool { return at >= part.End }); len(wanted) == 0 {
		d.Root = ast.NewDocument()
		return d
	}
	slices.Sort(wanted)
	return d.parse(src, part, excerpt(src, part, wanted), func(paragraph ast.Node) bool {
		lines := d.Lines(paragraph)
		i, _ := slices.BinarySearch(wanted, lines.Start)
		return i < len(wanted) && wanted[i] < lines.End
	})
}

// parse reads the kept lines, with a blank line for each gap.
func (d *Document) parse(src string, part text.Span, kept []text.Span, isWanted func(ast.Node) bool) *Document {
	size := len(kept) + 1
	for _, lines := range kept {
		size += lines.Len()
	}
	d.Source, d.pieces = make([]byte, 0, size), make([]piece, 0, 2*len(kept)+2)
	done := part.Start
	for _, lines := range append(kept, text.Span{}.Shift(part.End)) {
		if lines.Start > done {
			d.pieces, d.Source = append(d.pieces, piece{len(d.Source), done}), append(d.Source, '\n')
		}
		d.pieces, d.Source, done = append(d.pieces, piece{len(d.Source), lines.Start}), append(d.Source, lines.In(src)...), lines.End
	}
	if hasLoneCR(part.In(src)) { // the one line ending that goldmark does not know
		for i, c := range d.Source {
			if c == '\r' && !bytes.HasPrefix(d.Source[i:], []byte("\r\n")) {
				d.Source[i] = '\n'
			}
		}
	}
	context := &budget{closingFences: d.closingFences, isWanted: isWanted}
	if d.Root = boundedParser().Parse(d.Source, context.option()); context.exceeded {
		d.Limits = append(d.Limits, Limit{d.Offset(context.exceededAt), "the Markdown has too much nesting or too many unclosed brackets"})
	}
	return d
}

func hasLoneCR(s string) bool {
	return strings.IndexByte(s, '\r') >= 0 && strings.Count(s, "\r") > strings.Count(s, "\r\n")
}

// withinLimits returns the whole lines of part that are not too many to read.
func (d *Document) withinLimits(src string, part text.Span) text.Span {
	if part.Len() < maxLines {
		return part
	}
	end := part.Start
	for lines := 0; lines < maxLines && end < part.End; lines++ {
		next := text.NextLine(src[:part.End], end)
		if next-part.Start > maxBody {
			break
		}
		end = next
	}
	if end < part.End {
		d.Limits = append(d.Limits, Limit{end, fmt.Sprintf("the body is longer than %d KiB or %s lines", maxBody>>10, text.Number(maxLines))})
	}
	return text.Span{Start: part.Start, End: end}
}

// Offset returns where an offset of Source lies in the file.
func (d *Document) Offset(at int) int {
	at = min(max(at, 0), len(d.Source))
	p := d.pieces[sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].inSource > at })-1]
	return p.inFile + at - p.inSource
}

// Span returns where a part of Source lies in the file.
func (d *Document) Span(start, stop int) text.Span {
	return text.Span{Start: d.Offset(start), End: d.Offset(stop)}
}

// Lines returns where a block's own text lies in the file. It is empty, at the block's start, if there is none.
func (d *Document) Lines(block ast.Node) text.Span {
	lines := block.(ast.BlockNode).Source()
	if code, ok := block.(*ast.CodeBlock); ok {
		lines = code.Value.Segments()
	}
	if len(lines) == 0 {
		return text.Span{}.Shift(d.Offset(block.Pos()))
	}
	return d.Span(lines[0].Start, lines[len(lines)-1].Stop)
}
