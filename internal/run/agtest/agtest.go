// Package agtest runs the cases of *.agtest.yaml files, and reports their results.
package agtest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/coverage"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/run/transcript"
)

// Options say which cases to run, and how. Paths are absolute.
type Options struct {
	Dir        string         // the working folder, from which messages name files
	Home       string         // the user's home folder, or ""
	Only       *regexp.Regexp // the names to run; nil for all
	Update     bool           // write golden files
	Transcript string         // a log, or "latest", in place of those that transcript cases name
	NoSandbox  bool

	// Coverage asks for Report.Coverage. It also counts the handlers among Loaded that lie where no case does.
	Coverage bool
	Loaded   []*session.Result

	// Workspace returns the checked files of a workspace. It is called at most once for each, and only
	// when a case needs them.
	Workspace func(ctx context.Context, root string) ([]*session.Result, error)

	// OnUpdate, if set, is told at once of each golden file that was written, or could not be. Calls may overlap.
	OnUpdate func(path string, err error)

	// Progress, if set, is told of the run as it goes.
	Progress Progress
}

// Progress hears of results in the order of the files and their cases, whatever order they end in.
type Progress interface {
	Waiting(name string, done, total int)
	Ended(Result)
}

// Report is what a run showed.
type Report struct {
	Results   []Result
	Isolation string // "" when no case used a sandbox
	Duration  time.Duration
	Coverage  *coverage.Report // nil unless it was asked for
}

// Count returns how many results have this status.
func (r *Report) Count(status model.CaseStatus) int {
	n := 0
	for i := range r.Results {
		if r.Results[i].Status == status {
			n++
		}
	}
	return n
}

// Run runs the cases of some case files. An error means that the run itself failed: a file is
// malformed, no case was selected, or ctx ended.
func Run(ctx context.Context, files []*session.Result, options Options) (*Report, error) {
	var faults []error
	for _, f := range files {
		faults = append(faults, f.File.Err(disk.Display(options.Dir, f.File.Path)))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	var jobs []*job
	workspaces, slots := map[string]*workspace{}, contract.NewSlots()
	for _, f := range files {
		root := f.File.Workspace
		if workspaces[root] == nil {
			workspaces[root] = openWorkspace(ctx, root, slots, &options)
			defer workspaces[root].close()
		}
		jobs = append(jobs, jobsOf(f, workspaces[root], &options)...)
	}
	if len(jobs) == 0 {
		return nil, fmt.Errorf("no case has a name that matches %q", options.Only)
	}
	started := time.Now()
	results, err := runAll(ctx, jobs, options.Progress)
	if err != nil {
		return nil, err
	}
	report := &Report{Results: results, Duration: time.Since(started)}
	for _, j := range jobs {
		if box := j.workspace.opened; box != nil && !strings.Contains(report.Isolation, box.Describe()) {
			report.Isolation = strings.TrimPrefix(report.Isolation+"; "+box.Describe(), "; ")
		}
	}
	if options.Coverage {
		report.Coverage, err = coverageOf(jobs, &options)
	}
	return report, err
}

// HookCases returns the span of each hook case's name. A malformed file has findings instead, and none of these.
func HookCases(file *model.File) []text.Span {
	if file.Kind != model.KindCases || file.Err("") != nil {
		return nil
	}
	var spans []text.Span
	for _, c := range file.Cases() {
		if c.Kind == model.HookCase {
			spans = append(spans, nameSpan(c))
		}
	}
	return spans
}

// RunHookCases runs one of the HookCases of a file, or for the zero span all of them, against the hooks among others.
// box is a sandbox of the file's workspace.
func RunHookCases(ctx context.Context, box *sandbox.Runner, slots contract.Slots, file *session.Result, others []*session.Result, only text.Span) ([]model.CaseRun, error) {
	if len(HookCases(file.File)) == 0 {
		return nil, nil
	}
	w := &workspace{
		root:    file.File.Workspace,
		slots:   slots,
		sandbox: func() (*sandbox.Runner, error) { return box, nil },
		files:   func() ([]*session.Result, error) { return others, nil },
	}
	var jobs []*job
	for _, j := range jobsOf(file, w, &Options{Dir: w.root}) {
		if j.Kind == model.HookCase && (only == text.Span{} || only == nameSpan(j.Case)) {
			j.inCheck = true
			jobs = append(jobs, j)
		}
	}
	results, err := runAll(ctx, jobs, nil)
	var runs []model.CaseRun
	for _, r := range results {
		runs = append(runs, r.CaseRun)
	}
	return runs, err
}

// workspace is what the cases under one root share. Each part is made when it is first needed,
// so that cases which need no sandbox run where there is none.
type workspace struct {
	root    string
	slots   contract.Slots
	pending atomic.Int64 // jobs that have not ended
	sandbox func() (*sandbox.Runner, error)
	files   func() ([]*session.Result, error)
	opened  *sandbox.Runner // by this package, which must close it
	runs    runCache
	goldens goldenClaims
}

func openWorkspace(ctx context.Context, root string, slots contract.Slots, options *Options) *workspace {
	w := &workspace{root: root, slots: slots}
	w.files = sync.OnceValues(func() ([]*session.Result, error) { return options.Workspace(ctx, root) })
	w.sandbox = sync.OnceValues(func() (box *sandbox.Runner, err error) {
		w.opened, err = sandbox.New(ctx, sandbox.Options{Workspace: root, NoSandbox: options.NoSandbox})
		return w.opened, err
	})
	return w
}

func (w *workspace) close() {
	if w.opened != nil {
		w.opened.Close()
	}
}

// runAll runs jobs side by side, and gathers their results in order.
func runAll(ctx context.Context, jobs []*job, progress Progress) ([]Result, error) {
	type ending struct {
		results []Result
		err     error
	}
	endings := make([]chan ending, len(jobs))
	for i := range endings {
		endings[i] = make(chan ending, 1)
	}
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	for _, j := range jobs {
		j.workspace.pending.Add(1)
	}
	var taken atomic.Int64
	// Hooks have timeouts, so more workers than processors would make them fail for no fault of theirs.
	for range min(len(jobs), max(2, runtime.GOMAXPROCS(0))) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(jobs)); i = taken.Add(1) - 1 {
				results, err := jobs[i].run(ctx)
				if w := jobs[i].workspace; w.pending.Add(-1) == 0 {
					w.close() // a run over hundreds of workspaces must not hold a sandbox for each
				}
				endings[i] <- ending{results, err}
			}
		})
	}
	var all []Result
	for i, j := range jobs {
		if progress != nil {
			progress.Waiting(j.name, i, len(jobs))
		}
		end := <-endings[i]
		if end.err != nil {
			return nil, end.err
		}
		for _, r := range end.results {
			if all = append(all, r); progress != nil {
				progress.Ended(r)
			}
		}
	}
	return all, nil
}

// runCache lets the cases that name one log share one reading of it. The zero value is ready.
type runCache struct{ readers sync.Map }

func (c *runCache) read(key string, read func() (*transcript.Run, error)) (*transcript.Run, error) {
	once, _ := c.readers.LoadOrStore(key, sync.OnceValues(read))
	return once.(func() (*transcript.Run, error))()
}

// goldenClaims keeps two cases from updating one golden file to different texts, and both passing.
// The zero value is ready.
type goldenClaims struct {
	sync.Mutex
	claimed map[string]bool
}

// claim reports whether the caller, who holds the lock, is the first to use the file.
func (c *goldenClaims) claim(name string) bool {
	if c.claimed == nil {
		c.claimed = map[string]bool{}
	}
	first := !c.claimed[name]
	c.claimed[name] = true
	return first
}
