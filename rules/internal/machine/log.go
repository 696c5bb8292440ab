package machine

import (
	"fmt"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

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
