package lsp

import (
	"cmp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
)

// mapper converts between offsets in one text and the editor's positions.
type mapper struct {
	src       string
	lines     *text.Lines
	unit      text.Unit
	markWidth int // of a byte order mark that the editor counts as a character; most hide it
}

func newMapper(src string, unit text.Unit) mapper {
	return mapper{src: src, lines: text.NewLines(src), unit: unit}
}

// mapper is for src, the text that the session has for a path.
func (s *server) mapper(path, src string) mapper {
	m := newMapper(src, s.client.unit)
	if doc := s.documents[path]; doc != nil && strings.HasPrefix(doc.text, text.BOM) {
		m.markWidth = text.NewLines(text.BOM).Position(len(text.BOM), m.unit).Column
	}
	return m
}

func (m mapper) position(offset int) protocol.Position {
	p := m.lines.Position(offset, m.unit)
	if p.Line == 0 {
		p.Column += m.markWidth
	}
	return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Column)}
}

func (m mapper) offset(at protocol.Position) int {
	p := text.Position{Line: int(at.Line), Column: int(at.Character)}
	if p.Line == 0 {
		if p.Column -= m.markWidth; p.Column < 0 {
			return 0
		}
	}
	return m.lines.Offset(p, m.unit)
}

func (m mapper) rangeOf(span text.Span) protocol.Range {
	return protocol.Range{Start: m.position(span.Start), End: m.position(span.End)}
}

func (m mapper) spanOf(r protocol.Range) text.Span {
	from, to := m.offset(r.Start), m.offset(r.End)
	return text.Span{Start: min(from, to), End: max(from, to)}
}

func (m mapper) edits(edits []text.Edit) []protocol.TextEdit {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End) })
	converted := make([]protocol.TextEdit, len(edits))
	for i, e := range edits {
		// No position lies between CR and LF.
		if m.splitsLineEnding(e.Span.Start) {
			e.Span.Start, e.New = e.Span.Start-1, "\r"+e.New
		}
		if m.splitsLineEnding(e.Span.End) {
			e.Span.End, e.New = e.Span.End+1, e.New+"\n"
		}
		converted[i] = protocol.TextEdit{Range: m.rangeOf(e.Span), NewText: e.New}
	}
	return converted
}

func (m mapper) splitsLineEnding(offset int) bool {
	return offset > 0 && strings.HasPrefix(m.src[offset-1:], "\r\n")
}
