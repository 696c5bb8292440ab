package hooks

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// layout returns the named hooks that load, and notes all else at the top level: one fault for each kind of mistake.
func (p *parser) layout(root *tree.Node) (named []*tree.Node) {
	last := root.ByName()
	hasEvents := slices.ContainsFunc(root.Members(), func(m *tree.Node) bool { return m.Is(tree.Array) && p.isEvent(m) })
	var faults [model.EventlessHooks + 1][]*tree.Node
	for _, member := range root.Members() {
		kind, isFault := p.faultOf(member)
		if hasEvents && member.Name() == "enabled" && member.Is(tree.Bool) { // it belongs with them
			kind = model.TopLevelEvents
		}
		switch {
		case isFault:
			faults[kind], p.explained[member] = append(faults[kind], member), true
			p.hooks.Discarded = p.hooks.Discarded || !member.Is(tree.Object) && member.Name() != "$schema"
		case member.Is(tree.Object) && last[member.Name()] == member:
			p.nestedHooks(member)
			named = append(named, member)
		}
	}
	for kind, nodes := range faults {
		if len(nodes) > 0 {
			p.hooks.Layout = append(p.hooks.Layout, model.LayoutFault{Kind: model.LayoutKind(kind), Nodes: nodes})
		}
	}
	return named
}

func (p *parser) faultOf(member *tree.Node) (kind model.LayoutKind, isFault bool) {
	switch {
	case member.Is(tree.String | tree.Number | tree.Bool):
		return model.TopLevelScalars, true
	case member.Is(tree.Array) && p.isEvent(member):
		return model.TopLevelEvents, true
	case member.Is(tree.Array):
		return model.TopLevelLists, true
	case p.holdsEvents(member) || slices.ContainsFunc(member.Members(), p.holdsEvents):
		return 0, false
	case antigravity.IsForeignSetting(member.Name()) && len(member.Members()) > 0 && !isSwitch(member):
		return model.ForeignSettings, true
	case !isEntry(member):
		return 0, false
	case p.isEvent(member):
		return model.TopLevelEvents, true
	}
	return model.EventlessHooks, true
}

func (p *parser) nestedHooks(hook *tree.Node) {
	var nested []*tree.Node
	for _, member := range hook.Members() {
		if antigravity.EventNamed(member.Name()) == nil && p.holdsEvents(member) {
			nested, p.explained[member] = append(nested, member), true
		}
	}
	if len(nested) > 0 {
		p.hooks.Layout = append(p.hooks.Layout, model.LayoutFault{Kind: model.NestedHooks, Nodes: nested})
	}
}

// isSwitch reports whether a hook only turns its global duplicate on or off.
func isSwitch(hook *tree.Node) bool { return len(hook.Items) == 1 && hook.GetFold("enabled") != nil }

// isEntry reports whether an object has the keys of a handler or a group.
func isEntry(node *tree.Node) bool {
	return node.GetFold("command") != nil || node.GetFold("script") != nil || node.GetFold("event") != nil ||
		node.GetFold("hooks").Is(tree.Array)
}

func (p *parser) holdsEvents(node *tree.Node) bool {
	return slices.ContainsFunc(node.Members(), p.isEvent)
}

// isEvent reports whether a member's key is an event here or in another product, or a typo for one.
func (p *parser) isEvent(member *tree.Node) bool {
	if antigravity.EventNamed(member.Name()) != nil || slices.Contains(p.Target.KnownEvents, member.Name()) {
		return true
	}
	return member.Is(tree.Array|tree.Object) && p.guess(member.Name()) != guess{}
}

func (p *parser) mayBeNewEvent(member *tree.Node) bool {
	return member.Is(tree.Array) && (len(member.Items) == 0 || member.Items[0].Is(tree.Object))
}

// guess is the event that a key was meant as.
type guess struct {
	event       *antigravity.Event
	unambiguous bool
	foreign     *antigravity.ForeignEvent
}

// mostGuesses bounds the keys of one file that are compared with every event's name, and the unknown events reported.
const mostGuesses = 2000

func (p *parser) guess(key string) guess {
	if event := antigravity.EventNamed(key); event != nil {
		return guess{event: event, unambiguous: true}
	}
	g, ok := p.guesses[key]
	if !ok && len(p.guesses) < mostGuesses {
		g = guessEvent(key)
		p.guesses[key] = g
	}
	return g
}

func guessEvent(key string) guess {
	if foreign := antigravity.ForeignEventNamed(key); foreign != nil {
		return guess{event: foreign.Ours, foreign: foreign}
	}
	nearest, unambiguous := text.Nearest(key, antigravity.EventNames())
	if described := antigravity.EventDescribedBy(key); described != nil && described.Name != nearest {
		return guess{event: described}
	}
	return guess{event: antigravity.EventNamed(nearest), unambiguous: unambiguous}
}
