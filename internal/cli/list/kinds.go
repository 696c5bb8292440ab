package list

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// kindName returns "" for a file that Antigravity has no interest in.
func kindName(kind model.Kind) string {
	switch kind {
	case model.KindMisplaced:
		return "file"
	case model.KindHooks:
		return "hook"
	case model.KindSkill:
		return "skill"
	case model.KindRule:
		return "rule"
	case model.KindInstructions:
		return "instructions"
	case model.KindWorkflow:
		return "workflow"
	case model.KindAgent:
		return "agent"
	case model.KindSidecar:
		return "sidecar"
	case model.KindPlugin:
		return "plugin"
	case model.KindMCP:
		return "server"
	case model.KindRegistry:
		return "registry"
	case model.KindCLISettings, model.KindUserConfig, model.KindProject, model.KindRepoConfig:
		return "settings"
	}
	return ""
}

// describe adds the items of one file.
func (b *builder) describe(r *session.Result) {
	f, first := r.File, len(b.items)
	kind := kindName(f.Kind)
	if kind == "" {
		return
	}
	switch {
	case f.Hooks() != nil:
		b.hooks(f)
	case f.Servers() != nil:
		b.servers(f)
	default:
		b.single(r, b.add(f, kind, b.nameOf(f)))
	}
	whole := fileVerdict(r)
	if hooks := f.Hooks(); hooks != nil && hooks.Discarded && whole.status != Skipped {
		whole = skipped(antigravity.DiscardsHooks.After("the file is not laid out as named hooks, events and handlers"))
	} else if servers := f.Servers(); servers != nil && len(servers.Unwrapped) > 0 {
		whole = skipped(`the servers are not inside "mcpServers"`)
	}
	if len(b.items) == first && whole.status != "" {
		b.add(f, kind, b.nameOf(f))
	}
	for _, item := range b.items[first:] {
		if whole.status == Skipped {
			item.Status = Loads // the file's reason comes before the item's own
		}
		item.lower(whole)
	}
}

func (b *builder) nameOf(f *model.File) string {
	switch {
	case f.Kind.Is(model.KindMisplaced | model.KindRepoConfig), f.Misplaced != nil, f.Kind == model.KindRegistry && f.Dir() != f.Root && f.Dir() != f.Plugin:
		return b.show(f.Path)
	case f.Kind == model.KindWorkflow:
		return "/" + strings.TrimSuffix(filepath.Base(f.Path), ".md")
	case f.Kind.Is(model.KindSkill|model.KindAgent|model.KindPlugin) && f.Name != "":
		return f.Name
	}
	return model.ItemNames(f.Path)[0]
}

// single completes the item of a file that is one thing.
func (b *builder) single(r *session.Result, item *Item) {
	switch f := r.File; {
	case f.ReadError != nil:
	case f.Kind == model.KindSkill:
		describeSkill(item, f)
	case f.Rule() != nil:
		describeRule(item, f)
	case f.Kind == model.KindWorkflow:
		item.Detail = "deprecated"
	case f.Kind == model.KindAgent:
		item.lower(agentVerdict(f, r.Target))
	case f.Kind == model.KindSidecar:
		b.sidecar(item, f)
	case f.Kind == model.KindPlugin && !b.config.EnablesPlugin(f.Plugin, f):
		item.lower(verdict{Off, "disabled by its manifest, or in config.json"})
	case f.Kind == model.KindRegistry:
		b.registry(item, f)
	case f.Settings() != nil:
		b.settings(item, f)
	}
}

func describeSkill(item *Item, f *model.File) {
	noModel, noSlash := f.Tree().Get("disable-model-invocation").True(), f.Tree().Get("disable-slash-command").True()
	switch {
	case noModel && noSlash:
		item.Detail = "nothing can invoke it"
	case noModel:
		item.Detail = "only as a slash command"
	case noSlash:
		item.Detail = "only when the agent chooses it"
	case f.Tree().Get("description").Str() == "":
		item.Detail = "has no description to be chosen by"
	}
}

