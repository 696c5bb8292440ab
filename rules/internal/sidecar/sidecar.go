// Package sidecar holds the rules for sidecars and their cron schedules.
package sidecar

import (
	"cmp"
	"path/filepath"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	cronInvalid, cronZoneInvalid, cronNeverFires, cronMisleading, cronSyntaxUndocumented,
	cronEveryMinute,
	sidecarCommandInvalid, sidecarScriptMissing, sidecarScriptNotExecutable, sidecarRestartMismatch, sidecarKeyCamelCase,
	sidecarAgentapiMisused, sidecarArgumentInvalid, sidecarWorkspaceInvalid, sidecarNotEnabled, sidecarProjectMissing,
}

var sidecarRule = shared.RuleFor(model.KindSidecar)

var sidecarCommandInvalid = sidecarRule("sidecar-command-invalid", "sidecar does not name exactly one thing to run", lint.Error, func(p *lint.Pass) {
	const example = `as in "args": ["0 9 * * 1-5", "python3", "report.py"]`
	root, s := p.Tree(), p.Sidecar()
	if !root.Is(tree.Object) || p.Doc.Broken() {
		return
	}
	command, builtin, args := root.Get("command"), root.Get("builtin"), root.Get("args")
	switch {
	case shared.IsSet(command) && shared.IsSet(builtin):
		p.Report(lint.Finding{
			Span: builtin.Key.Inner(), Message: `a sidecar must have only one of "command" and "builtin", and this has both`,
			Help:    `remove one; a schedule's command goes in "args", after the cron expression`,
			Related: []lint.Related{{Span: command.Key.Inner(), Message: "the command is here"}},
		})
	case !shared.IsSet(command) && !shared.IsSet(builtin):
		if !shared.IsMisspelt(p, "command", "builtin") {
			p.Report(lint.Finding{
				Span: cmp.Or(command, root).Head(), Message: `the sidecar has neither a "command" nor a "builtin", so there is nothing to start`,
				Help: `name an executable in "command", or write "builtin": "schedule"`,
			})
		}
	case builtin.Str() == "schedule" && len(args.Elements()) == 0:
		if (!shared.IsSet(args) || args.Is(tree.Array)) && !shared.IsMisspelt(p, "args") {
			p.Report(lint.Finding{Span: cmp.Or(args, builtin).Head(), Message: `the schedule has no "args", so it has neither times nor a command`, Help: "give both, " + example})
		}
	case s.Schedule != nil && s.Schedule.Fields == nil && s.Schedule.Next == nil:
		// The cron expression is at fault, and may have taken in or displaced the command.
	case s.Schedule != nil && (len(s.Words) == 0 || !shared.IsSet(s.Words[0])):
		p.Report(lint.Finding{Span: args.Head(), Message: "the schedule has no command to run", Help: "put it after the cron expression, " + example})
	default:
		shared.ReportCommandLine(p, &s.Program, root)
	}
})

var sidecarRestartMismatch = sidecarRule("sidecar-restart-mismatch", "restart policy does not suit what the sidecar runs", lint.Warning, func(p *lint.Pass) {
	s, policy := p.Sidecar(), cmp.Or(p.Tree().Get("restart_policy"), p.Tree().Get("restartPolicy"))
	switch {
	case s.Schedule != nil && (policy.Str() == "never" || policy.Str() == "on-failure"):
		p.Report(lint.Finding{
			Span: policy.Inner(), Message: text.Quote(policy.Text) + " also applies to the scheduler, so the schedule may stop for good",
			Help: `keep "always" for a schedule: the policy is not about single runs`, Fixes: lint.UnsafeFix(`Change to "always"`, policy.Set("always")),
		})
	case s.Schedule == nil && s.Agent.StartsConversation() && cmp.Or(policy.Str(), "always") == "always":
		p.Report(lint.Finding{
			Severity: lint.Note, Span: s.Words[0].Inner(), Message: "agentapi restarts each time it ends, so it may start conversations forever",
			Help: `use "builtin": "schedule", or set "restart_policy": "never"`,
		})
	}
})

var sidecarKeyCamelCase = sidecarRule("sidecar-key-camel-case", "sidecar key is in camelCase, which is not documented", lint.Note, func(p *lint.Pass) { reportAliases(p, p.Tree(), p.Format.Schema) })

