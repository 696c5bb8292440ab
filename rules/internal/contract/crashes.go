package contract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func checkCrashes(h probed) {
	if h.failsAlready() {
		return
	}
	for _, probes := range h.distinct(crashKey) {
		h.report(probes, h.crashFinding(probes[0]))
	}
	checkSkippedCommands(h)
	checkAdaptedScript(h)
}

// checkAdaptedScript reports a script that breaks on every probe behind the adapter of aglint migrate, which itself exits with 0.
// A failing status alone is not enough: the other tools ignore it, so valid scripts often end on a test that is false.
func checkAdaptedScript(h probed) {
	works := func(p *model.Probe) bool {
		complaints := []string{"can't open file", "cannot open", "No such file", "Permission denied", "yntax error"}
		broke := exceptionIn(p) != "" || slices.ContainsFunc(complaints, func(s string) bool { return strings.Contains(p.Stderr, s) })
		return !broke || p.BlockedBy != nil || !strings.HasPrefix(p.Stderr, "adapter: the script exited with status")
	}
	if len(h.Probes) > 0 && !slices.ContainsFunc(h.Probes, works) {
		h.report(h.Probes, lint.Finding{
			Severity: lint.Warning,
			Message:  "runs a script that fails on every call, behind its adapter",
			Help:     "fix the error that it prints; adapted.json has its command",
		})
	}
}

// shellPrefix is the place that a shell puts before its complaint.
var shellPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\S+: (?:line )?\d+: `) })

func (h probed) crashFinding(probe *model.Probe) lint.Finding {
	const longestInMessage, longestInHelp = 50, 200
	f := lint.Finding{Message: probe.Failure(), Help: h.crashAdvice(probe)}
	if cause := shellPrefix().ReplaceAllString(probe.Cause(), ""); cause != "" && !probe.Flooded {
		brief := text.Shorten(cause, longestInMessage)
		if f.Message += " (" + text.Printable(brief) + ")"; brief != cause {
			f.Help += "; in full: " + text.Printable(text.Shorten(cause, longestInHelp))
		}
	}
	if probe.ExitsToBlock() && h.handler.Event == antigravity.PreToolUse && !probe.Plain {
		f.Message += ", which Antigravity takes for a crash, not a denial"
	} else {
		f.Message += ", so " + h.contract().Failure
	}
	return f
}

// checkSkippedCommands reports a command that the shell did not find, in a script that went on to exit with 0.
func checkSkippedCommands(h probed) {
	skips := func(p *model.Probe) bool { return p.MissingCommand() != "" }
	i := slices.IndexFunc(h.Probes, skips)
	if i < 0 || h.explainedBy("hook-command-bashism") || slices.ContainsFunc(h.Probes, func(p *model.Probe) bool { return p.Failed() && skips(p) }) {
		return
	}
	name := h.Probes[i].MissingCommand()
	f := lint.Finding{Severity: lint.Warning, Message: "uses " + text.Quote(name) + ", which this sh lacks, so that command is skipped", Help: useBash}
	if suggestion := model.SuggestProgram(name); suggestion != "" {
		f = lint.Finding{Message: "runs " + text.Quote(name) + ", which is no program, so that command is skipped", Help: "did you mean " + text.Quote(suggestion) + "?"}
	}
	h.report(h.Probes[i:i+1], f)
}

const useBash = "run the script with bash, or keep to POSIX sh"

// crashKey is the same for crashes of one cause, whatever part of the input their messages quote.
func crashKey(p *model.Probe) string {
	if !p.Failed() || p.TimedOut > 0 || p.BlockedBy != nil {
		return ""
	}
	return p.Failure() + exceptionIn(p)
}

// exceptionIn returns the kind of exception that ended a hook, such as "KeyError", or "".
func exceptionIn(p *model.Probe) string {
	kind, _, _ := strings.Cut(p.Cause(), ":")
	if !strings.HasSuffix(kind, "Error") || strings.ContainsFunc(kind, unicode.IsSpace) {
		return ""
	}
	return kind
}

// crashAdvice never says to catch the failure: a guard that swallows its own mistake lets every call through.
func (h probed) crashAdvice(p *model.Probe) string {
	if advice := h.adviceOnComplaint(p); advice != "" {
		return advice
	}
	event := h.handler.Event
	switch {
	case h.Habit != "" && event.Grouped && !p.ExitsToBlock():
		return "the script names " + h.Habit + ", but Antigravity sends the call as toolCall.name and toolCall.args"
	case p.ExitsToBlock() && event == antigravity.PreToolUse:
		return `to block a call, print {"decision": "deny", "reason": "..."} and exit with status 0`
	case p.ExitsToBlock() && event == antigravity.Stop:
		return `status 2 means nothing special: to send the agent back, print {"decision": "continue", "reason": "..."} and exit with status 0`
	case p.Stderr == "":
		return "exit with status 0, even when the last command or test fails"
	case event == antigravity.PreToolUse && !p.Plain && exceptionIn(p) == "":
		return `if it means to block this call, print {"decision": "deny", "reason": "..."}; in any case, exit with status 0`
	case event.Grouped && slices.ContainsFunc(h.Probes, func(p *model.Probe) bool { return p.Plain && !p.Failed() }):
		return "handle this input too, or narrow the matcher; each tool has its own arguments"
	case exceptionIn(p) == "KeyError" || exceptionIn(p) == "TypeError":
		return "compare the names that it reads with " + namesSent(p)
	}
	return "fix the error that it prints"
}

// adviceOnComplaint knows some causes by what the hook printed. It returns "" for the others.
func (h probed) adviceOnComplaint(p *model.Probe) string {
	says := func(complaints ...string) bool {
		return slices.ContainsFunc(complaints, func(s string) bool { return strings.Contains(p.Stderr, s) })
	}
	switch missing := p.MissingCommand(); {
	case model.SuggestProgram(missing) != "":
		return "did you mean " + text.Quote(model.SuggestProgram(missing)) + "?"
	case missing != "" || h.explainedBy("hook-command-bashism") || says("Illegal option -o pipefail", "Bad substitution", `"(" unexpected`, "redirection unexpected"):
		return useBash
	case p.Flooded:
		return "print one JSON reply"
	case h.lacksScript():
		return "build the script before the hooks run, or commit it"
	case says("Syntax error", "syntax error", "IndentationError", "ParserError") || says("SyntaxError") && !says("JSON"):
		return "fix the script's syntax"
	case !p.Plain && says("Invalid escape", `Invalid \escape`, "control character"):
		return `if the payload passes through echo, which in sh rewrites backslashes, use printf '%s' "$input" instead`
	case says("No closing quotation"):
		return "a valid command can hold a lone quote, in a comment or a here-document: when shlex raises ValueError, deny the call or split at spaces"
	}
	return ""
}

// lacksScript reports whether the command needs a script that is not there.
func (h probed) lacksScript() bool {
	return slices.ContainsFunc(h.pass.Findings, func(f lint.Finding) bool {
		return f.Rule == "hook-script-missing" && h.handler.Node.Span.Covers(f.Span)
	})
}

// namesSent lists the names in a probe's payload that a script is likeliest to get wrong.
func namesSent(p *model.Probe) string {
	tool := antigravity.ToolNamed(p.Sent.Tool)
	if tool == nil || len(tool.Args) == 0 {
		return "the payload, which the command below prints with --format json"
	}
	var names []string
	for _, arg := range tool.Args {
		if !arg.Optional {
			names = append(names, arg.Name)
		}
	}
	return "those that " + tool.Name + " sends in toolCall.args: " + text.QuoteList(names, "and")
}
