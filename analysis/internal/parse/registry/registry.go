// Package registry parses the files that make Antigravity load more paths: skills.json and its like,
// and a repository's .gemini/config.json.
package registry

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Parse builds the model of a registry, and declares what it loads.
func Parse(f *model.File, env *model.Env) {
	root := f.Tree()
	r := &model.Registry{Holds: kindHeld(f.Path), Exclude: strs(root.Get("exclude"))}
	f.Content = r
	f.DropCommentKeys()
	excuseLockFile(f)
	loader := NewLoader(f, env, r.Holds, bases(f, env))
	loader.hidden = filterNames(r.Exclude)
	for _, entry := range root.Get("entries").Elements() {
		if s := loader.source(entry); s != nil {
			s.Refused = s.Outside && f.Scope == model.Workspace && f.Plugin == "" &&
				r.Holds.Is(model.KindSkill|model.KindPlugin) && env.Target.Version >= antigravity.RegistryConfinedSince
			r.Entries = append(r.Entries, s)
		}
	}
	loader.Load(r.Entries)
	for _, entry := range root.Get("inherits").Elements() {
		if s := loader.source(entry); s != nil {
			if r.Inherits = append(r.Inherits, s); s.Exists() && !s.IsDir() {
				loader.declare(s.Path, model.KindRegistry)
			}
		}
	}
}

// excuseLockFile leaves one note on a file that only shares the name: skill installers keep their records in a skills.json.
func excuseLockFile(f *model.File) {
	root := f.Tree()
	if root.Get("entries") != nil || root.Get("inherits") != nil || slices.ContainsFunc(f.SchemaErrors, func(p tree.SchemaError) bool { return p.Suggestion != "" }) {
		return
	}
	for _, p := range f.SchemaErrors {
		if p.Kind == tree.UnknownKey && len(p.Node.Items) > 0 && p.Node.Items[0].Is(tree.Object) && p.Node.Items[0].Get("path") == nil {
			p.Consequence.Level, p.Help = tree.Note, `this looks like another tool's file; Antigravity's lists its folders under "entries"`
			f.SchemaErrors = []tree.SchemaError{p}
			return
		}
	}
}

// kindHeld goes by the name, which for an inherited file may be one such as team-skills.json.
func kindHeld(path string) model.Kind {
	name := strings.ToLower(filepath.Base(path))
	for _, row := range [...]struct {
		word string
		kind model.Kind
	}{
		{"skill", model.KindSkill}, {"rule", model.KindRule}, {"workflow", model.KindWorkflow},
		{"plugin", model.KindPlugin}, {"sidecar", model.KindSidecar}, {"agent", model.KindAgent},
	} {
		if strings.Contains(name, row.word) {
			return row.kind
		}
	}
	return 0
}

// bases returns the folders that a relative path is tried from, in order.
func bases(f *model.File, env *model.Env) []string {
	dir := f.Dir()
	var all []string
	switch {
	case slices.Contains(antigravity.RootNames, filepath.Base(dir)):
		all = []string{filepath.Dir(dir), f.Repo}
	case dir == f.Plugin, dir == filepath.Join(env.Home, filepath.FromSlash(antigravity.GlobalRoot)):
		all = []string{dir}
	default: // inherited from elsewhere, for which no source gives the base
		all = []string{f.Workspace, f.Repo, dir}
	}
	return slices.Compact(slices.DeleteFunc(all, func(base string) bool { return base == "" }))
}

func strs(array *tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(array.Elements()), func(n *tree.Node) bool { return !n.Is(tree.String) })
}

func (l *Loader) source(entry *tree.Node) *model.Source {
	s := l.Source(entry.Get("path"))
	if s != nil {
		s.IncludeOnly, s.Exclude = strs(entry.Get("include_only")), strs(entry.Get("exclude"))
	}
	return s
}

// ParseRepoConfig declares the personal customization folders that a repository names. With {user} in the
// path those are everyone's, since whoever checks the repository checks it for the team.
func ParseRepoConfig(f *model.File, env *model.Env) {
	node := f.Tree().Get("personal_customization_dir")
	if !filepath.IsLocal(node.Str()) {
		return
	}
	top := filepath.Dir(f.Dir())
	users := []string{""}
	if strings.Contains(node.Text, "{user}") {
		users = usersWithFolders(env.FS, top, node.Text)
	} else {
		ref := &model.Reference{Span: node.Inner(), Written: node.Text, Rewrite: node.Set}
		ref.Resolve(env.FS, top)
		f.References = append(f.References, ref)
	}
	for _, user := range users {
		if root := model.PersonalRoot(f.Path, node.Text, user); root != "" && env.FS.Stat(root).IsDir() && !leaves(top, root) {
			f.Declared = append(f.Declared, model.DeclaredPath{Path: root})
		}
	}
}

func usersWithFolders(files model.FS, top, pattern string) []string {
	const longest = 1 << 10
	if len(pattern) > longest {
		return nil
	}
	before, after, _ := strings.Cut(pattern, "{user}")
	parent, prefix := filepath.Split(before)
	suffix, _, _ := strings.Cut(after, "/")
	var users []string
	for _, name := range files.List(filepath.Join(top, parent)) {
		rest, starts := strings.CutPrefix(name, prefix)
		if user, ends := strings.CutSuffix(rest, suffix); starts && ends {
			users = append(users, user)
		}
	}
	return users
}
