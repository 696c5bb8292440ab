package hook

import (
	"cmp"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var hookEntryMisnested = hookRule("hook-entry-misnested", "group under an event that takes handlers, or the reverse", lint.Error, func(p *lint.Pass) {
	r, canMove := rearrangerFor(p.Doc)
	for _, list := range p.Hooks().Events {
		if len(list.Misnested) == 0 {
			continue
		}
		f, name := lint.Finding{Span: list.Node.Key.Inner()}, text.Quote(list.Node.Name())
		if list.Event.Grouped {
			f.Message = "a handler under " + name + ` is not inside a "hooks" list, so it never runs`
			f.Help = `write {"matcher": "TOOL", "hooks": [HANDLER]}`
			if canMove {
				f.Fixes = groupHandlers(r, list.Misnested)
			}
			reportInHook(p, list.Hook, f)
			continue
		}
		f.Message = antigravity.DiscardsHooks.After(name + ` cannot hold a "hooks" group`)
		f.Help = `only PreToolUse and PostToolUse take {"matcher", "hooks"} groups; list the handlers directly`
		if canMove {
			f.Fixes = ungroupHandlers(r, list.Misnested)
		}
		p.Report(f)
	}
})

func groupHandlers(r rearranger, handlers []*tree.Node) []lint.Fix {
	fix := lint.Fix{Title: "Put each handler in a group", Safe: true}
	for _, handler := range handlers {
		matcher := handler.GetFold("matcher")
		fix.Safe = fix.Safe && matcher != nil // else it would start to run for every tool
		for _, mistake := range antigravity.GroupSchema.Mistakes {
			if mistake.Suggestion == "matcher" {
				matcher = cmp.Or(matcher, handler.GetFold(mistake.Written))
			}
		}
		pattern := `"*"`
		if matcher != nil {
			pattern = matcher.Span.In(r.src)
		}
		fix.Edits = append(fix.Edits, text.Edit{Span: handler.Span, New: r.grouped(handler, matcher, pattern, r.slotOf(handler))})
	}
	return []lint.Fix{fix}
}

func ungroupHandlers(r rearranger, groups []*tree.Node) []lint.Fix {
	fix := lint.Fix{Title: "Replace each group with its handlers", Safe: true}
	var empty []*tree.Node
	for _, group := range groups {
		handlers, at := group.GetFold("hooks"), r.slotOf(group)
		for _, member := range group.Items { // anything else in it is lost
			fix.Safe = fix.Safe && (member == handlers || member == group.GetFold("matcher") && antigravity.MatchesEveryTool(member.Text))
		}
		switch {
		case !handlers.Is(tree.Array | tree.Null):
			fix.Edits = append(fix.Edits, text.Edit{Span: group.Span, New: handlers.Span.In(r.src)})
		case len(handlers.Items) == 0:
			empty = append(empty, group)
		default:
			fix.Edits = append(fix.Edits, text.Edit{Span: group.Span, New: at.join(r.moved(at, handlers.Items...))})
		}
	}
	fix.Edits = append(fix.Edits, removeItems(empty)...)
	return []lint.Fix{fix}
}
