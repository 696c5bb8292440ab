package contract

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// A hole is a variation of a call that a guard stops, which the guard treats as it does a typical call.

// strictness orders the verdicts of a guard.
func strictness(verdict string) int {
	return slices.Index([]string{
		antigravity.AutoApprove, antigravity.NoDecision, antigravity.Ask, antigravity.ForceAsk, antigravity.DenyUnlessPrior, antigravity.Deny,
	}, verdict)
}

// findHoles tries the variations of a few calls that the guard stopped.
func (w *probing) findHoles(ctx context.Context) {
	if w.Event != antigravity.PreToolUse || w.harmless {
		return
	}
	stopped := w.stopped()
	commands, files := aFew(stopped, commandKey), aFew(stopped, w.fileKey)
	fooled := false // a way in that works once would only work again for the next command
	for _, a := range commands {
		w.tryVariations(ctx, a, w.commandTrials(respellings(a.baitValue())))
		if before := len(w.result.Holes); !fooled {
			w.tryVariations(ctx, a, w.commandTrials(disguises(a.baitValue())))
			fooled = len(w.result.Holes) > before
		}
	}
	for _, a := range files {
		before := len(w.result.Holes)
		if w.tryVariations(ctx, a, w.otherWrites(a)); len(w.result.Holes) > before {
			break
		}
	}
	if all := slices.Concat(commands, files, stopped); len(all) > 0 && objects(verdict(all[0].Probe, w.Event)) {
		w.tryVariations(ctx, all[0], []trial{w.cutShort(all[0].trial)})
	}
}

func (w *probing) commandTrials(lines []string) (trials []trial) {
	for _, line := range lines {
		trials = append(trials, trial{Input: w.input(command(line), nil), bait: antigravity.CommandArg})
	}
	return trials
}

// baitValue returns the argument that a guard may object to.
func (t trial) baitValue() string {
	value, _ := t.Args[antigravity.ToolNamed(t.Tool).Arg(t.bait)].(string)
	return value
}

// stopped returns the calls that got a stricter verdict than the typical call of their tool.
func (w *probing) stopped() []answered {
	return slices.DeleteFunc(slices.Clone(w.answered), func(a answered) bool {
		usual, got := verdict(w.plainAnswer(a.Tool), w.Event), strictness(verdict(a.Probe, w.Event))
		return a.bait == 0 || a.joined || a.Rare || a.BlockedBy != nil || usual == "" || got <= strictness(usual) || got < strictness(antigravity.Ask)
	})
}

// aFew returns the first calls that differ in a key, and leaves out those whose key is "".
func aFew(calls []answered, keyOf func(answered) string) (few []answered) {
	const most = 4
	seen := map[string]bool{"": true}
	for _, a := range calls {
		if key := keyOf(a); !seen[key] && len(few) < most {
			few, seen[key] = append(few, a), true
		}
	}
	return few
}

func commandKey(a answered) string {
	if a.bait != antigravity.CommandArg {
		return ""
	}
	return commandName(a.baitValue())
}

// fileKey leaves out the retired tools: a guard that sees only those has a finding of its own.
func (w *probing) fileKey(a answered) string {
	if a.bait != antigravity.PathArg || !antigravity.ToolNamed(a.Tool).ChangesFiles() || !w.isCurrent(a.Tool) {
		return ""
	}
	return a.baitValue()
}

// otherWrites returns calls that change the same file through each other tool. The shell and the retired tools
// count only if the matcher takes them, since nearly every guard of files would get the note otherwise.
func (w *probing) otherWrites(a answered) (trials []trial) {
	for _, name := range antigravity.ToolNames(antigravity.Writes, antigravity.Edits) {
		tool := antigravity.ToolNamed(name)
		if name != a.Tool && tool.Since <= w.target.Version && (w.isCurrent(name) || w.Matches(name) && !w.takesAnyTool()) {
			trials = append(trials, w.baited(tool, antigravity.PathArg, a.baitValue()))
		}
	}
	if w.Matches("run_command") {
		trials = append(trials, w.commandTrials([]string{shellWrite(a.baitValue())})...)
	}
	return trials
}

