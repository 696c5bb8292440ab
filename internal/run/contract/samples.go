package contract

import (
	"slices"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Sample is the input of a probe, with the probe's description and no answer.
type Sample struct {
	Input
	Probe *model.Probe
}

// Samples returns the inputs with which a handler's probes start, and more calls, for a caller that runs them itself.
// If harmless is set, each is safe to execute.
func Samples(h Handler, target *antigravity.Target, sources *Sources, harmless bool, more ...Call) (samples []Sample) {
	w := &probing{planner: planner{h, target, sources, harmless}}
	trials := w.standard()
	if counterOf(h.Event) != "" {
		trials = append(trials, trial{Input: trials[0].Round(1)})
	}
	for _, call := range more {
		trials = append(trials, trial{Input: w.input(call, nil)})
	}
	for _, t := range append(trials, w.fromLiterals()...) {
		probe := w.newProbe(t)
		if !slices.ContainsFunc(samples, func(s Sample) bool { return s.Probe.Reproduce == probe.Reproduce }) {
			samples = append(samples, Sample{t.Input, probe})
		}
	}
	return samples
}
