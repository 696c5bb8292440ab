package hook

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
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
