package lsp

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// hookRuns schedules the contract checks. Each run has a goroutine, which touches the server only through tasks.
type hookRuns struct {
	mode          string
	hookScheduler *scheduler.Scheduler
	workspaces    map[string]*workspace // by root
	stamps        map[string]stamp      // of the files whose change began a run
	needed        map[string]bool       // the files that results depend on; nil before the first run
	status        status

	tasks    chan func()
	ended    <-chan struct{} // closed by end, when nothing takes tasks any more
	end      func()
	all      sync.WaitGroup
	underWay []*run
	started  int
}

// workspace is a root that holds hooks. Trust is given to exactly one, and its runs take turns.
type workspace struct {
	root           string
	asked          bool
	awaiting       *job // until the user answers
	trustedUnsaved bool
}

type cause uint8

const (
	saved cause = iota
	changedOutside
	requested
)

// job is a reason to run some checks.
type job struct {
	cause cause
	scope scheduler.Options
}

type run struct {
	root     string
	cancel   context.CancelFunc
	done     chan struct{}
	progress *progress
	edited   []string // the files that were edited since it was asked for
}

func newHookRuns(ctx context.Context) *hookRuns {
	ctx, end := context.WithCancel(ctx)
	return &hookRuns{
		mode: askFirst, workspaces: map[string]*workspace{}, stamps: map[string]stamp{},
		tasks: make(chan func()), ended: ctx.Done(), end: end,
	}
}

func (s *server) workspace(root string) *workspace {
	if s.hooks.workspaces[root] == nil {
		s.hooks.workspaces[root] = &workspace{root: root}
	}
	return s.hooks.workspaces[root]
}

// stamp tells one saved version of a file from the next. It is zero for a missing file.
type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
}

// rerun runs the checks that changes on disk touch. A save is also reported by each watch, and runs them once.
func (s *server) rerun(why cause, paths ...string) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		last, known := s.hooks.stamps[path]
		return why != saved && known && last == stampOf(path)
	})
	if len(paths) == 0 || s.hooks.mode == runNever && s.hooks.needed == nil {
		return
	}
	roots := s.hooks.hookScheduler.Touched(paths...)
	if len(roots) == 0 || slices.ContainsFunc(roots, func(root string) bool { return !s.mayRun(root) }) {
		s.retire(paths...) // no run will replace these results
	}
	if len(roots) == 0 {
		return
	}
	const mostStamps = 10_000
	if len(s.hooks.stamps) > mostStamps {
		clear(s.hooks.stamps)
	}
	for _, path := range paths {
		s.hooks.stamps[path] = stampOf(path)
	}
	for _, root := range roots {
		s.submit(root, job{why, scheduler.Options{Changed: paths}})
	}
}

// followEdit retires the results of a file that no longer has its saved text. When an editor has just loaded
// what an agent wrote, it runs the checks instead: those that followed the write saw the older buffer.
func (s *server) followEdit(doc *document) {
	switch {
	case s.hooks.needed == nil:
	case !doc.isSaved():
		for _, r := range s.hooks.underWay {
			if !slices.Contains(r.edited, doc.path) {
				r.edited = append(r.edited, doc.path)
			}
		}
		s.retire(doc.path)
	case doc.behindDisk:
		doc.behindDisk = false
		delete(s.hooks.stamps, doc.path)
		s.rerun(changedOutside, doc.path)
	}
}

func (s *server) retire(paths ...string) {
	update := s.hooks.hookScheduler.Retire(paths...)
	s.show(update)
	mattered := len(update.Checked) > 0
	for _, path := range paths {
		mattered = mattered || s.hooks.needed[path]
		delete(s.hooks.needed, path) // so that further keystrokes cost nothing
	}
	if mattered {
		s.refreshLenses()
		s.reportAtRest()
	}
}

// submit starts a job, if the user allows it.
func (s *server) submit(root string, j job) {
	if !s.mayRun(root) {
		s.ask(s.workspace(root), j)
		return
	}
	var earlier []*run
	for _, r := range s.hooks.underWay {
		if r.root == root {
			earlier = append(earlier, r)
		}
	}
	options := j.scope
	if options.Workspace = root; j.cause != requested {
		options.Budget = scheduler.SaveBudget
		for _, r := range earlier {
			r.cancel() // what it leaves undone joins this run
		}
	}
	s.start(options, earlier)
}

func (s *server) start(options scheduler.Options, earlier []*run) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.hooks.started++
	r := &run{root: options.Workspace, cancel: cancel, done: make(chan struct{})}
	r.progress = s.beginProgress(fmt.Sprint("aglint-", s.hooks.started))
	s.hooks.underWay = append(s.hooks.underWay, r)
	if s.hooks.needed == nil {
		s.hooks.needed = map[string]bool{}
	}
	s.report(stateRunning, "Checking hooks in a sandbox.")
	options.OnUpdate = func(update session.Update) { s.post(func() { s.show(update) }) }
	options.OnProgress = func(p scheduler.Progress) { s.post(func() { s.advance(r, p) }) }
	s.hooks.all.Go(func() {
		defer close(r.done)
		defer cancel()
		for _, before := range earlier {
			<-before.done
		}
		options.NoSandbox = mayGoWithoutSandbox(s.ctx, r.root)
		report, err := runGuarded(ctx, s.hooks.hookScheduler, options)
		cancelled := ctx.Err() != nil
		s.post(func() { s.finish(r, report, err, cancelled) })
	})
}

func runGuarded(ctx context.Context, v *scheduler.Scheduler, options scheduler.Options) (report *scheduler.Report, err error) {
	defer func() {
		if x := recover(); x != nil {
			err = fmt.Errorf("aglsp crashed: %v", x)
		}
	}()
	return v.Run(ctx, options)
}

// post has the server's goroutine do something.
func (s *server) post(task func()) {
	select {
	case s.hooks.tasks <- task:
	case <-s.hooks.ended:
	}
}

func (s *server) advance(r *run, p scheduler.Progress) {
	if p.Done == 0 { // until now, there was nothing for an edit to retire
		s.retire(r.edited...)
	} else {
		r.progress.advance(p)
	}
}

func (s *server) finish(r *run, report *scheduler.Report, err error, cancelled bool) {
	s.hooks.underWay = slices.DeleteFunc(s.hooks.underWay, func(other *run) bool { return other == r })
	for _, path := range s.hooks.hookScheduler.Watched() {
		s.hooks.needed[path] = true
		s.session.Watch(path)
	}
	s.refreshLenses()
	if cancelled || slices.ContainsFunc(r.edited, func(path string) bool { return s.hooks.needed[path] }) {
		r.progress.end("cancelled")
		s.reportAtRest()
		return
	}
	outcome := s.outcome(report, err)
	r.progress.end(outcome.Message)
	if len(s.hooks.underWay) == 0 {
		s.report(outcome.State, outcome.Message)
	}
	if err == nil {
		s.log(protocol.MessageTypeInfo, strings.Join(report.Lines(r.root), "\n"))
	}
	isIncomplete := err != nil || report.NotRun != nil || len(report.Skipped) > 0
	if !isIncomplete {
		outcome.Message = ""
	}
	if s.isNews("running hooks", outcome.Message) { // silence would pass for success
		s.tell(protocol.MessageTypeWarning, "aglint: "+text.Printable(outcome.Message))
	}
}

func (s *server) cancelRuns() {
	for _, r := range s.hooks.underWay {
		r.cancel()
	}
}

// endRuns returns when no hook is running any more.
func (s *server) endRuns() {
	s.cancelRuns()
	s.hooks.end()
	s.hooks.all.Wait()
}
