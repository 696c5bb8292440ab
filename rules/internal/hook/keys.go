package hook

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var hookKeyIgnored = hookRule("hook-key-ignored", "key has a meaning elsewhere, but none here", lint.Warning, func(p *lint.Pass) {
	for _, member := range p.Hooks().Inert {
		level, help := antigravity.InertKey(member.Name())
		if strings.EqualFold(member.Name(), "matcher") {
			level, help = tree.Warning, "only a group under PreToolUse or PostToolUse has a matcher, and it tests the tool's name"
			if antigravity.MatchesEveryTool(member.Text) {
				level = tree.Note
			}
		}
		name := text.Quote(member.Name())
		f := lint.Finding{Severity: lint.SeverityOf(level), Span: member.Key.Inner(), Message: "Antigravity ignores " + name + " here", Help: help}
		if !p.Doc.Broken() {
			f.Fixes = lint.UnsafeFix("Remove "+name, p.Doc.Remove(member))
		}
		reportInHook(p, p.Hooks().HookOf(member), f)
	}
})

var hookValueShorthand = hookRule("hook-value-shorthand", "value is in a short form that Antigravity does not read", lint.Error, func(p *lint.Pass) {
	for _, short := range p.Hooks().Short {
		f := shared.SchemaFinding(p, short.SchemaError)
		if !p.Doc.Broken() {
			f.Fixes = []lint.Fix{{Title: "Write it as " + short.Schema.Expected(), Safe: short.Safe, Edits: []text.Edit{{Span: short.Node.Span, New: short.Full}}}}
		}
		p.Report(f)
	}
})

var hookPromptUnsupported = hookRule("hook-prompt-unsupported", "handler asks a model, which Antigravity does not support", lint.Error, func(p *lint.Pass) {
	const onlyCommands = `only "command" handlers work; make the decision in a script`
	for _, member := range p.Hooks().Prompts {
		hasCommand := member.Parent.GetFold("command").Str() != ""
		switch {
		case !strings.EqualFold(member.Name(), "type"):
			f := lint.Finding{Span: member.Key.Inner(), Message: antigravity.DiscardsHooks.After("a command handler cannot have a " + text.Quote(member.Name())), Help: onlyCommands}
			if hasCommand && !p.Doc.Broken() {
				f.Fixes = lint.UnsafeFix("Remove "+text.Quote(member.Name()), p.Doc.Remove(member))
			}
			p.Report(f)
		case hasCommand:
			p.Report(lint.Finding{
				Span: member.Inner(), Message: antigravity.DiscardsHooks.After(`a "prompt" handler cannot have a "command"`), Help: onlyCommands,
				Fixes: lint.UnsafeFix(`Change to "command"`, member.Set("command")),
			})
		default:
			reportInHook(p, p.Hooks().HookOf(member), lint.Finding{
				Span: member.Inner(), Message: `Antigravity cannot run a "prompt" handler, so this hook always fails`, Help: onlyCommands,
			})
		}
	}
})

var hookTimeoutImplausible = hookRule("hook-timeout-implausible", "timeout looks like milliseconds, or is not positive", lint.Warning, func(p *lint.Pass) {
	for _, h := range p.Hooks().All() {
		node := h.Node.GetFold("timeout")
		seconds, ok := node.Int()
		if !ok || seconds != int(int32(seconds)) {
			continue
		}
		f := lint.Finding{Span: node.Span}
		switch {
		case seconds <= 0:
			f.Message = fmt.Sprintf("a timeout of %d has no documented meaning", seconds)
			f.Help = fmt.Sprintf("give a positive number of seconds, or leave it out for the default of %d", antigravity.DefaultHookTimeout)
		case looksLikeMilliseconds(seconds):
			suggestion := (seconds + 999) / 1000
			f.Message = fmt.Sprintf("the timeout is in seconds, so %d means %s", seconds, roughDuration(seconds))
			f.Help = fmt.Sprintf("if you meant milliseconds, write %d", suggestion)
			if !looksLikeMilliseconds(suggestion) {
				f.Fixes = lint.UnsafeFix("Change to "+strconv.Itoa(suggestion), text.Edit{Span: node.Span, New: strconv.Itoa(suggestion)})
			}
		default:
			continue
		}
		reportInHook(p, h.Hook, f)
	}
})

// looksLikeMilliseconds spares 1800, 3600 and 86400: hooks that wait for a person are given such times on purpose.
func looksLikeMilliseconds(n int) bool { return n >= 1000 && (n%500 == 0 || n%60 != 0) }

func roughDuration(seconds int) string {
	const hour = 3600
	if seconds < 2*hour {
		return text.Count(seconds/60, "minute")
	}
	return text.Count(seconds/hour, "hour")
}