func reportAliases(p *lint.Pass, n *tree.Node, schema *tree.Schema) {
	if schema == nil {
		return
	}
	for _, item := range n.Elements() {
		reportAliases(p, item, schema.Items)
	}
	for _, field := range schema.Fields {
		proper := n.Get(field.Name)
		reportAliases(p, proper, field.Schema)
		for _, alias := range field.Aliases {
			m := n.Get(alias)
			if m == nil {
				continue
			}
			f := lint.Finding{Span: m.Key.Inner(), Message: text.Quote(alias) + " appears to load, but only snake_case is documented", Help: "write " + text.Quote(field.Name)}
			if proper == nil {
				f.Fixes = lint.SafeFix("Change to "+text.Quote(field.Name), m.Key.Set(field.Name))
			}
			p.Report(f)
			reportAliases(p, m, field.Schema)
		}
	}
}

// configEntry returns the user's config.json and a global sidecar's entry there; either may be nil.
// ok is false when the sidecar would not start anyway, or config.json cannot be checked.
func configEntry(p *lint.Pass) (config *model.File, entry *tree.Node, ok bool) {
	if p.Scope != model.Global || p.Loaded.Stopped() {
		return nil, nil, false
	}
	path := filepath.Join(p.Home, filepath.FromSlash(antigravity.GlobalRoot), "config.json")
	if config = p.Load(path, model.KindUserConfig); config == nil {
		return nil, nil, p.FS.Stat(path).Presence == model.Missing
	}
	return config, config.Settings().Sidecars[p.Loaded.ConfigKey], !config.Doc.Broken()
}

const userConfigName = "~/" + antigravity.GlobalRoot + "/config.json"

var sidecarNotEnabled = sidecarRule("sidecar-not-enabled", "installed sidecar is not enabled in config.json", lint.Warning, func(p *lint.Pass) {
	config, entry, ok := configEntry(p)
	enabled, id := entry.Get("enabled"), text.Quote(p.Sidecar().ID)
	if !ok || enabled.True() || shared.IsSet(entry) && !entry.Is(tree.Object) || shared.IsSet(enabled) && !enabled.Is(tree.Bool) {
		return // a wrong type is reported where it is
	}
	f := lint.Finding{
		Message: "the sidecar " + id + " is not enabled, so it never starts",
		Help:    `add ` + id + `: {"enabled": true} under "sidecars" in ` + userConfigName,
	}
	if entry != nil {
		f.Help, f.Related = `set "enabled": true in its entry in `+userConfigName, []lint.Related{p.Relate(config, entry.Key.Inner(), "its entry is here")}
	}
	if enabled.Is(tree.Bool) {
		f.Severity = lint.Note // someone turned it off
	}
	p.Report(f)
})

var sidecarProjectMissing = sidecarRule("sidecar-project-missing", "sidecar starts conversations, and config.json gives it no project", lint.Warning, func(p *lint.Pass) {
	config, entry, ok := configEntry(p)
	call := p.Sidecar().Agent
	if !ok || !entry.Get("enabled").True() || !call.StartsConversation() || shared.IsSet(entry.Get("projectId")) || shared.IsSet(entry.Get("project_id")) {
		return
	}
	p.Report(lint.Finding{
		Span:    call.Subcommand.Inner(),
		Message: `the sidecar has no "projectId", which new-conversation needs`,
		Help:    "add it to the sidecar's entry in " + userConfigName + "; a project's id is the name of its file in ~/" + antigravity.GlobalRoot + "/projects",
		Related: []lint.Related{p.Relate(config, entry.Key.Inner(), "its entry is here")},
	})
})

var sidecarScriptMissing = &lint.Rule{
	Name: "sidecar-script-missing", Summary: "sidecar runs a file that does not exist",
	Severity: lint.Error, Kinds: model.KindSidecar, Run: shared.CheckProgramFiles,
}

var sidecarScriptNotExecutable = &lint.Rule{
	Name: "sidecar-script-not-executable", Summary: "sidecar's command is a file that may not be executed",
	Severity: lint.Error, Kinds: model.KindSidecar, Run: shared.CheckProgramModes,
}
