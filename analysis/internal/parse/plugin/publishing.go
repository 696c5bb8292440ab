package plugin

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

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
