// Package contract holds the rules that check what a hook did when it was run in the sandbox.
package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/reply"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	contractRule("contract-crash", "hook exits with a failure", lint.Error, checkCrashes),
	contractRule("contract-timeout", "hook outlasts its own timeout", lint.Error, checkTimeouts),
	contractRule("contract-decision-missing", "PreToolUse hook replies without a decision, which denies the call", lint.Error, checkReplies(reply.MissingDecision)),
	contractRule("contract-reply-invalid", "hook prints a reply that Antigravity does not act on", lint.Error,
		checkReplies(reply.StrayText, reply.Malformed, reply.UnknownField, reply.WrongType, reply.UnknownDecision, reply.AbortingStep)),
	contractRule("contract-reply-ineffective", "hook replies with a field that changes nothing", lint.Warning, checkReplies(reply.Ineffective)),
	contractRule("contract-reply-deprecated", "hook replies with a deprecated field", lint.Note, checkReplies(reply.Deprecated)),
	contractRule("contract-guard-blind", "guard reads a payload that Antigravity does not send", lint.Error, checkBlindGuards),
	contractRule("contract-guard-hole", "guard stops a call, and lets a variation of it through", lint.Note, checkHoles),
	contractRule("contract-guard-denies-all", "guard denies every call, even a harmless one", lint.Note, checkTotalDenial),
	contractRule("contract-loop-endless", "hook sends the agent back to work every time", lint.Warning, checkLoops),
	contractRule("contract-unchecked", "the sandbox or this machine kept a hook from being checked", lint.Note, checkBlockers),
}

func contractRule(name, summary string, severity lint.Severity, check func(probed)) *lint.Rule {
	return &lint.Rule{Name: name, Summary: summary, Severity: severity, Kinds: model.KindHooks, Stage: lint.OnRunResults, Run: func(p *lint.Pass) {
		if p.Hooks() == nil {
			return
		}
		for _, probing := range p.RunResults.Handlers {
			if i := slices.IndexFunc(p.Hooks().Handlers, func(h *model.Handler) bool { return h.Command.Span == probing.Command }); i >= 0 {
				check(probed{p, p.Hooks().Handlers[i], probing})
			}
		}
	}}
}

// probed is a handler with what its probes showed.
type probed struct {
	pass    *lint.Pass
	handler *model.Handler
	*model.HandlerResult
}

// staticCauses are the rules whose findings already say why a command fails. hook-command-bashism is not
// among them: it warns that a command may fail, depending on the sh, and a probe shows that it does.
var staticCauses = []string{
	"hook-script-missing", "hook-script-not-executable", "hook-script-crlf", "hook-shebang-invalid", "hook-command-syntax", "hook-variable-unset",
}

// explainedBy reports whether one of these rules has a warning or an error on the handler's command.
func (h probed) explainedBy(rules ...string) bool {
	return slices.ContainsFunc(h.pass.Findings, func(f lint.Finding) bool {
		return f.Severity > lint.Note && slices.Contains(rules, f.Rule) && h.handler.Node.Span.Covers(f.Span)
	})
}

// failsAlready reports whether a static cause is an error that the user sees. If not, as for a script that a build
// may yet make, it is left to the probes to show that the hook cannot start.
func (h probed) failsAlready() bool {
	return slices.ContainsFunc(h.pass.Findings, func(f lint.Finding) bool {
		return f.Severity == lint.Error && slices.Contains(staticCauses, f.Rule) && h.handler.Node.Span.Covers(f.Span) && !h.pass.Ignored(&f)
	})
}

// distinct groups the probes by a key, and leaves out those whose key is "". The plainest of a group is its first.
func (h probed) distinct(keyOf func(*model.Probe) string) (groups [][]*model.Probe) {
	const mostGroups = 3
	var keys []string
	for _, rare := range []bool{false, true} {
		for _, probe := range h.Probes {
			key := keyOf(probe)
			if key == "" || probe.Rare != rare {
				continue
			}
			if i := slices.Index(keys, key); i >= 0 {
				groups[i] = append(groups[i], probe)
			} else if len(keys) < mostGroups {
				keys, groups = append(keys, key), append(groups, []*model.Probe{probe})
			}
		}
	}
	return groups
}

// report adds a finding on the first of some probes that share a fault. The finding's message follows "the hook".
func (h probed) report(probes []*model.Probe, f lint.Finding) {
	probe := probes[0]
	f.Message = "the hook " + f.Message
	if probe.Rare && f.Severity != lint.Note {
		f.Severity = lint.Warning
		f.Details = append(f.Details, "tool: only custom agents and older versions call it")
	}
	if len(probes) > 1 {
		f.Details = append(f.Details, fmt.Sprintf("seen in: %d of %s", len(probes), text.Count(len(h.Probes), "probe")))
	}
	h.reportOn(probe, f)
}

// reportOn puts a finding on the command, with the input, what came back, and how to see that again.
func (h probed) reportOn(probe *model.Probe, f lint.Finding) {
	f.Span, f.Help = h.handler.Command.Inner(), f.Help+"\nreproduce: "+probe.Reproduce
	f.Details = slices.Concat([]string{"input: " + probe.Input}, streamDetails("stdout", probe.Stdout, ""), streamDetails("stderr", probe.Stderr, probe.Cause()), f.Details)
	f.Related = h.failureLine(probe.FailedAt)
	h.pass.Report(f)
}

// failureLine points at the line of a script, if there is such a line.
func (h probed) failureLine(at *model.ScriptLine) []lint.Related {
	if at == nil {
		return nil
	}
	content, err := h.pass.FS.Read(at.Path)
	script := &model.File{FileInfo: model.FileInfo{Path: at.Path}}
	script.Text = strings.TrimPrefix(content, text.BOM)
	lines := text.NewLines(script.Text)
	if err != nil || at.Line > lines.Count() {
		return nil
	}
	line := text.Trim(script.Text, lines.Line(at.Line-1))
	if line.Len() == 0 { // a shell that misses a "fi" names the end of the file
		line = text.Trim(script.Text, text.LineAt(script.Text, len(strings.TrimRight(script.Text[:line.Start], " \t\r\n"))))
	}
	return []lint.Related{h.pass.Relate(script, line, "the hook fails here")}
}

// streamDetails shows a few lines of a stream: those that end with the line given, or else the first.
func streamDetails(name, stream, last string) (details []string) {
	const mostLines, longest = 3, 200
	for line := range strings.Lines(model.Unwrapped(stream)) {
		line = strings.TrimSpace(line)
		if strings.Trim(line, "^~") != "" && !strings.HasPrefix(line, "node:internal") && line != "throw err;" { // a traceback's own furniture
			details = append(details, name+": "+text.Printable(text.Shorten(line, longest)))
		}
		if last != "" && strings.HasSuffix(line, last) {
			return details[max(len(details)-mostLines, 0):]
		}
	}
	return details[:min(len(details), mostLines)]
}
