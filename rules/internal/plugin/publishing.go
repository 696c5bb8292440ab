package plugin

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var pluginAuthInvalid = &lint.Rule{
	Name:     "plugin-auth-invalid",
	Summary:  "provider in auth.json is incomplete, or holds a credential",
	Severity: lint.Warning,
	Kinds:    model.KindAuth,
	Run: func(p *lint.Pass) {
		for _, provider := range p.Tree().Get("providers").Members() {
			needsKey(p, provider.Get("type"), antigravity.OAuthProvider)
			needsKey(p, provider.Get("delivery"), antigravity.EnvDelivery)
			client := provider.Get(antigravity.OAuthProvider)
			needsHTTPS(p, client.Get("authorizeUrl"), client.Get("tokenUrl"), provider.Get("identity").Get("url"))
		}
		for _, secret := range p.Secrets {
			p.Report(lint.Finding{
				Span: secret, Message: "a secret is written out here, so everyone who gets the plugin has it",
				Help: "write a placeholder such as {api_key} or {access_token}, and revoke this credential",
			})
		}
	},
}

// needsKey reports a choice that has this value without the key of the same name beside it.
func needsKey(p *lint.Pass, choice *tree.Node, value string) {
	if choice.Str() != value || p.Doc.Broken() || shared.IsSet(choice.Parent.Get(value)) {
		return
	}
	for _, e := range p.SchemaErrors {
		if e.Node.Parent == choice.Parent && e.Suggestion == value {
			return
		}
	}
	p.Report(lint.Finding{
		Span: choice.Inner(), Message: "the provider's " + choice.Name() + " is " + text.Quote(value) + ", but it has no " + text.Quote(value) + " object",
		Help: "add " + text.Quote(value) + " beside " + text.Quote(choice.Name()),
	})
}

func needsHTTPS(p *lint.Pass, urls ...*tree.Node) {
	for _, url := range urls {
		if shared.IsSet(url) && url.Is(tree.String) && !strings.HasPrefix(url.Text, "https://") {
			p.Report(lint.Finding{Span: url.Inner(), Message: text.Quote(url.Name()) + " must be an https URL, not " + text.Quote(url.Text)})
		}
	}
}

var sha256Digits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-fA-F]{64}$`)
})

var marketplaceEntryInvalid = &lint.Rule{
	Name:     "marketplace-entry-invalid",
	Summary:  "plugin in marketplace.json cannot be installed from there",
	Severity: lint.Warning,
	Kinds:    model.KindMarketplace,
	Run: func(p *lint.Pass) {
		named := map[string]*tree.Node{}
		for _, entry := range p.Tree().Get("plugins").Elements() {
			name, source := entry.Get("name"), entry.Get("source")
			if first := named[name.Str()]; first != nil && name.Str() != "" {
				p.Report(lint.Finding{
					Span: name.Inner(), Message: "another entry is named " + text.Quote(name.Text) + " too, so only one can be installed", Help: "rename or remove one",
					Related: []lint.Related{{Span: first.Inner(), Message: "the other entry"}},
				})
			}
			if named[name.Str()] = name; source.Get("type").Str() != "archive" {
				continue
			}
			needsHTTPS(p, source.Get("url"))
			if hash := source.Get("sha256"); shared.IsSet(hash) && hash.Is(tree.String) && !sha256Digits().MatchString(hash.Text) {
				p.Report(lint.Finding{Span: hash.Inner(), Message: `"sha256" is not 64 hexadecimal digits, so no archive can match it`, Help: "give what sha256sum prints for the archive"})
			}
		}
	},
}
