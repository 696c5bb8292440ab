package ide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Hover explains what is at offset, and returns its span.
func Hover(f *model.File, offset int, ctx Context) (Markup, text.Span, bool) {
	if f.Kind == model.KindScript {
		m, span := hoverInScript(f, offset, ctx)
		return m, span, len(m) > 0
	}
	m, span := hoverOnParsed(f, offset, ctx)
	if len(m) == 0 && f.Format != nil && f.ReadError == nil {
		m, span = hoverOnTyped(f, offset, ctx)
	}
	return m, span, len(m) > 0
}

// hoverOnTyped finds its place as completion does, for text that is too broken or misspelt to have a place in the format.
func hoverOnTyped(f *model.File, offset int, ctx Context) (Markup, text.Span) {
	c := completer{ctx, cursorAt(f, offset), f}
	if c.cursor == nil || c.word.Len() == 0 {
		return nil, text.Span{}
	}
	word := c.word.In(f.Text)
	if !c.onKey {
		return valueMarkup(c.shape, nil, word, ctx.Target.Version), c.word
	}
	if schema := c.refinedSchema(); schema != nil && schema.Field(word) != nil {
		return fieldMarkup(schema.Field(word)), c.word
	}
	return nil, text.Span{}
}

func hoverOnParsed(f *model.File, offset int, ctx Context) (Markup, text.Span) {
	node := f.Tree().At(offset)
	if node != nil && node.Key != nil && node.Key.Span.Touches(offset) {
		return keyMarkup(f, node, ctx.Target.Version), node.Key.Span
	}
	if handler := handlerOf(f, node); handler != nil {
		return commandMarkup(f, handler), node.Span
	}
	if ref := ReferenceAt(f, offset); ref != nil {
		return markup(resolution(f, ref)), ref.Span
	}
	if node == nil || node.Is(tree.Array|tree.Object) {
		return nil, text.Span{}
	}
	if sidecar := f.Sidecar(); sidecar != nil && sidecar.Schedule != nil && sidecar.Schedule.Node == node {
		return scheduleMarkup(sidecar.Schedule, offset, ctx), node.Span
	}
	if hooks := f.Hooks(); hooks != nil {
		if i := slices.IndexFunc(hooks.Matchers, func(m *model.Matcher) bool { return m.Node == node }); i >= 0 {
			return matcherMarkup(hooks.Matchers[i]), node.Span
		}
	}
	schema, field := f.Format.Schema.At(node)
	if schema != nil && schema.Role == tree.PermissionRole && strings.HasSuffix(node.Text, ")") {
		return permissionMarkup(node, ctx), node.Span
	}
	return valueMarkup(schema, field, node.Text, ctx.Target.Version), node.Span
}

func keyMarkup(f *model.File, member *tree.Node, version antigravity.Version) Markup {
	schema, field := f.Format.Schema.At(member)
	switch event, suggestion := antigravity.EventNamed(member.Name()), suggestEvent(f, member.Name()); {
	case event != nil && f.Kind == model.KindHooks:
		return eventMarkup(event, version)
	case suggestion != nil && schema == nil:
		return append(markup(code(member.Name())+" is not an event. The nearest one is:"), eventMarkup(suggestion, version)...)
	case field != nil:
		return fieldMarkup(field)
	case schema == antigravity.HookSchema:
		return markup(code(member.Name()) + " is the name of a hook. Hooks of different names run in no fixed order.")
	}
	return nil
}

func fieldMarkup(field *tree.Field) Markup {
	var m Markup
	heading := code(field.Name)
	if field.Schema != nil && field.Schema.Kinds != 0 {
		heading += ": " + field.Schema.Expected()
	}
	if field.Missing.Level != 0 {
		heading += ", required"
	}
	m.paragraph(heading)
	m.paragraph(field.Doc)
	if field.Schema != nil {
		m.choices(field.Schema.Enum)
	}
	if field.Default != "" {
		m.paragraph("Default:", field.Default+".")
	}
	if field.Since != "" {
		m.paragraph("From version", field.Since+".")
	}
	return m
}

func (m *Markup) choices(choices []tree.Choice) {
	const mostListed = 12
	for _, c := range choices {
		if len(choices) <= mostListed && c.Value != "" {
			m.item(strings.TrimSuffix(code(c.Value)+": "+c.Doc, ": "))
		}
	}
}

func valueMarkup(schema *tree.Schema, field *tree.Field, value string, version antigravity.Version) Markup {
	if schema == nil {
		return nil
	}
	if schema.Role == tree.MatcherRole && antigravity.MatchesEveryTool(value) {
		return everyToolMarkup()
	}
	if tool := antigravity.ToolNamed(value); tool != nil && (schema.Role == tree.ToolRole || schema.Role == tree.MatcherRole) {
		return toolMarkup(tool)
	}
	if event := antigravity.EventNamed(value); event != nil && schema.Role == tree.EventRole {
		return eventMarkup(event, version)
	}
	for _, action := range antigravity.PermissionActions { // a rule that is still being typed
		if schema.Role == tree.PermissionRole && strings.HasPrefix(value, action.Name+"(") {
			return markup(code(action.Name) + ": " + action.Doc)
		}
	}
	for _, choice := range slices.Concat(schema.Enum, schema.Hints) {
		if choice.Value == value && choice.Doc != "" {
			return markup(code(choice.Value) + ": " + choice.Doc)
		}
	}
	if field != nil && !strings.Contains(value, " ") { // not over prose, where it would be in the way
		return fieldMarkup(field)
	}
	return nil
}

