package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/run/transcript"
	"github.com/aglint/aglint/internal/run/verdict"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func (a *app) replay(ctx context.Context, f *simulateFlags, args []string) error {
	if len(args) > 0 || f.event != "" || f.payload != "" || f.stdin != "" || f.as != "" || f.large != "" || f.ran != nil || f.rounds != 1 {
		return errors.New("--replay takes its calls from the log, so it cannot go with a tool, --event, --payload, --stdin, --as, --large, --ran or --rounds")
	}
	run, err := a.readRun(ctx, f.replay)
	if err != nil {
		return err
	}
	setup, err := a.simulatedSetup(ctx, f, antigravity.PreToolUse, "")
	if err != nil {
		return err
	}
	defer setup.trial.Close()
	progress, endProgress := a.progressLine("replaying: %d of %d calls done")
	r, err := setup.trial.Replay(ctx, run, verdict.ReplayOptions{Dir: a.dir, Root: f.root, Env: f.env, Progress: progress})
	if endProgress(); err != nil {
		return err
	}
	for _, skipped := range setup.skipped {
		r.Warnings = append(r.Warnings, skipped.heading()+": not run: "+skipped.Why)
	}
	if f.format == "json" {
		err = output.JSON(a.stdout, r)
	} else {
		page := replayPage{page{palette: a.palette()}}
		page.write(r)
		_, err = io.WriteString(a.stdout, page.out.String())
	}
	switch {
	case err != nil:
		return err
	case r.Broken > 0:
		return exitFindings
	case r.Unchecked+r.CutCalls+len(r.Gaps) > 0:
		return exitBlocked
	}
	return nil
}

// replayPage lays out a replay for a person. The JSON output has every call.
type replayPage struct{ page }

const mostReplayed = 10

func (p *replayPage) write(r *verdict.Replay) {
	heading := text.Printable(r.Path) + ": " + text.Count(len(r.Calls), "tool call")
	if r.Root != "" {
		heading += ", recorded in " + text.Printable(r.Root)
	}
	p.line(heading)
	for _, warning := range r.Warnings {
		p.line(p.palette.Yellow("warning: ") + text.Printable(warning))
	}
	var counts [][]string
	for _, outcome := range permission.Outcomes {
		counts = append(counts, []string{string(outcome), text.Number(*r.Summary.Of(outcome))})
	}
	p.section("Verdicts", alignColumns(counts))
	p.section("Not fully checked", shortfalls(r))

	ran := func(c verdict.ReplayedCall) bool { return c.Recorded != transcript.Denied }
	p.differing("Ran then, and would be refused", r, func(c verdict.ReplayedCall) bool { return ran(c) && c.Verdict.Outcome == permission.Refused })
	p.differing("Denied then, and would run or ask", r, func(c verdict.ReplayedCall) bool { return !ran(c) })
	p.differing("Ran then, perhaps after a question, and would ask", r, func(c verdict.ReplayedCall) bool { return ran(c) && c.Verdict.Outcome == permission.Asks })
	if !slices.ContainsFunc(r.Calls, func(c verdict.ReplayedCall) bool { return c.Differs }) {
		p.line("\nNo call is known to end otherwise than it did.")
	}
	p.section("Commands that would ask most often", promptLines(r.Prompts))

	reasons, assumed := map[string]int{}, map[string]int{}
	for _, call := range r.Calls {
		if call.Verdict.Outcome == permission.Unknown {
			reasons[call.Verdict.Reason]++
		}
		for _, assumption := range call.Verdict.Assumes {
			assumed[assumption]++
		}
	}
	p.section("Why verdicts are unknown", tally(reasons))
	p.section("Assumed", tally(assumed))
	if r.Isolation != "" {
		p.out.WriteString("\n" + p.palette.Dim("isolation: "+r.Isolation) + "\n")
	}
}

func shortfalls(r *verdict.Replay) (lines []string) {
	for _, gap := range r.Gaps {
		lines = append(lines, "the log is damaged or cut off, and calls there are not counted: "+gap.String())
	}
	if lines = shortList(lines); r.CutCalls > 0 {
		lines = append(lines, "the log cuts short the arguments of "+text.Count(r.CutCalls, "call")+", counted as unknown; transcript_full.jsonl has them whole")
	}
	if r.Broken > 0 {
		lines = append(lines, "a hook is broken on "+text.Count(r.Broken, "call")+", which Antigravity would refuse")
	}
	if r.Unchecked > 0 {
		lines = append(lines, "a hook could not be run here on "+text.Count(r.Unchecked, "call"))
	}
	return lines
}

func (p *replayPage) differing(title string, r *verdict.Replay, belongs func(verdict.ReplayedCall) bool) {
	calls := slices.DeleteFunc(slices.Clone(r.Calls), func(c verdict.ReplayedCall) bool { return !c.Differs || !belongs(c) })
	byVerdict := map[string][]string{}
	var order []string
	for _, call := range calls {
		line, step := call.Verdict.String(), fmt.Sprint("step ", call.Step)
		if call.Subagent != "" {
			step += " of subagent " + call.Subagent
		}
		if byVerdict[line] == nil {
			order = append(order, line)
		}
		byVerdict[line] = append(byVerdict[line], "  "+step+": "+text.Shorten(call.Call, 110))
	}
	var lines []string
	for _, line := range order[:min(len(order), mostReplayed)] {
		lines = append(append(lines, line), shortList(byVerdict[line])...)
	}
	if more := len(order) - mostReplayed; more > 0 {
		lines = append(lines, "and calls with "+text.Count(more, "other reason")+"; --format json has them all")
	}
	p.section(fmt.Sprintf("%s (%d)", title, len(calls)), lines)
}

func shortList(lines []string) []string {
	if more := len(lines) - mostReplayed; more > 0 {
		return append(lines[:mostReplayed], fmt.Sprintf("  and %d more; --format json has them all", more))
	}
	return lines
}

func promptLines(prompts []permission.Prompt) []string {
	var rows [][]string
	for _, prompt := range prompts {
		rows = append(rows, []string{text.Shorten(prompt.Command, 30), text.Number(prompt.Count)})
	}
	lines := alignColumns(rows)
	for i, prompt := range prompts {
		if prompt.Rule != "" {
			lines[i] += "  allow " + prompt.Rule
		} else {
			lines[i] += "  no rule: " + prompt.WhyNot
		}
	}
	return shortList(lines)
}

// tally lists phrases with their counts, the commonest first.
func tally(counts map[string]int) (lines []string) {
	for _, phrase := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		lines = append(lines, phrase+" ("+text.Count(counts[phrase], "call")+")")
	}
	return shortList(lines)
}
