// Package agtest holds the rules for case files (*.agtest.yaml).
package agtest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// Rules lists the family.
var Rules = []*lint.Rule{casePayloadUnrealistic, caseHookMissing, caseSidecarMissing, caseFailed, caseBlocked}

var caseFailed = &lint.Rule{
	Name:     "case-failed",
	Summary:  "hook case does not get what it expects",
	Severity: lint.Error,
	Kinds:    model.KindCases,
	Stage:    lint.OnRunResults,
	Run: func(p *lint.Pass) {
		// A case gives one finding, however many of its sets of arguments fail.
		for _, runs := range groupCaseRuns(p, model.CaseFailed, func(run model.CaseRun) text.Span { return run.Span }) {
			f := caseFinding(runs[0], " fails: ")
			for _, run := range runs[1:] {
				f.Details = append(f.Details, "also: "+text.Quote(run.Name)+" fails: "+run.Message)
			}
			p.Report(f)
		}
	},
}

var caseBlocked = &lint.Rule{
	Name:     "case-blocked",
	Summary:  "hook case could not be checked on this machine",
	Severity: lint.Note,
	Kinds:    model.KindCases,
	Stage:    lint.OnRunResults,
	Run: func(p *lint.Pass) {
		// One missing interpreter gives one note, however many cases it blocks.
		for _, runs := range groupCaseRuns(p, model.CaseBlocked, func(run model.CaseRun) string { return cmp.Or(run.BlockedBy, run.Message) }) {
			f := caseFinding(runs[0], " is blocked: ")
			if cause := runs[0].BlockedBy; cause != "" {
				f.Message = "could not check the case " + text.Quote(runs[0].Name) + ": " + cause
			}
			if len(runs) > 1 {
				f.Details = append(f.Details, "also: this blocks "+text.Count(len(runs)-1, "more case")+" in this file")
			}
			p.Report(f)
		}
	},
}

// groupCaseRuns gathers the runs that have this status by a key, in order.
func groupCaseRuns[K comparable](p *lint.Pass, status model.CaseStatus, key func(model.CaseRun) K) [][]model.CaseRun {
	var groups [][]model.CaseRun
	index := map[K]int{}
	for _, run := range p.RunResults.Cases {
		if run.Status != status {
			continue
		}
		i, seen := index[key(run)]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[key(run)] = i
		}
		groups[i] = append(groups[i], run)
	}
	return groups
}

func caseFinding(run model.CaseRun, verb string) lint.Finding {
	f := lint.Finding{Span: run.Span, Message: "the case " + text.Quote(run.Name) + verb + run.Message}
	for _, line := range labelled(run.Details) {
		if help, ok := strings.CutPrefix(line, "help: "); ok && f.Help == "" {
			f.Help = help
		} else {
			f.Details = append(f.Details, line)
		}
	}
	if fact, consequence, ok := strings.Cut(f.Message, ", so Antigravity "); ok {
		f.Message, f.Help = fact, strings.TrimSuffix("Antigravity then "+consequence+"; "+f.Help, "; ")
	}
	if run.Cause.Len() > 0 {
		f.Related = []lint.Related{{Span: run.Cause, Message: "this is not met"}}
	}
	return f
}

// labelled repeats a label on the lines that continue its text, which a test report only indents.
func labelled(details []string) []string {
	lines := slices.Clone(details)
	label := ""
	for i, line := range lines {
		if rest, ok := strings.CutPrefix(line, strings.Repeat(" ", len(label))); ok && label != "" {
			lines[i] = label + rest
		} else if name, _, ok := strings.Cut(line, ": "); ok {
			label = name + ": "
		}
	}
	return lines
}
