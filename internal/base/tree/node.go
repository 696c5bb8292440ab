// Package tree reads JSON and YAML into one kind of tree that keeps byte spans, repeated keys and errors,
// and checks such a tree against a schema. Both parsers recover, because an editor mostly holds half-typed text.
package tree

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// Limits far above any real file. They keep the time and memory of a parse small.
const (
	MaxDepth = 100
	MaxNodes = 200_000
	MaxYAML  = 512 << 10 // bytes; yaml.v3 builds its whole tree before anything can be counted

	maxErrors = 20
)

// Kind is the type of a node. Kinds combine with | to say what a schema accepts.
type Kind uint8

// Invalid is a value that is absent or could not be parsed; the document has an error for it.
const (
	Invalid Kind = 0
	Null    Kind = 1 << (iota - 1)
	Bool
	Number
	String
	Array
	Object
)

// Style is how a node was written, and so how text put into it must be escaped.
type Style uint8

// All but JSON are YAML's.
const (
	JSON   Style = iota
	Plain        // an unquoted scalar, or a collection laid out by indentation
	Single       // 'quoted'
	Double       // "quoted"
	Block        // a scalar after | or >
	Flow         // [a] or {a: b}
	Alias        // a copy made by *name; its span is that of the alias
)

// Node is a value. Get, Str, Is, True, Members and Elements accept a nil node, so that look-ups chain.
type Node struct {
	Kind   Kind
	Style  Style
	Span   text.Span // with quotes or brackets
	Text   string    // a string decoded; another scalar as written
	Key    *Node     // its key, when the node is a member of an object
	Parent *Node
	Items  []*Node // an array's elements or an object's members, in order, repeated keys included

	anchors []anchor // none when Text is in the source as it is
}

// anchor says that the text from an offset on runs in step with the source, up to the next anchor.
type anchor struct{ text, source int }

// Doc is a parsed document.
type Doc struct {
	Source string // the whole file, even when only its frontmatter was parsed
	Root   *Node  // nil when there is no value
	Errors []SyntaxError

	broken  bool
	guessed []text.Span // where an error leaves it open what was meant
}

// finished settles Broken once, since every fix asks.
func (d *Doc) finished() *Doc {
	for _, e := range d.Errors {
		d.broken = d.broken || e.Code != Comment && e.Code != TrailingComma && e.Code != UnquotedColon
	}
	return d
}

// Guessed reports whether the parser had to guess at some of span. An edit there could change what the author meant.
func (d *Doc) Guessed(span text.Span) bool {
	return d != nil && slices.ContainsFunc(d.guessed, func(g text.Span) bool { return g.Start <= span.End && span.Start <= g.End })
}

// SetRepair is for a parser that knows what was meant by the text of an error, which is then no guess.
func (d *Doc) SetRepair(i int, repair *Repair) {
	d.Errors[i].Repair = repair
	d.guessed = slices.DeleteFunc(d.guessed, func(g text.Span) bool { return g.Covers(d.Errors[i].Span) })
}

// SyntaxError is a fault in a document's syntax.
type SyntaxError struct {
	Code    ErrorCode
	Span    text.Span
	Message string
	Help    string
	Repair  *Repair
}

// Repair is an edit that removes an error.
type Repair struct {
	Title string
	Safe  bool
	Edits []text.Edit
}

// ErrorCode separates the faults that some readers tolerate from those that none does.
type ErrorCode uint8

// The kinds of syntax error.
const (
	Syntax        ErrorCode = iota
	Empty                   // no JSON value at all
	Quoting                 // a JSON key or string without its double quotes
	Comment                 // in JSON
	TrailingComma           // in JSON
	UnquotedColon           // ": " in a plain YAML value, which the tree holds as the author meant it
	OverLimit               // too deep or too large; the document has no root
)

// Is reports whether n is of one of the given kinds.
func (n *Node) Is(kinds Kind) bool { return n != nil && n.Kind&kinds != 0 }

// Name returns the key of a member, or "".
func (n *Node) Name() string {
	if n.Key == nil {
		return ""
	}
	return n.Key.Text
}

// Members returns the members of an object, or nil for anything else.
func (n *Node) Members() []*Node {
	if !n.Is(Object) {
		return nil
	}
	return n.Items
}

// Elements returns the elements of an array, or nil for anything else.
func (n *Node) Elements() []*Node {
	if !n.Is(Array) {
		return nil
	}
	return n.Items
}

// Strings returns the items of a list that holds only strings, or nil for anything else.
func (n *Node) Strings() (items []string) {
	for _, item := range n.Elements() {
		if !item.Is(String) {
			return nil
		}
		items = append(items, item.Text)
	}
	return items
}

// ByName is Get for every key at once.
func (n *Node) ByName() map[string]*Node {
	members := make(map[string]*Node, len(n.Members()))
	for _, m := range n.Members() {
		members[m.Name()] = m
	}
	return members
}

// Get returns the last member with this key, or nil.
func (n *Node) Get(key string) *Node {
	return n.last(func(name string) bool { return name == key })
}

// GetFold is Get for a reader that ignores case, as Go's encoding/json does.
func (n *Node) GetFold(key string) *Node {
	return n.last(func(name string) bool { return strings.EqualFold(name, key) })
}

