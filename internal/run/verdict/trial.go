package verdict

import (
	"context"
	"errors"
	"slices"
	"strings"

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

	views        map[string]contract.View // by folder
	writesBeside map[*model.Handler]bool  // the global hooks that write in their own folder
	unavailable  error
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
		run, err := t.fire(ctx, h, in, requests)
		if unavailable, ok := errors.AsType[*sandbox.UnavailableError](err); ok {
			t.unavailable, attempt.Unavailable = err, err
			unrun = append(unrun, &contract.Run{Handler: h, Answer: model.Answer{Exit: 1, BlockedBy: &model.Blocker{Kind: model.Lacking, Cause: unavailable.Reason}}})
			continue
		} else if err != nil {
			return nil, err
		}
		runs, attempt.Stdin = append(runs, run), requests[t.folderOf(h)].Stdin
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

func mentions(output string, complaints ...string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc(complaints, func(complaint string) bool { return strings.Contains(output, complaint) })
}

// fire runs one handler. A view has one folder that can be written. For a global hook that is the workspace, until the
// hook fails to write; from then on it is the hook's own folder, where many keep a log.
func (t *Trial) fire(ctx context.Context, h contract.Handler, in contract.Input, requests map[string]*contract.Request) (*contract.Run, error) {
	folder := t.folderOf(h)
	view, err := t.view(ctx, folder)
	if err == nil && requests[folder] == nil {
		prepared := in
		if t.writesBeside[h.Handler] {
			prepared.Workspace = t.Policy.Workspace
		}
		requests[folder], err = view.Prepare(ctx, prepared)
	}
	if err != nil {
		return nil, err
	}
	run, err := view.Fire(ctx, h, requests[folder])
	if err != nil || h.File.Scope != model.Global {
		return run, err
	}
	isRefused := run.Failed() && mentions(run.Stderr, "permission denied", "operation not permitted", "eacces", "eperm")
	switch isReadOnly := mentions(run.Stderr+run.Stdout, "read-only file system", "erofs"); {
	case folder != h.File.Workspace && (isReadOnly || isRefused):
		t.writesBeside[h.Handler] = true
		return t.fire(ctx, h, in, requests)
	case isReadOnly && run.Failed():
		run.BlockedBy = &model.Blocker{Kind: model.Lacking, Cause: "it writes to more folders than the sandbox lets it"}
	}
	return run, nil
}

// folderOf returns the folder that a handler's view is of.
func (t *Trial) folderOf(h contract.Handler) string {
	if h.File.Scope == model.Global && !t.writesBeside[h.Handler] {
		return t.Policy.Workspace
	}
	return h.File.Workspace
}

func (t *Trial) view(ctx context.Context, folder string) (contract.View, error) {
	if view, open := t.views[folder]; open || t.unavailable != nil {
		return view, t.unavailable
	}
	options := sandbox.Options{Workspace: folder, NoSandbox: t.NoSandbox}
	for _, h := range t.Handlers {
		switch {
		case h.File.Scope != model.Global:
		case folder == t.Policy.Workspace:
			options.ReadOnly = append(options.ReadOnly, h.File.Dir())
		case folder == h.File.Workspace:
			options.ReadOnly = append(options.ReadOnly, t.Policy.Workspace)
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
		t.views, t.writesBeside = map[string]contract.View{}, map[*model.Handler]bool{}
	}
	t.views[folder] = contract.View{Box: box, Session: session}
	return t.views[folder], nil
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
