package permission

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var permissionIneffective = &lint.Rule{
	Name:     "permission-ineffective",
	Summary:  "permission rule does not match what it seems to",
	Severity: lint.Error,
	Kinds:    settingsFiles | model.KindSidecar,
	Run:      checkTargets,
}

func checkTargets(p *lint.Pass) {
	rules := rulesOf(p, p.File)
	written := map[[2]string]bool{}
	for _, rule := range rules {
		written[[2]string{rule.List, rule.Text}] = true
	}
	prefixed, sandboxed := sync.OnceValue(func() map[string][]string { return pluginServers(p) }), sync.OnceValue(func() bool { return usesSandbox(p) })
	for _, rule := range rules {
		switch fault := rule.Fault(); {
		case rule.Invalid():
		case p.Kind == model.KindSidecar && strings.Contains(rule.Target, "${"): // a sidecar has variables of its own
		case rule.Action.ReplacedBy != "":
			p.Report(lint.Finding{
				Severity: lint.Warning, Span: nameSpan(rule), Message: text.Quote(rule.Name) + " is deprecated, so most accounts ignore this rule",
				Help:  "use " + text.Quote(rule.Action.ReplacedBy) + "; only business and enterprise accounts still read it",
				Fixes: rename(p, rule, rule.Action.ReplacedBy, false),
			})
		case fault != nil:
			f := lint.Finding{Severity: lint.SeverityOf(fault.Level), Span: targetSpan(rule), Message: text.Quote(rule.Target) + " " + fault.What, Help: fault.Help}
			if fault.Suggestion != "" {
				f.Fixes = retarget(p, rule, fault.Suggestion)
			}
			p.Report(f)
		case rule.IsRelativeGrant():
			f := lint.Finding{
				Severity: lint.Note, Span: targetSpan(rule), Message: text.Quote(rule.Target) + " is relative, which can stop Antigravity's sandbox from starting",
				Help: "write an absolute path; the sandbox is on in auto mode, and while it cannot start, every command in it fails",
			}
			if sandboxed() {
				f.Severity = lint.Warning
			}
			p.Report(f)
		case rule.Action.Target == antigravity.ToolTarget:
			checkPluginPrefix(p, rule, prefixed(), written)
		}
	}
}

func targetSpan(rule *permission.Rule) text.Span {
	return rule.Node.Sub(rule.TargetAt, rule.TargetAt+len(rule.Target))
}

func retarget(p *lint.Pass, rule *permission.Rule, target string) []lint.Fix {
	return rewrite(p, rule, lint.Fix{Title: "Change to " + text.Quote(target)}, rule.TargetAt, rule.TargetAt+len(rule.Target), target)
}

func usesSandbox(p *lint.Pass) bool {
	policy := permission.Policy{System: permission.SystemOf(p.Target)}
	if settings := userFile(p, antigravity.CLISettings, model.KindCLISettings); settings != nil {
		policy.Read(settings)
	}
	return p.Kind != model.KindSidecar && policy.UsesSandbox()
}

// pluginServers maps each server that only plugins have, the user's or the workspace's, to the names that rules may know it by.
// No source says whether the prefix is the manifest's name or the folder's.
func pluginServers(p *lint.Pass) map[string][]string {
	if !p.Kind.Is(settingsFiles) || p.Home == "" || p.Target.Version < antigravity.PluginPrefixSince {
		return nil
	}
	serversIn := func(dir string) []*model.Server {
		if file := p.Load(filepath.Join(dir, "mcp_config.json"), model.KindMCP); file != nil && file.Servers() != nil {
			return file.Servers().List
		}
		return nil
	}
	names, roots := map[string][]string{}, customizationFolders(p)
	for _, root := range roots {
		for _, folder := range p.FS.List(filepath.Join(root, "plugins")) {
			dir := filepath.Join(root, "plugins", folder)
			if manifest := shared.ManifestOf(p, dir); manifest != nil {
				for _, server := range serversIn(dir) {
					name := server.Node.Name()
					names[name] = append(names[name], cmp.Or(manifest.Tree().Get("name").Str(), folder)+"_"+name, folder+"_"+name)
				}
			}
		}
	}
	for _, root := range roots {
		for _, server := range serversIn(root) {
			delete(names, server.Node.Name())
		}
	}
	return names
}

func customizationFolders(p *lint.Pass) []string {
	roots := []string{filepath.Join(p.Home, antigravity.GlobalRoot)}
	if p.Start == "" {
		return roots
	}
	for _, dir := range loader.Folders(p.FS, p.Start) {
		for _, name := range antigravity.RootNames {
			roots = append(roots, filepath.Join(dir, name))
		}
	}
	return roots
}

func checkPluginPrefix(p *lint.Pass, rule *permission.Rule, prefixed map[string][]string, written map[[2]string]bool) {
	server, tool, _ := strings.Cut(rule.Target, "/")
	ruleFor := func(server, tool string) string { return rule.Name + "(" + server + "/" + tool + ")" }
	hasRule := func(name string) bool {
		return written[[2]string{rule.List, ruleFor(name, tool)}] || written[[2]string{rule.List, ruleFor(name, "*")}]
	}
	if names := prefixed[server]; len(names) > 0 && !slices.ContainsFunc(names, hasRule) {
		f := lint.Finding{
			Severity: lint.Warning, Span: targetSpan(rule), Message: "the plugin's server is named " + text.Quote(names[0]) + ", so this rule misses it",
			Help: "a plugin's server has the plugin's name as a prefix", Fixes: retarget(p, rule, names[0]+"/"+tool),
		}
		if added := ruleFor(names[0], tool); rule.List != permission.Allow { // as it is, the rule may guard a workspace's server
			f.Fixes = lint.UnsafeFix("Add "+text.Quote(added), text.Insert(rule.Node.Span.End, ", "+tree.QuoteJSON(added)))
		}
		p.Report(f)
	}
}

var permissionTooBroad = &lint.Rule{
	Name:     "permission-too-broad",
	Summary:  "sidecar grants an unattended agent everything of one kind",
	Severity: lint.Warning,
	Kinds:    model.KindSidecar,
	Run: func(p *lint.Pass) {
		for _, rule := range rulesOf(p, p.File) {
			if rule.IsBoundless() {
				p.Report(lint.Finding{
					Span: rule.Node.Inner(), Message: text.Quote(rule.Text) + " grants everything of its kind to an agent that nobody watches",
					Help: "Antigravity's guide advises against this; grant only what the run needs",
				})
			}
		}
	},
}
