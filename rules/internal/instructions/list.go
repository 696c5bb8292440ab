// Package instructions holds the rules for rule files, AGENTS.md, workflows and custom agents.
package instructions

import "github.com/aglint/aglint/internal/lint"

// Rules lists the family.
var Rules = []*lint.Rule{
	ruleTriggerMissing, ruleTriggerIncomplete, ruleGlobsInvalid, ruleIncludeBroken, ruleTruncated,
	ruleOverBudget,
	workflowDeprecated, workflowStepsMissing, workflowTooLong, workflowShadowed,
	agentListString, agentToolUnknown, agentNameReserved, agentDuplicate, agentPathMissing,
	agentInheritConflict, agentToolDropped, fieldTooNew,
}
