// Package plugin holds the rules for plugins, and for the registries and settings that turn things on and off.
package plugin

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	pluginMetadataInvalid, pluginNameDuplicate, pluginSkillsNotLoaded, pluginAuthInvalid, marketplaceEntryInvalid,
	registryPathMissing, registryEntryIneffective, registryFilterUnmatched,
	configEntryUnmatched, configFolderInvalid,
}

var manifestRule = shared.RuleFor(model.KindPlugin)
var registryRule = shared.RuleFor(model.KindRegistry)

var pluginMetadataInvalid = manifestRule("plugin-metadata-invalid", "manifest loads, but breaks a rule for installing or publishing", lint.Warning, func(p *lint.Pass) {
	if root := p.Tree(); root.Is(tree.Object) && !p.Doc.Broken() {
		checkPluginNames(p, root)
		checkPluginListing(p, root)
		checkLogo(p, root.Get("logo"))
	}
})

func checkPluginNames(p *lint.Pass, root *tree.Node) {
	name := root.Get("name")
	words := strings.FieldsFunc(strings.ToLower(name.Str()), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	switch proper := strings.Join(words, "-"); {
	case !shared.IsSet(name) && !shared.IsMisspelt(p, "name"):
		p.Report(lint.Finding{
			Severity: lint.Note, Span: cmp.Or(name, root).Head(), Message: `the plugin has no "name", so it cannot be installed or published`,
			Help: `add "name": ` + text.Quote(filepath.Base(p.Plugin)),
		})
	case shared.IsSet(name) && name.Is(tree.String) && name.Text != proper:
		f := lint.Finding{Span: name.Inner(), Message: "the name " + text.Quote(name.Text) + " is not lower-case words joined by hyphens", Help: `"displayName" is for the name that people see`}
		if proper != "" {
			f.Fixes = lint.UnsafeFix("Change to "+text.Quote(proper), name.Set(proper))
		}
		p.Report(f)
	}
	display := cmp.Or(root.Get("displayName"), root.Get("display_name"))
	for _, reserved := range antigravity.ReservedDisplayNames {
		if rest, ok := strings.CutPrefix(display.Str(), reserved); ok && strings.IndexFunc(rest, unicode.IsLower) != 0 {
			p.Report(lint.Finding{
				Span: display.Sub(0, len(reserved)), Message: "a plugin's display name should not start with " + text.Quote(reserved),
				Help: "start with the plugin's own name",
			})
		}
	}
}

func checkPluginListing(p *lint.Pass, root *tree.Node) {
	if version := root.Get("version"); !shared.IsSet(version) && !shared.IsMisspelt(p, "version") {
		p.Report(lint.Finding{Severity: lint.Note, Span: cmp.Or(version, root).Head(), Message: `the plugin has no "version", which publishing needs`, Help: `add one, such as "0.1.0"`})
	}
	repository := root.Get("repository")
	for _, url := range []*tree.Node{root.Get("homepage"), root.Get("author").Get("url"), repository, repository.Get("url")} {
		if !shared.IsSet(url) || !url.Is(tree.String) || strings.HasPrefix(url.Text, "https://") || url.Parent == repository && strings.HasPrefix(url.Text, "git+https://") {
			continue
		}
		f := lint.Finding{Span: url.Inner(), Message: text.Quote(url.Name()) + " must be an https URL, not " + text.Quote(url.Text)}
		if strings.HasPrefix(url.Text, "http://") {
			f.Fixes = lint.UnsafeFix("Change to https", url.Replace(0, len("http"), "https"))
		}
		p.Report(f)
	}
	prompts := cmp.Or(root.Get("suggestedPrompts"), root.Get("suggested_prompts"))
	if n := len(prompts.Elements()); n > antigravity.MostSuggestedPrompts {
		p.Report(lint.Finding{Span: prompts.Head(), Message: fmt.Sprintf("%s has %d prompts, and may have at most %d", text.Quote(prompts.Name()), n, antigravity.MostSuggestedPrompts)})
	}
	for _, prompt := range prompts.Elements() {
		if prompt.Is(tree.String) && !shared.IsSet(prompt) {
			p.Report(lint.Finding{Span: prompt.Span, Message: "a suggested prompt must not be blank", Help: "fill it in, or remove it"})
		}
	}
	if category := root.Get("category"); category.Is(tree.String) && !shared.IsSet(category) {
		p.Report(lint.Finding{Span: category.Span, Message: `"category" must not be blank`, Help: "fill it in, or remove it"})
	}
}

func checkLogo(p *lint.Pass, node *tree.Node) {
	if !node.Is(tree.String) {
		return
	}
	logo, size := p.Manifest().Logo, p.Manifest().LogoSize
	f := lint.Finding{Span: node.Inner(), Help: `give a path inside the plugin, such as "assets/logo.svg"`}
	var fault string
	switch {
	case !shared.IsSet(node):
		fault = "is blank"
	case strings.HasPrefix(node.Text, "https://"):
		f.Severity, fault = lint.Note, "is a URL, and most are not accepted"
	case strings.Contains(node.Text, `\`):
		fault = "has backslashes"
		f.Fixes = lint.SafeFix("Use slashes", node.Set(strings.ReplaceAll(node.Text, `\`, "/")))
	case logo == nil:
		fault = "is not a relative path inside the plugin"
	case !slices.Contains(antigravity.LogoExtensions, strings.ToLower(path.Ext(node.Text))):
		fault, f.Help = "is not an image of a supported kind", "use "+text.List(antigravity.LogoExtensions, "or")
	case strings.HasPrefix(path.Clean(node.Text), ".git"):
		fault = "is in a folder that may be left out when the plugin is installed"
	case logo.Presence == model.Missing:
		fault, f.Help = "does not exist", "the path starts at the top of the plugin"
		new(shared.PathSpeller).Suggest(p, logo, &f, p.Dir())
	case size[0] > 0 && (size[0] != size[1] || size[0] < antigravity.SmallestLogo):
		fault, f.Help = fmt.Sprintf("is %d by %d pixels", size[0], size[1]), fmt.Sprintf("it must be square, and at least %d pixels a side", antigravity.SmallestLogo)
	default:
		return
	}
	f.Message = "the logo " + text.Quote(node.Text) + " " + fault
	p.Report(f)
}

var pluginNameDuplicate = manifestRule("plugin-name-duplicate", "two plugins have one name", lint.Error, func(p *lint.Pass) {
	if p.Scope == model.NotInstalled {
		return // variants of one plugin, of which a user installs one
	}
	// The finding goes on the likelier copy: one whose folder has another name, else the later.
	rank := func(f *model.File) string {
		if filepath.Base(f.Plugin) == f.Name {
			return " " + f.Path
		}
		return f.Path
	}
	for _, other := range p.Duplicates {
		if other.Scope == p.Scope && other.Plugin != p.Plugin && rank(other) < rank(p.File) {
			p.Report(lint.Finding{
				Span: shared.NameSpan(p.File), Message: "another plugin is also named " + text.Quote(p.Name) + ", so Antigravity drops one of the two",
				Help: "rename or remove this one or " + shared.ShownPath(p, other.Plugin), Related: []lint.Related{p.Relate(other, shared.NameSpan(other), "the other plugin")},
			})
			return
		}
	}
})

var pluginSkillsNotLoaded = manifestRule("plugin-skills-not-loaded", `path in a manifest's "skills" loads nothing`, lint.Warning, func(p *lint.Pass) {
	if skills := p.Tree().Get("skills"); skills.Is(tree.String) && p.Target.Version < antigravity.SkillsStringSince {
		p.Report(lint.Finding{
			Span: skills.Span, Message: `"skills" must be a list before version ` + antigravity.SkillsStringSince.String(),
			Fixes: lint.SafeFix("Put it in a list", text.Edit{Span: skills.Span, New: "[" + skills.Span.In(p.Text) + "]"}),
		})
	}
	var speller shared.PathSpeller
	for _, s := range p.Manifest().Skills {
		f := lint.Finding{Span: s.Span, Message: text.Quote(s.Written), Help: "give a folder of skills, by its path from the top of the plugin"}
		switch {
		case s.Outside || s.Path == "":
			f.Message += " is not a path inside the plugin"
		case s.Presence == model.Missing:
			// Other tools list skills by name, and Antigravity finds those without being told.
			if f.Message += " does not exist"; speller.Suggest(p, s.Reference, &f, filepath.Join(p.Plugin, "skills"), p.Dir()) && p.FS.Stat(filepath.Join(p.Plugin, "skills", s.Written)).Exists() {
				f.Severity = lint.Note
			}
		case s.Empty && path.Clean(s.Written) != "skills":
			f = emptySource(s, "skill")
		default:
			continue
		}
		p.Report(f)
	}
})
