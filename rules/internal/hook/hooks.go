// Package hook holds the rules that read hooks.json.
package hook

import (
	"cmp"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	hookLayoutInvalid, hookEntryMisnested, hookNameRepeated, hookEventUnknown, hookEventRepeated,
	hookValueShorthand, hookKeyIgnored, hookPromptUnsupported, hookTimeoutImplausible,
	hookMatcherInvalid, hookMatcherDead, hookMatcherIncomplete,
	hookScriptMissing, hookScriptNotExecutable, hookScriptCRLF, hookPathUnportable,
	hookCommandSyntax, hookCommandBashism, hookCommandWindows, hookVariableUnset, hookReplyLiteral,
}

func hookRule(name, summary string, severity lint.Severity, run func(*lint.Pass)) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: model.KindHooks, Run: run}
}

// reportInHook reports a mistake that does no harm while its hook is turned off.
func reportInHook(p *lint.Pass, hook *model.Hook, f lint.Finding) {
	if hook != nil && !hook.Enabled {
		f.Severity = min(cmp.Or(f.Severity, lint.Error), lint.Note)
	}
	p.Report(f)
}
