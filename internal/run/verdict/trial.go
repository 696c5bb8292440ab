package verdict

import (
	"context"
	"errors"
	"slices"

	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Trial tries events on the hooks of one session of Antigravity. What they write lasts from one try to the next.
// The sandbox is started when the first hook fires. Close ends it.
type Trial struct {
	Handlers  []contract.Handler
	Policy    *permission.Policy // its Workspace is the one that the user's own hooks are given
	NoSandbox bool
	Assumes   []string // of every verdict for which a hook ran

	views       map[string]contract.View // by workspace
	unavailable error
}

// Attempt is what came of one event.
type Attempt struct {
	Chain       *contract.Chain
	Stdin       []byte             // what the last hook was sent
	Unavailable error              // why no hook could be run, or nil
	Verdict     permission.Verdict // for PreToolUse
}

// Try fires one event. An error means that the sandbox broke, or that ctx ended.
func (t *Trial) Try(ctx context.Context, in contract.Input) (*Attempt, error) {
	attempt, requests := &Attempt{}, map[string]*contract.Request{}
	var runs, unrun []*contract.Run
	for _, h := range t.Handlers {
		if !h.Fires(in.Event, in.Tool) {
			continue
		}
		workspace := t.workspaceOf(h)
		view, err := t.view(ctx, workspace)
		if unavailable, ok := errors.AsType[*sandbox.UnavailableError](err); ok {
			t.unavailable, attempt.Unavailable = err, err
			unrun = append(unrun, &contract.Run{Handler: h, Answer: model.Answer{Exit: 1, BlockedBy: &model.Blocker{Kind: model.Lacking, Cause: unavailable.Reason}}})
			continue
		}
		if err == nil && requests[workspace] == nil {
			requests[workspace], err = view.Prepare(ctx, in)
		}
		if err != nil {
			return nil, err
		}
		run, err := view.Fire(ctx, h, requests[workspace])
		if err != nil {
			return nil, err
		}
		runs, attempt.Stdin = append(runs, run), requests[workspace].Stdin
	}
	attempt.Chain = contract.Combine(in.Event, in.Version, runs)
	if in.Event == antigravity.PreToolUse {
		var seen sandbox.Paths
		if view, open := t.views[t.Policy.Workspace]; open {
			seen = view.Paths
		}
		attempt.Verdict = Of(t.Policy, in, append(unrun, runs...), seen)
		if len(runs) > 0 {
			attempt.Verdict.Assumes = slices.Concat(attempt.Verdict.Assumes, t.Assumes)
		}
	}
	return attempt, ctx.Err()
}

func (t *Trial) workspaceOf(h contract.Handler) string {
	if h.File.Scope == model.Global {
		return t.Policy.Workspace
	}
	return h.File.Workspace
}

func (t *Trial) view(ctx context.Context, workspace string) (contract.View, error) {
	if view, open := t.views[workspace]; open || t.unavailable != nil {
		return view, t.unavailable
	}
	options := sandbox.Options{Workspace: workspace, NoSandbox: t.NoSandbox}
	for _, h := range t.Handlers {
		if h.File.Scope == model.Global && workspace == t.Policy.Workspace {
			options.ReadOnly = append(options.ReadOnly, h.File.Dir())
		}
	}
	box, err := sandbox.New(ctx, options)
	if err != nil {
		return contract.View{}, err
	}
	session, err := box.Session(ctx)
	if err != nil {
		box.Close()
		return contract.View{}, err
	}
	if t.views == nil {
		t.views = map[string]contract.View{}
	}
	t.views[workspace] = contract.View{Box: box, Session: session}
	return t.views[workspace], nil
}

// Isolation describes the sandbox, or is "" if none was started.
func (t *Trial) Isolation() string {
	for _, view := range t.views {
		return view.Box.Describe()
	}
	return ""
}

// Close ends the sandbox.
func (t *Trial) Close() {
	for _, view := range t.views {
		view.Box.Close()
	}
}
