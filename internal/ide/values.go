package ide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// values offers what the value under the cursor can be.
func (c completer) values() []Item {
	switch {
	case c.file.Kind.Is(model.KindSidecar|model.KindMCP) && (c.key() == "args" && c.path[len(c.path)-1] == "" || c.key() == "command"):
		return c.programWords()
	case c.shape == nil:
		return nil
	case c.file.Kind == model.KindCases && c.key() == "hook":
		return c.choices(c.hookNames())
	case c.file.Kind == model.KindCases && c.key() == "decision" && antigravity.EventNamed(c.nearby("event")) != nil:
		return c.choices(c.decisions(antigravity.EventNamed(c.nearby("event"))))
	}
	return c.schemaValues(c.shape)
}

// schemaValues offers what the schema alone says that a value can be.
func (c completer) schemaValues(schema *tree.Schema) []Item {
	switch {
	case schema.Role == tree.MatcherRole:
		return c.matcherTools()
	case schema.Role == tree.ToolRole:
		return c.tools(c.word)
	case schema.Role == tree.CommandRole:
		return c.paths(c.wordAround(" \t;&|()<>='\"\\"), c.pathBase(), false)
	case schema.Role == tree.PathRole:
		return append(c.choices(schema.Hints), c.paths(c.word, c.pathBase(), false)...)
	case schema.Role == tree.PermissionRole:
		return c.permissions()
	case schema.Role == tree.EventRole:
		return c.events()
	case len(schema.Enum)+len(schema.Hints) > 0:
		return c.choices(slices.Concat(schema.Enum, schema.Hints))
	case c.quoted:
		return nil
	case schema.Kinds&tree.Bool != 0:
		return []Item{{Label: "true", Kind: ValueItem, Span: c.word, Snippet: "true"}, {Label: "false", Kind: ValueItem, Span: c.word, Snippet: "false"}}
	case c.isJSON() && schema.Kinds&(tree.Object|tree.Array) != 0:
		var s stops
		snippet := s.jsonValue(schema, nil, "")
		label := strings.Join(strings.Fields(scaffold.PlainSnippet(snippet)), " ")
		return []Item{{Label: label, Kind: SnippetItem, Span: c.word, Snippet: snippet + c.comma(c.word.End)}}
	}
	return nil
}

// str completes an item that puts a snippet for a part of the string, adding the quotes that are due.
func (c completer) str(item Item, part text.Span, snippet string) Item {
	item.Span, item.Snippet = part, snippet
	switch {
	case c.isJSON() && !c.quoted:
		item.Span, item.Snippet = c.word, `"`+snippet+`"`
	case c.quoted && !c.closed && item.Kind != FolderItem:
		item.Snippet += c.file.Text[c.word.Start-1 : c.word.Start]
	}
	return item
}

// wordAround returns the part of the string at the cursor that the given characters bound.
func (c completer) wordAround(separators string) text.Span {
	src, part := c.file.Text, c.word
	part.Start += strings.LastIndexAny(src[part.Start:c.offset], separators) + 1
	if n := strings.IndexAny(src[c.offset:part.End], separators); n >= 0 {
		part.End = c.offset + n
	}
	return part
}

func (c completer) choices(choices []tree.Choice) []Item {
	var items []Item
	for _, choice := range choices {
		if choice.Value != "" {
			items = append(items, c.str(Item{Label: choice.Value, Kind: ValueItem, Doc: markup(choice.Doc)}, c.word, literal(choice.Value)))
		}
	}
	return items
}

// hookNames returns the hooks that a case can choose from.
func (c completer) hookNames() []tree.Choice {
	var names []tree.Choice
	for f := range c.Neighbours {
		if hooks := f.Hooks(); hooks != nil && f.Misplaced == nil {
			for _, hook := range hooks.Named {
				if hook.Name == text.Printable(hook.Name) {
					names = append(names, tree.Choice{Value: hook.Name})
				}
			}
		}
	}
	return names
}

// decisions returns those that a case can expect of its own event, with their meanings.
func (c completer) decisions(event *antigravity.Event) []tree.Choice {
	own := event.Contract(c.Target.Version).Decisions
	choices := slices.DeleteFunc(slices.Clone(own), func(d tree.Choice) bool { return !slices.Contains(c.shape.EnumValues(), d.Value) })
	if event == antigravity.PreToolUse {
		choices = append(choices, tree.Choice{Value: "none", Doc: "No handler gives a decision."})
	}
	return choices
}

func (c completer) events() []Item {
	var items []Item
	for _, e := range antigravity.Events {
		items = append(items, c.str(Item{Label: e.Name, Kind: EventItem, Doc: eventMarkup(e, c.Target.Version)}, c.word, e.Name))
	}
	return items
}

