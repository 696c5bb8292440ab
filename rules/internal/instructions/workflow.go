package instructions

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var workflowDeprecated = workflowRule("workflow-deprecated", "folder holds workflows, which are deprecated in favour of skills", lint.Note, func(p *lint.Pass) {
	// The duplicates of a workflow are the others of its folder, in order.
	if p.Misplaced == nil && (len(p.Duplicates) == 0 || p.Path < p.Duplicates[0].Path) {
		p.Report(lint.Finding{
			Message: "the workflows in " + shared.ShownPath(p, p.Dir()) + " are deprecated in favour of skills",
			Help:    `run /migrate-workflows in the app, or make each a skill with "disable-model-invocation: true"`,
		})
	}
})

var workflowStepsMissing = workflowRule("workflow-steps-missing", "workflow has neither steps nor headings", lint.Warning, func(p *lint.Pass) {
	body := text.Trim(p.Text, p.Body)
	if p.Workflow().HasSteps || p.Frontmatter.State == model.UnclosedFrontmatter || strings.TrimSpace(p.Text) == "" {
		return
	}
	p.Report(lint.Finding{
		Span:    text.LineAt(p.Text, min(body.Start, len(strings.TrimSpace(p.Text)))),
		Message: "the workflow has no list or heading, so the agent has no steps to follow",
		Help:    "write what to do as a numbered list",
	})
})

var workflowTooLong = workflowRule("workflow-too-long", "workflow is over the documented size limit", lint.Warning, func(p *lint.Pass) {
	if length := utf8.RuneCountInString(p.Text) - strings.Count(p.Text, "\r\n"); length > antigravity.MaxWorkflowSize {
		p.Report(lint.Finding{
			Message: fmt.Sprintf("the workflow has %s characters, over the documented limit of %s", text.Number(length), text.Number(antigravity.MaxWorkflowSize)),
			Help:    "split it, or make it a skill, whose body may be twice as long",
		})
	}
})

var workflowShadowed = workflowRule("workflow-shadowed", "skill of the same name takes the workflow's slash command", lint.Warning, func(p *lint.Pass) {
	if skill := p.Loaded.By; skill != "" && p.Plugin == "" {
		p.Report(lint.Finding{
			Message: fmt.Sprintf("%s starts the skill of that name, not this workflow", text.Quote("/"+p.Workflow().Command)),
			Help:    "rename the workflow, or remove it if the skill replaces it",
			Related: []lint.Related{{Path: skill, Message: "the skill"}},
		})
	}
})
