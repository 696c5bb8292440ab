package ide

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// cursor is a place in a document where a key or a value is being typed.
type cursor struct {
	offset int
	onKey  bool
	path   []string     // the keys down to the object, or to the value; "" for an element of a list
	shape  *tree.Schema // of that object or value; nil if the format says nothing of it
	word   text.Span    // what is there so far, without its quotes
	node   *tree.Node   // the string that is there, if it could be parsed

	quoted   bool // an opening quote is before word
	closed   bool // and a closing one after it
	hasValue bool // the key is followed by its colon
	inFlow   bool // inside YAML's brackets

	lacksComma *tree.Node // the item before the cursor, when no comma follows it yet

	// around holds, for each object from the root down, its keys with their scalar values.
	around []map[string]string
}

// key returns the key that the cursor's value, or the list that holds it, stands under.
func (c *cursor) key() string {
	for _, key := range slices.Backward(c.path) {
		if key != "" {
			return key
		}
	}
	return ""
}

// nearby returns the value of a key in the nearest enclosing object that has it.
func (c *cursor) nearby(key string) string {
	for _, members := range slices.Backward(c.around) {
		if value, ok := members[key]; ok {
			return value
		}
	}
	return ""
}

// cursorAt returns what can be typed at offset, or nil.
func cursorAt(f *model.File, offset int) *cursor {
	var c *cursor
	isYAML := f.Format.Syntax == antigravity.YAML
	switch block := f.Frontmatter.YAML; {
	case f.Format.Syntax == antigravity.JSON && f.Tree().Is(tree.Object|tree.Array):
		c = cursorIn(f.Text, f.Tree(), offset)
	case isYAML:
		c = yamlCursor(f, text.Span{End: len(f.Text)}, offset)
	case f.Frontmatter.State == model.UnclosedFrontmatter && block.Start <= offset && text.LineAt(f.Text, offset).Start <= block.End:
		c = yamlCursor(f, text.Span{Start: block.Start, End: max(block.End, text.LineAt(f.Text, offset).End)}, offset)
	case block.Start <= offset && offset < block.End:
		c = yamlCursor(f, block, offset)
	}
	if c != nil {
		c.offset, c.shape = offset, schemaAt(f, c.path)
	}
	return c
}

// schemaAt takes a misspelt event for the one that was meant, so that help goes on inside it.
func schemaAt(f *model.File, path []string) *tree.Schema {
	schema := f.Format.Schema
	for _, key := range path {
		switch {
		case schema == nil:
			return nil
		case key == "":
			schema = schema.Items
		case schema.Field(key) != nil:
			schema = schema.Field(key).Schema
		case schema == antigravity.HookSchema && suggestEvent(f, key) != nil:
			schema = schema.Field(suggestEvent(f, key).Name).Schema
		default:
			schema = schema.Values
		}
	}
	return schema
}

// suggestEvent returns the event that a key of a hook is, or was probably meant as, or nil.
func suggestEvent(f *model.File, key string) *antigravity.Event {
	if hooks := f.Hooks(); hooks != nil {
		for _, list := range hooks.Events {
			if list.Node.Name() == key {
				return list.Suggestion
			}
		}
	}
	return nil
}

// cursorIn finds the cursor inside a bracketed collection, of JSON or of YAML.
func cursorIn(src string, collection *tree.Node, offset int) *cursor {
	if !encloses(src, collection, offset) {
		return nil
	}
	var previous, item *tree.Node
	for _, candidate := range collection.Items {
		if candidate.Whole().Start <= offset {
			previous, item = item, candidate
		}
	}
	switch {
	case item == nil:
	case item.Key != nil && isInToken(src, item.Key, offset):
		c := newCursor(collection, item).on(src, item.Key, offset).after(src, previous, item.Key.Span.Start)
		c.onKey, c.hasValue = true, strings.HasPrefix(strings.TrimLeft(src[item.Key.Span.End:], " \t"), ":")
		return c
	case item.Is(tree.Object|tree.Array) && encloses(src, item, offset):
		return cursorIn(src, item, offset)
	case !item.Is(tree.Object|tree.Array) && isInToken(src, item, offset):
		return newCursor(item, nil).on(src, item, offset)
	case item.Key != nil && offset > item.Key.Span.End && strings.TrimSpace(src[item.Key.Span.End:offset]) == ":":
		return newCursor(item, nil).between(offset)
	case offset <= item.Whole().End || !strings.Contains(src[item.Whole().End:offset], ",") && collection.Kind == tree.Array:
		return nil
	}
	c := newCursor(collection, nil).between(offset).after(src, item, offset)
	if c.onKey = collection.Kind == tree.Object; !c.onKey {
		c.path = append(c.path, "")
	}
	return c
}

func encloses(src string, collection *tree.Node, offset int) bool {
	span := collection.Span
	isOpen := span.End == len(src) && strings.IndexByte("]}", src[span.End-1]) < 0
	return span.Start < offset && (offset < span.End || isOpen && offset == span.End)
}

// isInToken counts the end of a word as inside it, but not the place after a closing quote.
func isInToken(src string, n *tree.Node, offset int) bool {
	if n.Span.Len() == 0 || !n.Span.Touches(offset) {
		return false
	}
	if quote := src[n.Span.Start]; quote == '"' || quote == '\'' {
		return offset > n.Span.Start && (offset < n.Span.End || n.Span.Len() == 1 || src[n.Span.End-1] != quote)
	}
	return true
}

// newCursor describes the way down to n. The key of the member being typed does not count as present.
func newCursor(n, typed *tree.Node) *cursor {
	c := &cursor{inFlow: n.Style == tree.Flow || n.Parent != nil && n.Parent.Style == tree.Flow}
	for ; n != nil; n = n.Parent {
		if n.Parent != nil {
			c.path = append(c.path, n.Name())
		}
		if n.Kind == tree.Object {
			members := map[string]string{}
			for _, m := range n.Items {
				if m != typed {
					members[m.Name()] = m.Str()
				}
			}
			c.around = append(c.around, members)
		}
	}
	slices.Reverse(c.path)
	slices.Reverse(c.around)
	return c
}

// after notes whether a comma is due between an item and what is being typed at start.
func (c *cursor) after(src string, item *tree.Node, start int) *cursor {
	if item != nil && item.Span.Len() > 0 && item.Span.End <= start && strings.TrimSpace(src[item.Span.End:start]) == "" {
		c.lacksComma = item
	}
	return c
}

func (c *cursor) between(offset int) *cursor {
	c.word = text.Span{Start: offset, End: offset}
	return c
}

func (c *cursor) on(src string, token *tree.Node, offset int) *cursor {
	if token.IsText() {
		c.node = token
	}
	return c.onText(src, token.Span, offset)
}

// onText puts the cursor on a scalar as it is written. An unclosed string has swallowed the rest
// of its line, so it counts only up to the cursor.
func (c *cursor) onText(src string, written text.Span, offset int) *cursor {
	c.word = written
	if s := written.In(src); s != "" && (s[0] == '"' || s[0] == '\'') && offset > written.Start {
		c.quoted, c.closed = true, len(s) > 1 && s[len(s)-1] == s[0]
		if c.word = (text.Span{Start: written.Start + 1, End: offset}); c.closed {
			c.word.End = max(written.End-1, offset)
		}
	}
	return c
}
