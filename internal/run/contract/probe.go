package contract

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Prober tries handlers on inputs of its own making. It is safe for concurrent use.
type Prober struct {
	Box   *sandbox.Runner
	Slots Slots

	// Others are the handlers that run beside the one that is probed. What one of them stops is no hole.
	Others []Handler

	// Patience is how long one probe may take, if the handler's timeout allows as much. Zero is ten seconds.
	Patience time.Duration
}

const (
	defaultPatience = 10 * time.Second
	// A slow handler gets no more probes once they have taken allowance in all. The first second of each
	// is not counted, so that a busy machine does not change what a quick hook is asked.
	allowance, uncounted = 30 * time.Second, time.Second
)

// probing is the work on one handler.
type probing struct {
	Prober
	planner
	absent []string

	mu       sync.Mutex
	spent    time.Duration
	timedOut bool
	err      error
	result   model.HandlerResult
	answered []answered
}

type answered struct {
	trial
	*model.Probe
}

// Probe runs all the probes of a handler. With an error, as when ctx ends, it still returns what it has.
func (p Prober) Probe(ctx context.Context, h Handler, target *antigravity.Target, sources *Sources) (*model.HandlerResult, error) {
	if p.Patience == 0 {
		p.Patience = defaultPatience
	}
	w := &probing{Prober: p, planner: planner{h, target, sources, p.Box.Level() == sandbox.None}}
	w.absent = w.absentPrograms()
	w.result.Command, w.result.Habit = h.Command.Span, w.habit()
	_, w.result.PwshFor = h.withPwsh()
	if standard := w.standard(); len(standard) > 0 {
		// One probe goes first, so that a hook that hangs does so only once.
		if counterOf(h.Event) != "" {
			w.playLoop(ctx, standard[0])
		} else {
			w.record(ctx, standard[:1])
		}
		w.record(ctx, standard[1:])
		w.compare(ctx, 0)
		if done := len(w.answered); slices.ContainsFunc(w.answered, func(a answered) bool { return !a.Failed() }) {
			w.record(ctx, w.fromLiterals())
			w.compare(ctx, done)
		}
		w.retryFailures(ctx)
		w.findTotalDenial()
		w.findHoles(ctx)
	}
	if w.err != nil {
		w.result.Skipped = max(w.result.Skipped, 1) // what was left to do is not known
	}
	for _, a := range w.answered {
		w.result.Probes = append(w.result.Probes, a.Probe)
	}
	return &w.result, w.err
}

// habit returns a field that the script names in vain.
func (w *probing) habit() string {
	switch {
	case w.sources.adapted:
	case w.Event == antigravity.Stop && w.sources.mention("executionNum") == "":
		return w.sources.mention("stop_hook_active", "continuationActive")
	case w.Event.Grouped && w.sources.mention("toolCall") == "":
		return w.sources.mention("tool_input", "tool_name")
	}
	return ""
}

// record runs trials that are new, and keeps their answers.
func (w *probing) record(ctx context.Context, trials []trial) {
	seen := map[string]bool{}
	for _, a := range w.answered {
		seen[a.Reproduce] = true
	}
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		command := reproduce(w.Handler, t)
		repeated := seen[command]
		seen[command] = true
		return repeated
	})
	for i, probe := range w.runAll(ctx, trials) {
		if probe == nil {
			w.result.Skipped++
		} else {
			w.answered = append(w.answered, answered{trials[i], probe})
		}
	}
}

// runAll runs trials in parallel, each in a fresh view. The probe of one that was skipped is nil.
func (w *probing) runAll(ctx context.Context, trials []trial) []*model.Probe {
	probes := make([]*model.Probe, len(trials))
	next := make(chan int, len(trials))
	for i := range trials {
		next <- i
	}
	close(next)
	var workers sync.WaitGroup
	for range min(w.Slots.Count, len(trials)) {
		workers.Go(func() {
			for i := range next {
				w.inView(ctx, func(v View) (err error) {
					probes[i], err = w.try(ctx, v, trials[i])
					return err
				})
			}
		})
	}
	workers.Wait()
	return probes
}

