package scheduler

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// SaveBudget is how long the checks that follow a save may take.
const SaveBudget = 10 * time.Second

// Options says what to run. The zero value runs everything, for as long as that takes.
type Options struct {
	// Changed limits the run to the checks that these paths touch, and those that a cancelled run left undone.
	Changed []string
	// File limits it to one hooks or case file, and At to the handlers or cases there that it overlaps.
	File string
	At   text.Span
	// Workspace limits it to the files under one workspace root.
	Workspace string
	// Unsaved are files whose buffers differ from the disk. A check that would run the saved text of one is left out.
	Unsaved []string

	Budget    time.Duration
	NoSandbox bool

	// These are called one at a time, as results come.
	OnUpdate   func(session.Update)
	OnProgress func(Progress)
}

// Progress says how far a run is.
type Progress struct {
	Done, Total int
	Line        string // on the check that just ended; "" at the start
}

// Run runs checks on the files as they are on disk. It fails only if ctx ends or the sandbox breaks.
func (v *Scheduler) Run(ctx context.Context, options Options) (*Report, error) {
	all := v.checks()
	checks := v.selected(all, options)
	r := &run{Scheduler: v, Options: options, all: all, slots: contract.NewSlots(), states: map[*check]*state{}, report: &Report{}}
	r.report.noteUnloaded(v.session.Results(), options)
	var roots []string
	for _, c := range checks {
		if r.states[c] = v.begin(c); !slices.Contains(roots, c.in.File.Workspace) {
			roots = append(roots, c.in.File.Workspace)
		}
	}
	if len(checks) > 0 && options.OnProgress != nil {
		options.OnProgress(Progress{Total: len(checks)})
	}
	if options.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, options.Budget, errOutOfTime)
		defer cancel()
	}
	for _, root := range roots {
		r.workspace(ctx, root, slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return c.in.File.Workspace != root }))
	}
	r.report.sort(options.Budget)
	r.report.Overview = v.Overview()
	return r.report, r.err
}

var errOutOfTime = errors.New("out of time")

func (v *Scheduler) selected(all []*check, o Options) []*check {
	touched := all
	if o.Changed != nil {
		touched = v.touched(all, o.Changed)
	}
	var stale []*check
	for _, path := range o.Unsaved {
		stale = append(stale, slices.DeleteFunc(v.touched(all, []string{path}), func(c *check) bool { return c.in.File.Path == path })...)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(all), func(c *check) bool {
		last := v.find(c.in.File, c.span)
		return !o.covers(c.in.File) || slices.Contains(stale, c) || o.At != text.Span{} && (o.At.End <= c.node.Start || c.node.End <= o.At.Start) ||
			o.Changed != nil && !slices.Contains(touched, c) && (last == nil || !last.interrupted)
	})
}

func (o Options) covers(file *model.File) bool {
	return (o.File == "" || o.File == file.Path) && (o.Workspace == "" || o.Workspace == file.Workspace)
}

type run struct {
	*Scheduler
	Options
	all    []*check // selected or not
	slots  contract.Slots
	states map[*check]*state

	reporting sync.Mutex
	report    *Report
	done      int
	err       error
}

// workspace runs the checks that share a sandbox.
func (r *run) workspace(ctx context.Context, root string, checks []*check) {
	box, err := sandbox.New(ctx, sandbox.Options{Workspace: root, NoSandbox: r.NoSandbox})
	if err != nil {
		for _, c := range checks {
			r.conclude(ctx, c, outcome{err: err})
		}
		return
	}
	defer box.Close()
	r.report.noteIsolation(box)
	hooks := sync.OnceValues(func() ([]*session.Result, error) { return hooksAround(ctx, checks[len(checks)-1].in) })
	// A few checks at a time, so that the first results come early. Their probes share the slots.
	underWay := make(chan struct{}, r.slots.Count)
	var all sync.WaitGroup
	for _, c := range checks {
		underWay <- struct{}{}
		all.Go(func() {
			defer func() { <-underWay }()
			var o outcome
			if c.isCase() {
				o.cases, o.err = r.runCase(ctx, box, c, hooks)
			} else {
				o.probing, o.err = r.probe(ctx, box, c)
			}
			r.conclude(ctx, c, o)
		})
	}
	all.Wait()
}

