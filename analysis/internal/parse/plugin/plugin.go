// Package plugin parses plugin.json.
package plugin

import (
	"cmp"
	"image/png"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/parse/registry"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Parse builds the model of a manifest, and declares its extra skills.
func Parse(f *model.File, env *model.Env) {
	root, m, dir := f.Tree(), &model.Manifest{}, cmp.Or(f.Plugin, f.Dir())
	f.Content, f.Name = m, cmp.Or(root.Get("name").Str(), filepath.Base(dir))
	f.DropCommentKeys()
	softenDeclared(f, env.FS, dir)

	loader := registry.NewLoader(f, env, model.KindSkill, []string{dir})
	skills := root.Get("skills")
	for _, node := range append([]*tree.Node{skills}, skills.Elements()...) {
		if s := loader.Source(node); s != nil {
			s.Refused = s.Outside // an installed copy has nothing around it
			m.Skills = append(m.Skills, s)
		}
	}
	loader.Load(m.Skills)

	if logo := root.Get("logo"); filepath.IsLocal(logo.Str()) && !strings.ContainsAny(logo.Text, `:\`) {
		m.Logo = &model.Reference{Span: logo.Inner(), Written: logo.Text, Rewrite: logo.Set}
		m.Logo.Resolve(env.FS, dir)
		if f.References = append(f.References, m.Logo); strings.EqualFold(filepath.Ext(logo.Text), ".png") {
			image, _ := env.FS.Read(m.Logo.Path)                    // one that cannot be read has no size to check
			header, _ := png.DecodeConfig(strings.NewReader(image)) // nor has another format
			m.LogoSize = [2]int{header.Width, header.Height}
		}
	}
}

// softenDeclared makes a note of a key for another tool, when Antigravity finds that component anyway.
func softenDeclared(f *model.File, files model.FS, dir string) {
	for _, component := range antigravity.PluginComponents {
		declared := f.Tree().Get(component.Key)
		if declared == nil || !files.Stat(filepath.Join(dir, component.Place)).Exists() && (len(declared.Items) > 0 || declared.IsText()) {
			continue
		}
		for i := range f.SchemaErrors {
			if p := &f.SchemaErrors[i]; p.Kind == tree.UnknownKey && p.Node == declared {
				p.Consequence.Level = tree.Note
			}
		}
	}
}

// ParseAuth finds the credentials that a plugin's auth.json writes out, where a placeholder belongs.
func ParseAuth(f *model.File, _ *model.Env) {
	const shortest = 16
	for _, provider := range f.Tree().Get("providers").Members() {
		for _, variable := range provider.Get("env").Members() {
			value := variable.Str()
			if len(text.Tokens(value)) > 0 || text.IsSecretName(variable.Name()) && len(value) >= shortest && !strings.Contains(value, "{") && !text.IsPlaceholder(value) {
				f.Secrets = append(f.Secrets, variable.Inner())
			}
		}
	}
}

// ParseMarketplace makes one mistake of a source that is not an archive, and says what an archive looks like.
func ParseMarketplace(f *model.File, _ *model.Env) {
	f.SchemaErrors = slices.DeleteFunc(f.SchemaErrors, func(e tree.SchemaError) bool {
		return e.Kind == tree.MissingKey && e.Node.Name() == "source" && e.Field.Name != "type" && e.Node.Get("type").Str() != "archive"
	})
	for i, e := range f.SchemaErrors {
		if e.Kind == tree.WrongType && e.Node.Name() == "source" {
			f.SchemaErrors[i].Help = `write {"type": "archive", "url": "https://...", "sha256": "..."}`
		}
	}
}
