package lsp

import (
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

// mark is a finding of a run, shown again on the line of a script at which the hook failed.
type mark struct {
	hooksFile string
	script    string // its text then
	finding   lint.Finding
}

func (m mark) isOnLineOf(f lint.Finding) bool {
	return text.LineAt(m.script, m.finding.Span.Start).Touches(f.Span.Start)
}

// remark brings up to date the marks that the findings of one hooks file leave in scripts.
func (s *server) remark(hooksFile string) {
	changed := map[string]bool{}
	for script, marks := range s.marks {
		if kept := slices.DeleteFunc(marks, func(m mark) bool { return m.hooksFile == hooksFile }); len(kept) < len(marks) {
			s.marks[script], changed[script] = kept, true
		}
	}
	r := s.session.Result(hooksFile)
	for i := 0; r != nil && i < len(r.Findings); i++ {
		f := r.Findings[i]
		for _, place := range f.Related {
			if script := s.session.Result(place.Path); script != nil && script.File.Kind == model.KindScript && isFromARun(f.Rule) {
				shown := lint.Finding{
					Rule: f.Rule, Severity: f.Severity, Span: place.Span, Message: f.Message, Help: f.Help, Details: f.Details,
					Related: []lint.Related{{Path: hooksFile, Span: f.Span, Message: "the hook that runs it", From: text.NewLines(r.File.Text).Position(f.Span.Start, text.CodePoints)}},
				}
				s.marks[place.Path], changed[place.Path] = append(s.marks[place.Path], mark{hooksFile, script.File.Text, shown}), true
			}
		}
	}
	for script := range changed {
		s.publish(script, false)
	}
}

func isFromARun(rule string) bool {
	return slices.ContainsFunc(rules.All(), func(r *lint.Rule) bool { return r.Stage == lint.OnRunResults && r.Name == rule })
}

// findingsIn returns the findings of a file, with a script's marks. A line that has a finding as grave gets no mark.
func (s *server) findingsIn(path string) []lint.Finding {
	r := s.session.Result(path)
	if r == nil {
		return nil
	}
	findings := slices.Clip(r.Findings)
	for _, m := range s.marks[path] {
		isSaid := func(f lint.Finding) bool {
			return f.Severity >= min(m.finding.Severity, lint.Warning) && m.isOnLineOf(f)
		}
		if m.script == r.File.Text && !slices.ContainsFunc(findings, isSaid) {
			findings = append(findings, m.finding)
		}
	}
	return findings
}