func eventMarkup(e *antigravity.Event, version antigravity.Version) Markup {
	var m Markup
	m.paragraph(code(e.Name)+":", e.Doc)
	var common []string
	for _, field := range antigravity.CommonPayload(version) {
		common = append(common, field.Name)
	}
	m.paragraph("Input, as JSON on standard input:")
	for _, field := range e.OwnPayload(version) {
		m.item(code(field.Name)+":", field.Doc)
	}
	m.item("As for every event:", codeList(common))

	contract := e.Contract(version)
	m.paragraph("Reply, as JSON on standard output, such as", code(contract.Example)+":")
	for _, field := range contract.Reply.Fields {
		if !field.Hidden {
			m.item(code(field.Name)+":", field.Doc)
		}
	}
	if len(contract.Reply.FieldNames()) == 0 {
		m.item("It has no fields.")
	}
	if len(contract.Decisions) > 0 {
		m.paragraph(code(contract.Decides), "is one of:")
		m.choices(contract.Decisions)
	}
	m.paragraph("On failure:")
	m.item("With no output,", contract.Silence+".")
	m.item("With stray text or an unknown field,", contract.Refusal+".")
	m.item("With a non-zero exit status or a timeout,", contract.Failure+".")
	return m
}

func toolMarkup(tool *antigravity.Tool) Markup {
	var m Markup
	m.paragraph(code(tool.Name)+":", cmp.Or(tool.Doc, "A tool whose arguments are not known."))
	if len(tool.Args) > 0 {
		m.paragraph("Arguments (`?` marks an optional one):", codeList(tool.Signature())+".")
	}
	return m
}

func everyToolMarkup() Markup {
	return markup("Matches every tool, such as " + codeList(antigravity.ToolNames(antigravity.Reads, antigravity.Writes, antigravity.Edits)) + " and `run_command`. The script finds which one in `toolCall.name`.")
}

func matcherMarkup(matcher *model.Matcher) Markup {
	const mostListed = 14
	var m Markup
	matchesMCP := slices.ContainsFunc(matcher.Alternatives, func(a model.Alternative) bool { return a.EagerMCP })
	switch n := len(matcher.Tools); {
	case matcher.Invalid != nil:
		return markup("This is not a valid regular expression, so it matches no tool.")
	case n >= len(antigravity.Tools):
		return everyToolMarkup()
	case n == 0 && !matchesMCP:
		return markup("Matches no known tool. A matcher must match a tool's whole name.")
	case n > 0:
		m.paragraph("Matches", text.Count(n, "tool")+", with these arguments in `toolCall.args` (`?` marks an optional one):")
	}
	for _, name := range matcher.Tools[:min(len(matcher.Tools), mostListed)] {
		if tool := antigravity.ToolNamed(name); tool != nil && len(tool.Args) > 0 {
			m.item(code(name)+":", codeList(tool.Signature()))
		} else {
			m.item(code(name))
		}
	}
	if rest := len(matcher.Tools) - mostListed; rest > 0 {
		m.item("and", text.Number(rest), "more")
	}
	if matchesMCP {
		m.paragraph("It can match MCP tools that are loaded eagerly, named `mcp_<server>_<tool>`.")
	}
	return m
}

// commandMarkup says where a handler's command runs, and which files it resolves to.
func commandMarkup(f *model.File, handler *model.Handler) Markup {
	m := markup(fmt.Sprintf("Runs in %s, for at most %s.", code(disk.Display(f.Workspace, f.Dir())), text.Count(int(handler.Timeout.Seconds()), "second")))
	for _, script := range handler.Scripts {
		if script.Path != "" {
			m.paragraph(resolution(f, script))
		}
	}
	return m
}

func resolution(f *model.File, ref *model.Reference) string {
	sentence := code(ref.Written) + " resolves to " + code(disk.Display(f.Workspace, ref.Path))
	if ref.Presence == model.Missing {
		sentence += ", which does not exist"
	}
	return sentence + "."
}

func scheduleMarkup(s *model.Schedule, offset int, ctx Context) Markup {
	var m Markup
	if runs := s.Runs(ctx.Now, 3); len(runs) > 0 {
		m.paragraph(text.Printable(s.English) + ".")
		if s.Zone == "" {
			m.paragraph("Next runs, if Antigravity uses this machine's time zone:")
		} else {
			m.paragraph("Next runs:")
		}
		for _, run := range runs {
			m.item(run.Format("Mon 2 Jan 2006, 15:04 MST"))
		}
	} else {
		m.paragraph("A schedule has five fields: minute, hour, day of the month, month and day of the week.")
	}
	for _, field := range s.Fields {
		if field.Span.Touches(offset) {
			m.paragraph(fmt.Sprintf("This field is the %s, from %d to %d.", field.Name, field.Min, field.Max))
		}
	}
	return m
}
