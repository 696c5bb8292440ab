package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

func (h probed) contract() antigravity.Contract {
	return h.handler.Event.Contract(h.pass.Target.Version)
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
			Message: fmt.Sprintf("the hook misses real calls, and reacts only to those %s", c.Shape),
			Help:    fmt.Sprintf("read %s as well as %s: now it %s for the first and %s for the second", c.Sent, c.Sought, conduct(c.Native), conduct(c.Foreign)),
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
	counter, consequence := "invocationNum", "the turn may never end"
	if h.handler.Event == antigravity.Stop {
		if counter = "executionNum"; antigravity.CapsContinuations(h.pass.Target.Version) {
			consequence = fmt.Sprintf("the agent stops only at the cap of %d rounds", antigravity.MaxContinuations)
		}
	}
	help := "give up after a try or two: " + counter + " counts them from 0"
	if h.Habit != "" {
		help += ", whereas " + h.Habit + " is never true"
	}
	h.reportOn(h.Endless, lint.Finding{
		Message: fmt.Sprintf("the hook answers %s every time, so %s", text.Quote(h.Endless.Reply.Decision), consequence),
		Details: []string{fmt.Sprintf("asked: %d times in a row", h.Rounds)},
		Help:    help,
	})
}

// checkBlockers gives one note for a handler.
func checkBlockers(h probed) {
	if h.explainedBy(staticCauses...) || h.explainedBy("hook-path-unportable") {
		return
	}
	hindered := h.Hindered()
	if len(hindered) == 0 {
		return
	}
	probe, subject := hindered[0], "this hook"
	if probe == h.Endless {
		subject = "whether this hook gives up"
	} else if len(hindered) < len(h.Probes) {
		subject += " on some inputs"
	}
	h.reportOn(probe, lint.Finding{Message: "could not check " + subject + ": " + probe.BlockedBy.Cause, Help: probe.BlockedBy.Help})
}

var holeAdvice = map[model.HoleKind]string{
	model.OtherCommand:   "test every command in the line, wherever it starts and however its options are spaced and ordered",
	model.OtherTool:      "test the path for each tool that writes",
	model.UnmatchedTool:  "add each tool that writes to the matcher",
	model.MalformedInput: "deny a call that cannot be read",
}

// checkHoles gives one note for a guard, however much gets through.
func checkHoles(h probed) {
	if len(h.Holes) == 0 {
		return
	}
	first := h.Holes[0]
	verb := "denies"
	if intent := first.Stopped.Reply.Intent; intent == antigravity.Ask || intent == antigravity.ForceAsk {
		verb = "asks about"
	} else if first.Stopped.Broken() != "" {
		verb = "stops"
	}
	var others, advice []string
	for i, hole := range h.Holes {
		if i > 0 {
			others = append(others, hole.Call)
		}
		if !slices.Contains(advice, holeAdvice[hole.Kind]) {
			advice = append(advice, holeAdvice[hole.Kind])
		}
	}
	f := lint.Finding{Message: fmt.Sprintf("the guard %s %s but lets %s through", verb, first.StoppedCall, first.Call), Help: strings.Join(advice, "; ")}
	if len(others) > 0 {
		f.Help = "it also lets through " + text.List(others, "and") + "; " + f.Help
	}
	h.reportOn(first.Through, f)
}

func checkTotalDenial(h probed) {
	if h.DeniesAll == nil {
		return
	}
	h.reportOn(h.DeniesAll, lint.Finding{
		Message: "the guard denies every " + h.DeniesAll.Sent.Tool + " call that was tried, even a harmless one",
		Help:    "look for a test that is always true, such as a pattern with an empty alternative, or a field that the payload lacks",
	})
}
