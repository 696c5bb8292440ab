package hook

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

var cmdSyntaxPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%(?:CD|[A-Z][A-Z_]{3,})%|%~dp0|(?i:\bif (?:not )?(?:exist|defined|errorlevel)\b)`)
})

// cmdSyntaxIn returns where a command uses the syntax of cmd.exe, or nil.
func cmdSyntaxIn(h *model.Handler) []int {
	if command := h.Command.Text; !h.Shell.TooLarge && (strings.Contains(command, "%") || h.Shell.Error != nil) {
		return cmdSyntaxPattern().FindStringIndex(command)
	}
	return nil
}

var hookCommandSyntax = hookRule("hook-command-syntax", "command is not valid for sh", lint.Error, func(p *lint.Pass) {
	if !p.Target.OnUnix() {
		return
	}
	for _, h := range p.Hooks().All() {
		if at := cmdSyntaxIn(h); at != nil && p.Scope != model.Global {
			severity := lint.Warning
			if strings.HasPrefix(strings.ToLower(h.Command.Text), "cmd") { // written for Windows on purpose
				severity = lint.Note
			}
			reportInHook(p, h.Hook, lint.Finding{
				Severity: severity, Span: h.Command.Sub(at[0], at[1]),
				Message: text.Quote(h.Command.Text[at[0]:at[1]]) + " is for cmd.exe, and means nothing to sh on Linux and macOS",
				Help:    `move the logic into a script, or put "platforms: [windows]" in .aglint.yaml`,
			})
		} else if fault := h.Shell.Error; fault != nil && at == nil {
			reportInHook(p, h.Hook, lint.Finding{
				Span:    h.Command.Sub(fault.Span.Start, fault.Span.End),
				Message: "the shell cannot parse the command: " + fault.Text,
				Help:    "quoting is easier to get right in a script than inside JSON",
			})
		}
	}
})

var hookCommandBashism = hookRule("hook-command-bashism", "command needs bash, but runs with sh", lint.Warning, func(p *lint.Pass) {
	if !p.Target.OnUnix() {
		return
	}
	const notAlwaysBash = "sh is not bash on Debian, Ubuntu or Alpine"
	for _, h := range p.Hooks().All() {
		if len(h.Shell.Bashisms) > 0 {
			first := h.Shell.Bashisms[0]
			f := lint.Finding{
				Span:    h.Command.Sub(first.Span.Start, first.Span.End),
				Message: first.Text + " is a feature of bash, but the command runs with sh",
				Help:    notAlwaysBash + "; run it with bash",
			}
			if first.Help != "" {
				f.Help = notAlwaysBash + "; use " + first.Help + ", or run it with bash"
			}
			if command := h.Command.Text; !strings.Contains(command, "'") && !strings.Contains(command, "sh -") {
				f.Fixes = lint.UnsafeFix("Run it with bash", h.Command.Set("bash -c '"+command+"'"))
			}
			reportInHook(p, h.Hook, f)
		}
		for _, script := range h.NeedsBash {
			reportInHook(p, h.Hook, lint.Finding{
				Span:    script.Span,
				Message: "this bash script uses " + script.Text + ", but the command runs it with sh",
				Help:    notAlwaysBash + "; run it with bash",
			})
		}
	}
})

var hookReplyLiteral = hookRule("hook-reply-literal", "command prints a fixed reply that breaks the event's contract", lint.Error, func(p *lint.Pass) {
	if !p.Target.OnUnix() { // cmd.exe's echo keeps its quotes
		return
	}
	for _, h := range p.Hooks().All() {
		if h.Shell.Prints != nil {
			checkFixedReply(p, h, h.Shell.Prints, "the command ", lint.Error)
		} else if h.Shell.OnFailure != nil && h.Event == antigravity.PreToolUse { // elsewhere it does no more harm than the failure
			checkFixedReply(p, h, h.Shell.OnFailure, "the fallback ", lint.Warning)
		}
	}
})

func checkFixedReply(p *lint.Pass, h *model.Handler, out *model.Output, subject string, ceiling lint.Severity) {
	faults := reply.Decode(out.Text, h.Event, p.Target.Version).Faults
	if len(faults) == 0 {
		return
	}
	worst := slices.MaxFunc(faults, func(a, b reply.Fault) int { return int(a.Consequence.Level) - int(b.Consequence.Level) })
	reportInHook(p, h.Hook, lint.Finding{
		Severity: min(lint.SeverityOf(worst.Consequence.Level), ceiling), Span: h.Command.Sub(out.Span.Start, out.Span.End),
		Message: worst.Consequence.After(subject + worst.Fact), Help: worst.Help, Fixes: fixReply(h, out, worst),
	})
}

// fixReply puts Antigravity's word for another tool's decision, or a neutral one in an empty reply.
func fixReply(h *model.Handler, out *model.Output, fault reply.Fault) []lint.Fix {
	written := out.Span.In(h.Command.Text)
	switch {
	case fault.Kind == reply.UnknownDecision && fault.Key != "":
		if word := tree.ParseJSON(out.Text).Root.Get("decision").Str(); word != "" && strings.Count(written, word) == 1 {
			at := out.Span.Start + strings.Index(written, word)
			return lint.UnsafeFix("Change to "+text.Quote(fault.Key), h.Command.Replace(at, at+len(word), fault.Key))
		}
	case fault.Kind == reply.MissingDecision && slices.Contains([]string{"echo", "printf"}, strings.TrimRight(written, ` '"{}\n`)):
		return lint.UnsafeFix(`Answer "ask"`, h.Command.Replace(out.Span.Start, out.Span.End, `echo '{"decision":"ask"}'`))
	}
	return nil
}
