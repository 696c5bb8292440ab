package rules

import (
	"fmt"

	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/text"
	"github.com/aglint/aglint/internal/tree"
)

var hookEventUnknown = hookRule("hook-event-unknown", "event is misspelt, another tool's, or unknown", lint.Error, checkHookEvents)

func checkHookEvents(p *lint.Pass) {
	type claim struct {
		hook  *model.Hook
		event *host.Event
	}
	claimed := map[claim]bool{}
	for _, list := range p.Hooks().Events {
		if list.Event != nil && (list.Node.Name() == list.Event.Name || list.Winner != list.Node) {
			continue
		}
		f := unknownEvent(list)
		if list.Meant != nil {
			// Renaming two keys to one name is only a step on the way to merging them.
			f.Fixes = moveToEvent(p.Doc, list, list.Sure && !claimed[claim{list.Hook, list.Meant}])
			claimed[claim{list.Hook, list.Meant}] = true
		}
		reportInHook(p, list.Hook, f)
	}
}

func unknownEvent(list *model.EventList) lint.Finding {
	const neverRun = ", so these hooks never run"
	f, name := lint.Finding{Span: list.Node.Key.Inner()}, text.Quote(list.Node.Name())
	switch foreign := list.Foreign; {
	case list.Event != nil:
		f.Message = fmt.Sprintf("%s is not the documented spelling of the event %q", name, list.Event.Name)
		f.Help = fmt.Sprintf("write %q: the loader was seen to ignore case, but nothing promises that", list.Event.Name)
	case foreign != nil && foreign.Ours == nil:
		f.Severity, f.Message = lint.Warning, fmt.Sprintf("%s is a %s event that Antigravity does not have%s", name, foreign.Product, neverRun)
		f.Help = "it has no counterpart; the events are " + text.List(host.EventNames(), "and")
	case foreign != nil:
		f.Message = fmt.Sprintf("%s is a %s event, not one of Antigravity's%s", name, foreign.Product, neverRun)
		f.Help = fmt.Sprintf("the counterpart is %q", foreign.Ours.Name)
		if foreign.Matcher != "" {
			f.Help += fmt.Sprintf(", with the matcher %q", foreign.Matcher)
		} else if foreign.Caveat != "" {
			f.Help += "; " + foreign.Caveat
		}
	case list.Meant != nil:
		f.Message, f.Help = name+" is not a hook event"+neverRun, fmt.Sprintf("did you mean %q?", list.Meant.Name)
	default:
		f.Severity, f.Message = lint.Warning, name+" is not a known hook event, and Antigravity drops those that it does not know"
		f.Help = "the events are " + text.List(host.EventNames(), "and") + "; if this one is new, list it under known.events in .aglint.yaml"
	}
	return f
}

// moveToEvent puts a list under the event that it was meant for: by renaming it, or else by merging it into the list there.
func moveToEvent(doc *tree.Doc, list *model.EventList, safe bool) []lint.Fix {
	r, canMove := rearrangerFor(doc)
	needsGroup := func(entry *tree.Node) bool {
		return list.Foreign != nil && list.Foreign.Matcher != "" && entry.GetFold("command") != nil
	}
	write := func(entry *tree.Node, to slot) string {
		if needsGroup(entry) {
			return r.grouped(entry, nil, tree.QuoteJSON(list.Foreign.Matcher), to)
		}
		return r.moved(to, entry)[0]
	}
	if list.Winner != nil && list.Winner != list.Node {
		if !canMove || !list.Node.Is(tree.Array|tree.Null) || !list.Winner.Is(tree.Array|tree.Null) {
			return nil
		}
		return lint.UnsafeFix("Merge it into "+text.Quote(list.Winner.Name()), r.merge(list.Node, list.Winner, write)...)
	}
	edits := []text.Edit{list.Node.Key.Set(list.Meant.Name)}
	if needsGroup(list.Node) { // a lone handler, which would lose its matcher
		return nil
	}
	for _, entry := range list.Node.Elements() {
		if needsGroup(entry) && !canMove {
			return nil
		} else if needsGroup(entry) {
			edits = append(edits, text.Edit{Span: entry.Span, New: write(entry, r.slotOf(entry))})
		}
	}
	return []lint.Fix{{Title: "Change to " + text.Quote(list.Meant.Name), Safe: safe, Edits: edits}}
}

var hookEventRepeated = hookRule("hook-event-repeated", "event appears twice in one hook", lint.Error, func(p *lint.Pass) {
	for _, list := range p.Hooks().Events {
		if list.Event == nil || list.Winner == list.Node {
			continue
		}
		f := lint.Finding{
			Span:    list.Node.Key.Inner(),
			Message: fmt.Sprintf("%s appears again in this hook, so Antigravity drops this list", text.Quote(list.Node.Name())),
			Help:    "put all the entries in one list",
			Related: []lint.Related{{Span: list.Winner.Key.Inner(), Message: "only this one is kept"}},
			Fixes:   moveToEvent(p.Doc, list, false),
		}
		if f.Fixes != nil && list.Node.Span.In(p.Text) == list.Winner.Span.In(p.Text) {
			f.Fixes = lint.SafeFix("Remove the identical copy", p.Doc.Remove(list.Node))
		}
		reportInHook(p, list.Hook, f)
	}
})
