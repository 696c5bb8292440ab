// Package machine holds the rules that only aglint doctor runs, since they check files against one machine.
package machine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	versionNewer, folderUntrusted, itemInactive, surfaceOther, programMissing, logRejected, permissionDropped,
	serverBroken, serverUnchecked, toolMissing,
}

func rule(name, summary string, severity lint.Severity, kinds model.Kind, run func(*lint.Pass)) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: kinds, Stage: lint.OnMachine, Run: run}
}

var versionNewer = rule("machine-version-newer", "installed Antigravity is newer than aglint's facts", lint.Note, model.AnyKind, func(p *lint.Pass) {
	if p.Path == p.Machine.Log && p.Machine.Version > antigravity.Newest {
		p.Report(lint.Finding{
			Message: "Antigravity " + p.Machine.Version.String() + " is newer than " + antigravity.Newest.String() + ", the last version that aglint knows",
			Help:    "a name that aglint calls unknown may simply be new; update aglint if you can",
		})
	}
})

var folderUntrusted = rule("machine-folder-untrusted", "CLI does not trust this folder yet", lint.Note, model.AnyKind, func(p *lint.Pass) {
	if p.Path != p.Machine.Untrusted {
		return
	}
	f := lint.Finding{
		Message: "the CLI does not trust this folder yet, so it loads nothing from it until you agree",
		Help:    "start agy here and answer yes; a run with -p does not ask, and loads the folder anyway",
	}
	if list := p.Tree().Get("trustedWorkspaces"); list != nil && p.Kind == model.KindCLISettings {
		f.Span = list.Key.Inner()
		for _, entry := range list.Elements() {
			if path := filepath.Clean(entry.Str()); filepath.IsAbs(path) && disk.RealPath(path) == p.Machine.Start {
				f.Span, f.Help = entry.Inner(), "this entry leads here through a link, and the CLI compares the real path; write "+text.Quote(p.Machine.Start)
				break
			} else if disk.Contains(path, p.Machine.Start) {
				f.Span, f.Help = entry.Inner(), "a trusted folder does not cover those inside it; start agy here and answer yes"
			}
		}
	}
	p.Report(f)
})

var itemInactive = rule("machine-item-inactive", "customization is switched off, or another takes its name", lint.Warning, model.AnyKind, checkInactive)

func checkInactive(p *lint.Pass) {
	if p.Kind == model.KindPlugin && p.Loaded.Active() && p.Machine.PluginsOffBy != "" {
		p.Report(lint.Finding{
			Message: "an administrator has turned off all plugins on this machine, so " + text.Quote(p.Name) + " does not load",
			Help:    `ask them about "pluginsDisabled" in ` + p.Machine.PluginsOffBy,
		})
	}
	// Other rules report a workflow that is shadowed, and a sidecar that is not enabled. A plugin speaks for its parts.
	if p.Kind.Is(model.KindWorkflow|model.KindSidecar) || p.Plugin != "" && p.Kind != model.KindPlugin && p.Loaded.By != "" && len(p.Loaded.Duplicates) == 0 {
		return
	}
	for i, item := range p.Loaded.Items {
		f := lint.Finding{Severity: lint.Note, Span: itemSpan(p, i)}
		switch {
		case item.Chosen:
			f.Help = "if you meant that, there is nothing to do"
		case item.By != "" && len(p.Loaded.Duplicates) == 0 && p.Kind != model.KindMCP:
			if f.Help = "rename one of them, if you want both"; p.Scope != model.Global && item.Stopped() {
				f.Severity = lint.Warning // to replace one's own global skill is usual, but not the reverse
			}
		case item.Needs != 0:
			f.Severity, f.Help = lint.Warning, "update Antigravity"
		default:
			continue
		}
		verb := map[loader.Status]string{loader.Off: " is off", loader.Skipped: " is skipped", loader.Unsure: " may not load"}[item.Status]
		f.Message = "the " + item.Kind + " " + text.Quote(item.Name) + verb + " (" + item.Reason + ")"
		p.Report(f)
	}
}

// itemSpan returns the name of the hook or the server that is item i of the file.
func itemSpan(p *lint.Pass, i int) text.Span {
	switch {
	case p.Hooks() != nil && i < len(p.Hooks().Named):
		return p.Hooks().Named[i].Node.Key.Inner()
	case p.Servers() != nil && i < len(p.Servers().List):
		return p.Servers().List[i].Node.Key.Inner()
	}
	return text.Span{}
}

var surfaceOther = rule("machine-surface-other", "only another of Antigravity's programs reads the file", lint.Warning, model.KindSkill|model.KindSidecar, func(p *lint.Pass) {
	only, help := antigravity.App, "it runs while the app is open"
	if p.Kind == model.KindSkill {
		place := cmp.Or(antigravity.UserPlaceOf(p.Home, p.Path), &antigravity.UserPlace{})
		only, help = place.Only, "move it to ~/"+antigravity.GlobalRoot+"/skills, which all of its programs read"
	}
	if only == "" || p.Scope != model.Global || !p.Loaded.Items[0].Active() {
		return
	}
	f := lint.Finding{Severity: lint.Note, Message: "only Antigravity's " + string(only) + " reads this " + p.Kind.Info().Name, Help: help}
	switch here := p.Machine.Surfaces; {
	case len(here) > 0 && !slices.Contains(here, only):
		f.Severity, f.Message = lint.Warning, f.Message+", and the "+string(only)+" has not been used on this machine"
	case len(here) == 1, p.Kind == model.KindSidecar && len(here) > 0:
		return
	}
	p.Report(f)
})

func logDetail(p *lint.Pass, line model.LogLine) []string {
	return []string{fmt.Sprintf("log: %s:%d", loader.Loader{Home: p.Home}.Show(line.Log), line.Number)}
}

var logRejected = rule("machine-log-rejected", "Antigravity's log says that it rejected the file", lint.Error, model.AnyKind, func(p *lint.Pass) {
	for _, line := range p.Machine.Rejected[p.Path] {
		f := lint.Finding{
			Message: "Antigravity's log says that it rejected this file", Details: logDetail(p, line),
			Help: "the file has not changed since; fix it, and start Antigravity again",
		}
		if line.Detail != "" {
			f.Message += " (" + line.Detail + ")"
		}
		if p.Path == p.Machine.Log {
			f.Severity, f.Message = lint.Warning, "Antigravity's log says that it skipped "+line.Subject
			f.Help = "the log does not name the file; aglint list --global shows those that it may be"
		}
		p.Report(f)
	}
})

var permissionDropped = rule("machine-permission-dropped", "Antigravity's log says that it dropped a permission rule", lint.Warning, model.AnyKind, func(p *lint.Pass) {
	for _, line := range p.Machine.Dropped[p.Path] {
		f := lint.Finding{
			Message: "Antigravity dropped the " + line.Detail + " rule " + text.Quote(text.Mask(line.Subject)) + " as invalid, so it has no effect",
			Help:    "write it again as action(target), such as command(git push); the CLI deletes such a rule, so only the log still shows it",
			Details: logDetail(p, line),
		}
		if settings := p.Settings(); settings != nil {
			if list := settings.Lists.Get(line.Detail); list != nil {
				f.Span = list.Key.Inner()
			}
			for _, written := range permission.RulesOf(p.File, permission.SystemOf(p.Target)) {
				if written.Text == line.Subject && written.List == line.Detail {
					f.Span, f.Help = written.Node.Inner(), "write it as action(target), such as command(git push)"
				}
			}
		}
		p.Report(f)
	}
})
