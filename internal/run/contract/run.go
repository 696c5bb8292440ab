package contract

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

// Run is one run of a handler.
type Run struct {
	Handler Handler
	model.Answer
	Duration time.Duration
}

const defaultTimeout = 30 * time.Second

// timeout is the handler's own. What Antigravity makes of zero or less is unknown.
func (h Handler) timeout() time.Duration {
	if h.Timeout <= 0 {
		return defaultTimeout
	}
	return h.Timeout
}

// Fire runs one handler as Antigravity does. An error means that the sandbox broke, or ctx ended.
func (v View) Fire(ctx context.Context, h Handler, req *Request) (*Run, error) {
	earlier, err := v.Calls(ctx)
	if err != nil {
		return nil, err
	}
	return v.fire(ctx, h, req, h.timeout(), len(earlier))
}

// fire waits no longer than patience. A hook that outlasts it, but not its own timeout, is not at fault.
// othersCalls is how many of the view's calls of stubs were made by other hooks.
func (v View) fire(ctx context.Context, h Handler, req *Request, patience time.Duration, othersCalls int) (*Run, error) {
	run := &Run{Handler: h}
	run.Reply = reply.Decode("", req.Event, req.Version)
	if !v.Box.Shows(h.File.Path) {
		run.Exit, run.BlockedBy = notFoundExit, hidden(h.File.Dir())
		return run, nil
	}
	env, err := v.environment(ctx, h, req)
	if err != nil {
		return nil, err
	}
	command, replaced := h.withPwsh()
	if replaced != "" {
		env = append(v.windowsFolders(), env...)
	}
	limit := min(patience, h.timeout())
	result, err := v.runWatching(ctx, sandbox.Command{Shell: command, Dir: h.File.Dir(), Stdin: req.Stdin, Env: env, Timeout: limit}, req.absent)
	if err != nil {
		return nil, err
	}
	answer := AnswerOf(result, limit)
	if answer.Reply = run.Reply; !answer.Failed() {
		answer.Reply = reply.Decode(answer.Stdout, req.Event, req.Version)
	}
	run.Answer, run.Duration = answer, result.Duration
	if result.TimedOut && limit < h.timeout() {
		run.BlockedBy = lacking(fmt.Sprintf("it takes more than the %g s that a probe may take", limit.Seconds()),
			caseAdvice+", which gets the handler's whole timeout and can mock what is slow")
		return run, nil
	}
	if run.StdoutCut && !run.Failed() && strings.HasPrefix(run.Stdout, "{") {
		run.BlockedBy = lacking("its reply is "+sandbox.OutputCut, "print a shorter reply")
		return run, nil
	}
	if run.Failed() && h.lacksOwnScript(run.Stderr) {
		return run, nil
	}
	run.BlockedBy, err = v.blocker(ctx, result, h.File.Dir(), run.Broken() != "", othersCalls)
	return run, err
}

// AnswerOf returns what a command gave within a timeout, with no Reply or BlockedBy.
func AnswerOf(result sandbox.Result, timeout time.Duration) model.Answer {
	answer := model.Answer{
		Stdout: string(result.Stdout), Stderr: string(result.Stderr), StdoutCut: result.StdoutCut, StderrCut: result.StderrCut,
		Exit: result.Exit, Signal: result.Signal, Flooded: result.Exceeded == sandbox.OutputLimit,
	}
	if result.TimedOut {
		answer.TimedOut = timeout
	}
	return answer
}

// lacksOwnScript reports whether standard error names a script of the command's that is not in the workspace.
// The hook then cannot start here under Antigravity either, even if a build would make the script.
// What a package manager installs is another matter: this machine merely lacks it.
func (h Handler) lacksOwnScript(stderr string) bool {
	isInstalled := func(part string) bool { return part == "node_modules" || part == ".venv" || part == "venv" }
	return slices.ContainsFunc(h.Scripts, func(script *model.Reference) bool {
		inside, ok := disk.Inside(h.File.Workspace, script.Path)
		return ok && script.Presence == model.Missing && strings.Contains(script.Written, "/") &&
			strings.Contains(stderr, filepath.Base(script.Path)) && !slices.ContainsFunc(strings.Split(inside, "/"), isInstalled)
	})
}

func (v View) environment(ctx context.Context, h Handler, req *Request) ([]string, error) {
	plugin := h.File.Plugin
	if plugin == "" || req.Version < antigravity.PluginVariablesSince {
		return req.env, nil
	}
	data := filepath.Join(v.Home, "plugin-data", filepath.Base(plugin))
	env := slices.Concat([]string{"PLUGIN_ROOT=" + v.Path(plugin), "PLUGIN_DATA=" + data}, req.env)
	return env, v.WriteFile(ctx, filepath.Join(data, ".keep"), nil)
}

// Chain is what all the handlers of one event said.
type Chain struct {
	Runs     []*Run
	Decision string // the strictest that any gave, else antigravity.NoDecision, or on Stop antigravity.LetStop
	Reason   string
	Decider  *Run // the first that gave Decision, else the first that printed anything; may be nil
}

// Chain runs every handler that fires, in order. Antigravity ends a PreToolUse chain at the first denial or
// failure, but its order changes from call to call, so any of them can be the first.
func (v View) Chain(ctx context.Context, handlers []Handler, req *Request) (*Chain, error) {
	var runs []*Run
	for _, h := range handlers {
		if h.Fires(req.Event, req.Tool) {
			run, err := v.Fire(ctx, h, req)
			if err != nil {
				return nil, err
			}
			runs = append(runs, run)
		}
	}
	return Combine(req.Event, req.Version, runs), nil
}

// Combine gives the outcome of runs of one event. A broken run adds no decision.
func Combine(event *antigravity.Event, version antigravity.Version, runs []*Run) *Chain {
	c := &Chain{Runs: runs, Decision: reply.Neutral(event)}
	for _, choice := range event.Contract(version).Decisions {
		for _, run := range runs {
			if run.Reply.Decision == choice.Value && !run.Reply.Blank && run.Broken() == "" && c.Reason == "" {
				if c.Decider == nil || run.Reply.Reason != "" {
					c.Decision, c.Reason, c.Decider = choice.Value, run.Reply.Reason, run
				}
			}
		}
		if c.Decider != nil {
			return c
		}
	}
	if i := slices.IndexFunc(runs, func(run *Run) bool { return !run.Reply.Blank }); i >= 0 {
		c.Decider = runs[i]
	}
	return c
}

// Broken returns the first run that Antigravity would not act on, through the hook's own fault, or nil.
func (c *Chain) Broken() *Run {
	return c.first(func(run *Run) bool { return run.Broken() != "" && !run.Blocked() })
}

// Blocked returns the first run that was broken by the sandbox or this machine, or nil.
func (c *Chain) Blocked() *Run { return c.first(func(run *Run) bool { return run.Blocked() }) }

// Hindered returns the first run that met a blocker, and so may answer otherwise under Antigravity, or nil.
func (c *Chain) Hindered() *Run { return c.first(func(run *Run) bool { return run.BlockedBy != nil }) }

func (c *Chain) first(test func(*Run) bool) *Run {
	if i := slices.IndexFunc(c.Runs, test); i >= 0 {
		return c.Runs[i]
	}
	return nil
}
