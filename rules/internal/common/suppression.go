package common

import (
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
)

var suppressionInvalid = &lint.Rule{
	Name:     "suppression-invalid",
	Summary:  "suppression names no known rule, or gives no reason",
	Severity: lint.Warning,
	Kinds:    withContent,
	Stage:    lint.OnSuppressions,
	Run: func(p *lint.Pass) {
		for _, s := range p.Suppressions {
			if s.Fault != "" {
				p.Report(lint.Finding{Span: s.Span, Message: s.Fault + ", so it has no effect", Help: s.Help})
			}
		}
	},
}

var suppressionUnused = &lint.Rule{
	Name:     "suppression-unused",
	Summary:  "suppression matches no finding",
	Severity: lint.Note,
	Kinds:    withContent,
	Stage:    lint.OnSuppressions,
	Run: func(p *lint.Pass) {
		for _, s := range p.Suppressions {
			if s.Unused {
				p.Report(lint.Finding{
					Span:    s.Span,
					Message: "the suppression of " + text.Quote(s.Rule) + " matches no finding",
					Help:    "remove it, so that it cannot hide a later mistake",
					// Unsafe: the finding may exist on another machine, as with a script that a build makes.
					Fixes: lint.UnsafeFix("Remove the suppression", s.Remove),
				})
			}
		}
	},
}
