package ide

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Symbol is an entry in a file's outline.
type Symbol struct {
	Name     string // never blank
	Kind     SymbolKind
	Span     text.Span
	Head     text.Span // inside Span
	Children []Symbol
}

// SymbolKind chooses a symbol's icon.
type SymbolKind uint8

// The kinds of symbol.
const (
	ValueSymbol SymbolKind = iota
	GroupSymbol
	ListSymbol
	EventSymbol
	CommandSymbol
	HeadingSymbol
)

// Symbols returns the outline of a file's JSON, YAML or frontmatter, and then its Markdown headings.
func Symbols(f *model.File) []Symbol {
	const most = 5000
	var symbols []Symbol
	o := outline{file: f, left: most}
	if f.Tree() != nil {
		symbols = o.inside(f.Tree())
	}
	headings := f.Blocks().Headings
	return append(symbols, sections(headings[:min(len(headings), o.left)], f.Body.End)...)
}

func symbolName(written string) string {
	const longest = 80
	return cmp.Or(text.Printable(text.Shorten(text.Mask(strings.TrimSpace(written)), longest)), `""`)
}

type outline struct {
	file *model.File
	left int
}

func (o *outline) inside(parent *tree.Node) []Symbol {
	var symbols []Symbol
	for i, n := range parent.Items {
		if o.left == 0 || parent.Style == tree.Alias {
			break
		}
		if n.Key == nil && !n.Is(tree.Object) {
			continue
		}
		o.left--
		symbol := Symbol{Span: n.Whole(), Head: n.Whole()}
		if n.Key != nil {
			symbol.Name, symbol.Head, symbol.Kind = n.Name(), n.Key.Span, o.kindOf(n)
		} else {
			symbol.Name, symbol.Kind = o.titleOf(n, i)
		}
		symbol.Name = symbolName(symbol.Name)
		if symbol.Kind != CommandSymbol {
			symbol.Children = o.inside(n)
		}
		symbols = append(symbols, symbol)
	}
	return symbols
}

func (o *outline) kindOf(n *tree.Node) SymbolKind {
	switch {
	case o.file.Kind == model.KindHooks && n.Is(tree.Array) && antigravity.EventNamed(n.Name()) != nil:
		return EventSymbol
	case n.Is(tree.Array):
		return ListSymbol
	case n.Is(tree.Object):
		return GroupSymbol
	}
	return ValueSymbol
}

// titleOf names an object in a list by the member that people know it by.
func (o *outline) titleOf(n *tree.Node, index int) (string, SymbolKind) {
	for _, key := range []string{"name", "matcher", "command", "rule", "path", "event"} {
		if title := n.Get(key); title.Str() != "" && !o.holdsSecret(title) {
			if key == "command" {
				return title.Text, CommandSymbol
			}
			return title.Text, GroupSymbol
		}
	}
	return strconv.Itoa(index + 1), GroupSymbol
}

func (o *outline) holdsSecret(n *tree.Node) bool {
	for _, secret := range o.file.Secrets {
		if secret.Start < n.Span.End && n.Span.Start < secret.End {
			return true
		}
	}
	return false
}
