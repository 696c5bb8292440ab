package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/verdict"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// simulatedSetup is the hooks, rules and mode that a simulation is run against.
type simulatedSetup struct {
	trial   *verdict.Trial
	target  *antigravity.Target
	skipped []skippedHandler
}

// simulatedSetup keeps the handlers of one event that fire for a tool, or for "" all that may fire.
func (a *app) simulatedSetup(ctx context.Context, f *simulateFlags, event *antigravity.Event, tool string) (*simulatedSetup, error) {
	s, files, err := a.simulatedFiles(ctx, f)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && event != antigravity.PreToolUse {
		return nil, errors.New("no hooks.json applies to this folder (outside a git repository, parent folders do not count); " +
			"name one with --file, or add --global for your own")
	}
	workspace, target := scaffold.WorkspaceOf(s.FS(), a.dir), s.TargetIn(a.dir)
	if f.file != "" && files[0].File.Scope != model.Global {
		workspace, target = files[0].File.Workspace, files[0].Target
	}
	policy := verdict.NewPolicy(target, workspace, a.home)
	switch {
	case !f.global:
		policy.Assumes = []string{"a new install; --global reads your own rules, mode and hooks"}
	case !verdict.ReadUserSettings(policy, s.Results()):
		policy.Assumes = []string{"a new install, since ~/.gemini holds no settings"}
	}
	if f.hook != "" || f.file != "" {
		policy.Assumes = append(policy.Assumes, "no other hook than those that were named")
	}
	setup := &simulatedSetup{&verdict.Trial{Policy: policy, NoSandbox: f.noSandbox}, target, []skippedHandler{}}
	return setup, setup.choose(a.dir, files, f.hook, event, tool)
}

// choose gives the trial its handlers, and notes why each other handler of the event does not fire.
func (s *simulatedSetup) choose(dir string, files []*session.Result, only string, event *antigravity.Event, tool string) error {
	var names []string
	unloaded := false
	for _, r := range files {
		hooks, loaded, path := r.File.Hooks(), r.Loaded.HookVerdicts(r.File), disk.Display(dir, r.File.Path)
		if r.Loaded.Stopped() {
			s.skipped, unloaded = append(s.skipped, skippedHandler{handlerPlace{Path: path, Line: 1}, "Antigravity does not load this file: " + r.Loaded.Reason}), true
			continue
		}
		for _, hook := range hooks.Named {
			names = append(names, hook.Name)
		}
		before := len(s.trial.Handlers)
		for _, handler := range hooks.Handlers {
			switch h := (contract.Handler{Handler: handler, File: r.File}); {
			case h.Event != event || only != "" && h.Hook.Name != only:
			case loaded[h.Hook].Stopped():
				s.skipped = append(s.skipped, skippedHandler{placeOfHandler(dir, h), loaded[h.Hook].Reason})
			case tool != "" && !h.Fires(event, tool):
				s.skipped = append(s.skipped, skippedHandler{placeOfHandler(dir, h), "the matcher " + text.Quote(h.Matcher.Node.Text) + " does not match"})
			default:
				s.trial.Handlers = append(s.trial.Handlers, h)
			}
		}
		switch {
		case r.Loaded.Reason == "" || len(s.trial.Handlers) == before:
		case r.Loaded.Status == loader.Elsewhere:
			s.trial.Assumes = append(s.trial.Assumes, path+" is installed, since Antigravity does not load it from here")
		default:
			s.trial.Assumes = append(s.trial.Assumes, "the hooks in "+path+" load, though "+r.Loaded.Reason)
		}
	}
	if only != "" && !slices.Contains(names, only) && !unloaded {
		nearest, _ := text.Nearest(only, names)
		return fmt.Errorf("--hook: no hook is named %s%s", text.Quote(only), suggestion(nearest, ""))
	}
	return nil
}

// simulatedFiles returns the hooks files of a session that starts in the working folder, stopped ones too.
// Those that wait to be installed count if the workspace has no hooks of its own.
func (a *app) simulatedFiles(ctx context.Context, f *simulateFlags) (session.Session, []*session.Result, error) {
	if f.file != "" {
		return a.namedHooksFile(ctx, f)
	}
	s, results, err := a.loadFrom(ctx, f.loadFlags, ".")
	files := slices.DeleteFunc(results, func(r *session.Result) bool {
		isHere := r.File.Scope == model.Global || disk.Contains(r.File.Workspace, a.dir)
		isWaiting := r.File.Scope == model.NotInstalled && isHere
		counts := r.Loaded.Active() || isWaiting || r.Loaded.Stopped() && isHere
		return r.File.Kind != model.KindHooks || !counts
	})
	if slices.ContainsFunc(files, func(r *session.Result) bool { return r.File.Scope == model.Workspace }) {
		files = slices.DeleteFunc(files, func(r *session.Result) bool { return r.File.Scope == model.NotInstalled })
	}
	return s, files, err
}

// namedHooksFile also looks from the folders above, since a finding names a file from the top of its repository.
func (a *app) namedHooksFile(ctx context.Context, f *simulateFlags) (session.Session, []*session.Result, error) {
	path := f.file
	for dir := a.dir; !filepath.IsAbs(path) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, path)); err == nil {
			path = filepath.Join(dir, path)
		} else if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	s, err := a.load(ctx, f.loadFlags, []string{path})
	if err != nil {
		return nil, nil, err
	}
	files := slices.DeleteFunc(s.Results(), func(r *session.Result) bool { return r.File.Kind != model.KindHooks })
	if len(files) == 0 {
		return nil, nil, fmt.Errorf("--file: %s is not a hooks file of Antigravity's", text.Printable(f.file))
	}
	// With --global, the user's own hooks are among them.
	if named := slices.IndexFunc(files, func(r *session.Result) bool { return r.File.Path == a.abs(path) }); named > 0 {
		files[0], files[named] = files[named], files[0]
	}
	return s, files, nil
}
