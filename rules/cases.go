package rules

import (
	"strings"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/text"
)

var caseRules = []*lint.Rule{casePayloadUnrealistic, caseHookMissing, caseSidecarMissing, caseFailed, caseBlocked}

var caseFailed = &lint.Rule{
	Name:     "case-failed",
	Summary:  "hook case does not get what it expects",
	Severity: lint.Error,
	Kinds:    model.KindCases,
	Stage:    lint.OnObservations,
	Run:      func(p *lint.Pass) { reportCases(p, model.CaseFailed, " fails: ") },
}

var caseBlocked = &lint.Rule{
	Name:     "case-blocked",
	Summary:  "hook case could not be checked on this machine",
	Severity: lint.Note,
	Kinds:    model.KindCases,
	Stage:    lint.OnObservations,
	Run:      func(p *lint.Pass) { reportCases(p, model.CaseBlocked, " is blocked: ") },
}

// reportCases gives one finding for a case, however many of its sets of arguments end this way.
func reportCases(p *lint.Pass, status model.CaseStatus, verb string) {
	var findings []lint.Finding
	for _, run := range p.Observed.Cases {
		if run.Status != status {
			continue
		}
		if last := len(findings) - 1; last >= 0 && findings[last].Span == run.Span {
			if status == model.CaseFailed {
				findings[last].Details = append(findings[last].Details, "also: "+text.Quote(run.Name)+verb+run.Message)
			}
			continue
		}
		f := lint.Finding{Span: run.Span, Message: "the case " + text.Quote(run.Name) + verb + run.Message}
		for _, line := range run.Details {
			if help, ok := strings.CutPrefix(line, "help: "); ok && f.Help == "" {
				f.Help = help
			} else {
				f.Details = append(f.Details, line)
			}
		}
		if run.Cause.Len() > 0 {
			f.Related = []lint.Related{{Span: run.Cause, Message: "this is not met"}}
		}
		findings = append(findings, f)
	}
	for _, f := range findings {
		p.Report(f)
	}
}
