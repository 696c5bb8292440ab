package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/doctor"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/rules"
)

// scope is what a run looked at. It can say nothing of a baseline's other records.
type scope struct {
	paths []string // absolute
	only  []string // rules; nil for all

	ranHooks, sawMachine, ranServers bool
}

func (a *app) scopeOf(args []string) scope {
	if len(args) == 0 {
		return scope{paths: []string{a.dir}}
	}
	var s scope
	for _, arg := range args {
		s.paths = append(s.paths, a.abs(arg))
	}
	return s
}

// covers returns the test of whether the run that gave results could have found what a record stands for.
func (s scope) covers(results []*session.Result) func(path, rule string) bool {
	checked, skipped := map[string]bool{}, map[string]bool{}
	for _, r := range results {
		checked[r.File.Path] = true
	}
	for _, rule := range rules.All() {
		skipped[rule.Name] = rule.Stage == lint.OnRunResults && !s.ranHooks || rule.Stage == lint.OnMachine && !s.sawMachine ||
			doctor.NeedsServers(rule) && !s.ranServers
	}
	return func(path, rule string) bool {
		return !skipped[rule] && (s.only == nil || slices.Contains(s.only, rule)) &&
			(checked[path] || slices.ContainsFunc(s.paths, func(dir string) bool { return disk.Contains(dir, path) }))
	}
}

// stale counts the records that no longer match, in the baselines of the results and in given, which may be nil.
func (s scope) stale(results []*session.Result, given *config.Baseline) (n int) {
	baselines := map[string]*config.Baseline{} // several .aglint.yaml may share one
	if given != nil {
		baselines[given.Path] = given
	}
	for _, r := range results {
		if b := r.Config.Baseline; b != nil {
			baselines[b.Path] = b
		}
	}
	if len(baselines) == 0 {
		return 0
	}
	covers := s.covers(results)
	for _, baseline := range baselines {
		_, count := baseline.Select(covers)
		n += count
	}
	for _, r := range results {
		for _, f := range r.Known {
			if covers(r.File.Path, f.Rule) {
				n--
			}
		}
	}
	return max(n, 0)
}

// baselineFlags are those of check and doctor.
type baselineFlags struct {
	baseline, writeBaseline string
	update                  *baselineUpdate // set by readBaselines; nil without --write-baseline
}

func (f *baselineFlags) registerBaselines(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "hide the findings recorded in `FILE`, instead of the settings' baseline")
	cmd.Flags().StringVar(&f.writeBaseline, "write-baseline", "", "accept today's findings by recording them in `FILE`")
}

// readBaselines returns the baseline that the flags put in place of the one in .aglint.yaml, or nil.
func (a *app) readBaselines(f *baselineFlags) (given *config.Baseline, err error) {
	if f.baseline != "" {
		given, err = config.ReadBaseline(a.abs(f.baseline), f.baseline)
	}
	if f.writeBaseline != "" && err == nil {
		given = config.NewBaseline(a.dir) // it hides nothing, so that all is recorded
		f.update, err = a.beginBaseline(f.writeBaseline)
	}
	return given, err
}

// baselineUpdate is a run of --write-baseline.
type baselineUpdate struct {
	name   string
	change disk.Change
	before *config.Baseline
}

// beginBaseline refuses a file that is no baseline, before the run has changed anything.
func (a *app) beginBaseline(name string) (u *baselineUpdate, err error) {
	path := a.abs(name)
	u = &baselineUpdate{name, disk.Change{Path: path}, config.NewBaseline(filepath.Dir(path))}
	if u.change.Old, err = disk.ReadOld(path); err != nil {
		return nil, fmt.Errorf("%s: %s", name, disk.Cause(err))
	}
	if old := u.change.Old; old != nil && strings.TrimSpace(text.Unix(*old)) != "" {
		if u.before, err = config.ParseBaseline(filepath.Dir(path), *old); err != nil {
			return nil, fmt.Errorf("%s is left as it was, since --write-baseline replaces only a baseline\n%[1]s:%w", name, err)
		}
	}
	return u, nil
}

// writeBaseline records the findings, and returns the results with all of them known.
func (a *app) writeBaseline(u *baselineUpdate, s scope, results []*session.Result) (recorded []*session.Result, err error) {
	covers := s.covers(results)
	baseline, kept := u.before.Select(func(path, rule string) bool { return !covers(path, rule) })
	_, dropped := u.before.Select(covers)
	count := 0
	for _, r := range results {
		_, known := u.before.Split(r.File, r.Findings)
		baseline.Add(r.File, r.Findings)
		count, dropped = count+len(r.Findings), dropped-len(known)
		hidden := *r
		hidden.Findings, hidden.Known = nil, r.Findings
		recorded = append(recorded, &hidden)
	}
	u.change.New = baseline.String()
	if err := disk.Apply(filepath.Dir(u.change.Path), u.change); err != nil {
		return nil, fmt.Errorf("cannot write %s: %s", u.name, disk.Cause(err))
	}
	line := fmt.Sprintf("Recorded %s in %s.", text.Count(count, "finding"), text.Printable(u.name))
	if kept > 0 {
		line += " Kept " + text.Count(kept, "record") + " of files or rules that this run did not check."
	}
	if dropped > 0 {
		line += " Dropped " + text.Count(dropped, "record") + " that no longer matched."
	}
	fmt.Fprintln(a.stderr, line)
	return recorded, nil
}
