package hook

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var hookCommandWindows = hookRule("hook-command-windows", "command does not work under cmd.exe", lint.Warning, func(p *lint.Pass) {
	if !p.Target.OnWindows() {
		return
	}
	for _, h := range p.Hooks().All() {
		if h.Shell.TooLarge {
			continue
		}
		if span, what := unixSyntaxIn(h); what != "" {
			reportInHook(p, h.Hook, notForCmd(h, span, what))
		} else if f, ok := unstartableIn(p.Target, h); ok {
			reportInHook(p, h.Hook, f)
		} else if strings.Contains(h.Command.Text, `"`) && p.Target.Version < antigravity.WindowsQuoting {
			reportInHook(p, h.Hook, quotesOnOldWindows(h))
		}
	}
})

func notForCmd(h *model.Handler, span text.Span, what string) lint.Finding {
	return lint.Finding{
		Span: h.Command.Sub(span.Start, span.End), Message: "on Windows the command runs with cmd.exe, which " + what,
		Help: `the portable form is an interpreter and an unquoted relative path, such as "node hooks/guard.mjs"`,
	}
}

func unstartableIn(target *antigravity.Target, h *model.Handler) (f lint.Finding, ok bool) {
	for _, s := range scriptsOf(h) {
		if f, ok = unstartable(target, s); ok {
			break
		}
	}
	return f, ok
}

// unstartable reports a script that is run by its path alone, where cmd.exe cannot do that.
func unstartable(target *antigravity.Target, s hookPath) (f lint.Finding, ok bool) {
	command, ending := s.handler.Command, strings.ToLower(path.Ext(s.Path))
	if !target.OnWindows() || s.Interpreter != "" || s.Fallback || ending == "" {
		return f, false
	}
	before, written, after := command.Text[:s.Span.Start], s.Span.In(command.Text), command.Text[s.Span.End:]
	if ending == ".cmd" || ending == ".bat" || ending == ".exe" {
		right := strings.ReplaceAll(written, "/", `\`)
		f = notForCmd(s.handler, s.Span, `takes "/" for the start of an option`)
		f.Help, f.Fixes = "write a program's own path with backslashes", lint.UnsafeFix("Use backslashes", command.Set(before+right+after))
		return f, before == "" && right != written && !isAbsolutePath(s.Path) // in quotes, either slash works
	}
	f = notForCmd(s.handler, s.Span, "does not read a script's #! line")
	interpreter := target.Interpreter(ending)
	if interpreter == "sh" {
		interpreter = "bash" // its #! line may ask for that
	}
	if interpreter != "" && (before == "" || before == `"`) {
		f.Fixes = lint.UnsafeFix("Run it with "+strings.Fields(interpreter)[0], command.Set(interpreter+" "+command.Text))
	}
	return f, ending != ".ps1" || before == ""
}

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
	return span, ""
}
