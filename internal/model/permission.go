package model

import (
	"path/filepath"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Settings is one of Antigravity's own settings files: the CLI's, the user's config.json, or a project's.
type Settings struct {
	ListsAt        []string // the keys that lead to the permission lists
	Permissions    []*Permission
	MisplacedLists []*tree.Node // members that are or hold permission lists, where none is read

	Sidecars, Plugins map[string]*tree.Node // config.json's entries
}

// Settings returns the file's settings, or nil for another kind.
func (f *File) Settings() *Settings {
	settings, _ := f.Content.(*Settings)
	return settings
}

// SidecarEntry returns a sidecar's entry in config.json, or nil. manifest is that of its plugin, if any.
func (s *Settings) SidecarEntry(sidecar *Sidecar, manifest *File) *tree.Node {
	if entry := s.Sidecars[sidecar.ID]; entry != nil || manifest == nil {
		return entry
	}
	return s.Sidecars[manifest.Tree().Get("name").Str()+"/"+sidecar.Name] // no source says whether the id holds the folder or the name
}

// EnablesPlugin reports whether the plugin in a folder is on, by config.json or else by its manifest.
func (s *Settings) EnablesPlugin(dir string, manifest *File) bool {
	if enabled, ok := s.Plugins[filepath.Base(dir)].Get("enabled").Boolean(); ok {
		return enabled
	}
	return !manifest.Tree().Get("disabled").True()
}

// Permissions returns the rules in a settings file, or a sidecar's grants.
func (f *File) Permissions() []*Permission {
	switch content := f.Content.(type) {
	case *Settings:
		return content.Permissions
	case *Sidecar:
		return content.Grants
	}
	return nil
}

// Permission is a rule written as action(target).
type Permission struct {
	Node     *tree.Node
	List     string // "allow", "ask" or "deny"; a sidecar's grants allow
	Name     string // the action as written
	Action   *antigravity.PermissionAction
	Target   string // trimmed
	TargetAt int    // where it starts in Node.Text
	Formed   bool   // it has both brackets, and nothing after them

	RegexFault   *Message
	OverriddenBy *Permission // a stronger rule of the file that matches all that this one does
}

// Dropped reports whether Antigravity cannot read the rule.
func (p *Permission) Dropped() bool { return !p.Formed || p.Action == nil || p.Target == "" }

// TargetSpan returns the source of Target.
func (p *Permission) TargetSpan() text.Span { return p.Node.Sub(p.TargetAt, p.TargetAt+len(p.Target)) }

// SetTarget returns the edit that puts s for Target.
func (p *Permission) SetTarget(s string) text.Edit {
	return p.Node.Replace(p.TargetAt, p.TargetAt+len(p.Target), s)
}

// HostOf splits the target of a URL rule into its host, with any port, and its path.
func HostOf(target string) (name, path string) {
	if _, rest, found := strings.Cut(target, "://"); found {
		target = rest
	}
	name, path, _ = strings.Cut(target, "/")
	return name, path
}
