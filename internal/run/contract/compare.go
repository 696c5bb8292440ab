package contract

import (
	"context"
	"slices"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// verdict reduces an answer to what a guard meant by it. It is "" for one that shows nothing, such as a crash.
func verdict(p *model.Probe, event *antigravity.Event) string {
	switch {
	case p == nil || p.BlockedBy != nil && p.BlockedBy.Kind == model.Lacking:
		return ""
	case p.ExitsToBlock():
		return antigravity.Deny
	case p.Failed():
		return ""
	case event == antigravity.PostToolUse && p.Reply.Broken() != nil: // it has something to say, which this event cannot
		return antigravity.Deny
	case p.Reply.Intent == antigravity.Allow:
		return antigravity.NoDecision
	}
	return p.Reply.Intent
}

func objects(verdict string) bool {
	return verdict == antigravity.Deny || verdict == antigravity.DenyUnlessPrior || verdict == antigravity.ForceAsk
}

// compare looks for a call, among those answered from an index on, that the hook takes no notice of
// as Antigravity sends it and reacts to in another shape.
func (w *probing) compare(ctx context.Context, from int) {
	if !w.Event.Grouped || w.sources.adapted {
		return
	}
	for _, dialect := range Dialects {
		found := slices.ContainsFunc(w.result.Blind, func(c model.Comparison) bool { return c.OldNames == dialect.isOld() })
		// A script can read Claude Code's fields through a package whose text we have not seen.
		if !found && (w.mayRead(dialect) || dialect == Claude && from == 0) {
			w.compareWith(ctx, dialect, w.unnoticed(dialect, w.answered[from:]))
		}
	}
}

func (w *probing) mayRead(d Dialect) bool {
	has := func(words ...string) bool { return w.sources.mention(words...) != "" }
	switch d {
	case Claude:
		return has("tool_input", "tool_name", "file_path", `"command`, `'command`, "Bash")
	case Gemini:
		return has("run_shell_command", "BeforeTool", "AfterTool") || has("tool_name") && has("write_file", "read_file", "replace")
	case ClaudeTools:
		return has("toolCall") && (has("Bash") && !has("run_command") || has("Write", "Edit") && !has("write_file", "edit_file"))
	case OldTools:
		return has("TargetFile", "AbsolutePath", "CodeContent", "ReplacementContent", "write_to_file", "view_file", "replace_file_content")
	case OldArgs:
		return has("TargetFile", "AbsolutePath", "CodeContent", "ReplacementContent") && has("write_file", "edit_file", "read_file")
	}
	return has("toolCall") && (has("command") && !has("CommandLine") || has("file_path", "new_string") && !has(`"Path"`, `'Path'`, ".Path"))
}

// plainAnswer returns the answer to the typical call of a tool.
func (w *probing) plainAnswer(tool string) *model.Probe {
	if i := slices.IndexFunc(w.answered, func(a answered) bool { return a.plain && a.Tool == tool }); i >= 0 {
		return w.answered[i].Probe
	}
	return nil
}

// unnoticed returns the calls that got the same verdict as the typical call of their tool.
func (w *probing) unnoticed(d Dialect, among []answered) []answered {
	const most = 48
	var calls []answered
	for _, a := range among {
		tool, got := antigravity.ToolNamed(a.Tool), verdict(a.Probe, w.Event)
		if len(calls) < most && (a.bait != 0 || a.plain && tool != nil && tool.Family != 0) && !a.Rare && d.CanSend(a.Tool) &&
			got != "" && got == verdict(w.plainAnswer(a.Tool), w.Event) {
			calls = append(calls, a)
		}
	}
	return calls
}

// controlTool is one that no guard objects to. A hook that denies even this in a foreign shape only fails closed.
const controlTool = "find_by_name"

func (w *probing) compareWith(ctx context.Context, d Dialect, calls []answered) {
	// A reaction shows only against a baseline in the same shape: the typical call of the tool or, for that call itself, the control.
	baselineOf := func(a answered) string {
		if a.plain {
			return controlTool
		}
		return a.Tool
	}
	var trials []trial
	for _, a := range calls {
		trials = append(trials, a.trial)
	}
	baselines := map[string]int{}
	for _, a := range calls {
		if tool := baselineOf(a); baselines[tool] == 0 {
			baselines[tool], trials = len(trials), append(trials, trial{Input: w.input(Call{Tool: tool}, nil)})
		}
	}
	for i := range trials {
		trials[i].As = d
	}
	probes := w.runAll(ctx, trials)
	for i, a := range calls {
		if w.isBlind(a, probes[i], probes[baselines[baselineOf(a)]]) {
			w.result.Blind = append(w.result.Blind, comparison(d, a, probes[i]))
			return
		}
	}
}

func (w *probing) isBlind(native answered, foreign, baseline *model.Probe) bool {
	got, reaction, usual := verdict(native.Probe, w.Event), verdict(foreign, w.Event), verdict(baseline, w.Event)
	switch {
	case reaction == "" || usual == "" || reaction == usual:
		return false
	case objects(reaction) && !objects(got):
		return true
	case native.plain || reaction == got && !objects(got):
		return false
	}
	// A milder difference may be meant. It counts only from a hook that answers every such call alike.
	return !slices.ContainsFunc(w.answered, func(a answered) bool { return a.Tool == native.Tool && a.Stdout != native.Stdout })
}

func comparison(d Dialect, native answered, foreign *model.Probe) model.Comparison {
	c := model.Comparison{
		Native: native.Probe, Foreign: foreign, Shape: d.shape(), OldNames: d.isOld(),
		Sent: "toolCall.name", Sought: "tool_name",
	}
	if tool := antigravity.ToolNamed(native.Tool); native.bait != 0 && d != ClaudeTools {
		c.Sent, c.Sought = "toolCall.args."+tool.Arg(native.bait), d.place(d.arg(tool, native.bait))
	} else if d.hasToolCall() {
		c.Sent, c.Sought = "the name "+native.Tool, d.tool(native.Tool)
	}
	return c
}
