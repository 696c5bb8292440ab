package ide

import (
	"maps"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// In a hook's script, the word at the cursor is swapped for a marker, and the script is read again. Where the marker turns up
// in a handler's trace says what belongs there, whatever the language, and through whatever variables and functions.
const marker = "aglintcursor"

// completeInScript offers the payload's fields, the values that they take, and the keys and values of a reply.
func completeInScript(f *model.File, offset int, ctx Context) []Item {
	word := wordAround(f.Text, offset)
	before, after := f.Text[:word.Start], f.Text[word.End:]
	for _, draft := range drafts(before, after) {
		var items []Item
		for _, trace := range ctx.Draft(draft).Traces() {
			items = slices.Concat(items, fieldsAtMarker(trace, ctx.Target.Version), valuesAtMarker(trace, ctx.Target.Version), replyAtMarker(trace, ctx.Target.Version))
		}
		if len(items) > 0 {
			return distinct(items, word)
		}
	}
	return nil
}

// hoverInScript explains a word that completion would offer in its place.
func hoverInScript(f *model.File, offset int, ctx Context) (Markup, text.Span) {
	word := wordAround(f.Text, offset)
	if word.Len() == 0 {
		return nil, word
	}
	items := completeInScript(f, offset, ctx)
	if i := slices.IndexFunc(items, func(item Item) bool { return strings.EqualFold(item.Label, word.In(f.Text)) }); i >= 0 {
		return items[i].Doc, word
	}
	return nil, word
}

func wordAround(src string, offset int) text.Span {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	return text.Span{Start: len(strings.TrimRight(src[:offset], letters)), End: len(src) - len(strings.TrimLeft(src[offset:], letters))}
}

// drafts returns the script with the marker in it: as it is, then with what a half-typed line may still lack.
func drafts(before, after string) []string {
	line, end := before[strings.LastIndexByte(before, '\n')+1:], strings.IndexAny(after+"\n", "\r\n")
	rest, below := after[:end], after[end:]
	closers := unclosed(line + rest)
	rest += closers
	all := []string{before + marker + after}
	if closers != "" {
		all = append(all, before+marker+rest+below)
	}
	// A key with no value yet.
	if lead := strings.TrimRight(line, "\"' \t"); lead == "" || strings.ContainsAny(lead[len(lead)-1:], "{,;") {
		key, next := marker, rest
		if strings.IndexAny(rest, `"'`) == 0 {
			key, next = marker+rest[:1], rest[1:]
		}
		all = append(all, before+key+": 0"+next+below, before+key+" = 0"+next+below)
	}
	// A condition with no body yet, in Python and in PowerShell.
	if first, _, _ := strings.Cut(strings.TrimSpace(line), " "); first == "if" || first == "elif" {
		all = append(all, before+marker+strings.TrimSuffix(rest, ":")+": pass"+below, before+marker+rest+" {}"+below)
	}
	return all
}

// unclosed returns the quote and the brackets that would close those which a line leaves open.
func unclosed(line string) string {
	var open []byte
	for _, c := range []byte(line) {
		last := len(open) - 1
		switch i := strings.IndexByte(`([{"'`, c); {
		case last >= 0 && open[last] == c:
			open = open[:last]
		case last >= 0 && (open[last] == '"' || open[last] == '\''):
		case i >= 0:
			open = append(open, `)]}"'`[i])
		}
	}
	slices.Reverse(open)
	return string(open)
}

// distinct drops what an earlier handler offered already, and makes each item replace the word.
func distinct(items []Item, word text.Span) []Item {
	var kept []Item
	for _, item := range items {
		if !slices.ContainsFunc(kept, func(k Item) bool { return k.Label == item.Label }) {
			item.Span, item.Snippet = word, literal(item.Label)
			kept = append(kept, item)
		}
	}
	return kept
}

func fieldsAtMarker(trace *model.Trace, version antigravity.Version) (items []Item) {
	for _, read := range trace.Fields {
		if read.In != model.InPayload || !strings.Contains(read.Path, marker) {
			continue
		}
		switch read.Path {
		case marker:
			for _, field := range slices.Concat(trace.Event.OwnPayload(version), antigravity.CommonPayload(version)) {
				items = append(items, payloadItem(field.Name, field.Kind, field.Doc))
			}
		case "toolCall." + marker:
			items = append(items, payloadItem("name", tree.String, "The tool that the agent calls."), payloadItem("args", tree.Object, "The tool's arguments."))
			if version >= antigravity.CallIDSince {
				items = append(items, payloadItem("id", tree.String, "The call's id."))
			}
		case antigravity.ToolArgsField + "." + marker:
			items = append(items, argumentItems(trace.Tools)...)
		}
	}
	return items
}

func payloadItem(name string, kind tree.Kind, doc string) Item {
	field := &tree.Field{Name: name, Schema: &tree.Schema{Kinds: kind}, Doc: doc}
	return Item{Label: name, Kind: KeyItem, Detail: field.Schema.Expected(), Doc: fieldMarkup(field)}
}

// argumentItems offers the arguments of these tools, first those that guards look at.
func argumentItems(tools []string) []Item {
	args, owners := map[string]antigravity.Arg{}, map[string][]string{}
	for _, name := range tools {
		if tool := antigravity.ToolNamed(name); tool != nil {
			for _, arg := range tool.Args {
				args[arg.Name], owners[arg.Name] = arg, append(owners[arg.Name], name)
			}
		}
	}
	var first, others []Item
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if item := payloadItem(name, args[name].Kind, "An argument of "+codeList(owners[name])+"."); args[name].Role != 0 {
			first = append(first, item)
		} else {
			others = append(others, item)
		}
	}
	return append(first, others...)
}

