package hook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var hookLayoutInvalid = hookRule("hook-layout-invalid", "hooks.json is not arranged as named hooks that hold events", lint.Error, checkHookLayout)

const hookLayoutExample = `write {"NAME": {"PreToolUse": [{"matcher": "TOOL", "hooks": [{"command": "…"}]}], "Stop": [{"command": "…"}]}}`

// layoutFixer writes the findings and fixes for one file's layout.
type layoutFixer struct {
	*lint.Pass
	rearranger
	canMove bool
	names   takenNames
}

func checkHookLayout(p *lint.Pass) {
	if len(p.Hooks().Layout) == 0 {
		return
	}
	m := layoutFixer{Pass: p, names: topLevelNames(p)}
	m.rearranger, m.canMove = rearrangerFor(p.Doc)
	for _, fault := range p.Hooks().Layout {
		// After a syntax error, a lost bracket may be all that is wrong with the layout.
		if p.Doc.Broken() && fault.Kind != model.TopLevelScalars {
			continue
		}
		f := m.finding(fault)
		const mostRelated = 8
		for _, other := range fault.Nodes[:min(len(fault.Nodes), mostRelated)] {
			if span := other.Key.Inner(); span != f.Span {
				f.Related = append(f.Related, lint.Related{Span: span, Message: "the same goes for " + text.Quote(other.Name())})
			}
		}
		if !m.canMove {
			f.Fixes = nil
		}
		p.Report(f)
	}
}

func (m *layoutFixer) finding(fault model.LayoutFault) lint.Finding {
	first := fault.Nodes[0]
	f := lint.Finding{Span: first.Key.Inner()}
	switch name := text.Quote(first.Name()); fault.Kind {
	case model.TopLevelEvents:
		return m.topLevelEvents(fault.Nodes)
	case model.TopLevelScalars:
		return m.topLevelScalars(fault.Nodes)
	case model.NestedHooks:
		return m.nestedHooks(fault.Nodes)
	case model.TopLevelLists:
		f.Message, f.Help = antigravity.DiscardsHooks.After(name+" is a list instead of a named hook"), hookLayoutExample
	case model.ForeignSettings:
		return foreignSettings(fault.Nodes)
	case model.EventlessHooks:
		f.Message, f.Help, f.Fixes = "the hook "+name+" has no event as a key, so it never runs", hookLayoutExample, m.putUnderEvents(fault.Nodes)
	}
	return f
}

// foreignSettings has a fix only for settings that are safe to lose. The others are the only record of what the author forbids or needs.
func foreignSettings(members []*tree.Node) lint.Finding {
	spare := slices.DeleteFunc(slices.Clone(members), mustMove)
	first := members[max(slices.IndexFunc(members, mustMove), 0)]
	f := lint.Finding{
		Severity: lint.Warning, Span: first.Key.Inner(), Message: text.Quote(first.Name()) + " is another tool's setting, so it has no effect here",
		Help: cmp.Or(antigravity.HomeOfSetting(first.Name()), "hooks.json holds only hooks"),
	}
	if len(spare) > 0 {
		f.Fixes = lint.UnsafeFix("Remove "+namesOf(spare), removeItems(spare)...)
	}
	return f
}

func mustMove(setting *tree.Node) bool {
	if setting.Name() == "permissions" || setting.Name() == "tools" {
		return slices.ContainsFunc([]string{"deny", "ask", "exclude", "core"}, func(key string) bool { return len(setting.Get(key).Elements()) > 0 })
	}
	return antigravity.HomeOfSetting(setting.Name()) != ""
}

func namesOf(members []*tree.Node) string { return fewOf(members, (*tree.Node).Name) }

// fewOf quotes the names of the first items, and counts the rest.
func fewOf[T any](items []T, name func(T) string) string {
	const most = 4
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, text.Quote(name(item)))
	}
	if len(items) > most {
		names = append(names, text.Number(len(items)-most)+" more")
	}
	return text.List(names, "and")
}

func (m *layoutFixer) topLevelEvents(members []*tree.Node) lint.Finding {
	first := members[max(slices.IndexFunc(members, func(n *tree.Node) bool { return !n.Is(tree.Bool) }), 0)]
	f := lint.Finding{Span: first.Key.Inner(), Help: fmt.Sprintf(`put the events inside a named hook: {"NAME": {%s: […]}}`, text.Quote(first.Name()))}
	if f.Message = "the event " + text.Quote(first.Name()) + " is not inside a named hook"; m.Hooks().Discarded {
		f.Message = antigravity.DiscardsHooks.After(f.Message)
	} else {
		f.Message += ", so its handler never runs"
	}
	name, at := m.names.free("main"), m.slotOf(members[0])
	wrapped := at.enclose(tree.QuoteJSON(name)+": {", "}", m.moved(at.deeper(), members...)...)
	f.Fixes = lint.UnsafeFix("Put the events in a hook named "+text.Quote(name), append(removeItems(members[1:]), text.Edit{Span: members[0].Whole(), New: wrapped})...)
	return f
}

