package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func (s summarizer) skill(item *Item) {
	f := s.file
	noModel, noSlash := f.Tree().Get("disable-model-invocation").True(), f.Tree().Get("disable-slash-command").True()
	s.noCommand = noSlash
	switch {
	case noModel && noSlash:
		item.Detail = "nothing can invoke it"
	case noModel:
		item.Detail = "only as a slash command"
	case noSlash:
		item.Detail = "only when the agent chooses it"
	case f.Tree().Get("description").Str() == "":
		item.Detail = "has no description, so the agent cannot choose it"
	}
}

func describeRule(item *Item, rule *model.Rule) {
	switch rule.Trigger {
	case antigravity.AlwaysOn:
		item.Detail = "always on"
	case antigravity.OnGlob:
		if item.Detail = "for files that match " + text.Quote(rule.Globs.Str()); rule.Globs.Str() == "" {
			item.Detail = "applies to no file"
		}
	case antigravity.ModelDecision:
		item.Detail = "when the agent finds it relevant"
	case antigravity.Manual:
		item.Detail = "when you mention it"
	default:
		item.lower(skipped(`it has no valid "trigger"`))
	}
	if rule.CutAt > 0 {
		item.Detail += ", cut at " + text.Number(antigravity.MaxRuleSize) + " bytes"
	}
}

func agentVerdict(f *model.File, target *antigravity.Target) (v Verdict) {
	if slices.Contains(antigravity.ReservedAgentNames, f.Name) {
		return skipped("the name is reserved for a built-in agent")
	}
	for _, tool := range f.Tree().Get("tools").Elements() {
		name := tool.Str()
		switch {
		case slices.Contains(antigravity.AgentTools, name), slices.Contains(target.KnownTools, name):
		case antigravity.ForeignToolNamed(name) != nil, slices.ContainsFunc(antigravity.RefusedAgentTools, func(m tree.Mistake) bool { return m.Written == name }):
			return skipped("it fails when it starts, since it cannot have the tool " + text.Quote(name))
		case !strings.HasPrefix(name, antigravity.EagerMCPPrefix) && v.Status == "":
			v = unsure("it fails when it starts unless there is a tool named " + text.Quote(name))
		}
	}
	return v
}

func (s summarizer) hooks() {
	hooks, last := s.file.Hooks(), s.file.Tree().ByName()
	s.items = make([]Item, 0, len(hooks.Named)) // so that the items do not move
	items := map[*model.Hook]*Item{}
	for _, hook := range hooks.Named {
		items[hook] = s.add("hook", hook.Name)
	}
	for _, h := range hooks.Handlers {
		item, event := items[h.Hook], Event{Name: h.Event.Name}
		if h.Matcher != nil {
			event.Matcher = h.Matcher.Node.Text
		}
		if n := len(item.Events); n == 0 || item.Events[n-1] != event {
			item.Events = append(item.Events, event)
		}
	}
	for _, list := range hooks.Events {
		if list.Event == nil {
			items[list.Hook].Detail = text.Quote(list.Node.Name()) + " is not a known event"
		}
	}
	for _, h := range hooks.Misnested {
		items[h.Hook].Detail = "a handler under " + h.Event.Name + " is nested wrongly, and never runs"
	}
	for hook, item := range items {
		switch {
		case last[hook.Name] != hook.Node:
			item.lower(skipped("a later hook of the same name replaces it"))
		case !hook.Enabled:
			item.lower(off(`"enabled" is false`))
		case len(item.Events) == 0:
			item.lower(skipped(cmp.Or(item.Detail, "it has no handler under any event")))
			item.Detail = ""
		}
	}
	for _, fault := range hooks.Layout {
		if fault.Kind != model.NestedHooks || hooks.HookOf(fault.Nodes[0]) == nil {
			s.add("hook", fault.Nodes[0].Name()).lower(skipped("it is not a named hook that holds events"))
		}
	}
}

// settings adds the file, and an item for each part of it that does nothing.
func (s summarizer) settings() {
	f, name := s.file, s.addFile().Name
	s.plugins, s.sidecars = map[string]bool{}, map[string]bool{}
	for folder, entry := range f.Settings().Plugins {
		if enabled, isSet := entry.Get("enabled").Boolean(); isSet {
			s.plugins[folder] = enabled
		}
	}
	for id, entry := range f.Settings().Sidecars {
		s.sidecars[id] = entry.Get("enabled").True()
	}
	live := map[string]int{}
	rules := permission.RulesOf(f, permission.SystemOf(s.target))
	winners := permission.Overridden(rules)
	for _, rule := range rules {
		var reason string
		switch {
		case rule.Invalid():
			reason = "it is not a valid action(target)"
		case winners[rule] != nil:
			reason = fmt.Sprintf("%s under %q beats it", text.Quote(winners[rule].Node.Text), winners[rule].List)
		default:
			live[rule.List]++
			continue
		}
		s.add("permission", rule.List+" "+text.Quote(rule.Node.Text)).lower(skipped(reason))
	}
	if len(live) > 0 {
		s.items[0].Detail = fmt.Sprintf("permission rules: %d allow, %d ask, %d deny", live["allow"], live["ask"], live["deny"])
	}
	for _, m := range f.Settings().MisplacedLists {
		s.add("permission", m.Name()).lower(skipped("in " + name + " the lists belong under " + text.Quote(strings.Join(f.Settings().ListsAt, "."))))
	}
	if f.Tree().Get("hooks") != nil {
		s.add("hook", "hooks").lower(skipped("hooks are never read from " + name))
	}
}
