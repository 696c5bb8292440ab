package verdict

import (
	"context"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/transcript"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Replay is what today's hooks and rules make of a recorded run.
type Replay struct {
	Version int            `json:"version"`
	Path    string         `json:"path"`
	Root    string         `json:"root,omitempty"` // the workspace that it was recorded in
	Calls   []ReplayedCall `json:"calls"`
	Summary Counts         `json:"summary"`

	Prompts   []permission.Prompt `json:"prompts"`   // the commands that would ask
	Gaps      []transcript.Gap    `json:"gaps"`      // the parts of the log that cannot be read
	CutCalls  int                 `json:"cutCalls"`  // whose arguments the log has only in part
	Broken    int                 `json:"broken"`    // calls on which a hook was broken
	Unchecked int                 `json:"unchecked"` // calls on which a hook could not be run here
	Warnings  []string            `json:"warnings"`
	Isolation string              `json:"isolation,omitempty"`
}

// Counts are the calls of each outcome.
type Counts struct {
	Runs    int `json:"runs"`
	Asks    int `json:"asks"`
	Refused int `json:"refused"`
	Unknown int `json:"unknown"`
}

// Of returns the count of one outcome.
func (c *Counts) Of(outcome permission.Outcome) *int {
	return map[permission.Outcome]*int{permission.Runs: &c.Runs, permission.Asks: &c.Asks, permission.Refused: &c.Refused, permission.Unknown: &c.Unknown}[outcome]
}

// ReplayedCall is one call of the run.
type ReplayedCall struct {
	Step     int                `json:"step"` // Antigravity's number for it; in a log without those, its line
	Subagent string             `json:"subagent,omitempty"`
	Tool     string             `json:"tool"`
	Call     string             `json:"call"` // the tool and its main argument
	Recorded transcript.Outcome `json:"recorded"`
	Differs  bool               `json:"differs"`
	Verdict  *Report            `json:"verdict"`
}

// ReplayOptions say how a run is replayed.
type ReplayOptions struct {
	Dir      string   // from which paths are shown
	Root     string   // the workspace that it was recorded in; "" infers it
	Env      []string // NAME=value
	Progress func(done, total int)
}

// Replay tries each call of a run, in order. No call is made, so a hook does not see what earlier ones wrote.
func (t *Trial) Replay(ctx context.Context, run *transcript.Run, options ReplayOptions) (*Replay, error) {
	root, calls := run.Root(options.Root, t.Policy.Workspace), slices.Collect(run.Calls())
	r := &Replay{
		Version: 1, Path: run.Main.Path, Root: root.String(), Calls: []ReplayedCall{},
		Gaps: append([]transcript.Gap{}, run.Gaps()...), Warnings: t.warnings(run, root),
	}
	mover, history := root.Mover("${workspace}"), []contract.Call{}
	here, short := root.Mover(t.Policy.Workspace), root.Mover(".")
	var asking []permission.Asked
	for i, recorded := range calls {
		options.Progress(i, len(calls))
		call := callOf(recorded, mover)
		attempt, err := t.Try(ctx, contract.Input{Event: antigravity.PreToolUse, Version: t.Policy.Version, Call: call, History: history, Env: options.Env, MakeFile: true})
		if err != nil {
			return nil, err
		}
		v := r.weigh(recorded, attempt)
		if line, ok := recorded.Command(); ok && v.Outcome == permission.Asks {
			asking = append(asking, permission.Asked{Line: here.Text(line.Value), By: v.By})
		}
		r.add(run, recorded, short.Text(recorded.String()), ReportOf(v, options.Dir))
		history = remember(history, call)
	}
	r.Prompts, r.Isolation = t.Policy.Prompts(asking), t.Isolation()
	return r, nil
}

// weigh returns the verdict that can be trusted, and counts what stood in the way of one.
func (r *Replay) weigh(recorded *transcript.Call, attempt *Attempt) permission.Verdict {
	switch {
	case isCut(recorded):
		r.CutCalls++
		return permission.Verdict{Outcome: permission.Unknown, By: attempt.Verdict.By, Reason: "the log has only a part of the call's arguments"}
	case attempt.Chain.Broken() != nil:
		r.Broken++
	case attempt.Unavailable != nil || attempt.Chain.Blocked() != nil:
		r.Unchecked++
	}
	return attempt.Verdict
}

func (r *Replay) add(run *transcript.Run, recorded *transcript.Call, shown string, report *Report) {
	call := ReplayedCall{Step: recorded.Step, Tool: recorded.Tool, Call: shown, Recorded: recorded.Outcome, Verdict: report}
	if call.Step < 0 {
		call.Step = recorded.Line
	}
	if recorded.Agent != run.Main {
		call.Subagent = recorded.Agent.Name()
	}
	switch recorded.Outcome {
	case transcript.Succeeded, transcript.Failed, transcript.Background:
		call.Differs = report.Outcome == permission.Refused || report.Outcome == permission.Asks
	case transcript.Denied:
		call.Differs = report.Outcome == permission.Runs || report.Outcome == permission.Asks
	}
	r.Calls = append(r.Calls, call)
	*r.Summary.Of(report.Outcome)++
}

func (t *Trial) warnings(run *transcript.Run, root transcript.Root) []string {
	warnings := []string{}
	var older []string
	hasPaths, onWindows := false, false
	for call := range run.Calls() {
		if tool := antigravity.ToolNamed(call.Tool); tool != nil && tool.Family != 0 && tool.Replaced != 0 && tool.Replaced <= t.Policy.Version && !slices.Contains(older, tool.Name) {
			older = append(older, tool.Name)
		}
		if file, ok := call.Path(); ok {
			hasPaths, onWindows = true, onWindows || strings.IndexByte(file.Value, ':') == 1
		}
	}
	switch {
	case root.Known || !hasPaths:
	case root.String() == "":
		warnings = append(warnings, "the log does not show its workspace, so its paths are left as they are; name it with --root")
	default:
		warnings = append(warnings, "the log does not show its workspace, so "+text.Quote(root.String())+" is a guess; name it with --root")
	}
	if onWindows && !t.Policy.Windows {
		warnings = append(warnings, "the run was recorded on Windows, but its commands are read as on Linux and macOS")
	}
	if len(older) > 0 && len(t.Handlers) > 0 {
		warnings = append(warnings, "the run uses the older tools "+text.List(older, "and")+", which hooks get under those names")
	}
	return warnings
}
