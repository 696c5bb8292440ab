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
	f.Problems = slices.DeleteFunc(f.Problems, func(p tree.Problem) bool {
		return p.Kind == tree.WrongType && p.Node.Is(tree.String) && p.Node.Parent == root && p.Shape.Items != nil && p.Shape.Items.Kinds == tree.String
	})
	for i, p := range f.Problems {
		if p.Kind == tree.WrongValue && p.Meant == "" && p.Node == root.Get("model") {
			f.Problems[i].Meant = antigravity.TierOfModel(p.Node.Text)
		}
	}
	adopted := map[string]bool{}
	for _, key := range []string{"skills", "plugins", "rules", "agents", "hooks"} {
		for _, item := range root.Get(key).Elements() {
			if !item.Is(tree.String) || item.Text == "" {
				continue
			}
			ref := &model.Reference{Span: item.Inner(), Written: item.Text, Rewrite: item.Set}
			resolve(ref, env, f.Dir(), filepath.Dir(f.Real), f.Workspace, f.Plugin)
			agent.Listed, f.References = append(agent.Listed, model.Listed{Reference: ref, Key: key}), append(f.References, ref)
			if ref.Exists() && !adopted[ref.Path] && mayAdopt(f, ref.Path) {
				adopted[ref.Path], f.Adoptions = true, append(f.Adoptions, adoptions(env.FS, key, ref)...)
			}
		}
	}
	for _, item := range markdown.Items(nil, f) {
		addLink(f, env, item)
	}
}

// mayAdopt keeps a workspace's agent from having files elsewhere on the machine read and shown.
func mayAdopt(f *model.File, path string) bool {
	return f.Scope == model.Global || disk.Contains(f.Workspace, path) || f.Repo != "" && disk.Contains(f.Repo, path)
}

// adoptions returns what a listed path makes Antigravity load. Rules are left out: a listed one always
// applies, so it is not known to need a trigger.
func adoptions(files model.FS, key string, ref *model.Reference) []model.Adoption {
	one := func(path string, kind model.Kind) []model.Adoption { return []model.Adoption{{Path: path, Kind: kind}} }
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
func skillsIn(files model.FS, dir string) []model.Adoption {
	if own := disk.Child(dir, skillFile); files.Stat(own).Exists() {
		return []model.Adoption{{Path: own, Kind: model.KindSkill}}
	}
	var all []model.Adoption
	for _, name := range files.List(dir) {
		all = append(all, model.Adoption{Path: filepath.Join(dir, name, skillFile), Kind: model.KindSkill})
	}
	return all
}
