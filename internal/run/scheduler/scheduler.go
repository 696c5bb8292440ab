// Package scheduler runs a session's contract checks, which are the probes of each handler and the hook cases,
// and hands the session what they showed. --run-hooks, watch and the language server share it.
package scheduler

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
)

// Scheduler keeps the latest result of each check of one session. It is safe for concurrent use.
type Scheduler struct {
	session session.Session

	mu    sync.Mutex
	files map[string]*fileState
}

// fileState holds the results for one text of a file.
type fileState struct {
	file   *model.File
	states map[text.Span]*state
}

// state is one run of a check. It is replaced when the check is run again and removed when it goes stale,
// so a run that was overtaken finds that its state is no longer the current one.
type state struct {
	needs
	probing     *model.HandlerResult
	cases       []model.CaseRun
	interrupted bool // it has no result yet, and no budget ended it
	anyFile     bool // it is a case of another kind, whose result may depend on any file of its workspace
}

// New returns a Scheduler that has run nothing.
func New(s session.Session) *Scheduler {
	return &Scheduler{session: s, files: map[string]*fileState{}}
}

// find returns the state of a check, or nil. The caller holds mu.
func (v *Scheduler) find(file *model.File, span text.Span) *state {
	if f := v.files[file.Path]; f != nil && f.file.Text == file.Text {
		return f.states[span]
	}
	return nil
}

// begin gives a check a new state. Its last result stays until the new one comes, so that findings do not flicker.
func (v *Scheduler) begin(c *check) *state {
	v.mu.Lock()
	defer v.mu.Unlock()
	file, next := c.in.File, &state{needs: c.needs, interrupted: true, anyFile: len(c.files) == 0}
	if f := v.files[file.Path]; f == nil || f.file.Text != file.Text {
		v.files[file.Path] = &fileState{file, map[text.Span]*state{}}
	} else if last := f.states[c.span]; last != nil {
		next.probing, next.cases = last.probing, last.cases
	}
	v.files[file.Path].states[c.span] = next
	return next
}

// finish stores a result and shows it to the rules, unless the run was overtaken.
func (v *Scheduler) finish(c *check, s *state, probing *model.HandlerResult, cases []model.CaseRun) session.Update {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.find(c.in.File, c.span) != s {
		return session.Update{}
	}
	s.probing, s.cases, s.interrupted = probing, cases, false
	return v.publish(v.files[c.in.File.Path])
}

// publish hands the session all the results for a file. The caller holds mu.
func (v *Scheduler) publish(f *fileState) session.Update {
	runResults := &model.RunResults{}
	for _, span := range slices.SortedFunc(maps.Keys(f.states), func(a, b text.Span) int { return a.Start - b.Start }) {
		s := f.states[span]
		if runResults.Cases = append(runResults.Cases, s.cases...); s.probing != nil {
			runResults.Handlers = append(runResults.Handlers, s.probing)
		}
	}
	if len(runResults.Cases)+len(runResults.Handlers) == 0 {
		runResults = nil
	}
	return v.session.SetRunResults(f.file, runResults)
}

// Retire drops the results, and the runs under way, that an edit of these paths makes stale. It reads no file.
func (v *Scheduler) Retire(paths ...string) session.Update { return v.retire(paths, true) }

// RetireOtherCases is Retire for the cases that Run never repeats.
func (v *Scheduler) RetireOtherCases(paths ...string) session.Update { return v.retire(paths, false) }

func (v *Scheduler) retire(paths []string, checksToo bool) session.Update {
	v.mu.Lock()
	defer v.mu.Unlock()
	var named []string
	for _, f := range v.files {
		for _, s := range f.states {
			named = append(named, s.files...)
		}
	}
	changes := v.changesOf(paths, named)
	var update session.Update
	for _, f := range v.files {
		stale := false
		isInWorkspace := slices.ContainsFunc(paths, func(path string) bool {
			return disk.Contains(f.file.Workspace, path) && !disk.InVersionControl(path) && !isTemporaryFile(filepath.Base(path))
		})
		for span, s := range f.states {
			if s.anyFile && isInWorkspace || checksToo && s.touchedBy(changes) {
				// What it needed stays, since that may be the only trace of an import that is now deleted.
				stale, f.states[span] = stale || s.probing != nil || s.cases != nil, &state{needs: s.needs}
			}
		}
		if stale {
			update.Checked = append(update.Checked, v.publish(f).Checked...)
		}
	}
	return update
}

// Summary says what a handler's probes last gave, such as "24 probes: 20 ask, 4 deny", or is "".
func (v *Scheduler) Summary(file *model.File, h *model.Handler) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if s := v.find(file, h.Command.Span); s != nil && s.probing != nil {
		return contract.Summary(s.probing)
	}
	return ""
}

// Probes returns what a handler was last sent, with its answers.
func (v *Scheduler) Probes(file *model.File, h *model.Handler) []*model.Probe {
	v.mu.Lock()
	defer v.mu.Unlock()
	if s := v.find(file, h.Command.Span); s != nil && s.probing != nil {
		return s.probing.Probes
	}
	return nil
}

// CaseRuns returns the last results of a case.
func (v *Scheduler) CaseRuns(file *model.File, c *model.Case) []model.CaseRun {
	v.mu.Lock()
	defer v.mu.Unlock()
	if name := c.Node.Get("name"); name != nil {
		if s := v.find(file, name.Inner()); s != nil {
			return s.cases
		}
	}
	return nil
}

// CaseSummary says how a case last ended: "passed", "failed", "blocked", "1 of 3 failed", or "".
func (v *Scheduler) CaseSummary(file *model.File, c *model.Case) string {
	runs := v.CaseRuns(file, c)
	if len(runs) == 0 {
		return ""
	}
	counts := map[model.CaseStatus]int{}
	for _, run := range runs {
		counts[run.Status]++
	}
	n, word := counts[model.CaseFailed], "failed"
	if n == 0 {
		n, word = counts[model.CaseBlocked], "blocked"
	}
	switch n {
	case 0:
		return "passed"
	case len(runs):
		return word
	}
	return fmt.Sprintf("%d of %d %s", n, len(runs), word)
}
