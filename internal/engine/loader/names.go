package loader

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// nameKey is a name, with the plugin or folder in which it must be unique.
type nameKey struct {
	kind         model.Kind
	plugin, near string
	name         string
}

// groups returns the files of some kinds that nothing has stopped, by their key and in the order of their paths.
func (l *load) groups(kinds model.Kind, keyOf func(*file) (nameKey, bool)) map[nameKey][]*file {
	groups := map[nameKey][]*file{}
	for _, f := range l.files {
		if !f.Kind.Is(kinds) || f.name == "" || f.out.Items[0].Stopped() {
			continue
		}
		if key, ok := keyOf(f); ok {
			groups[key] = append(groups[key], f)
		}
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	}
	return groups
}

// sessionKey is the name under which a file competes in this session. A plugin's skills and agents have names of their own.
func sessionKey(f *file) (nameKey, bool) {
	key := nameKey{kind: f.Kind, name: f.name}
	if f.Kind != model.KindPlugin {
		key.plugin = f.Plugin
	}
	return key, f.out.Active()
}

// nearKey is narrower: to replace a skill of the user's or of a parent folder is no mistake, but to have two in one place is.
func nearKey(f *file) (nameKey, bool) {
	key, _ := sessionKey(f)
	switch {
	case key.plugin != "", f.Scope == model.Global:
	case f.Scope == model.NotInstalled:
		key.near = filepath.Dir(f.Dir())
	default:
		key.near = f.Workspace
	}
	return key, true
}

// precedence is higher for the skill or agent that wins a name. Evidence: official, the discovery and skills pages.
func (l *load) precedence(f *file) int {
	switch {
	case f.Kind == model.KindPlugin:
		return 0 // no source says which is dropped
	case f.Scope != model.Global && f.Root == l.personal:
		return 4
	case f.Scope != model.Global:
		return 3
	case l.isOnlyTheCLIs(f):
		return 5
	case disk.Contains(filepath.Join(l.Home, ".agents"), f.Path):
		return 1
	}
	return 2
}

func (l *load) isOnlyTheCLIs(f *file) bool {
	place := antigravity.UserPlaceOf(l.Home, f.Path)
	return place != nil && place.Only == antigravity.CLI
}

// applyClashes settles the files of some kinds that have one name.
func (l *load) applyClashes(kinds model.Kind) {
	for _, group := range l.groups(kinds, nearKey) {
		noteDuplicates(group)
	}
	for _, group := range l.groups(kinds, sessionKey) {
		slices.SortStableFunc(group, func(a, b *file) int { return l.precedence(b) - l.precedence(a) })
		tie := func(other *file) Verdict {
			return Verdict{Status: Unsure, Reason: l.Show(other.Path) + " has the same name, and only one of them loads", By: other.Path}
		}
		for _, f := range group[1:] {
			if best := group[0]; l.precedence(f) < l.precedence(best) {
				f.lower(Verdict{Status: Skipped, Reason: l.Show(best.Path) + " has the same name, and wins", By: best.Path})
			} else {
				f.lower(tie(best))
				best.lower(tie(f))
			}
		}
	}
}

func noteDuplicates(group []*file) {
	if len(group) < 2 {
		return
	}
	paths := make([]string, len(group))
	for i, f := range group {
		paths[i], f.out.Duplicates = f.Path, paths
	}
}

// applyCommands gives a slash command to the skill of that name, rather than to the workflow. Evidence: official.
func (l *load) applyCommands() {
	workflows := l.groups(model.KindWorkflow, nearKey)
	if len(workflows) == 0 {
		return
	}
	skills := l.groups(model.KindSkill, func(f *file) (nameKey, bool) {
		return nameKey{name: "/" + f.name}, f.out.Active() && f.Plugin == "" && !f.noCommand
	})
	for _, folder := range workflows { // a workflow's name is its folder
		noteDuplicates(folder)
		for _, f := range folder {
			if takers := skills[nameKey{name: f.items[0].Name}]; len(takers) > 0 && f.out.Active() {
				f.lower(Verdict{Status: Skipped, Reason: "the skill of the same name takes its command", By: takers[0].Path})
			}
		}
	}
}

// eachItem visits the items of the files of one kind and scope that count in this session.
func (l *load) eachItem(kind model.Kind, scope model.Scope, visit func(*file, *Item)) {
	for _, f := range l.files {
		if f.Kind == kind && f.Scope == scope && f.out.Active() {
			for i := range f.out.Items {
				visit(f, &f.out.Items[i])
			}
		}
	}
}

// applyHookSwitches lets a workspace turn off a global hook by its name. Evidence: measured on CLI 1.5.19.
func (l *load) applyHookSwitches() {
	switches := map[string]string{}
	l.eachItem(model.KindHooks, model.Workspace, func(f *file, hook *Item) {
		if hook.Status == Off {
			switches[hook.Name] = f.Path
		}
	})
	l.eachItem(model.KindHooks, model.Global, func(_ *file, hook *Item) {
		if by := switches[hook.Name]; by != "" {
			hook.lower(Verdict{Status: Off, Reason: l.Show(by) + " turns off the hook of this name", By: by, Chosen: true})
		}
	})
}

// applyServerNames doubts a workspace's server that is named like a global one. Evidence: official, the server that
// is already running keeps the name; in the one measured run, that was the global one.
func (l *load) applyServerNames() {
	global := map[string]string{}
	l.eachItem(model.KindMCP, model.Global, func(f *file, server *Item) {
		if server.Active() {
			global[server.Name] = f.Path
		}
	})
	l.eachItem(model.KindMCP, model.Workspace, func(_ *file, server *Item) {
		if by := global[server.Name]; by != "" {
			server.lower(unsure("a global server in " + l.Show(by) + " has the same name, and probably keeps it"))
			server.By = by
		}
	})
}