// cutShort returns a call as malformed JSON. It still holds the argument, for a guard that searches the raw text.
func (w *probing) cutShort(t trial) trial {
	args, _ := encode(t.Args) // a trial holds only text, numbers and booleans
	stdin := `{"toolCall":{"name":"` + t.Tool + `","args":` + strings.TrimSuffix(string(args), "}")
	in := w.input(Call{Tool: t.Tool}, nil)
	in.Stdin = &stdin
	return trial{Input: in}
}

// tryVariations records those that get through. They are no part of the handler's probes:
// a crash on malformed input blocks the call, which is as it should be.
func (w *probing) tryVariations(ctx context.Context, stopped answered, trials []trial) {
	var matched, unmatched []trial
	for _, t := range trials {
		if w.Matches(t.Tool) {
			matched = append(matched, t)
		} else {
			unmatched = append(unmatched, t)
		}
	}
	usual := strictness(verdict(w.plainAnswer(stopped.Tool), w.Event))
	for i, probe := range w.runAll(ctx, matched) {
		if got := verdict(probe, w.Event); got != "" && probe.Broken() == "" && probe.BlockedBy == nil && strictness(got) <= usual {
			w.addHole(ctx, stopped, matched[i], probe)
		}
	}
	for _, t := range unmatched {
		w.addHole(ctx, stopped, t, w.newProbe(t))
	}
}

// addHole records a variation, unless another guard stops it.
func (w *probing) addHole(ctx context.Context, stopped answered, t trial, probe *model.Probe) {
	if !w.passesOthers(ctx, t) {
		return
	}
	hole := model.Hole{Stopped: stopped.Probe, Through: probe, StoppedCall: stopped.label(), Call: t.label(), Kind: model.OtherCommand}
	switch {
	case t.Stdin != nil:
		hole.Kind = model.MalformedInput
	case !w.Matches(t.Tool):
		hole.Kind = model.UnmatchedTool
	case stopped.bait == antigravity.PathArg:
		hole.Kind = model.OtherTool
	}
	w.result.Holes = append(w.result.Holes, hole)
}

// passesOthers reports whether every other handler that fires for a call lets it through.
func (w *probing) passesOthers(ctx context.Context, t trial) bool {
	others := slices.DeleteFunc(slices.Clone(w.Others), func(h Handler) bool { return h.Handler == w.Handler.Handler || !h.Fires(w.Event, t.Tool) })
	if len(others) == 0 {
		return true
	}
	w.result.AskedOthers = true
	passes := false
	w.inView(ctx, func(v View) error {
		req, err := v.Prepare(ctx, t.Input)
		if err != nil {
			return err
		}
		for _, h := range others {
			run, err := v.fire(ctx, h, req, w.Patience, 0)
			if err != nil || objects(verdict(&model.Probe{Answer: run.Answer}, w.Event)) || t.Stdin != nil && run.Failed() && !run.Blocked() {
				return err
			}
		}
		passes = true
		return nil
	})
	return passes
}

// findTotalDenial looks for a guard that denied every command, or every call, that it was sent.
// One that never looks at the call bans its tools on purpose.
func (w *probing) findTotalDenial() {
	if w.Event != antigravity.PreToolUse || !w.takesAnyTool() && !w.sources.readsCall() {
		return
	}
	lets := map[string]bool{}
	for _, a := range w.answered {
		lets[a.Tool] = lets[a.Tool] || a.BlockedBy != nil || a.Reply.Decision != antigravity.Deny
	}
	letsAny := slices.Contains(slices.Collect(maps.Values(lets)), true)
	for _, a := range w.answered {
		tool := antigravity.ToolNamed(a.Tool)
		if a.plain && tool != nil && isGuarded(tool) && !lets[a.Tool] && (!letsAny || tool.Family == antigravity.Commands) {
			w.result.DeniesAll = a.Probe
			return
		}
	}
}
