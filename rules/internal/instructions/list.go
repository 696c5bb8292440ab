// Package instructions holds the rules for rule files, AGENTS.md, workflows and custom agents.
package instructions

import (
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	ruleTriggerMissing, ruleTriggerIncomplete, ruleGlobsInvalid, ruleIncludeBroken, ruleTruncated,
	ruleOverBudget,
	workflowDeprecated, workflowStepsMissing, workflowTooLong, workflowShadowed,
	agentListString, agentToolUnknown, agentNameReserved, agentDuplicate, agentPathMissing,
	agentInheritConflict, agentToolDropped, fieldTooNew,
}

var agentRule = shared.RuleFor(model.KindAgent)
var workflowRule = shared.RuleFor(model.KindWorkflow)
