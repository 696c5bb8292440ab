package ide

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Context is what completion and hover need beyond the file.
type Context struct {
	FS     model.FS
	Target *antigravity.Target
	Now    time.Time

	// Neighbours yields the checked files of the same workspace.
	Neighbours iter.Seq[*model.File]
	// Draft returns a hook's script as it would be with another text.
	Draft func(text string) *model.File
}

// Item is one completion. Items come in the order in which to show them.
type Item struct {
	Label   string
	Kind    ItemKind
	Detail  string
	Doc     Markup
	Span    text.Span // what it replaces: on one line, around the cursor
	Snippet string
	Also    []text.Edit // before Span
}

// ItemKind chooses an item's icon.
type ItemKind uint8

// The kinds of item.
const (
	KeyItem ItemKind = iota + 1
	ValueItem
	EventItem
	ToolItem
	FileItem
	FolderItem
	SnippetItem
)

// completer holds one request.
type completer struct {
	Context
	*cursor
	file *model.File
}

// Complete returns what can be typed at offset.
func Complete(f *model.File, offset int, ctx Context) []Item {
	if f.Format == nil || f.ReadError != nil {
		return nil
	}
	if f.Kind == model.KindScript {
		return completeInScript(f, offset, ctx)
	}
	if strings.TrimSpace(f.Text) == "" {
		return skeleton(f, offset)
	}
	c := completer{ctx, cursorAt(f, offset), f}
	switch {
	case c.cursor == nil && f.Body.Len() > 0 && f.Body.Touches(offset):
		c.cursor = &cursor{offset: offset}
		return c.bodyPaths()
	case c.cursor == nil:
		return nil
	case c.onKey:
		return c.separated(c.keys())
	}
	return c.values()
}

// separated gives each item the comma that the member before it lacks.
func (c completer) separated(items []Item) []Item {
	if c.lacksComma == nil {
		return items
	}
	for i := range items {
		if end := c.lacksComma.Span.End; end < items[i].Span.Start {
			items[i].Also = []text.Edit{text.Insert(end, ",")}
		}
	}
	return items
}

func skeleton(f *model.File, offset int) []Item {
	if f.Format.Skeleton == "" {
		return nil
	}
	snippet := f.Format.Skeleton
	if _, rest, found := strings.Cut(snippet, "name: ${1:"); found && f.Kind == model.KindSkill {
		placeholder, _, _ := strings.Cut(rest, "}")
		snippet = strings.Replace(snippet, "${1:"+placeholder+"}", "${1:"+literal(filepath.Base(f.Dir()))+"}", 1)
	}
	return []Item{{
		Label: filepath.Base(f.Path) + " skeleton", Kind: SnippetItem, Doc: markup(f.Format.Doc),
		Span: text.Span{Start: offset, End: offset}, Snippet: snippet,
	}}
}

func (c completer) isJSON() bool { return c.file.Format.Syntax == antigravity.JSON }

// keys offers the fields that the object lacks, the required ones and events first.
func (c completer) keys() []Item {
	schema := c.refinedSchema()
	if schema == nil {
		return nil
	}
	present := map[*tree.Field]bool{}
	for key := range c.around[len(c.around)-1] {
		present[schema.Field(key)] = true
	}
	var required, optional []Item
	for i := range schema.Fields {
		switch field := &schema.Fields[i]; {
		case field.Hidden || present[field] || c.hasNoEffect(field.Name):
		case field.Missing.Level != 0 || schema == antigravity.HookSchema && antigravity.EventNamed(field.Name) != nil:
			required = append(required, c.keyItem(field))
		default:
			optional = append(optional, c.keyItem(field))
		}
	}
	return slices.Concat(required, optional, c.namedEntries(schema))
}

// hasNoEffect reports whether a key of a case, or of its expectations, does not go with what the case tests.
func (c completer) hasNoEffect(key string) bool {
	owner, path := len(c.around)-1, c.path
	isExpectation := len(path) > 0 && path[len(path)-1] == "expect"
	if isExpectation {
		owner, path = owner-1, path[:len(path)-1]
	}
	if c.file.Kind != model.KindCases || owner < 0 || !slices.Equal(path, []string{"cases", ""}) && !slices.Equal(path, []string{"cases", "", "steps", ""}) {
		return false
	}
	has := func(key string) bool { _, ok := c.around[owner][key]; return ok }
	plain, ok := agtest.SubjectOf(has, false)
	golden, _ := agtest.SubjectOf(has, len(path) == 2) // a command's output may yet be compared with a golden file
	switch {
	case !ok:
		return false
	case isExpectation:
		return !golden.Expects(key)
	}
	return !plain.Takes(key) && !golden.Takes(key)
}

