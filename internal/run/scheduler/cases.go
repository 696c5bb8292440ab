package scheduler

import (
	"context"
	"slices"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
)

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
