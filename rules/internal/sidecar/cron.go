package sidecar

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

var cronInvalid = cronRule("cron-invalid", "cron expression has the wrong number of fields, or a bad value", lint.Error, model.CronInvalid)

var cronZoneInvalid = cronRule("cron-zone-invalid", "schedule's time zone is not an IANA region", lint.Error, model.CronZone)

var cronNeverFires = cronRule("cron-never-fires", "schedule names a date that never comes", lint.Error, model.CronNever)

var cronMisleading = cronRule("cron-misleading", "cron expression does not mean what it seems to", lint.Warning, model.CronMisleading)

var cronSyntaxUndocumented = cronRule("cron-syntax-undocumented", "cron syntax that Antigravity is not known to accept", lint.Warning, model.CronUndocumented)

func cronRule(name, summary string, severity lint.Severity, kind model.CronFaultKind) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: model.KindSidecar, Run: func(p *lint.Pass) {
		schedule := p.Sidecar().Schedule
		if schedule == nil {
			return
		}
		for _, fault := range schedule.Faults {
			if fault.Kind == kind {
				f := shared.FindingOf(fault.Message)
				f.Severity, f.Fixes = lint.SeverityOf(fault.Level), lint.FixesOf(fault.Repair)
				p.Report(f)
			}
		}
	}}
}

var cronEveryMinute = sidecarRule("cron-every-minute", "schedule starts an agent every minute", lint.Warning, func(p *lint.Pass) {
	sidecar := p.Sidecar()
	s := sidecar.Schedule
	if s == nil || !s.EveryMinute {
		return
	}
	when := strings.ToLower(s.English[:1]) + s.English[1:]
	f := lint.Finding{Span: s.Node.Inner(), Message: "this starts an agent " + when, Help: "each run uses your quota; for one run in an hour, give the minute a number"}
	if !strings.Contains(strings.Join(sidecar.Argv(), " "), "agentapi new-conversation") && (sidecar.Agent == nil || sidecar.Agent.Subcommand.Str() != "send-message") {
		if s.EveryHour {
			return // a script that polls
		}
		f.Severity, f.Message, f.Help = lint.Note, "this runs "+when, "for one run in an hour, give the minute a number"
	}
	if len(s.Fields) > 0 {
		f.Span = s.Fields[0].Span
		f.Fixes = lint.UnsafeFix("Run at minute 0 only", text.Edit{Span: f.Span, New: "0"})
	}
	p.Report(f)
})
