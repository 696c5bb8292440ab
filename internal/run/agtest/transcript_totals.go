package agtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/transcript"
)

// budgets count subagents in, or an agent could stay within any by delegating.
func (a *auditor) budgets(want *model.TranscriptCheck) {
	steps, subagents := 0, -1
	for agent := range a.run.Agents() {
		steps, subagents = steps+agent.Steps, subagents+1
	}
	if limit := want.MaxSteps; limit != nil {
		a.atMost("max-steps", *limit, "step", steps, a.hiddenSteps(*limit-steps))
	}
	if limit := want.MaxToolCalls; limit != nil {
		var firstOver []string
		if len(a.calls) > *limit {
			firstOver = []string{"the first beyond that is " + showCalls(a.calls[*limit:*limit+1], outcomeNote)[0]}
		}
		a.atMost("max-tool-calls", *limit, "tool call", len(a.calls), gapLines(a.gaps), firstOver...)
	}
	if limit := want.MaxTokens; limit != nil {
		a.maxTokens(*limit)
	}
	if least := want.MinSubagents; least != nil && subagents < *least {
		cause, wanted := a.expect.Get("min-subagents"), "at least "+text.Count(*least, "subagent")
		if len(a.gaps) > 0 {
			a.doubt(cause, "the run had "+wanted, gapLines(a.gaps))
		} else {
			a.fail(cause, fmt.Sprintf("expected %s, got %d", wanted, subagents))
		}
	}
}

// atMost checks a budget. hidden are the reasons why the real count may be over it.
func (a *auditor) atMost(key string, limit int, noun string, count int, hidden []string, details ...string) {
	cause, wanted := a.expect.Get(key), "at most "+text.Count(limit, noun)
	if count > limit {
		a.fail(cause, "expected "+wanted+", got "+text.Number(count), details...)
	} else if len(hidden) > 0 {
		a.doubt(cause, "the run had "+wanted, hidden)
	}
}

// hiddenSteps lists the gaps if they could hold more steps than there is room for. A corrupt line is one step.
func (a *auditor) hiddenSteps(room int) []string {
	for _, gap := range a.gaps {
		if room -= gap.Lines; gap.Lines == 0 || room < 0 {
			return gapLines(a.gaps)
		}
	}
	return nil
}

func (a *auditor) maxTokens(limit int) {
	tokens, partial := a.run.Tokens()
	hidden := gapLines(a.gaps)
	switch {
	case tokens == nil:
		tokens, hidden = &transcript.Tokens{}, []string{"the log has no token counts"}
	case partial && len(hidden) == 0:
		hidden = []string{"some model calls have no token counts"}
	}
	parts := fmt.Sprintf("%s input and %s output", text.Number(int(tokens.Input)), text.Number(int(tokens.Output)))
	a.atMost("max-tokens", limit, "token", int(tokens.Input+tokens.Output), hidden, parts)
}

// said is about the main agent's messages: "lacks" about each, and the rest about all together or any one.
func (a *auditor) said(m *model.TextMatch) {
	if m == nil {
		return
	}
	var texts, hidden []string
	holds := false
	for _, message := range a.run.Main.Said {
		if short := a.forbidden(m, message.Value); short != nil {
			a.fail(short.cause, "expected what the assistant said "+short.want+", got it at "+message.Place(), excerpt("said", message.Value)...)
			return
		}
		if message.Cut && len(hidden) < mostListed {
			hidden = append(hidden, "the message at "+message.Place()+" is cut short")
		}
		texts, holds = append(texts, message.Value), holds || !message.Cut && a.unmet(m, message.Value) == nil
	}
	hidden = append(hidden, gapLines(a.run.Main.Gaps)...)
	short := a.unmet(m, strings.Join(texts, "\n"))
	// What is hidden cannot undo a message that fits, nor a text that was found.
	onlyFinds := m.Equals == nil && m.Lines == nil && m.JSON == nil
	switch {
	case len(hidden) > 0 && (len(m.Lacks) > 0 || !holds && (short != nil || !onlyFinds)):
		a.doubt(m.Node, `what the assistant said fits "said"`, hidden)
	case !holds && short != nil:
		a.fail(short.cause, "expected what the assistant said "+short.want, a.lastWords()...)
	}
}

func (a *auditor) lastWords() []string {
	for _, message := range slices.Backward(a.run.Main.Said) {
		if strings.TrimSpace(message.Value) != "" {
			return append([]string{"its last message is at " + message.Place()}, excerpt("said", message.Value)...)
		}
	}
	return []string{"it said nothing"}
}
