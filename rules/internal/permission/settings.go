package permission

import (
	"path"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var permissionListMisplaced = &lint.Rule{
	Name:     "permission-list-misplaced",
	Summary:  "permission list is under a key that Antigravity does not read",
	Severity: lint.Warning,
	Kinds:    settingsFiles,
	Run:      checkListPlaces,
}

func checkListPlaces(p *lint.Pass) {
	settings := p.Settings()
	right := strings.Join(settings.ListsAt, ".")
	for _, m := range settings.MisplacedLists {
		f := lint.Finding{Span: m.Key.Inner(), Message: "permission rules are not read from " + text.Quote(m.Name()) + " here", Help: "in this file the lists belong under " + text.Quote(right)}
		last := settings.ListsAt[len(settings.ListsAt)-1]
		if m.Is(tree.Object) && m.Get(last) == nil && m.Parent.Get(last) == nil && m.Parent.Pointer()+"/"+last == "/"+strings.Join(settings.ListsAt, "/") {
			f.Fixes = lint.UnsafeFix("Change to "+text.Quote(last), m.Key.Set(last))
		}
		p.Report(f)
	}
}

var settingIneffective = &lint.Rule{
	Name:     "setting-ineffective",
	Summary:  "setting is valid, but cannot do what it is there for",
	Severity: lint.Warning,
	Kinds:    model.KindCLISettings,
	Run: func(p *lint.Pass) {
		checkTrustedFolders(p)
		if !p.Doc.Broken() { // or a key that seems to be missing may only have been lost
			checkProxy(p)
			checkSandboxMode(p)
		}
	},
}

func checkTrustedFolders(p *lint.Pass) {
	for _, entry := range p.Tree().Get("trustedWorkspaces").Elements() {
		folder := strings.ReplaceAll(entry.Str(), `\`, "/")
		f := lint.Finding{Span: entry.Inner(), Message: text.Quote(entry.Text), Help: "write the absolute path of each folder; it covers no folder beneath it"}
		switch fault := permission.UnexpandedPath(folder); {
		case !entry.Is(tree.String):
			continue
		case fault != nil:
			f.Message += " " + fault.What
		case strings.Contains(folder, "*"):
			f.Message += " is a glob, but a trusted folder must match exactly"
		case !path.IsAbs(folder) && !strings.Contains(folder, ":/"):
			f.Message += " is relative, so it matches no folder"
		default:
			continue
		}
		p.Report(f)
	}
}

func checkProxy(p *lint.Pass) {
	proxy := p.Tree().Get("sandboxProxy").Get("http")
	for _, pair := range antigravity.ProxyPairs {
		for i, key := range pair {
			if other := pair[1-i]; shared.IsSet(proxy.Get(key)) && !shared.IsSet(proxy.Get(other)) {
				p.Report(lint.Finding{
					Span: proxy.Get(key).Key.Inner(), Message: text.Quote(key) + " lacks " + text.Quote(other) + ", so the CLI ignores the proxy",
					Help: "give both, or neither",
				})
			}
		}
	}
}

func checkSandboxMode(p *lint.Pass) {
	// A wrong value for the switch has its own finding.
	mode, isOn := p.Tree().Get(antigravity.ToolPermissionKey), p.Tree().Get(antigravity.SandboxKey)
	if mode.Str() == antigravity.ProceedInSandbox && (isOn == nil || isOn.Is(tree.Bool)) && !shared.IsMisspelt(p, antigravity.SandboxKey) && !usesSandbox(p) {
		p.Report(lint.Finding{
			Span: mode.Inner(), Message: "the sandbox is off, so " + text.Quote(mode.Text) + " still asks about every command",
			Help: "set " + text.Quote(antigravity.SandboxKey) + " to true",
		})
	}
}