func (m *layoutFixer) topLevelScalars(members []*tree.Node) lint.Finding {
	f := lint.Finding{Help: "every top-level key is a hook's name; none is reserved for a description, a version or a schema"}
	first := members[0]
	if i := slices.IndexFunc(members, func(n *tree.Node) bool { return n.Name() != "$schema" }); i >= 0 {
		first = members[i]
		f.Message = antigravity.DiscardsHooks.After(text.Quote(first.Name()) + " is not a hook")
	} else {
		f.Severity, f.Message = lint.Warning, `"$schema" is not a hook, so Antigravity probably discards the whole file`
		f.Help = "remove it, and give the schema in the editor's settings"
	}
	f.Span = first.Key.Inner()
	switch {
	case slices.ContainsFunc(members, isCommandKey):
		f.Help = hookLayoutExample
	case slices.ContainsFunc(members, turnsHooksOff):
		f.Help = `to turn hooks off, put "enabled": false inside each of them`
	default:
		f.Fixes = lint.UnsafeFix("Remove "+namesOf(members), removeItems(members)...)
	}
	return f
}

// isCommandKey reports whether a member may hold a handler's command, which no fix should delete.
func isCommandKey(member *tree.Node) bool {
	key := strings.ToLower(member.Name())
	return member.Is(tree.String) && (slices.Contains([]string{"command", "script", "cmd", "run"}, key) || namesEvent(key) || eventLikeKey().MatchString(member.Name()))
}

var eventLikeKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:pre|post|on|before|after)[-_A-Z]`) })

func namesEvent(name string) bool {
	return antigravity.EventDescribedBy(name) != nil || antigravity.ForeignEventNamed(name) != nil
}

func turnsHooksOff(member *tree.Node) bool {
	return member.Name() == "enabled" && !member.True() || member.Name() == "disableAllHooks" && member.True()
}

func (m *layoutFixer) nestedHooks(members []*tree.Node) lint.Finding {
	first, outer := members[0], members[0].Parent
	f := lint.Finding{
		Span:    first.Key.Inner(),
		Message: fmt.Sprintf("%s is nested inside the hook %s, so nothing in it runs", text.Quote(first.Name()), text.Quote(outer.Name())),
	}
	if first.Name() == "hooks" || first.Name() == "events" {
		f.Help = "events go straight inside the named hook"
		at := m.slotOf(first)
		f.Fixes = lint.UnsafeFix("Move the events up one level", text.Edit{Span: first.Whole(), New: at.join(m.moved(at, first.Items...))})
		return f
	}
	f.Help = "named hooks go at the top level, with no wrapper around them"
	at := m.slotOf(outer)
	if len(members) == len(outer.Items) && at.lead == "" {
		at = m.slotOf(first)
	}
	lifted := m.moved(at, members...)
	for i, member := range members {
		if name := m.names.free(member.Name()); name != member.Name() {
			lifted[i] = tree.QuoteJSON(name) + lifted[i][member.Key.Span.Len():]
		}
	}
	edits := []text.Edit{{Span: outer.Whole(), New: at.join(lifted)}}
	if len(members) < len(outer.Items) {
		edits = append(removeItems(members), text.Insert(outer.Span.End, at.join(slices.Insert(lifted, 0, ""))))
	}
	f.Fixes = lint.UnsafeFix("Move "+namesOf(members)+" to the top level", edits...)
	return f
}

// putUnderEvents fixes hooks of the form {"event": "Stop", "command": "…"}.
func (m *layoutFixer) putUnderEvents(hooks []*tree.Node) []lint.Fix {
	var edits []text.Edit
	for _, hook := range hooks {
		if event := hook.GetFold("event"); namesEvent(event.Str()) && hook.GetFold("enabled") == nil {
			at := m.slotOf(hook)
			list := at.deeper().enclose(tree.QuoteJSON(event.Text)+": [", "]", m.without(hook, event, at.deeper().deeper()))
			edits = append(edits, text.Edit{Span: hook.Span, New: at.enclose("{", "}", list)})
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return lint.UnsafeFix("Make the event a key", edits...)
}

var hookNameRepeated = hookRule("hook-name-repeated", "two hooks in one file have the same name", lint.Error, func(p *lint.Pass) {
	if len(p.Hooks().Repeated) == 0 {
		return
	}
	names := topLevelNames(p)
	for _, problem := range p.Hooks().Repeated {
		f := shared.SchemaFinding(p, problem)
		f.Message = "a later hook is also named " + text.Quote(problem.Node.Name()) + ", so Antigravity drops this one"
		f.Help = "rename one of them, or merge their events"
		if f.Fixes == nil && !p.Doc.Broken() { // an identical copy is removed instead
			name := names.free(problem.Node.Name())
			f.Fixes = lint.UnsafeFix("Rename it to "+text.Quote(name), problem.Node.Key.Set(name))
		}
		p.Report(f)
	}
})

// takenNames counts how often each top-level key was taken, by the file or by a fix.
type takenNames map[string]int

func topLevelNames(p *lint.Pass) takenNames {
	names := takenNames{}
	for _, member := range p.Tree().Members() {
		names[member.Name()] = 1
	}
	return names
}

// free takes a key that nothing else has.
func (names takenNames) free(wanted string) string {
	name := wanted
	for names[name] > 0 {
		names[wanted]++
		name = fmt.Sprintf("%s-%d", wanted, names[wanted])
	}
	names[name] = 1
	return name
}
