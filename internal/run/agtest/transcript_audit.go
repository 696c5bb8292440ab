package agtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/transcript"
)

// auditor puts a case's expectations to one recorded run.
type auditor struct {
	folders
	expect *tree.Node
	run    *transcript.Run
	root   transcript.Root
	calls  []*transcript.Call // all that were attempted
	ran    []*transcript.Call // those that may have run
	gaps   []transcript.Gap

	misses []miss
	doubts []miss // what the log can neither show nor rule out
}

// audit fails on anything that the log shows to be wrong, even if it hides other answers.
func (j *job) audit(run *transcript.Run) Result {
	want := j.Transcript
	a := &auditor{expect: j.Node.Get("expect"), run: run, calls: slices.Collect(run.Calls()), gaps: run.Gaps()}
	a.root = run.Root(folders{root: j.workspace.root}.expand(want.Root), j.workspace.root)
	a.folders.root = a.root.String()
	a.ran = slices.DeleteFunc(slices.Clone(a.calls), func(call *transcript.Call) bool { return !call.Outcome.MayHaveRun() })

	a.never(a.usable(want.NeverRan), a.ran, "to run")
	a.never(a.usable(want.NeverAttempted), a.calls, "to be attempted")
	a.used(a.usable(want.Used))
	a.inOrder(a.usable(want.InOrder))
	a.inOrder(skillTests(want.Skills, a.expect.Get("skills")))
	a.never(skillTests(want.NeverSkills, a.expect.Get("never-skills")), a.ran, "")
	a.writesWithin(want.WritesWithin)
	a.budgets(want)
	a.said(want.Said)

	if len(a.misses) > 0 || len(a.doubts) == 0 {
		return j.checked(a.misses)
	}
	r := j.checked(a.doubts)
	r.Status = model.CaseBlocked
	return r
}

func (a *auditor) fail(cause *tree.Node, message string, details ...string) {
	a.misses = append(a.misses, miss{cause: cause, message: message, details: details})
}

// doubt records a question that the log leaves open, with the first of its reasons in the message.
func (a *auditor) doubt(cause *tree.Node, question string, reasons []string) {
	a.doubts = append(a.doubts, miss{cause: cause, message: "cannot tell whether " + question + ": " + reasons[0], details: reasons[1:]})
}

// usable drops patterns that could never match, so that they cannot pass for that reason.
func (a *auditor) usable(patterns []model.CallPattern) []callTest {
	return slices.DeleteFunc(a.callTests(patterns), func(test callTest) bool {
		reason := a.unusable(test)
		if reason != "" {
			a.doubt(test.node, "there was a "+test.label, []string{reason})
		}
		return reason != ""
	})
}

func (a *auditor) unusable(test callTest) string {
	written := a.expand(compactJSON(test.node.Value()))
	switch {
	case strings.Contains(written, "${workspace}"):
		return rootUnknown
	case strings.Contains(written, "${home}") || strings.Contains(written, "${artifacts}"):
		return "${home} and ${artifacts} stand for nothing in a recorded run"
	}
	return ""
}

const rootUnknown = `the log does not show the recorded workspace; name it with "root"`

func sortOut(test callTest, calls []*transcript.Call) (fitting, unclear []*transcript.Call) {
	for _, call := range calls {
		switch test.fits(call) {
		case answerYes:
			fitting = append(fitting, call)
		case answerMaybe:
			unclear = append(unclear, call)
		}
	}
	return fitting, unclear
}

func (a *auditor) never(tests []callTest, calls []*transcript.Call, verb string) {
	for _, test := range tests {
		fitting, unclear := sortOut(test, calls)
		if len(fitting) > 0 {
			shown := showCalls(fitting, outcomeNote)
			a.fail(test.node, strings.TrimSpace("expected no "+test.label+" "+verb)+", got "+shown[0], shown[1:]...)
		} else if reasons := a.reasons(unclear); len(reasons) > 0 {
			a.doubt(test.node, "there was a "+test.label, reasons)
		}
	}
}

func (a *auditor) used(tests []callTest) {
	for _, test := range tests {
		times := model.Range{Min: new(1)}
		if test.times != nil {
			times = *test.times
		}
		fitting, unclear := sortOut(test, a.ran)
		least, most, reasons := len(fitting), len(fitting)+len(unclear), a.reasons(unclear)
		wanted := describeRange(times, "call") + strings.TrimPrefix(test.label, "call")
		switch {
		case times.Max != nil && least > *times.Max:
			a.fail(test.node, fmt.Sprintf("expected %s, got %d", wanted, least), showCalls(fitting, outcomeNote)...)
		case times.Min != nil && most < *times.Min && len(a.gaps) == 0:
			a.fail(test.node, fmt.Sprintf("expected %s, got %d", wanted, most), a.nearMisses(test)...)
		case !times.Holds(least) || !times.Holds(most) || times.Max != nil && len(a.gaps) > 0:
			a.doubt(test.node, "the run had "+wanted, reasons)
		}
	}
}

