package commonmark

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// goldmark takes quadratic time on deep nesting and on brackets that never close. Its parsers are
// wrapped here so that they stop at limits which real files are far below.
const (
	maxBody  = 512 << 10  // bytes; Antigravity itself reads 24,000
	maxLines = 30_000     // each costs as much as it is deep, even a blank one
	maxDepth = 32         // quotes, lists and their items, inside one another
	maxWork  = 40_000_000 // bytes and lines that are searched again after a construct failed to close
)

// boundedParser has no emphasis, which cannot hide or make a path. Of HTML's blocks it knows only comments:
// authors wrap Markdown in tags such as <steps>, and the agent reads it all the same.
var boundedParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](shallow{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized[parser.BlockParser](wantedOnly{parser.NewATXHeadingParser()}, 600),
			util.Prioritized[parser.BlockParser](fences{parser.NewFencedCodeBlockParser()}, 700),
			util.Prioritized[parser.BlockParser](shallow{parser.NewBlockquoteParser()}, 800),
			util.Prioritized[parser.BlockParser](commentsOnly{parser.NewHTMLBlockParser()}, 900),
			util.Prioritized[parser.BlockParser](wantedOnly{parser.NewParagraphParser()}, 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized[parser.InlineParser](metered{parser.NewCodeSpanParser()}, 100),
			util.Prioritized[parser.InlineParser](metered{parser.NewLinkParser()}, 200),
			util.Prioritized[parser.InlineParser](metered{parser.NewAutoLinkParser()}, 300),
			util.Prioritized[parser.InlineParser](metered{parser.NewRawHTMLParser()}, 400),
		),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](meteredDefinitions{}, 100)),
	)
})

// budget is what the wrapped parsers share during one parse.
type budget struct {
	work       int
	exceeded   bool
	exceededAt int // the first place

	closingFences map[ast.Node]int    // nil if nobody asks
	isWanted      func(ast.Node) bool // nil for all
}

var budgetKey = parser.NewContextKey()

func budgetOf(pc parser.Context) *budget { return pc.Get(budgetKey).(*budget) }

func (b *budget) option() parser.ParseOption {
	pc := parser.NewContext()
	pc.Set(budgetKey, b)
	return parser.WithContext(pc)
}

func (b *budget) exceed(at int) {
	if !b.exceeded {
		b.exceeded, b.exceededAt = true, at
	}
}

// spend reports whether work that starts at an offset can still be afforded.
func (b *budget) spend(work, at int) bool {
	if b.work+work > maxWork {
		b.exceed(at)
		return false
	}
	b.work += work
	return true
}

// shallow is a container that does not open below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		_, at := reader.Position()
		budgetOf(pc).exceed(at.Start)
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// fences notes where each block's closing fence is, which goldmark does not keep.
type fences struct{ parser.BlockParser }

func (f fences) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, line := reader.Position()
	state := f.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 && budgetOf(pc).closingFences != nil {
		budgetOf(pc).closingFences[node] = line.Start
	}
	return state
}

// wantedOnly empties the paragraphs and headings that hold nothing wanted, so that goldmark does not read their words.
type wantedOnly struct{ parser.BlockParser }

func (w wantedOnly) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	w.BlockParser.Close(node, reader, pc)
	if isWanted := budgetOf(pc).isWanted; isWanted != nil && !isWanted(node) {
		node.(ast.BlockNode).SetSource(nil)
	}
}

type commentsOnly struct{ parser.BlockParser }

func (c commentsOnly) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !opensComment(bytes.TrimLeft(line, " \t")) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}

func opensComment(s []byte) bool { return bytes.HasPrefix(s, []byte("<!--")) }

// mayHideMarkdown spares goldmark, which reads tags slowly, those that plainly hold no link and no code.
func mayHideMarkdown(tag []byte) bool {
	if len(tag) < 2 || !util.IsAlphaNumeric(tag[1]) && tag[1] != '!' && tag[1] != '?' {
		return false
	}
	end := bytes.IndexAny(tag, ">[]`\"'")
	return end < 0 || tag[end] != '>' || opensComment(tag)
}

// metered charges an inline parser for what it may have searched in vain.
type metered struct{ parser.InlineParser }

func (m metered) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, at := block.PeekLine()
	if line[0] == '<' && !mayHideMarkdown(line) {
		return nil
	}
	b, lines := budgetOf(pc), parent.(ast.BlockNode).Source()
	closesLabel := line[0] == ']'
	if closesLabel {
		b.work += len(lines) // goldmark finds a label's text by going through the lines
	}
	if !b.spend(1, at.Start) {
		return nil
	}
	node := m.InlineParser.Parse(parent, block, pc)
	rest := lines[len(lines)-1].Stop - at.Start
	switch _, after := block.Position(); {
	case line[0] == '[' || line[0] == '!':
	case closesLabel && node == nil && !bytes.HasPrefix(line[1:], []byte("(")) && !bytes.HasPrefix(line[1:], []byte("[")):
		b.work += min(rest, longestLabel)
	case node == nil, node.Kind() == ast.KindText, after.Start <= at.Start+1:
		b.work += rest
	}
	return node
}

const longestLabel = 1000

// CloseBlock lets the link parser give up its unclosed brackets.
func (m metered) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := m.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// meteredDefinitions reads "[label]: destination", at a cost that grows with the square of a paragraph's lines.
type meteredDefinitions struct{}

func (meteredDefinitions) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Source()
	if len(lines) == 0 {
		return
	}
	start := lines[0].Start
	all := bytes.TrimLeft(reader.Source()[start:lines[len(lines)-1].Stop], " \t")
	if bytes.HasPrefix(all, []byte("[")) && bytes.Contains(all, []byte("]:")) && budgetOf(pc).spend(len(lines)*len(lines), start) {
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
	}
}
