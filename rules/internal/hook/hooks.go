// Package hook holds the rules that read hooks.json.
package hook

import (
	"cmp"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	hookLayoutInvalid, hookEntryMisnested, hookNameRepeated, hookEventUnknown, hookEventRepeated,
	hookValueShorthand, hookKeyIgnored, hookPromptUnsupported, hookTimeoutImplausible,
	hookMatcherInvalid, hookMatcherDead, hookMatcherIncomplete,
	hookScriptMissing, hookScriptNotExecutable, hookScriptCRLF, hookShebangInvalid, hookPathUnportable,
	hookCommandSyntax, hookCommandBashism, hookCommandWindows, hookVariableUnset, hookReplyLiteral,
}

var hookRule = shared.RuleFor(model.KindHooks)

// reportInHook reports a mistake that does no harm while its hook is turned off.
func reportInHook(p *lint.Pass, hook *model.Hook, f lint.Finding) {
	if hook != nil && !hook.Enabled {
		f.Severity = min(cmp.Or(f.Severity, lint.Error), lint.Note)
	}
	p.Report(f)
}
