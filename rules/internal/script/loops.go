package script

import (
	"fmt"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// loop returns the decision with which a hook of this event sends the agent back, and the field that counts the rounds.
func loop(event *antigravity.Event) (decision, counter string) {
	switch event {
	case antigravity.Stop:
		return antigravity.Continue, "executionNum"
	case antigravity.PostInvocation:
		return antigravity.ForceContinue, "invocationNum"
	}
	return "", ""
}

// loops reports whether the script can send the agent back.
func (t *traced) loops() bool {
	decision, _ := loop(t.Event)
	return decision != "" && t.answers(decision)
}

func checkLoops(t *traced) {
	decision, counter := loop(t.Event)
	if !t.loops() || t.Reads(counter) || t.MayRead(counter) {
		return
	}
	f := lint.Finding{Help: "let the agent stop when " + text.Quote(counter) + " is above 0, or above some small count", Probed: t.probedAs("contract-loop-endless", "")}
	if t.Event == antigravity.Stop && antigravity.CapsContinuations(t.pass.Target.Version) {
		f.Help += fmt.Sprintf("; Antigravity itself ends the loop only after %d rounds", antigravity.MaxContinuations)
	}
	if flag := t.deadFlag(); flag != nil {
		state := map[bool]string{true: "stays false", false: "is never sent"}[flag.Sent]
		f.Message = text.Quote(flag.Path) + " " + state + ", so the script sends the agent back again and again"
		t.report(flag.Site, "loop", f)
		return
	}
	if t.WritesFile || t.Incomplete || t.Reads("transcriptPath") || t.Reads("fullyIdle") {
		return
	}
	if f.Message = "the script does not count its attempts, so it can send the agent back every time"; len(t.Programs) > 0 {
		f.Severity = lint.Note // it stops once some check passes, which the agent can usually bring about
	}
	for _, p := range t.Prints {
		if p.Decision == decision && !t.isInCommand(p.Site) {
			t.report(p.DecisionSite, "loop", f)
		}
	}
}

// deadFlag returns the read of a flag that is meant to end the loop and never turns true, or nil.
func (t *traced) deadFlag() *model.FieldRead {
	for _, read := range t.Fields {
		if (read.Path == "continuationActive" || read.Suggestion == "executionNum") && (!t.WritesFile || read.Mistaken) {
			return read
		}
	}
	return nil
}