func (c completer) tools(part text.Span) []Item {
	names := antigravity.AgentTools
	if c.file.Kind != model.KindAgent {
		names = antigravity.ToolNames()
	}
	var items []Item
	for _, name := range slices.Concat(c.Target.KnownTools, names) {
		item := Item{Label: name, Kind: ToolItem}
		if tool := antigravity.ToolNamed(name); tool != nil {
			item.Doc = toolMarkup(tool)
		}
		items = append(items, c.str(item, part, literal(name)))
	}
	return items
}

// matcherTools offers the sets that are easy to get wrong, then each tool that the matcher does not name yet.
func (c completer) matcherTools() []Item {
	part := c.wordAround("|()^$:")
	var items []Item
	for _, set := range []struct{ pattern, detail string }{
		{strings.Join(antigravity.ToolNames(antigravity.Writes, antigravity.Edits), "|"), "every write, old and new"},
		{strings.Join(antigravity.ToolNames(antigravity.Reads), "|"), "every read, old and new"},
		{"call_mcp_tool|" + antigravity.EagerMCPPrefix + ".*", "every MCP call"},
	} {
		items = append(items, c.str(Item{Label: set.pattern, Kind: SnippetItem, Detail: set.detail}, part, set.pattern))
	}
	others := strings.FieldsFunc(c.file.Text[c.word.Start:part.Start]+c.file.Text[part.End:c.word.End], func(r rune) bool { return strings.ContainsRune("|()^$", r) })
	return append(items, slices.DeleteFunc(c.tools(part), func(item Item) bool { return slices.Contains(others, item.Label) })...)
}

func (c completer) permissions() []Item {
	if strings.Contains(c.word.In(c.file.Text), "(") {
		return nil
	}
	var items []Item
	for _, action := range antigravity.PermissionActions {
		if action.ReplacedBy == "" {
			items = append(items, c.str(Item{Label: action.Name + "(…)", Kind: ValueItem, Doc: markup(action.Doc)}, c.word, action.Name+"($1)"))
		}
	}
	return items
}

// programWords completes the command and the arguments of a sidecar or an MCP server.
func (c completer) programWords() []Item {
	var earlier []string
	for _, arg := range c.file.Tree().Get("args").Elements() {
		if arg.Span.End < c.word.Start || arg.Span.End == c.word.Start && !c.quoted {
			earlier = append(earlier, arg.Text)
		}
	}
	previous := c.nearby("command")
	if len(earlier) > 0 {
		previous = earlier[len(earlier)-1]
	}
	isSchedule := c.key() == "args" && c.file.Kind == model.KindSidecar && c.nearby("command") == ""
	var words []tree.Choice
	switch {
	case isSchedule && len(earlier) == 0:
		return c.schedules()
	case isSchedule && len(earlier) == 1:
		words = []tree.Choice{{Value: "agentapi", Doc: "Starts a conversation, or writes to one."}}
	case previous == "agentapi" && c.key() == "args":
		for _, command := range antigravity.AgentCommands {
			words = append(words, tree.Choice{Value: command.Name, Doc: code(command.Name + " " + command.Usage)})
		}
		return c.choices(words)
	case slices.Contains(earlier, "agentapi"):
		return nil // a prompt
	}
	return append(c.choices(words), c.paths(c.word, c.file.Dir(), false)...)
}

// schedules offers time zones in the prefix, and common expressions after it.
func (c completer) schedules() []Item {
	const prefix = "CRON_TZ="
	written, expression := c.word.In(c.file.Text), c.word
	var items []Item
	if name, rest, _ := strings.Cut(written, "="); strings.HasSuffix(name, "TZ") && len(name) < len(written) {
		zone, _, _ := strings.Cut(rest, " ")
		span := text.Span{End: len(zone)}.Shift(c.word.Start + len(name) + 1)
		if expression.Start = min(span.End+1, c.word.End); span.Touches(c.offset) {
			for _, name := range antigravity.TimeZones() {
				items = append(items, Item{Label: name, Kind: ValueItem, Span: span, Snippet: name})
			}
			return items
		}
	} else {
		item := Item{Label: prefix, Kind: SnippetItem, Detail: "a schedule in a time zone"}
		items = append(items, c.str(item, c.word, prefix+"${1:UTC} ${2:"+literal(cmp.Or(strings.TrimLeft(written, prefix), antigravity.CommonSchedules[0].Value))+"}"))
	}
	if !expression.Touches(c.offset) {
		return nil
	}
	for _, s := range antigravity.CommonSchedules {
		items = append(items, c.str(Item{Label: s.Value, Kind: ValueItem, Detail: s.Doc}, expression, s.Value))
	}
	return items
}