// inView calls work with a fresh view, unless the handler has had its time or something broke.
func (w *probing) inView(ctx context.Context, work func(View) error) {
	if w.exhausted() {
		return
	}
	err := w.Slots.Use(ctx, func() error {
		session, err := w.Box.Session(ctx)
		if err != nil {
			return err
		}
		defer session.Close()
		return work(View{w.Box, session})
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = err
	}
}

func (w *probing) exhausted() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err != nil || w.timedOut || w.spent > allowance
}

func (w *probing) try(ctx context.Context, v View, t trial) (*model.Probe, error) {
	run, err := w.fireTrial(ctx, v, t)
	if err == nil && run.TimedOut > 0 && run.TimedOut <= ShortTimeout && t.numbered <= 1 {
		// A short timeout can be missed only because the machine is busy with other probes.
		if err = v.Reset(ctx); err == nil {
			run, err = w.fireTrial(ctx, v, t)
		}
	}
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	w.result.Runs++
	w.spent, w.timedOut = w.spent+max(run.Duration-uncounted, 0), w.timedOut || run.TimedOut > 0 || run.Flooded
	w.mu.Unlock()
	probe := w.newProbe(t)
	probe.Answer = run.Answer
	probe.Stdout, probe.Stderr = v.excerpt(run.Stdout), v.excerpt(run.Stderr)
	probe.Reply.Reason, probe.Reply.Steps, probe.Reply.Overwrite = "", nil, nil
	if probe.Failed() {
		probe.FailedAt = w.sources.placeIn(probe.Stderr)
	}
	return probe, nil
}

// newProbe returns a trial's probe, without an answer.
func (w *probing) newProbe(t trial) *model.Probe {
	return &model.Probe{
		Input: describe(t), Reproduce: reproduce(w.Handler, t), Plain: t.plain, Rare: w.isRare(t.Tool),
		Sent: model.ProbeInput{Tool: t.Tool, Args: t.Args, Payload: t.Payload, Complete: t.fitsACase()},
	}
}

func (w *probing) fireTrial(ctx context.Context, v View, t trial) (*Run, error) {
	req, err := v.Prepare(ctx, t.Input)
	if err != nil {
		return nil, err
	}
	req.absent = w.absent
	return v.fire(ctx, w.Handler, req, w.Patience, 0)
}

func (v View) excerpt(stream string) string {
	if stream == "" {
		return ""
	}
	return text.Mask(v.abbreviate(ends([]byte(stream))))
}

// playLoop fires an event again and again in one view, for as long as the hook sends the agent back.
func (w *probing) playLoop(ctx context.Context, first trial) {
	// Antigravity ends a Stop loop itself. Nothing ends the other, so a generous counter of the hook's own gets its chance.
	rounds := antigravity.MaxContinuations + 1
	if w.Event != antigravity.Stop {
		rounds = 64
	}
	w.inView(ctx, func(v View) error {
		for n := range rounds {
			t := trial{Input: first.Round(n), plain: true, numbered: n + 1}
			probe, err := w.try(ctx, v, t)
			if err != nil {
				return err
			}
			w.answered = append(w.answered, answered{t, probe})
			if n > 0 && !sendsBack(probe) || w.exhausted() { // a second round comes in any case, as another hook can cause it
				return nil
			}
		}
		far, err := w.try(ctx, v, trial{Input: first.Round(1000), numbered: rounds + 1})
		if err == nil && (w.Event == antigravity.Stop || sendsBack(far)) {
			w.result.Endless, w.result.Rounds = w.answered[rounds-1].Probe, rounds
		}
		return err
	})
	if len(w.answered) == 0 {
		w.result.Skipped++
	}
}

func sendsBack(p *model.Probe) bool {
	return p.Reply.Decision == antigravity.Continue || p.Reply.Decision == antigravity.ForceContinue
}
