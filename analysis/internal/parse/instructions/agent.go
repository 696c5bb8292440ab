package instructions

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/syntax/markdown"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// ParseAgent fills in the model of a custom agent.
func ParseAgent(f *model.File, env *model.Env) {
	root, agent := f.Tree(), &model.Agent{}
	f.Content, f.Name = agent, strings.TrimSpace(root.Get("name").Str())
	// A string where a list of strings belongs has a rule of its own, which can split it.
	f.SchemaErrors = slices.DeleteFunc(f.SchemaErrors, func(p tree.SchemaError) bool {
		return p.Kind == tree.WrongType && p.Node.Is(tree.String) && p.Node.Parent == root && p.Schema.Items != nil && p.Schema.Items.Kinds == tree.String
	})
	for i, p := range f.SchemaErrors {
		if p.Kind == tree.WrongValue && p.Suggestion == "" && p.Node == root.Get("model") {
			f.SchemaErrors[i].Suggestion = antigravity.TierOfModel(p.Node.Text)
		}
	}
	declared := map[string]bool{}
	for _, key := range []string{"skills", "plugins", "rules", "agents", "hooks"} {
		for _, item := range root.Get(key).Elements() {
			if !item.Is(tree.String) || item.Text == "" {
				continue
			}
			ref := &model.Reference{Span: item.Inner(), Written: item.Text, Rewrite: item.Set}
			resolve(ref, env, f.Dir(), filepath.Dir(f.Real), f.Workspace, f.Plugin)
			agent.Listed, f.References = append(agent.Listed, model.Listed{Reference: ref, Key: key}), append(f.References, ref)
			if ref.Exists() && !declared[ref.Path] && mayDeclare(f, ref.Path) {
				declared[ref.Path], f.Declared = true, append(f.Declared, declaredPaths(env.FS, key, ref)...)
			}
		}
	}
	for _, item := range markdown.Items(f) {
		addLink(f, env, item)
	}
}

// mayDeclare keeps a workspace's agent from having files elsewhere on the machine read and shown.
func mayDeclare(f *model.File, path string) bool {
	return f.Scope == model.Global || disk.Contains(f.Workspace, path) || f.Repo != "" && disk.Contains(f.Repo, path)
}

// declaredPaths returns what a listed path makes Antigravity load. Rules are left out: a listed one always
// applies, so it is not known to need a trigger.
func declaredPaths(files model.FS, key string, ref *model.Reference) []model.DeclaredPath {
	one := func(path string, kind model.Kind) []model.DeclaredPath {
		return []model.DeclaredPath{{Path: path, Kind: kind}}
	}
	switch isDir := ref.IsDir(); {
	case key == "hooks" && filepath.Ext(ref.Path) == ".json":
		return one(ref.Path, model.KindHooks)
	case key == "agents" && filepath.Ext(ref.Path) == ".md":
		return one(ref.Path, model.KindAgent)
	case key == "agents" && isDir:
		return one(disk.Child(ref.Path, "agent.md"), model.KindAgent)
	case key == "plugins" && isDir:
		return one(ref.Path, model.KindPlugin)
	case key == "skills" && filepath.Base(ref.Path) == skillFile:
		return one(ref.Path, model.KindSkill)
	case key == "skills" && isDir:
		return skillsIn(files, ref.Path)
	}
	return nil
}

const skillFile = "SKILL.md"

// skillsIn takes a folder for one skill, or else for a folder of them.
func skillsIn(files model.FS, dir string) []model.DeclaredPath {
	if own := disk.Child(dir, skillFile); files.Stat(own).Exists() {
		return []model.DeclaredPath{{Path: own, Kind: model.KindSkill}}
	}
	var all []model.DeclaredPath
	for _, name := range files.List(dir) {
		all = append(all, model.DeclaredPath{Path: filepath.Join(dir, name, skillFile), Kind: model.KindSkill})
	}
	return all
}
