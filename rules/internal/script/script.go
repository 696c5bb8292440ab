// Package script holds the rules that read what a hook's script does. They see only its traces, so each serves every language.
package script

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	scriptRule("script-field-unknown", "script reads a payload field that Antigravity does not send", lint.Error, checkFields),
	scriptRule("script-value-unknown", "script compares the payload with a tool name or value that is never sent", lint.Warning, checkValues),
	scriptRule("script-tool-outdated", "script knows only the old file tools or their arguments", lint.Warning, checkOldNames),
	scriptRule("script-reply-invalid", "script prints a reply that Antigravity does not act on", lint.Error, checkReplies),
	scriptRule("script-output-stray", "script prints text that is no reply on standard output", lint.Error, checkStrayOutput),
	scriptRule("script-exit-ignored", "script's exit status is meant to block and does not", lint.Warning, checkExits),
	scriptRule("script-decision-weak", "script answers ask or allow where force_ask or auto_approve was meant", lint.Warning, checkWeakDecisions),
	scriptRule("script-folder-assumed", "script assumes that it runs in the workspace root", lint.Warning, checkFolders),
	scriptRule("script-variable-unset", "script relies on a variable or an argument that Antigravity does not give", lint.Warning, checkVariables),
	scriptRule("script-input-lost", "script reads the payload where it cannot arrive", lint.Error, checkLostInput),
	scriptRule("script-match-whole-payload", "script searches the whole payload in place of one field", lint.Warning, checkWholePayload),
	scriptRule("script-loop-endless", "script sends the agent back and has no way to stop", lint.Warning, checkLoops),
	scriptRule("script-transcript-foreign", "script reads the transcript in another tool's shape", lint.Warning, checkTranscripts),
	scriptRule("script-syntax-invalid", "script has a syntax error", lint.Warning, checkSyntax),
	scriptUnread,
}

// scriptRule makes a rule that looks at each trace which reaches a script, or at the code within a hooks.json.
func scriptRule(name, summary string, severity lint.Severity, check func(*traced)) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: model.KindScript | model.KindHooks, Run: func(p *lint.Pass) {
		reported := map[string]bool{}
		for _, enabled := range []bool{true, false} {
			for _, trace := range p.Traces() {
				if trace.Enabled == enabled {
					check(&traced{p, trace, reported})
				}
			}
		}
	}}
}

// traced is one handler's trace, as seen from one of its files.
type traced struct {
	pass *lint.Pass
	*model.Trace
	reported map[string]bool
}

// report adds a finding if its place is in this file. Of the findings that share a key, only the first is kept.
// A finding is a warning unless it says otherwise: only what breaks a guard on every call is an error.
func (t *traced) report(at model.Site, key string, f lint.Finding) {
	place := fmt.Sprint(at.Span)
	if at.Path != t.pass.Path || t.reported[place] || key != "" && t.reported[key] {
		return
	}
	t.reported[place], t.reported[key], f.Span = true, true, at.Span
	if f.Severity = cmp.Or(f.Severity, lint.Warning); !t.Enabled {
		f.Severity = lint.Note
	}
	if !disk.Contains(t.pass.Workspace, at.Path) {
		f.Fixes = nil
	}
	if at.Path != t.Command.Path {
		f.Details = append(f.Details, "hook: "+t.Event.Name+" of "+text.Quote(t.Hook)+" in "+text.Printable(shared.ShownPath(t.pass, t.Command.Path)))
	}
	t.pass.Report(f)
}

// probedAs says under which rule, and with what words, a probe would report the same fault.
func (t *traced) probedAs(rule, words string) *lint.ProbeFinding {
	return &lint.ProbeFinding{Path: t.Command.Path, Command: t.Command.Span, Rule: rule, Words: words}
}

// asCrash is probedAs for a value that is missing, which only some languages take for an error.
func (t *traced) asCrash() *lint.ProbeFinding {
	return &lint.ProbeFinding{Path: t.Command.Path, Command: t.Command.Span, MayCrash: true}
}

// asBlind is asCrash for a guard that does not see the call.
func (t *traced) asBlind() *lint.ProbeFinding {
	probed := t.asCrash()
	probed.Rule = "contract-guard-blind"
	return probed
}

// others returns the traces of the other handlers that reach this file.
func (t *traced) others() []*model.Trace {
	return slices.DeleteFunc(slices.Clone(t.pass.Traces()), func(o *model.Trace) bool { return o == t.Trace })
}

// replace returns the edit that puts a new word for an old one at a site, if the old one is written just so.
func (t *traced) replace(at model.Site, old, word string) []text.Edit {
	if at.Path != t.pass.Path || at.Span.In(t.pass.Text) != old {
		return nil
	}
	return []text.Edit{{Span: at.Span, New: word}}
}

// changeTo returns the fix that puts a new word for an old one, or none.
func (t *traced) changeTo(at model.Site, old, word string, safe bool) []lint.Fix {
	if edits := t.replace(at, old, word); edits != nil {
		return []lint.Fix{{Title: "Change to " + text.Quote(word), Safe: safe, Edits: edits}}
	}
	return nil
}

// isInCommand reports whether a site is in the shell text of the handler's own command, of which the hook rules speak.
func (t *traced) isInCommand(at model.Site) bool {
	return at.Path == t.Command.Path && at.InShell
}

// ifGuard returns Error for a fault that is certain, in a PreToolUse hook.
func (t *traced) ifGuard(isCertain bool) lint.Severity {
	if isCertain && t.Event == antigravity.PreToolUse && !t.Incomplete {
		return lint.Error
	}
	return lint.Warning
}

// answers reports whether the script can give one of these decisions, validly or not.
func (t *traced) answers(decisions ...string) bool {
	return slices.ContainsFunc(t.Prints, func(p *model.Print) bool { return slices.Contains(decisions, p.Intent) })
}
