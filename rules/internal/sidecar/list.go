// Package sidecar holds the rules for sidecars and their cron schedules.
package sidecar

import (
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	cronInvalid, cronZoneInvalid, cronNeverFires, cronMisleading, cronSyntaxUndocumented,
	cronEveryMinute,
	sidecarCommandInvalid, sidecarScriptMissing, sidecarScriptNotExecutable, sidecarRestartMismatch, sidecarKeyCamelCase,
	sidecarAgentapiMisused, sidecarArgumentInvalid, sidecarWorkspaceInvalid, sidecarNotEnabled, sidecarProjectMissing,
}

var sidecarRule = shared.RuleFor(model.KindSidecar)
