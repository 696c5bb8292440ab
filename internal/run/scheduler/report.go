package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// Report is what a run has to say beyond its findings.
type Report struct {
	NotRun   error    // why checks could not be run at all, and how to opt in
	Overview Overview // of the whole session, when the run ended
	Skipped  []string // the checks that the budget cut short or left out

	isolation []string
	rows      []*row
	budget    time.Duration
}

// A row is a line on a handler, on the cases of a file, or on a whole file.
type row struct {
	file     *model.File
	at       int // of a handler's command, or 0
	says     string
	statuses map[model.CaseStatus]int
	runs     int
}

func (r *Report) noteIsolation(box *sandbox.Runner) {
	line := "isolation: " + box.Describe()
	if box.Level() == sandbox.None {
		line += "; only harmless probes were sent"
	}
	if !slices.Contains(r.isolation, line) {
		r.isolation = append(r.isolation, line)
	}
}

func (r *Report) noteUnloaded(results []*session.Result, o Options) {
	for _, result := range results {
		f := result.File
		if f.Kind == model.KindHooks && result.Loaded.Stopped() && o.covers(f) && (o.Changed == nil || slices.Contains(o.Changed, f.Path)) {
			r.rows = append(r.rows, &row{file: f, says: "not run, since Antigravity does not load this file: " + result.Loaded.Reason})
		}
	}
}

// add notes a result, and returns a line on it.
func (r *Report) add(c *check, o outcome) string {
	if !c.isCase() {
		says := c.name + ": " + contract.Summary(o.probing)
		r.rows = append(r.rows, &row{file: c.in.File, at: c.span.Start, says: says})
		return says
	}
	i := slices.IndexFunc(r.rows, func(row *row) bool { return row.file == c.in.File })
	if i < 0 {
		i, r.rows = len(r.rows), append(r.rows, &row{file: c.in.File, statuses: map[model.CaseStatus]int{}})
	}
	// A case counts once, as in the Overview, however many sets of arguments it has.
	status := model.CasePassed
	for _, run := range o.cases {
		if run.Status != model.CasePassed && status != model.CaseFailed {
			status = run.Status
		}
	}
	row := r.rows[i]
	row.statuses[status]++
	row.runs += len(o.cases)
	row.says = tally(row.statuses, row.runs)
	return c.name + ": " + statusWords[status]
}

var statusWords = map[model.CaseStatus]string{model.CasePassed: "passed", model.CaseFailed: "failed", model.CaseBlocked: "not checked"}

func tally(statuses map[model.CaseStatus]int, runs int) string {
	var parts []string
	total := 0
	for _, status := range []model.CaseStatus{model.CasePassed, model.CaseFailed, model.CaseBlocked} {
		if n := statuses[status]; n > 0 {
			parts, total = append(parts, fmt.Sprintf("%d %s", n, statusWords[status])), total+n
		}
	}
	subject := text.Count(total, "hook case")
	if runs > total {
		subject += fmt.Sprintf(" with %d sets of arguments", runs)
	}
	return subject + ": " + strings.Join(parts, ", ")
}

// skip notes a check that ran out of time, and returns a line on it.
func (r *Report) skip(c *check, o outcome) string {
	if o.probing == nil {
		r.Skipped = append(r.Skipped, text.Printable(c.name))
		return c.name + ": skipped"
	}
	r.Skipped = append(r.Skipped, text.Printable("some probes of "+c.name))
	return r.add(c, o)
}

func (r *Report) sort(budget time.Duration) {
	r.budget = budget
	slices.Sort(r.Skipped)
	slices.SortFunc(r.rows, func(a, b *row) int { return cmp.Or(strings.Compare(a.file.Path, b.file.Path), a.at-b.at) })
}

// Lines returns, fit for a terminal, the isolation, what was exercised and what was not. Paths are relative to dir.
func (r *Report) Lines(dir string) []string {
	lines := slices.Clone(r.isolation)
	for _, row := range r.rows {
		place := disk.Display(dir, row.file.Path)
		if row.at > 0 {
			place += fmt.Sprintf(":%d", strings.Count(row.file.Text[:row.at], "\n")+1)
		}
		lines = append(lines, text.Printable(place+": "+row.says))
	}
	if skipped := r.Skipped; len(skipped) > 0 {
		const mostNamed = 8
		if len(skipped) > mostNamed {
			skipped = append(slices.Clone(skipped[:mostNamed]), fmt.Sprintf("%d more", len(skipped)-mostNamed))
		}
		lines = append(lines, fmt.Sprintf("stopped after %g s and skipped %s; aglint --run-hooks runs them all", r.budget.Seconds(), text.List(skipped, "and")))
	}
	if r.NotRun != nil {
		lines = append(lines, text.Printable("hooks not run: "+r.NotRun.Error()))
	}
	return append(lines, r.Overview.String())
}
