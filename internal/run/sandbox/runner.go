// Package sandbox starts every program of the user's, in isolation and within limits.
//
// A [Runner] serves one workspace for one run of aglint. It hands out [Session]s. A session is a throw-away view of
// the workspace with a scratch home, in which commands run:
//
//	runner, err := sandbox.New(ctx, sandbox.Options{Workspace: root})
//	defer runner.Close()
//	session, err := runner.Session(ctx)
//	defer session.Close()
//	result, err := session.Run(ctx, sandbox.Command{Shell: "sh gate.sh", Dir: ".agents", Stdin: payload})
//
// Behind each session is a supervisor: the running binary, started again under a reserved name. A closed session's
// supervisor serves the next one, so a session for each probe is cheap. docs/sandbox.md describes the levels.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
)

// Options says what a Runner's commands may see.
type Options struct {
	// Workspace is the folder of which each session gets a view. If it is the home folder, the view holds only the
	// customization folders and what ReadOnly names.
	Workspace string
	// ReadOnly names more files and folders to show at their real paths, such as a plugin outside the workspace.
	// The home folder as a whole and credential files are left out even so. Never fill it from workspace content.
	ReadOnly []string
	// Programs names executables that are not on PATH, such as a virtual environment's python. Each is shown with
	// the installation that it belongs to or links to.
	Programs []string
	// NoSandbox is the user's explicit wish for level None.
	NoSandbox bool
}

// A Runner makes sessions for one workspace. It is safe for concurrent use. It may hold a copy of the workspace, so
// make a new one after files have changed.
type Runner struct {
	level    Level
	exposure *exposure
	limits   limits
	program  string

	source  string   // the folder that views are made from
	plan    copyPlan // what a view holds, where it is a copy
	scratch *scratchFolder
	turns   chan struct{} // not nil when sessions take turns with one large copy

	mu      sync.Mutex
	started []*supervisor
	idle    []*supervisor
	serial  int
	closed  bool
}

// New picks the strongest level that works here. With none, the error is an [*UnavailableError].
func New(ctx context.Context, opts Options) (*Runner, error) {
	return newRunner(ctx, opts, systemLevels(), defaultLimits())
}

// Available reports whether this workspace can be given a sandbox, for an opt-in that holds only where there is none.
func Available(ctx context.Context, workspace string) bool {
	r, err := New(ctx, Options{Workspace: workspace})
	if err == nil {
		r.Close()
	}
	var unavailable *UnavailableError
	return !errors.As(err, &unavailable)
}

func newRunner(ctx context.Context, opts Options, levels []Level, lim limits) (*Runner, error) {
	shown, err := newExposure(opts)
	if err != nil {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding the running program: %w", err)
	}
	if opts.NoSandbox {
		levels = []Level{None}
	}
	reason := "this system has no sandbox"
	for i, level := range levels {
		r := &Runner{level: level, exposure: shown, limits: lim, program: resolved(program), source: shown.workspace}
		if err = r.prepare(ctx); err == nil {
			return r.proved(ctx, opts)
		}
		r.Close()
		var refusal *refusedError
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case level == Namespaces && i+1 < len(levels):
			// Whatever went wrong, the next level may cope, and still isolates.
		case !errors.As(err, &refusal):
			return nil, err
		}
		reason += fmt.Sprintf(" (%s: %v)", level, err)
	}
	return nil, &UnavailableError{Reason: reason, Remedy: withoutSandbox}
}