func (n *Node) last(matches func(string) bool) *Node {
	for _, m := range slices.Backward(n.Members()) {
		if matches(m.Key.Text) {
			return m
		}
	}
	return nil
}

// IsText reports whether n decodes into a string: in YAML, numbers and booleans do too.
func (n *Node) IsText() bool {
	return n.Is(String) || n.Is(Number|Bool) && n.Style != JSON
}

// Str returns the text of a node that IsText, or "".
func (n *Node) Str() string {
	if !n.IsText() {
		return ""
	}
	return n.Text
}

// Boolean returns what n gives when decoded into a boolean. yaml.v3 takes yes, no, on and off there.
func (n *Node) Boolean() (value, ok bool) {
	if n.Is(Bool) {
		return strings.EqualFold(n.Text, "true"), true
	}
	if n.Is(String) && n.Style != JSON {
		switch n.Text {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true, true
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false, true
		}
	}
	return false, false
}

// True reports whether n decodes to true.
func (n *Node) True() bool {
	value, _ := n.Boolean()
	return value
}

// Int returns the value of a number written with neither fraction nor exponent.
func (n *Node) Int() (int, bool) {
	if !n.Is(Number) {
		return 0, false
	}
	value, err := strconv.Atoi(n.Text)
	return value, err == nil
}

// Value returns n as encoding/json would decode it into an any, but with whole numbers as int.
func (n *Node) Value() any {
	switch {
	case n.Is(Object):
		members := make(map[string]any, len(n.Items))
		for _, m := range n.Items {
			members[m.Name()] = m.Value()
		}
		return members
	case n.Is(Array):
		elements := make([]any, len(n.Items))
		for i, e := range n.Items {
			elements[i] = e.Value()
		}
		return elements
	case n.Is(Bool):
		return n.True()
	case n.Is(Number):
		if whole, ok := n.Int(); ok {
			return whole
		}
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return number
		}
		return n.Text
	case n.Is(String):
		return n.Text
	}
	return nil
}

// Whole returns the span of n together with its key.
func (n *Node) Whole() text.Span {
	if n.Key == nil {
		return n.Span
	}
	return text.Span{Start: n.Key.Span.Start, End: max(n.Span.End, n.Key.Span.End)}
}

// Inner returns the span of a scalar without its quotes. An empty string keeps them, to stay visible.
func (n *Node) Inner() text.Span {
	if !n.Is(String) || n.Text == "" {
		return n.Span
	}
	return n.Sub(0, len(n.Text))
}

// Head returns a short span that stands for n in a finding: a scalar itself, else its key, else its opening.
func (n *Node) Head() text.Span {
	switch {
	case n.Is(Null|Bool|Number|String) && n.Span.Len() > 0:
		return n.Span
	case n.Key != nil:
		return n.Key.Inner()
	case n.Style == Plain && len(n.Items) > 0:
		return n.Items[0].Head()
	}
	return text.Span{Start: n.Span.Start, End: min(n.Span.Start+1, n.Span.End)}
}

// Sub returns the source span of n.Text[start:end], whatever escapes and folding lie between.
func (n *Node) Sub(start, end int) text.Span {
	if n.Style == Alias {
		return n.Span
	}
	return text.Span{Start: n.sourceOffset(start), End: n.sourceOffset(end)}
}

func (n *Node) sourceOffset(offset int) int {
	from := n.firstAnchor()
	if i := sort.Search(len(n.anchors), func(i int) bool { return n.anchors[i].text > offset }); i > 0 {
		from = n.anchors[i-1]
	}
	return min(from.source+offset-from.text, n.Span.End)
}

func (n *Node) firstAnchor() anchor {
	if n.Kind == String && (n.Style == JSON || n.Style == Single || n.Style == Double) {
		return anchor{0, n.Span.Start + 1}
	}
	return anchor{0, n.Span.Start}
}

// At returns the innermost node that touches offset, with its key, or nil.
func (n *Node) At(offset int) *Node {
	if n == nil || !n.Whole().Touches(offset) {
		return nil
	}
	i := sort.Search(len(n.Items), func(i int) bool { return n.Items[i].Whole().Start > offset })
	if i > 0 && n.Style != Alias {
		if inner := n.Items[i-1].At(offset); inner != nil {
			return inner
		}
	}
	return n
}

// Index returns the position of n among its parent's items.
func (n *Node) Index() int {
	siblings := n.Parent.Items
	i := sort.Search(len(siblings), func(i int) bool { return siblings[i].Whole().Start >= n.Whole().Start })
	for i < len(siblings)-1 && siblings[i] != n { // copies made by an alias share one span
		i++
	}
	return i
}

// Pointer returns the JSON Pointer of n.
func (n *Node) Pointer() string {
	switch {
	case n == nil || n.Parent == nil:
		return ""
	case n.Key != nil:
		return n.Parent.Pointer() + "/" + strings.ReplaceAll(strings.ReplaceAll(n.Key.Text, "~", "~0"), "/", "~1")
	}
	return n.Parent.Pointer() + "/" + strconv.Itoa(n.Index())
}

// String names the kinds in k as a message would: "a string or a list".
func (k Kind) String() string {
	var names []string
	for i, name := range [...]string{"null", "true or false", "a number", "a string", "a list", "an object"} {
		if k&(Null<<i) != 0 {
			names = append(names, name)
		}
	}
	return text.List(names, "or")
}
