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

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// saveBudget is a variable so that tests do not depend on the speed of the machine.
var saveBudget = scheduler.SaveBudget

// hookRuns schedules the contract checks. Each run has a goroutine, which touches the server only through tasks.
type hookRuns struct {
	mode          string
	hookScheduler *scheduler.Scheduler
	workspaces    map[string]*workspace // by root
	stamps        map[string]stamp      // of the files whose change began a run
	needed        map[string]bool       // the files that results depend on; nil before the first run
	status        status                // as last sent
	shortfall     status                // why the last run left something unchecked, or zero

	tasks    chan func()
	ctx      context.Context // ended by end, when nothing takes tasks any more
	end      func()
	all      sync.WaitGroup
	underWay []*run // the runs of checks
	requests []*run // those of cases and single calls, which no save cancels
	started  int
}

// workspace is a root that holds hooks. Trust is given to exactly one, and its runs take turns.
type workspace struct {
	root           string
	asked          bool
	missed         bool // a save came while the user was being asked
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
	root      string
	requested bool
	cancel    context.CancelFunc
	done      chan struct{}
	progress  *progress
	edited    []string // the files that were edited since it was asked for
}

func newHookRuns(ctx context.Context) *hookRuns {
	ctx, end := context.WithCancel(ctx)
	return &hookRuns{
		ctx: ctx, mode: askFirst, workspaces: map[string]*workspace{}, stamps: map[string]stamp{},
		tasks: make(chan func()), end: end,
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
	s.show(s.hooks.hookScheduler.RetireOtherCases(paths...))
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
	case s.hooks.needed == nil && !doc.behindDisk:
	case !doc.isSaved():
		doc.behindDisk = false // the user has typed since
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
		s.hooks.shortfall, s.news.runs = status{}, true
	}
}

// submit starts a job, if the user allows it.
func (s *server) submit(root string, j job) {
	if !s.mayRun(root) {
		s.askFor(s.workspace(root), j)
		return
	}
	var earlier []*run
	for _, r := range s.hooks.underWay {
		if r.root == root {
			earlier = append(earlier, r)
		}
	}
	options := j.scope
	options.Unsaved = s.unsavedIn(root)
	if len(options.Unsaved) > 0 && j.cause == requested {
		s.tell(protocol.MessageTypeWarning, "aglint: "+saveFirst(root, options.Unsaved[0]))
	}
	if options.Workspace = root; j.cause != requested {
		options.Budget = saveBudget
		for _, r := range earlier {
			r.cancel() // what it leaves undone joins this run
		}
	}
	s.start(options, earlier)
}

// unsavedIn returns the open files that the checks of a workspace depend on, and whose text is not saved.
func (s *server) unsavedIn(root string) (paths []string) {
	for path, doc := range s.documents {
		if !doc.behindDisk && !doc.isSaved() && slices.Contains(s.hooks.hookScheduler.Touched(path), root) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func saveFirst(root, path string) string {
	return "save " + disk.Display(root, path) + " first, since hooks are run as they are saved"
}

func (s *server) start(options scheduler.Options, earlier []*run) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.hooks.started++
	r := &run{root: options.Workspace, requested: options.Budget == 0, cancel: cancel, done: make(chan struct{})}
	r.progress = s.beginProgress(fmt.Sprint("aglint-", s.hooks.started))
	s.hooks.underWay = append(s.hooks.underWay, r)
	if s.hooks.needed == nil {
		s.hooks.needed = map[string]bool{}
	}
	s.hooks.shortfall = status{}
	s.report()
	options.OnUpdate = func(update session.Update) { s.post(func() { s.show(update) }) }
	options.OnProgress = func(p scheduler.Progress) { s.post(func() { s.advance(r, p) }) }
	s.hooks.all.Go(func() {
		defer close(r.done)
		defer cancel()
		for _, before := range earlier {
			<-before.done
		}
		options.NoSandbox = mayGoWithoutSandbox(s.ctx, r.root)
		var report *scheduler.Report
		err := guarded(func() (err error) {
			report, err = s.hooks.hookScheduler.Run(ctx, options)
			return err
		})
		cancelled := ctx.Err() != nil
		s.post(func() { s.finish(r, report, err, cancelled) })
	})
}

// guarded keeps a panic outside the server's goroutine from ending the server.
func guarded(work func() error) (err error) {
	defer func() {
		if x := recover(); x != nil {
			err = fmt.Errorf("aglsp crashed: %v", x)
		}
	}()
	return work()
}

// post has the server's goroutine do something.
func (s *server) post(task func()) {
	select {
	case s.hooks.tasks <- task:
	case <-s.hooks.ctx.Done():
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
	s.followNeeds()
	if cancelled || slices.ContainsFunc(r.edited, func(path string) bool { return s.hooks.needed[path] }) {
		r.progress.end("cancelled")
		return
	}
	s.hooks.shortfall = shortfallOf(report, err)
	outcome := s.statusAtRest()
	r.progress.end(outcome.Message)
	if err == nil {
		s.log(protocol.MessageTypeInfo, strings.Join(report.Lines(r.root), "\n"))
	}
	switch {
	case s.isNews("running hooks", s.hooks.shortfall.Message): // silence would pass for success
		s.tell(protocol.MessageTypeWarning, "aglint: "+s.hooks.shortfall.Message)
	case r.requested && !s.client.wantsStatus:
		s.tell(protocol.MessageTypeInfo, "aglint: "+outcome.Message)
	}
}

// followNeeds notes the files that results now depend on.
func (s *server) followNeeds() {
	for _, path := range s.hooks.hookScheduler.Watched() {
		s.hooks.needed[path] = true
		s.session.Watch(path)
	}
	s.news.runs = true
}

func (s *server) cancelRuns() {
	for _, r := range slices.Concat(s.hooks.underWay, s.hooks.requests) {
		r.cancel()
	}
}

// endRuns returns when no hook is running any more.
func (s *server) endRuns() {
	s.cancelRuns()
	s.hooks.end()
	s.hooks.all.Wait()
}