// proved returns the runner, unless it fails to isolate. No other level is tried then, since the user must hear of it.
func (r *Runner) proved(ctx context.Context, opts Options) (*Runner, error) {
	if !opts.NoSandbox {
		if err := r.prove(ctx); err != nil {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}

// prepare starts the first supervisor, which fails if the system refuses the level.
func (r *Runner) prepare(ctx context.Context) error {
	if err := checkLevel(r.level); err != nil {
		return &refusedError{err.Error()}
	}
	if r.level != Namespaces {
		if err := r.planViews(ctx, r.level != None); err != nil {
			return err
		}
		if r.plan.large() {
			r.turns = make(chan struct{}, 1)
		}
		return r.startIdle(ctx)
	}
	if r.exposure.showsWholeWorkspace() && ownedByUser(r.source) {
		var refusal *refusedError
		if err := r.startIdle(ctx); err == nil || errors.As(err, &refusal) {
			return err
		}
	}
	// An overlay cannot leave files out, write among another user's, or span mounts. It can lie on a copy.
	if err := r.planViews(ctx, false); err != nil {
		return err
	}
	r.source = filepath.Join(r.scratch.path, "workspace")
	if err := r.plan.restore(ctx, r.source, r.exposure.workspace); err != nil {
		return err
	}
	r.plan = copyPlan{}
	return r.startIdle(ctx)
}

func (r *Runner) planViews(ctx context.Context, mayLink bool) (err error) {
	if r.plan, err = planCopy(ctx, r.exposure, r.limits, mayLink); err != nil {
		return err
	}
	r.scratch, err = newScratchFolder()
	return err
}

func (r *Runner) startIdle(ctx context.Context) error {
	s, err := r.start(ctx)
	if err == nil {
		r.idle = append(r.idle, s)
	}
	return err
}

// Level returns the isolation in use.
func (r *Runner) Level() Level { return r.level }

// Describe names the isolation in one line, such as "Linux namespaces, overlay, Landlock 6 and seccomp".
func (r *Runner) Describe() string {
	text := describeLevel(r.level)
	if slices.Contains(r.exposure.homes, r.exposure.workspace) {
		text += "; the workspace is the home folder, so only its customization folders are shown"
	}
	return text
}

// Shows reports whether commands can read the file at this real path. A failure over one that they cannot is the
// sandbox's doing.
func (r *Runner) Shows(path string) bool {
	return r.level == None || r.exposure.shows(resolved(path))
}

// Session returns a fresh view, which the caller must close. Where a view is a large copy there is only one, and
// Session waits for it, so never ask for a session while holding another.
func (r *Runner) Session(ctx context.Context) (*Session, error) {
	if r.turns != nil {
		select {
		case r.turns <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	s, err := r.take(ctx)
	if err != nil {
		r.release(nil)
		return nil, err
	}
	return &Session{Paths: s.paths, runner: r, supervisor: s}, nil
}

func (r *Runner) take(ctx context.Context) (*supervisor, error) {
	r.mu.Lock()
	var s *supervisor
	if n := len(r.idle); n > 0 {
		s, r.idle = r.idle[n-1], r.idle[:n-1]
	}
	r.mu.Unlock()
	if s != nil {
		if _, err := s.call(ctx, request{Op: opReset}); err == nil {
			return s, nil
		}
		s.stop()
	}
	return r.start(ctx)
}

// release ends a session's turn, and keeps its supervisor, if any, for the next.
func (r *Runner) release(s *supervisor) {
	r.mu.Lock()
	if s != nil && !r.closed {
		r.idle = append(r.idle, s)
	}
	r.mu.Unlock()
	if r.turns != nil {
		<-r.turns
	}
}

func (r *Runner) start(ctx context.Context) (*supervisor, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s, setup, err := r.spawn()
	if err != nil {
		return nil, err
	}
	if _, err := s.call(ctx, request{Op: opSetup, Setup: setup}); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (r *Runner) spawn() (*supervisor, *setup, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, nil, errClosed
	}
	r.serial++
	setup := r.newSetup()
	s, err := startSupervisor(r.level, setup.Paths)
	if err == nil {
		r.started = append(r.started, s)
	}
	return s, setup, err
}

func (r *Runner) newSetup() *setup {
	e := r.exposure
	s := &setup{
		Level: r.level, Base: namespaceBase, Source: r.source, Copy: r.plan, Program: r.program, Limits: r.limits,
		Readable: e.readable, Links: e.links, Pyenv: e.pyenv,
	}
	if r.level != Namespaces {
		s.Base = filepath.Join(r.scratch.path, strconv.Itoa(r.serial))
		s.Readable = append(e.workspaceParts(), e.readable...)
	}
	s.Paths = Paths{
		Workspace: filepath.Join(s.inView("workspace"), folderName(e.workspace)),
		Home:      s.inView("home"),
		Tmp:       s.inView("tmp"),
		Artifacts: s.inView("artifacts"),
	}
	if r.level == Namespaces {
		s.Paths.Workspace = e.workspace
		if e.workspace != "/tmp" {
			s.Paths.Tmp = "/tmp"
		}
	}
	s.Env = e.environment(s)
	if r.level != None { // with no sandbox, a link would let writes through to the real home
		s.HomeLinks = e.homeLinks(s.Paths.Workspace)
	}
	return s
}

// Close ends every process of every session, and removes what they wrote.
func (r *Runner) Close() {
	r.mu.Lock()
	started := r.started
	r.started, r.idle, r.closed = nil, nil, true
	r.mu.Unlock()
	var stopping sync.WaitGroup
	for _, s := range started {
		stopping.Go(s.stop)
	}
	stopping.Wait()
	if r.scratch != nil {
		r.scratch.remove()
	}
}
