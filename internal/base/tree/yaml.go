package tree

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/aglint/aglint/internal/base/text"
)

// ParseYAML parses one part of src, such as its frontmatter. yaml.v3 decides what is valid.
func ParseYAML(src string, part text.Span) *Doc { return readYAML(src, part).finished() }

func readYAML(src string, part text.Span) *Doc {
	doc := &Doc{Source: src}
	if part.Len() > MaxYAML {
		message := fmt.Sprintf("the YAML is larger than %d KiB", MaxYAML>>10)
		doc.Errors = []SyntaxError{{Code: OverLimit, Message: message}}
		return doc
	}
	if bad := text.NotUTF8(part.In(src)); bad >= 0 {
		return readLegacyYAML(src, part, part.Start+bad)
	}
	b := &yamlBuilder{src: src}
	root, err := b.parse(part.In(src), part.Start)
	if doc.Root = root; err != nil {
		b.recoverFrom(err, doc, part)
	}
	if b.overLimit != nil {
		return &Doc{Source: src, Errors: []SyntaxError{*b.overLimit}}
	}
	return doc
}

var errSecondDocument = errors.New(`a second document starts here; one file holds one`)

// decodeYAML returns the root of the only document in s, or nil when there is none.
func decodeYAML(s string) (root *yaml.Node, err error) {
	defer func() {
		if x := recover(); x != nil { // yaml.v3 has known panics
			root, err = nil, fmt.Errorf("yaml: %v", x)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(s))
	var document, next yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	switch err := decoder.Decode(&next); {
	case err == nil && next.Content[0].ShortTag() != "!!null":
		return nil, errSecondDocument
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	}
	return document.Content[0], nil
}

// yamlBuilder turns yaml.v3's nodes, which have a start but no end, into ours.
type yamlBuilder struct {
	src       string
	nodes     int
	overLimit *SyntaxError

	end          int // of the part being built
	line, column int // a cursor in yaml.v3's terms, which only moves forward
	at           int // the same cursor as an offset
	anchored     map[*yaml.Node]*Node
}

// parse builds the tree of s, which is at offset in the source, or differs from it only by blanked lines.
func (b *yamlBuilder) parse(s string, offset int) (*Node, error) {
	root, err := decodeYAML(s)
	if err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		b.giveUp(tooDeep(), offset)
		return nil, nil
	}
	if root == nil {
		return nil, err
	}
	b.line, b.column, b.at, b.end = 1, 1, offset, offset+len(s)
	return b.build(root, nil, 0), nil
}

func (b *yamlBuilder) giveUp(message string, offset int) {
	if b.overLimit == nil {
		b.overLimit = &SyntaxError{Code: OverLimit, Span: text.Span{Start: offset, End: offset}, Message: message}
	}
}

// seek moves the cursor to y. Columns count code points, and three more characters than LF and CR end a line.
func (b *yamlBuilder) seek(y *yaml.Node) int {
	for b.at < b.end && (b.line < y.Line || b.line == y.Line && b.column < y.Column) {
		r, size := utf8.DecodeRuneInString(b.src[b.at:b.end])
		b.at += size
		b.column++
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(b.src[b.at:b.end], "\n") {
			b.line, b.column = b.line+1, 1
		}
	}
	return b.at
}

func (b *yamlBuilder) withinLimits(depth, offset int) bool {
	if b.nodes++; b.nodes > MaxNodes {
		b.giveUp(tooManyValues(), offset)
	} else if depth > MaxDepth {
		b.giveUp(tooDeep(), offset)
	}
	return b.overLimit == nil
}

func (b *yamlBuilder) build(y *yaml.Node, parent *Node, depth int) *Node {
	start := b.seek(y)
	n := &Node{Style: Plain, Parent: parent, Span: text.Span{Start: start, End: start}}
	if !b.withinLimits(depth, start) {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		n.Span.End = min(start+1+len(y.Value), b.end)
		if original := b.anchored[y.Alias]; original != nil { // there is none yet inside the anchor's own value
			return b.duplicate(original, parent, n.Span, depth)
		}
		b.giveUp("an alias refers to the value that it is part of", start)
	case yaml.ScalarNode:
		b.scalar(n, y)
	default:
		b.collection(n, y, depth)
	}
	if y.Anchor != "" {
		if b.anchored == nil {
			b.anchored = map[*yaml.Node]*Node{}
		}
		b.anchored[y] = n
	}
	return n
}

func (b *yamlBuilder) duplicate(original, parent *Node, span text.Span, depth int) *Node {
	n := &Node{Kind: original.Kind, Style: Alias, Span: span, Text: original.Text, Parent: parent}
	b.nodes += len(n.Text) / 64 // whoever reads the tree pays for each copy of a long text
	for _, item := range original.Items {
		if !b.withinLimits(depth+1, span.Start) {
			break
		}
		copied := b.duplicate(item, n, span, depth+1)
		if item.Key != nil {
			copied.Key = b.duplicate(item.Key, n, span, depth+1)
		}
		n.Items = append(n.Items, copied)
	}
	return n
}

func (b *yamlBuilder) collection(n *Node, y *yaml.Node, depth int) {
	n.Kind = Array
	if y.Kind == yaml.MappingNode {
		n.Kind = Object
	}
	merges := false
	for i := 0; i < len(y.Content); i++ {
		var key *Node
		if n.Kind == Object {
			merges = merges || y.Content[i].Tag == "!!merge"
			key = b.build(y.Content[i], n, depth+1)
			i++
		}
		item := b.build(y.Content[i], n, depth+1)
		item.Key = key
		n.Items = append(n.Items, item)
		n.Span.End = max(n.Span.End, item.Whole().End)
	}
	if y.Style&yaml.FlowStyle != 0 {
		n.Style, n.Span.End = Flow, b.closingBracket(n.Span.End)
	}
	if merges {
		merge(n)
	}
}

func (b *yamlBuilder) closingBracket(from int) int {
	for at := from; at < b.end; at++ {
		switch b.src[at] {
		case '#':
			at = text.NextLine(b.src[:b.end], at) - 1
		case ']', '}':
			return at + 1
		}
	}
	return from
}

// merge puts the members that "<<" brings in where it stood, but for those that the object has itself.
func merge(object *Node) {
	taken := map[string]bool{}
	for _, m := range object.Items {
		taken[m.Name()] = true
	}
	var members []*Node
	for _, m := range object.Items {
		if m.Name() != "<<" {
			members = append(members, m)
			continue
		}
		for _, source := range append(slices.Clone(m.Elements()), m) {
			for _, merged := range source.Members() {
				if !taken[merged.Name()] {
					taken[merged.Name()], merged.Parent = true, object
					members = append(members, merged)
				}
			}
		}
	}
	object.Items = members
}
