package hook

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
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

var hookCommandWindows = hookRule("hook-command-windows", "command does not work under cmd.exe", lint.Warning, func(p *lint.Pass) {
	if !p.Target.OnWindows() {
		return
	}
	for _, h := range p.Hooks().All() {
		if h.Shell.TooLarge {
			continue
		}
		if span, what := unixSyntaxIn(h); what != "" {
			reportInHook(p, h.Hook, lint.Finding{
				Span: h.Command.Sub(span.Start, span.End), Message: "on Windows the command runs with cmd.exe, which " + what,
				Help: `the portable form is an interpreter and an unquoted relative path, such as "node hooks/guard.mjs"`,
			})
		} else if strings.Contains(h.Command.Text, `"`) && p.Target.Version < antigravity.WindowsQuoting {
			reportInHook(p, h.Hook, quotesOnOldWindows(h))
		}
	}
})

func quotesOnOldWindows(h *model.Handler) lint.Finding {
	command := h.Command.Text
	first := strings.IndexByte(command, '"')
	f := lint.Finding{
		Span:    h.Command.Sub(first, strings.LastIndexByte(command, '"')+1),
		Message: "a quoted path is not found on Windows before version " + antigravity.WindowsQuoting.String(),
		Help:    `use paths that need no quotes: each one reaches cmd.exe as \"`,
	}
	pieces := strings.Split(command, `"`)
	for i := 1; i < len(pieces); i += 2 {
		if len(pieces)%2 == 0 || !isToolName(strings.NewReplacer("/", "_", ".", "_").Replace(pieces[i])) {
			return f
		}
	}
	f.Fixes = lint.SafeFix("Remove the quotes", h.Command.Set(strings.Join(pieces, "")))
	return f
}

var unixSyntaxPattern = sync.OnceValue(func() *regexp.Regexp {
	// The first alternative skips quoted text, which may be another language's.
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|\$\(|\$\{?[A-Za-z_]\w*\}?|/dev/null|^\w+=|; `)
})

// unixSyntaxIn finds the first part of a command that only a Unix shell understands, and says what cmd.exe lacks.
func unixSyntaxIn(h *model.Handler) (span text.Span, what string) {
	command := h.Command.Text
	if program, _, _ := strings.Cut(strings.ToLower(command), " "); slices.Contains([]string{"powershell", "pwsh", "wsl"}, strings.TrimSuffix(program, ".exe")) {
		return span, ""
	}
	for _, at := range unixSyntaxPattern().FindAllStringIndex(command, -1) {
		span = text.Span{Start: at[0], End: at[1]}
		switch command[at[0]] {
		case '"':
			if !strings.HasPrefix(span.In(command), `"$`) || strings.HasSuffix(command[:at[0]], "c ") {
				continue
			}
			return span, "has no $VARIABLE or $(…)"
		case '$':
			return span, "has no $VARIABLE or $(…)"
		case '\'':
			return span, "has no single quotes"
		case '/':
			return span, "has no /dev/null"
		case ';':
			return span, "does not split commands at \";\""
		}
		return span, "does not understand NAME=value"
	}
	for _, s := range scriptsOf(h) {
		if s.Interpreter == "" && !s.isForWindows() && !s.Fallback && strings.Contains(s.Path[strings.LastIndexByte(s.Path, '/')+1:], ".") {
			return s.Span, "does not read a script's #! line"
		}
	}
	return span, ""
}
