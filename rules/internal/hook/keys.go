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
	harmless := map[string][]*tree.Node{}
	for _, member := range p.Hooks().Inert {
		// A warning has no fix: to remove the key would end it, and leave the hook as wrong as before.
		if f := ignoredKey(p, member); f.Severity == lint.Note {
			harmless[member.Name()] = append(harmless[member.Name()], member)
		} else if f.Severity == lint.Warning {
			reportInHook(p, p.Hooks().HookOf(member), f)
		}
	}
	for name, members := range harmless {
		f := ignoredKey(p, members[0])
		if f.Help = "remove it, unless another tool reads this file"; !p.Doc.Broken() {
			f.Fixes = lint.UnsafeFix("Remove every " + text.Quote(name))
			for _, member := range members {
				f.Fixes[0].Edits = append(f.Fixes[0].Edits, p.Doc.Remove(member))
			}
		}
		p.Report(f)
	}
})

// ignoredKey describes a key that Antigravity drops. The finding is Off if that changes nothing.
func ignoredKey(p *lint.Pass, member *tree.Node) lint.Finding {
	name, help := member.Name(), "make the script do what the key asked for, and then remove it"
	level, happens, moot := antigravity.InertKey(name)
	switch {
	case strings.EqualFold(name, "matcher") && !antigravity.MatchesEveryTool(member.Text):
		level, happens, help = tree.Warning, "it limits nothing", "only a group under PreToolUse or PostToolUse has a matcher, and it tests the tool's name"
	case strings.EqualFold(name, "failClosed") || strings.EqualFold(name, "blocking"):
		moot = strconv.FormatBool(eventAround(member) == antigravity.PreToolUse)
	}
	if happens == "" || member.Span.In(p.Text) == moot {
		level = tree.Unreported
	}
	return lint.Finding{Severity: lint.SeverityOf(level), Span: member.Key.Inner(), Message: text.Quote(name) + " is ignored here, so " + happens, Help: help}
}

// eventAround returns the event whose list holds a node, or nil.
func eventAround(node *tree.Node) *antigravity.Event {
	for ; node != nil; node = node.Parent {
		if node.Key != nil && antigravity.EventNamed(node.Name()) != nil {
			return antigravity.EventNamed(node.Name())
		}
	}
	return nil
}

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