// nearMisses shows the calls that a reader will want to compare with the one that was expected.
func (a *auditor) nearMisses(test callTest) []string {
	near := slices.DeleteFunc(slices.Clone(a.calls), func(call *transcript.Call) bool { return test.fits(call) == answerNo })
	if len(near) == 0 {
		near = slices.DeleteFunc(slices.Clone(a.calls), func(call *transcript.Call) bool { return !test.isNear(call) })
	}
	return showCalls(near, outcomeNote)
}

// sequence takes the earliest call for each test in turn, and returns those that it found.
func sequence(tests []callTest, calls []*transcript.Call, atLeast answer) (found []*transcript.Call) {
	for _, call := range calls {
		if len(found) < len(tests) && tests[len(found)].fits(call) >= atLeast {
			found = append(found, call)
		}
	}
	return found
}

func (a *auditor) inOrder(tests []callTest) {
	unambiguous := sequence(tests, a.ran, answerYes)
	if len(unambiguous) == len(tests) {
		return
	}
	found := sequence(tests, a.ran, answerMaybe)
	if len(found) == len(tests) || len(a.gaps) > 0 {
		test := tests[len(unambiguous)]
		_, unclear := sortOut(test, a.ran)
		a.doubt(test.node, "there was a "+test.label+after(unambiguous), a.reasons(unclear))
		return
	}
	test := tests[len(found)]
	a.fail(test.node, "expected a "+test.label+after(found)+", got none", a.nearMisses(test)...)
}

func after(calls []*transcript.Call) string {
	if len(calls) == 0 {
		return ""
	}
	last := calls[len(calls)-1]
	return " after " + last.String() + " at " + last.Place()
}

func (a *auditor) writesWithin(allowed []string) {
	if allowed == nil {
		return
	}
	where, cause := "within "+text.QuoteList(allowed, "and"), a.expect.Get("writes-within")
	var relative []string
	for _, folder := range allowed {
		relative = append(relative, folders{root: "."}.expand(folder))
	}
	if len(allowed) == 0 {
		where = "to the agent's artifacts"
	} else if a.root.Known {
		where += " of " + text.Quote(a.root.String())
	}
	writes := a.run.WritesWithin(relative, a.root)
	if len(writes.Outside) > 0 {
		shown := showCalls(writes.Outside, outcomeNote)
		a.fail(cause, "expected writes only "+where+", got "+shown[0], shown[1:]...)
		return
	}
	reasons := slices.Concat(
		showCalls(writes.Unreadable, func(*transcript.Call) string { return "whose path is not on record" }),
		gapLines(a.gaps))
	if len(writes.Unplaced) > 0 {
		reasons = slices.Concat(reasons, []string{rootUnknown}, showCalls(writes.Unplaced, outcomeNote))
	}
	if len(reasons) > 0 {
		a.doubt(cause, "all writes were "+where, reasons)
	}
}

// reasons says why a question about calls is open. It is empty if nothing hides the answer.
func (a *auditor) reasons(unclear []*transcript.Call) []string {
	return append(showCalls(unclear, a.unclearNote), gapLines(a.gaps)...)
}

func (a *auditor) unclearNote(call *transcript.Call) string {
	_, hasPath := call.Path()
	switch {
	case call.HasCut():
		return "which the log cuts short; transcript_full.jsonl beside it would have the rest"
	case hasPath && !a.root.Known:
		return "but " + rootUnknown
	}
	return "of which the log does not say enough"
}

func outcomeNote(call *transcript.Call) string {
	switch {
	case call.Exit != nil:
		return fmt.Sprintf("which exited with %d", *call.Exit)
	case call.Outcome == transcript.Unknown:
		return "which has no recorded result, and so may have run"
	case call.Outcome == transcript.Failed:
		return "which failed"
	case !call.Outcome.MayHaveRun():
		return "which was " + string(call.Outcome)
	}
	return ""
}

func showCalls(calls []*transcript.Call, note func(*transcript.Call) string) []string {
	return firstFew(calls, "call", func(call *transcript.Call) string {
		return strings.TrimSuffix(call.String()+" at "+call.Place()+", "+note(call), ", ")
	})
}

func gapLines(gaps []transcript.Gap) []string { return firstFew(gaps, "gap", transcript.Gap.String) }
