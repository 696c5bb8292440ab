package analysis

import (
	"github.com/aglint/aglint/analysis/internal/prompt"
	"github.com/aglint/aglint/analysis/internal/skill"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/model"
)

var markdownReaders = []model.Reader{
	{Kind: model.KindSkill, Format: host.SkillFormat, Parse: skill.Parse},
	{Kind: model.KindRule, Format: host.RuleFormat, Parse: prompt.ParseRule},
	{Kind: model.KindInstructions, Format: host.InstructionsFormat, Parse: prompt.ParseInstructions},
	{Kind: model.KindWorkflow, Format: host.WorkflowFormat, Parse: prompt.ParseWorkflow},
	{Kind: model.KindAgent, Format: host.AgentFormat, Parse: prompt.ParseAgent},
}
