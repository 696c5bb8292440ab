package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/watch"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/scheduler"
)

type watchFlags struct {
	loadFlags
	noSandbox bool
}

func (a *app) watchCommand() *cobra.Command {
	var f watchFlags
	cmd := &cobra.Command{
		Use:   "watch [flags] [PATH...]",
		Short: "Check again on each save, and run the hooks that it touches",
		Long: "Check each PATH, or the current folder, and again whenever a file in it changes. After a change to\n" +
			"hooks.json, a case file or a hook's script, run the affected hooks and their cases in the sandbox.\n" +
			"Ctrl-C stops, with exit status 0.",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			if err := a.watch(ctx, f, args); ctx.Err() == nil {
				return err
			}
			return nil
		},
	}
	f.register(cmd)
	f.registerGlobal(cmd)
	noSandboxFlag(cmd, &f.noSandbox)
	return cmd
}

// watchLoop is a running "aglint watch". While hooks run, their goroutine alone uses the screen.
type watchLoop struct {
	session       session.Session
	hookScheduler *scheduler.Scheduler
	files         *watch.Watcher
	screen        *watchScreen
	noSandbox     bool
	stopHooks     func() (unfinished bool) // waits until they have stopped
	due           []string                 // changes whose hooks wait for .aglint.yaml to be fixed
}

func (a *app) watch(ctx context.Context, f watchFlags, args []string) error {
	files, err := watch.New()
	if err != nil {
		return err
	}
	defer files.Close()
	f.options.Incremental, f.options.Watch = true, func(dir string, _ bool) { files.Add(dir) }
	s, err := a.load(ctx, f.loadFlags, args)
	if err != nil {
		return err
	}
	w := &watchLoop{
		session: s, hookScheduler: scheduler.New(s), files: files, screen: &watchScreen{app: a, session: s, scope: a.scopeOf(args)},
		noSandbox: f.noSandbox, stopHooks: func() bool { return false },
	}
	defer func() { w.stopHooks() }()
	if err := w.watchScripts(); err != nil {
		return err
	}
	if w.screen.begin(nil) {
		w.screen.conclude()
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case batch := <-files.Batches():
			if batch.Lost {
				batch.Paths = append(append(batch.Paths, a.dir), w.screen.scope.paths...)
			}
			if err := w.saved(ctx, batch.Paths); err != nil {
				return err
			}
		}
	}
}

// watchScripts adds what the hooks run to what the session watches. It fails if changes would go unseen.
func (w *watchLoop) watchScripts() error {
	w.session.Watch(w.hookScheduler.Watched()...)
	return w.files.Err()
}

func (w *watchLoop) saved(ctx context.Context, paths []string) error {
	update := w.session.Changed(paths...)
	touchesHooks := len(w.hookScheduler.Touched(paths...)) > 0
	if err := w.watchScripts(); err != nil {
		return err
	}
	// Most saves in a project are of its own code, and must neither redraw the screen nor cut a run short.
	if !touchesHooks && len(update.Checked)+len(update.Removed) == 0 {
		return nil
	}

	if unfinished := w.stopHooks(); unfinished || touchesHooks {
		w.due = append(w.due, paths...)
	}
	w.hookScheduler.Retire(paths...)
	switch {
	case !w.screen.begin(paths):
	case len(w.due) > 0:
		w.startHooks(ctx, w.due)
		w.due = nil
	default:
		w.screen.conclude()
	}
	return nil
}

func (w *watchLoop) startHooks(ctx context.Context, changed []string) {
	ctx, cancel := context.WithCancel(ctx)
	unfinished := make(chan bool, 1)
	w.stopHooks = func() bool {
		cancel()
		w.stopHooks = func() bool { return false }
		return <-unfinished
	}
	w.screen.note("Running the hooks that this touches...")
	go func() {
		report, err := w.hookScheduler.Run(ctx, scheduler.Options{
			Changed: changed, Budget: scheduler.SaveBudget, NoSandbox: w.noSandbox,
			OnUpdate:   func(session.Update) { w.screen.findings(w.session.Results(), false) },
			OnProgress: w.screen.progress,
		})
		cancelled := errors.Is(err, context.Canceled)
		defer func() { unfinished <- cancelled }()
		switch {
		case cancelled:
			return
		case err != nil:
			w.screen.printError(err)
		default:
			w.screen.hookReport(report)
		}
		w.screen.conclude()
	}()
}