func describeRule(item *Item, f *model.File) {
	rule := f.Rule()
	switch rule.Trigger {
	case antigravity.AlwaysOn:
		item.Detail = "always on"
	case antigravity.OnGlob:
		if item.Detail = "for files that match " + text.Quote(rule.Globs.Str()); rule.Globs.Str() == "" {
			item.Detail = "has no string of globs to apply to"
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

func agentVerdict(f *model.File, target *antigravity.Target) (v verdict) {
	if slices.Contains(antigravity.ReservedAgentNames, f.Name) {
		return skipped("the name is reserved for a built-in agent")
	}
	for _, tool := range f.Tree().Get("tools").Elements() {
		name := tool.Str()
		switch {
		case slices.Contains(antigravity.AgentTools, name), slices.Contains(target.KnownTools, name):
		case antigravity.ForeignToolNamed(name) != nil, slices.ContainsFunc(antigravity.RefusedAgentTools, func(m tree.Mistake) bool { return m.Written == name }):
			return skipped("it fails when it starts, since it cannot have the tool " + text.Quote(name))
		case !strings.HasPrefix(name, antigravity.EagerMCPPrefix) && v.status == "":
			v = verdict{Unsure, "it fails when it starts unless there is a tool named " + text.Quote(name)}
		}
	}
	return v
}

// lastOfName maps each name to the member that counts, where a later one replaces an earlier.
func lastOfName(object *tree.Node) map[string]*tree.Node {
	last := map[string]*tree.Node{}
	for _, m := range object.Members() {
		last[m.Name()] = m
	}
	return last
}

func (b *builder) hooks(f *model.File) {
	hooks, last := f.Hooks(), lastOfName(f.Tree())
	items := map[*model.Hook]*Item{}
	for _, hook := range hooks.Named {
		items[hook] = b.add(f, "hook", hook.Name)
	}
	for _, h := range hooks.Handlers {
		item, event := items[h.Hook], Event{Name: h.Event.Name}
		if h.Matcher != nil {
			event.Matcher = text.Mask(text.Shorten(h.Matcher.Node.Text, 200))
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
		case len(item.Events) == 0:
			item.lower(skipped(cmp.Or(item.Detail, "it has no handler under any event"))).Detail = ""
		case !hook.Enabled:
			item.lower(verdict{Off, `"enabled" is false`})
		}
	}
	for _, fault := range hooks.Layout {
		if fault.Kind != model.NestedHooks || hooks.HookOf(fault.Nodes[0]) == nil {
			b.add(f, "hook", fault.Nodes[0].Name()).lower(skipped("it is not a named hook that holds events"))
		}
	}
}

func (b *builder) registry(item *Item, f *model.File) {
	r := f.Registry()
	item.Detail = "adds " + text.Count(len(slices.DeleteFunc(slices.Clone(f.Declared), func(a model.DeclaredPath) bool { return a.Excluded })), "path")
	for i, s := range slices.Concat(r.Entries, r.Inherits) {
		var v verdict
		switch {
		case s.Refused:
			v = skipped("it leaves the repository")
		case s.Presence == model.Missing:
			v = skipped("it does not exist")
		case s.Path == "":
			v = verdict{Unsure, "~, variables and network paths are not known to work here"}
		case i >= len(r.Entries) && s.IsDir():
			v = skipped(`"inherits" takes a file, not a folder`)
		case s.Empty:
			v = skipped("there is nothing to load at its top level")
		default:
			continue
		}
		b.add(f, "registry", item.Name+": "+s.Written).lower(v)
	}
}

func (b *builder) settings(item *Item, f *model.File) {
	live := map[string]int{}
	rules := permission.RulesOf(f, permission.System{Version: antigravity.Newest})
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
		b.add(f, "permission", rule.List+" "+text.Quote(rule.Node.Text)).lower(skipped(reason))
	}
	if len(live) > 0 {
		item.Detail = fmt.Sprintf("permission rules: %d allow, %d ask, %d deny", live["allow"], live["ask"], live["deny"])
	}
	for _, m := range f.Settings().MisplacedLists {
		b.add(f, "permission", m.Name()).lower(skipped("in " + item.Name + " the lists belong under " + text.Quote(strings.Join(f.Settings().ListsAt, "."))))
	}
	if f.Tree().Get("hooks") != nil {
		b.add(f, "hook", "hooks").lower(skipped("hooks are never read from " + item.Name))
	}
}
