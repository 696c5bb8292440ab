package instructions

import (
	"path/filepath"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var fieldTooNew = &lint.Rule{
	Name:     "field-too-new",
	Summary:  "frontmatter relies on something that the target version ignores",
	Severity: lint.Warning,
	Kinds:    model.KindSkill | model.KindAgent,
	Run:      checkTargetVersion,
}

func checkTargetVersion(p *lint.Pass) {
	if p.Target.Version >= antigravity.Newest {
		return
	}
	report := func(span text.Span, what string, since antigravity.Version) {
		if p.Target.Version < since {
			p.Report(lint.Finding{
				Span: span, Message: what + " is ignored before version " + since.String(),
				Help: "the target version is " + p.Target.Version.String() + "; update Antigravity, and raise target-version",
			})
		}
	}
	for _, field := range p.Format.Schema.Fields {
		since, _ := antigravity.ParseVersion(field.Since) // without one, every version has the field
		if member := p.Tree().Get(field.Name); member != nil && (member.True() || !member.Is(tree.Bool)) {
			report(member.Key.Inner(), text.Quote(field.Name), since)
		}
	}
	if agent := p.Agent(); agent != nil {
		for _, listed := range agent.Listed {
			if listed.Key == "hooks" && !filepath.IsAbs(listed.Written) && listed.Written[0] != '/' {
				report(listed.Span, `a relative path under "hooks"`, antigravity.AgentHookPathsSince)
			}
		}
	}
}
