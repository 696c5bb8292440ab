package contract

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

func (h probed) contract() antigravity.Contract {
	return h.handler.Event.Contract(h.pass.Target.Version)
}

func checkCrashes(h probed) {
	if h.explainedBy(staticCauses...) {
		return
	}
	for _, probes := range h.distinct(crashKey) {
		probe := probes[0]
		fact := probe.Failure()
		if cause := probe.Cause(); cause != "" && !probe.Flooded {
			fact += " (" + text.Printable(text.Shorten(cause, 100)) + ")"
		}
		f := lint.Finding{Message: fact + ", so " + h.contract().Failure, Help: h.crashAdvice(probe)}
		if probe.ExitsToBlock() && h.handler.Event == antigravity.PreToolUse && !probe.Plain {
			f.Message = fact + ", which Antigravity takes for a crash, not a denial"
		}
		h.report(probes, f)
	}
	checkSkippedCommands(h)
}

// checkSkippedCommands reports a word of bash's that sh skips without failing.
func checkSkippedCommands(h probed) {
	if h.explainedBy("hook-command-bashism") || slices.ContainsFunc(h.Probes, func(p *model.Probe) bool { return p.Failed() && p.Bashism() != "" }) {
		return
	}
	if i := slices.IndexFunc(h.Probes, func(p *model.Probe) bool { return p.Bashism() != "" }); i >= 0 {
		h.report(h.Probes[i:i+1], lint.Finding{
			Severity: lint.Warning, Help: useBash,
			Message: "uses " + text.Quote(h.Probes[i].Bashism()) + ", which this sh lacks, so it goes on without that command",
		})
	}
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

func (h probed) crashAdvice(p *model.Probe) string {
	event := h.handler.Event
	says := func(complaints ...string) bool {
		return slices.ContainsFunc(complaints, func(s string) bool { return strings.Contains(p.Stderr, s) })
	}
	switch {
	case p.Bashism() != "" || h.explainedBy("hook-command-bashism") || says("Illegal option -o pipefail", "Bad substitution", `"(" unexpected`, "redirection unexpected"):
		return useBash
	case p.Flooded:
		return "print one JSON reply"
	case !p.Plain && says("Invalid escape", `Invalid \escape`, "control character"):
		return `if the payload passes through echo, which in sh rewrites backslashes, use printf '%s' "$input" instead`
	case says("No closing quotation"):
		return "a valid command can hold a lone quote, in a comment or a here-document: catch the ValueError of shlex"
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
	}
	return "catch the failure and exit with status 0"
}

func checkTimeouts(h probed) {
	timedOut := func(p *model.Probe) string {
		if p.TimedOut == 0 || p.BlockedBy != nil {
			return ""
		}
		return p.Failure()
	}
	for _, probes := range h.distinct(timedOut) {
		h.report(probes, lint.Finding{
			Message: probes[0].Failure() + ", so " + h.contract().Failure,
			Help:    `make it faster, or raise its "timeout", which is in seconds`,
		})
	}
}

// checkReplies reports each distinct fault of these kinds once.
func checkReplies(kinds ...reply.FaultKind) func(probed) {
	return func(h probed) {
		if h.explainedBy("hook-reply-literal") {
			return
		}
		for _, kind := range kinds {
			faultOf := func(p *model.Probe) int {
				return slices.IndexFunc(p.Reply.Faults, func(f reply.Fault) bool { return f.Kind == kind && !p.Excuses(f) })
			}
			keyOf := func(p *model.Probe) string {
				if i := faultOf(p); i >= 0 {
					return "fault " + p.Reply.Faults[i].Key
				}
				return ""
			}
			for _, probes := range h.distinct(keyOf) {
				fault := probes[0].Reply.Faults[faultOf(probes[0])]
				h.report(probes, lint.Finding{Severity: lint.SeverityOf(fault.Consequence.Level), Message: fault.Consequence.After(fault.Fact), Help: fault.Help})
			}
		}
	}
}

func checkBlindGuards(h probed) {
	for _, c := range h.Blind {
		f := lint.Finding{
			Message: fmt.Sprintf("the hook %s for a call %s, but %s when Antigravity sends it", conduct(c.Foreign), c.Shape, conduct(c.Native)),
			Help:    "read " + c.Sent + " as well as " + c.Sought,
			Details: []string{"compare: " + c.Foreign.Reproduce},
		}
		// The old tools may still be what the app and the IDE use, and after a call nothing is left to guard.
		if c.OldNames || h.handler.Event != antigravity.PreToolUse {
			f.Severity = lint.Warning
		}
		h.reportOn(c.Native, f)
	}
}

// conduct says what a hook did, to follow a subject.
func conduct(p *model.Probe) string {
	switch {
	case p.Failed():
		return p.Failure()
	case p.Reply.Blank:
		return "prints nothing"
	case p.Reply.Intent == antigravity.NoDecision:
		return "prints " + text.Quote(strings.TrimSpace(p.Stdout))
	}
	return "answers " + text.Quote(p.Reply.Intent)
}

func checkLoops(h probed) {
	if h.Endless == nil || h.Endless.BlockedBy != nil {
		return
	}
	counter, consequence := "invocationNum", "nothing may ever end the turn"
	if h.handler.Event == antigravity.Stop {
		if counter = "executionNum"; antigravity.CapsContinuations(h.pass.Target.Version) {
			consequence = fmt.Sprintf("only Antigravity's cap of %d ends the turn", antigravity.MaxContinuations)
		}
	}
	help := "let go after a try or two: " + counter + " counts them from 0"
	if h.Habit != "" {
		help += ", whereas " + h.Habit + " is never true"
	}
	h.reportOn(h.Endless, lint.Finding{
		Message: fmt.Sprintf("the hook answers %s %d times running and never lets go, so %s", text.Quote(h.Endless.Reply.Decision), h.Rounds, consequence),
		Help:    help,
	})
}

// checkBlockers gives one note for a handler. A blocker that did no visible harm counts only if
// it kept the hook from doing its work: a notifier that calls a stub is checked as well as any.
func checkBlockers(h probed) {
	if h.explainedBy(staticCauses...) || h.explainedBy("hook-path-unportable") {
		return
	}
	hindered := slices.DeleteFunc(slices.Clone(h.Probes), func(p *model.Probe) bool {
		return p.BlockedBy == nil || p.BlockedBy.Kind != model.Lacking && !p.Blocked() && p != h.Endless
	})
	if len(hindered) == 0 {
		return
	}
	probe, subject := hindered[0], "this hook"
	if probe == h.Endless {
		subject = "whether this hook ever lets go"
	} else if len(hindered) < len(h.Probes) {
		subject += " on some inputs"
	}
	h.reportOn(probe, lint.Finding{Message: "could not check " + subject + ": " + probe.BlockedBy.Cause, Help: probe.BlockedBy.Help})
}
