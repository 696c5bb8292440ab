package hook

import (
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/convert"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var hookEventUnknown = hookRule("hook-event-unknown", "event is misspelt, another tool's, or unknown", lint.Error, checkHookEvents)

func checkHookEvents(p *lint.Pass) {
	lists := slices.DeleteFunc(slices.Clone(p.Hooks().Events), func(list *model.EventList) bool {
		return list.Event != nil && (list.Node.Name() == list.Event.Name || list.Winner != list.Node)
	})
	type claim struct {
		hook  *model.Hook
		event *antigravity.Event
	}
	claimed, merges := map[claim]bool{}, mergeEventLists(p.Doc, lists)
	for _, list := range lists {
		f := unknownEvent(list)
		if isOverridden(list) {
			f.Fixes = merges[list]
		} else if list.Suggestion != nil {
			// Renaming two keys to one name is only a step on the way to merging them.
			f.Fixes = renameEvent(p.Doc, list, list.Unambiguous && !claimed[claim{list.Hook, list.Suggestion}] && !mayDiscardOnceRead(list))
			claimed[claim{list.Hook, list.Suggestion}] = true
		}
		reportInHook(p, list.Hook, f)
	}
}

// isOverridden reports whether another member of the hook holds the event that a list is meant for.
func isOverridden(list *model.EventList) bool { return list.Winner != nil && list.Winner != list.Node }

// mayDiscardOnceRead reports whether a dropped list has entries that would spoil the whole file under the right name.
func mayDiscardOnceRead(list *model.EventList) bool {
	return list.Event == nil && !list.Suggestion.Grouped &&
		slices.ContainsFunc(list.Node.Elements(), func(entry *tree.Node) bool { return entry.GetFold("command") == nil })
}

func unknownEvent(list *model.EventList) lint.Finding {
	const neverRun = ", so these hooks never run"
	f, name := lint.Finding{Span: list.Node.Key.Inner()}, text.Quote(list.Node.Name())
	switch foreign := list.Foreign; {
	case list.Event != nil:
		f.Message = fmt.Sprintf("%s is not the documented spelling of the event %q", name, list.Event.Name)
		f.Help = fmt.Sprintf("write %q: Antigravity ignores case here today, but does not promise to", list.Event.Name)
	case foreign != nil && foreign.Ours == nil:
		f.Severity, f.Message = lint.Warning, fmt.Sprintf("%s is a %s event%s", name, foreign.Product, neverRun)
		f.Help = "Antigravity has nothing like it; its events are " + text.List(antigravity.EventNames(), "and")
	case foreign != nil:
		f.Message = fmt.Sprintf("%s is a %s event%s", name, foreign.Product, neverRun)
		f.Help = fmt.Sprintf("in Antigravity it is %q", foreign.Ours.Name)
		if foreign.Matcher != "" {
			f.Help += fmt.Sprintf(", with the matcher %q", foreign.Matcher)
		} else if foreign.Caveat != "" {
			f.Help += "; " + foreign.Caveat
		}
	case list.Suggestion != nil:
		f.Message, f.Help = name+" is not a hook event"+neverRun, fmt.Sprintf("did you mean %q?", list.Suggestion.Name)
	default:
		f.Severity, f.Message = lint.Warning, name+" is not a known hook event, so these hooks probably never run"
		f.Help = "the events are " + text.List(antigravity.EventNames(), "and") + "; if this one is new, list it under known.events in .aglint.yaml"
	}
	return f
}

// needsGroup reports whether an entry is a handler of an event whose name implies a matcher.
func needsGroup(list *model.EventList, entry *tree.Node) bool {
	return list.Foreign != nil && list.Foreign.Matcher != "" && entry.GetFold("command") != nil
}

func renameEvent(doc *tree.Doc, list *model.EventList, safe bool) []lint.Fix {
	if needsGroup(list, list.Node) { // a lone handler, which would lose its matcher
		return nil
	}
	r, canMove := rearrangerFor(doc)
	edits := []text.Edit{list.Node.Key.Set(list.Suggestion.Name)}
	for _, entry := range list.Node.Elements() {
		if !needsGroup(list, entry) {
			continue
		} else if !canMove {
			return nil
		}
		edits = append(edits, text.Edit{Span: entry.Span, New: r.grouped(entry, nil, tree.QuoteJSON(list.Foreign.Matcher), r.slotOf(entry))})
	}
	rename := lint.Fix{Title: "Change to " + text.Quote(list.Suggestion.Name), Safe: safe, Edits: edits}
	if converted := convert.Pasted(list.Node); len(converted) > 0 {
		return append(lint.UnsafeFix(rename.Title+", and convert what it holds", slices.Concat(edits, converted)...), rename)
	}
	return []lint.Fix{rename}
}

// mergeEventLists returns a fix for each overridden list. Those with one winner share it, so that they keep their order.
func mergeEventLists(doc *tree.Doc, lists []*model.EventList) map[*model.EventList][]lint.Fix {
	const mostAtOnce = 32
	r, canMove := rearrangerFor(doc)
	byWinner := map[*tree.Node][]*model.EventList{}
	for _, list := range lists {
		if canMove && isOverridden(list) && list.Node.Is(tree.Array|tree.Null) && list.Winner.Is(tree.Array|tree.Null) && len(byWinner[list.Winner]) < mostAtOnce {
			byWinner[list.Winner] = append(byWinner[list.Winner], list)
		}
	}
	fixes := map[*model.EventList][]lint.Fix{}
	for winner, losers := range byWinner {
		title, edits := r.merge(losers, winner)
		for _, list := range losers {
			fixes[list] = lint.UnsafeFix(title, edits...)
		}
	}
	return fixes
}

// merge removes some lists and puts their entries into another, in file order.
func (r rearranger) merge(lists []*model.EventList, winner *tree.Node) (title string, edits []text.Edit) {
	at := r.slotOf(winner)
	var before, after []string
	var removed []*tree.Node
	for _, list := range lists {
		side := &after
		if removed = append(removed, list.Node); list.Node.Span.Start < winner.Span.Start {
			side = &before
		}
		for _, entry := range list.Node.Items {
			if needsGroup(list, entry) {
				*side = append(*side, r.grouped(entry, nil, tree.QuoteJSON(list.Foreign.Matcher), at.deeper()))
			} else {
				*side = append(*side, r.moved(at.deeper(), entry)...)
			}
		}
	}
	if edits = removeItems(removed); len(before)+len(after) > 0 {
		entries := slices.Concat(before, r.moved(at.deeper(), winner.Items...), after)
		edits = append(edits, text.Edit{Span: winner.Span, New: at.enclose("[", "]", entries...)})
	}
	return "Merge " + namesOf(removed) + " into " + text.Quote(winner.Name()), edits
}

var hookEventRepeated = hookRule("hook-event-repeated", "event appears twice in one hook", lint.Error, func(p *lint.Pass) {
	lists := slices.DeleteFunc(slices.Clone(p.Hooks().Events), func(list *model.EventList) bool { return list.Event == nil || !isOverridden(list) })
	merges := mergeEventLists(p.Doc, lists)
	for _, list := range lists {
		f := lint.Finding{
			Span:    list.Node.Key.Inner(),
			Message: fmt.Sprintf("%s appears again in this hook, so Antigravity drops this list", text.Quote(list.Node.Name())),
			Help:    "put all the entries in one list",
			Related: []lint.Related{{Span: list.Winner.Key.Inner(), Message: "only this one is kept"}},
			Fixes:   merges[list],
		}
		if f.Fixes != nil && list.Node.Span.In(p.Text) == list.Winner.Span.In(p.Text) {
			f.Fixes = lint.SafeFix("Remove the identical copy", p.Doc.Remove(list.Node))
		}
		reportInHook(p, list.Hook, f)
	}
})