// refinedSchema returns the cursor's schema, and gives one to the parts of a case that depend on its tool or event.
func (c completer) refinedSchema() *tree.Schema {
	if c.file.Kind != model.KindCases || len(c.path) == 0 {
		return c.shape
	}
	schema := &tree.Schema{}
	tool, event := antigravity.ToolNamed(c.nearby("tool")), antigravity.EventNamed(c.nearby("event"))
	switch key := c.path[len(c.path)-1]; {
	case key == "args" && tool != nil && !slices.Contains(c.path, "calls"):
		for _, arg := range tool.Args {
			schema.Fields = append(schema.Fields, tree.Field{Name: arg.Name, Schema: &tree.Schema{Kinds: arg.Kind}, Doc: "An argument of " + code(tool.Name) + "."})
		}
	case key == "payload" && event != nil:
		for _, field := range slices.Concat(event.OwnPayload(c.Target.Version), antigravity.CommonPayload(c.Target.Version)) {
			schema.Fields = append(schema.Fields, tree.Field{Name: field.Name, Schema: &tree.Schema{Kinds: field.Kind}, Doc: field.Doc})
		}
	default:
		return c.shape
	}
	return schema
}

func (c completer) keyItem(field *tree.Field) Item {
	item := Item{Label: field.Name, Kind: KeyItem, Doc: fieldMarkup(field)}
	if field.Schema != nil {
		item.Detail = field.Schema.Expected()
	}
	if event := antigravity.EventNamed(field.Name); event != nil && c.shape == antigravity.HookSchema {
		item.Kind, item.Detail, item.Doc = EventItem, "event", eventMarkup(event, c.Target.Version)
	}
	var s stops
	if c.isJSON() {
		return c.member(item, literal(field.Name), s.jsonValue(field.Schema, field, ""))
	}
	if item.Span, item.Snippet = c.word, literal(field.Name); !c.hasValue && !c.quoted {
		item.Snippet += yamlValue(field, c.inFlow)
	}
	return item
}

// member makes item insert a JSON key and, unless it has one already, its value and any comma that is due.
func (c completer) member(item Item, key, value string) Item {
	if item.Span, item.Snippet = c.word, key+`"`; !c.quoted {
		item.Snippet = `"` + item.Snippet
	} else if c.closed {
		item.Span.End++
	}
	if !c.hasValue {
		item.Snippet += ": " + value + c.comma(item.Span.End)
	}
	return item
}

func (c completer) comma(at int) string {
	if next := strings.TrimLeft(c.file.Text[at:], " \t\r\n"); strings.HasPrefix(next, `"`) || strings.HasPrefix(next, "{") {
		return ","
	}
	return ""
}

// namedEntries offers a whole entry where the user chooses the key: a hook for each event, or a server.
func (c completer) namedEntries(schema *tree.Schema) []Item {
	if !c.isJSON() || c.hasValue || schema.Values == nil {
		return nil
	}
	entry := func(label, name string, field *tree.Field, doc Markup) Item {
		var s stops
		key := s.next(name)
		value := "{\n\t\"" + field.Name + `": ` + s.jsonValue(field.Schema, field, "\t") + "\n}"
		return c.member(Item{Label: label, Kind: SnippetItem, Doc: doc}, key, value)
	}
	var items []Item
	switch {
	case schema.Values == antigravity.HookSchema:
		for _, event := range antigravity.Events {
			items = append(items, entry("new "+event.Name+" hook", "my-hook", schema.Values.Field(event.Name), eventMarkup(event, c.Target.Version)))
		}
	case c.file.Kind == model.KindMCP && c.key() == "mcpServers":
		for _, transport := range []string{"command", "serverUrl"} {
			field := schema.Values.Field(transport)
			items = append(items, entry("new server with "+transport, "my-server", field, fieldMarkup(field)))
		}
	}
	return items
}
