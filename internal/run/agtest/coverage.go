package agtest

import (
	"slices"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/coverage"
)

// noteRuns keeps a step's runs for the coverage, without their output. Parallel copies call it at once.
func (j *job) noteRuns(chain *contract.Chain) {
	j.recording.Lock()
	defer j.recording.Unlock()
	for _, run := range chain.Runs {
		j.noteTimeout(&run.Answer)
		brief := *run
		brief.Stdout, brief.Stderr = "", ""
		j.runs = append(j.runs, &brief)
	}
}

// coverageOf counts the handlers of the hooks files that were asked for, and those that the cases are about.
func coverageOf(jobs []*job, options *Options) (*coverage.Report, error) {
	var handlers []contract.Handler
	for _, r := range options.Loaded {
		if r.File.Kind == model.KindHooks {
			handlers = append(handlers, contract.HandlersOf(r)...)
		}
	}
	for _, j := range slices.CompactFunc(slices.Clone(jobs), func(a, b *job) bool { return a.file == b.file }) {
		results, err := j.workspace.files()
		if err != nil {
			return nil, err
		}
		for _, r := range contract.HookFiles(results, &j.file.FileInfo) {
			handlers = append(handlers, contract.HandlersOf(r)...)
		}
	}
	report := coverage.New(handlers, options.Dir)
	for _, j := range jobs {
		for _, run := range j.runs {
			report.Add(j.name, run)
		}
	}
	return report, nil
}
