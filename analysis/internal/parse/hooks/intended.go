package hooks

import (
	"cmp"
	"slices"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// findIntended lists every command that the file's author meant to run on an event, however the file is laid out.
// Their scripts are read even so, or fixing the layout would leave a guard that looks well and does nothing.
func (p *parser) findIntended() {
	known := map[*tree.Node]*model.Handler{}
	for _, h := range p.hooks.All() {
		known[h.Command] = h
	}
	p.hooks.Intended = p.hooks.All()
	if !p.hooks.Discarded && len(p.hooks.Layout) == 0 && len(p.hooks.Short) == 0 && len(p.hooks.Events) > 0 &&
		!slices.ContainsFunc(p.hooks.Events, func(list *model.EventList) bool { return list.Event == nil }) {
		return
	}
	var walk func(*tree.Node, model.Handler)
	walk = func(node *tree.Node, h model.Handler) {
		if !p.readContext(node, &h) {
			return
		}
		if h.Node, h.Command = node, commandIn(node); h.Command != nil && h.Event != nil && known[h.Command] == nil {
			p.hooks.Intended = append(p.hooks.Intended, &h)
		}
		for _, item := range node.Items {
			if h.Command == nil {
				walk(item, h)
			}
		}
	}
	if root := p.Tree(); root != nil {
		walk(root, model.Handler{Hook: &model.Hook{Node: root, Enabled: true}})
	}
}

// commandIn returns the command of something that is, or stands for, a handler.
func commandIn(node *tree.Node) *tree.Node {
	if node.Is(tree.String) && node.Text != "" && (node.Key == nil || antigravity.EventNamed(node.Name()) != nil) {
		return node
	}
	for _, key := range []string{"command", "script", "run"} {
		if command := node.GetFold(key); command.Is(tree.String) && command.Text != "" {
			return command
		}
	}
	return nil
}

// readContext notes the hook, event and matcher that a node gives to the handlers in it.
// It reports false for another product's event that stands beside Antigravity's, or has no counterpart.
func (p *parser) readContext(node *tree.Node, h *model.Handler) bool {
	for _, name := range []string{node.GetFold("event").Str(), node.GetFold("trigger").Str(), node.Name()} {
		g := p.guess(name)
		if g.foreign != nil && (g.event == nil || slices.ContainsFunc(p.hooks.All(), func(h *model.Handler) bool { return h.Event == g.event })) {
			return false
		}
		h.Event = cmp.Or(h.Event, g.event)
		if g.event != nil && node.Name() == name { // a hook's own name may read like an event
			h.Event = g.event
		}
	}
	if enabled := node.GetFold("enabled"); node.Is(tree.Object) && node.Key != nil && h.Event == nil || enabled.Is(tree.Bool) {
		h.Hook = &model.Hook{Name: cmp.Or(node.Name(), h.Hook.Name), Node: node, Enabled: !enabled.Is(tree.Bool) || enabled.True()}
	}
	if pattern := cmp.Or(node.GetFold("matcher"), node.GetFold("tool")); pattern.Is(tree.String) && !antigravity.MatchesEveryTool(pattern.Text) {
		matcher, _ := p.matchers.Parse(pattern.Text)
		matcher.Node, h.Matcher = pattern, &matcher
	}
	return true
}