func valuesAtMarker(trace *model.Trace, version antigravity.Version) (items []Item) {
	for _, test := range trace.Comparisons {
		if test.In != model.InPayload || !strings.Contains(test.Value, marker) {
			continue
		}
		switch test.Path {
		case antigravity.ToolNameField:
			for _, name := range trace.Tools {
				if tool := antigravity.ToolNamed(name); tool != nil {
					items = append(items, Item{Label: name, Kind: ToolItem, Doc: toolMarkup(tool)})
				}
			}
		case "terminationReason":
			for _, reason := range antigravity.TerminationReasons {
				doc := markup(code(reason) + " is a reason for which the agent's loop ends. A normal end is " + code(antigravity.TerminationReasons[0]) + ".")
				items = append(items, Item{Label: reason, Kind: ValueItem, Doc: doc})
			}
		case "hookEventName":
			items = append(items, Item{Label: trace.Event.Name, Kind: EventItem, Doc: eventMarkup(trace.Event, version)})
		}
	}
	return items
}

func replyAtMarker(trace *model.Trace, version antigravity.Version) (items []Item) {
	contract := trace.Event.Contract(version)
	for _, printed := range trace.Prints {
		reply := strings.ReplaceAll(printed.Text, model.UnknownText, "0")
		at := strings.Index(reply, marker)
		if at < 0 {
			continue
		}
		switch node := tree.ParseJSON(reply).Root.At(at); {
		case node == nil || node.Key == nil:
		case node.Name() == marker:
			items = append(items, replyKeys(contract.Reply, node.Parent)...)
		case node.Name() == contract.Decides && node.Parent.Parent == nil:
			for _, choice := range contract.Decisions {
				if choice.Value != "" {
					items = append(items, Item{Label: choice.Value, Kind: ValueItem, Doc: markup(code(choice.Value) + ": " + choice.Doc)})
				}
			}
		}
	}
	return items
}

// replyKeys offers the fields that an object of a reply still lacks.
func replyKeys(reply *tree.Schema, object *tree.Node) (items []Item) {
	schema, _ := reply.At(object)
	if schema == nil {
		return nil
	}
	for i := range schema.Fields {
		if field := &schema.Fields[i]; !field.Hidden && object.Get(field.Name) == nil {
			items = append(items, Item{Label: field.Name, Kind: KeyItem, Doc: fieldMarkup(field)})
		}
	}
	return items
}