func (r *run) probe(ctx context.Context, box *sandbox.Runner, c *check) (*model.HandlerResult, error) {
	prober := contract.Prober{Box: box, Slots: r.slots}
	var othersNeeds needs
	for _, other := range r.all {
		if !other.isCase() && other.handler.Event == c.handler.Event && runTogether(c.in.File, other.in.File) {
			prober.Others, othersNeeds.files = append(prober.Others, other.handler), append(othersNeeds.files, other.files...)
		}
	}
	result, err := prober.Probe(ctx, c.handler, c.in.Target, c.sources)
	if result.AskedOthers {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.states[c].needs = c.plus(othersNeeds)
	}
	return result, err
}

// runTogether reports whether the hooks of two files get the same calls.
func runTogether(a, b *model.File) bool {
	return a == b || a.Workspace == b.Workspace && a.Scope == model.Workspace && b.Scope == model.Workspace
}

func (r *run) runCase(ctx context.Context, box *sandbox.Runner, c *check, hooks func() ([]*session.Result, error)) ([]model.CaseRun, error) {
	others, err := hooks()
	if err != nil {
		return nil, err
	}
	return agtest.RunHookCases(ctx, box, r.slots, c.in, others, c.span)
}

// hooksAround loads the whole workspace of a case file, since the session may hold only the files that were named.
func hooksAround(ctx context.Context, caseFile *session.Result) ([]*session.Result, error) {
	root := caseFile.File.Workspace
	s := analysis.Open(session.Options{Dir: root, ConfigFile: caseFile.Config.Path, TargetVersion: caseFile.Target.Version})
	_, err := s.Load(ctx, root)
	return s.Results(), err
}

type outcome struct {
	probing *model.HandlerResult
	cases   []model.CaseRun
	err     error
}

// conclude reports what became of a check. One that ran out of time keeps the probes that were answered.
func (r *run) conclude(ctx context.Context, c *check, o outcome) {
	r.reporting.Lock()
	defer r.reporting.Unlock()
	var unavailable *sandbox.UnavailableError
	var line string
	switch {
	case o.err == nil:
		line = r.report.add(c, o)
	case errors.Is(context.Cause(ctx), errOutOfTime):
		if o.cases = nil; o.probing != nil && len(o.probing.Probes) == 0 {
			o.probing = nil
		}
		line = r.report.skip(c, o)
	case errors.As(o.err, &unavailable) && ctx.Err() == nil:
		r.report.NotRun, line = o.err, c.name+": not run"
	default:
		r.err = cmp.Or(r.err, ctx.Err(), o.err)
		return
	}
	if update := r.finish(c, r.states[c], o.probing, o.cases); r.OnUpdate != nil && len(update.Checked) > 0 {
		r.OnUpdate(update)
	}
	if r.done++; r.OnProgress != nil {
		r.OnProgress(Progress{r.done, len(r.states), text.Printable(line)})
	}
}

// RunCases runs some cases of a file, of any kind, as aglint test does. Their results count like those of Run.
func (v *Scheduler) RunCases(ctx context.Context, file *session.Result, cases []*model.Case, options agtest.Options) ([]agtest.Result, session.Update, error) {
	if err := file.File.Err(disk.Display(options.Dir, file.File.Path)); err != nil {
		return nil, session.Update{}, err
	}
	known, states := v.checks(), map[*check]*state{}
	for _, one := range cases {
		c := &check{in: file, span: one.Node.Get("name").Inner()}
		if i := slices.IndexFunc(known, func(k *check) bool { return k.in.File.Path == file.File.Path && k.span == c.span }); i >= 0 {
			c.needs = known[i].needs
		}
		states[c] = v.begin(c)
	}
	chosen, only := *file, *file.File
	chosen.File, only.Content = &only, cases
	options.Workspace = func(ctx context.Context, _ string) ([]*session.Result, error) { return hooksAround(ctx, file) }
	report, err := agtest.Run(ctx, []*session.Result{&chosen}, options)
	if err != nil {
		return nil, session.Update{}, err
	}
	var update session.Update
	for c, s := range states {
		var runs []model.CaseRun
		for _, result := range report.Results {
			if result.Span == c.span {
				runs = append(runs, result.CaseRun)
			}
		}
		update.Checked = append(update.Checked, v.finish(c, s, nil, runs).Checked...)
	}
	return report.Results, update, nil
}
