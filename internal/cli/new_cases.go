package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// recordCases probes the hooks, and writes their valid answers as cases.
func (a *app) recordCases(ctx context.Context, f *newFlags, s session.Session, workspace, name string) error {
	path := filepath.Join(a.dir, name+".agtest.yaml")
	if err := scaffold.CheckName(name); err != nil {
		return err
	} else if s.FS().Stat(path).Exists() {
		return fmt.Errorf("%s exists already; choose another name", disk.Display(a.dir, path))
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	cases, unrecorded, err := a.probedCases(ctx, s, workspace, f.noSandbox)
	if err == nil && len(cases) > 0 {
		cases, err = a.passingCases(ctx, s, path, cases, f.noSandbox)
	}
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case err != nil:
		return err
	case len(cases) == 0:
		return errors.New("no hook here gave a valid answer to record; aglint --run-hooks says why")
	}
	content, err := scaffold.CaseFile(scaffold.Grouped(cases)...)
	if err != nil {
		return err
	}
	advice := "The cases show what the hooks do, which may not be what you meant.\n" +
		"Read them, delete those that do not matter, and run: aglint test"
	if len(unrecorded) > 0 {
		fmt.Fprintf(a.stderr, "Some answers of %s are left out, since they were invalid or could not be checked; aglint --run-hooks says why.\n",
			text.Printable(text.QuoteList(unrecorded, "and")))
	}
	const heading = "# What the hooks answered when this file was made. Keep the cases that say what you mean.\n"
	return a.writeNew(f.format, workspace, []disk.Change{{Path: path, New: heading + content}}, advice)
}

// probedCases returns a case for a few probes of each outcome, and the hooks that also gave answers of no use as a case.
func (a *app) probedCases(ctx context.Context, s session.Session, workspace string, noSandbox bool) (cases []scaffold.Case, unrecorded []string, err error) {
	hooks := scheduler.New(s)
	report, err := hooks.Run(ctx, scheduler.Options{Workspace: workspace, NoSandbox: noSandbox})
	if err != nil {
		return nil, nil, err
	} else if report.NotRun != nil {
		fmt.Fprintln(a.stderr, text.PrintableLines(report.NotRun.Error()))
		return nil, nil, exitBlocked
	}
	for _, file := range contract.HookFiles(s.Results(), &model.FileInfo{Workspace: workspace}) {
		for _, h := range contract.HandlersOf(file) {
			own, complete := scaffold.CasesOf(h.Handler, hooks.Probes(h.File, h.Handler))
			if cases = append(cases, own...); !complete && !slices.Contains(unrecorded, h.Hook.Name) {
				unrecorded = append(unrecorded, h.Hook.Name)
			}
		}
	}
	return cases, unrecorded, nil
}

// passingCases runs the cases, since a probe meets one handler in a prepared view, and a case meets its whole hook in a fresh one.
func (a *app) passingCases(ctx context.Context, s session.Session, path string, cases []scaffold.Case, noSandbox bool) ([]scaffold.Case, error) {
	numbered := slices.Clone(cases)
	for i := range numbered {
		numbered[i].Name = strconv.Itoa(i)
	}
	content, err := scaffold.CaseFile(numbered...)
	if err != nil {
		return nil, err
	}
	if s.SetBuffer(path, content); s.Result(path) == nil {
		return nil, fmt.Errorf("%s would be excluded from the checks, so aglint test would never run it", disk.Display(a.dir, path))
	}
	report, err := agtest.Run(ctx, []*session.Result{s.Result(path)}, agtest.Options{
		Dir: a.dir, Home: a.home, NoSandbox: noSandbox,
		Workspace: func(context.Context, string) ([]*session.Result, error) { return s.Results(), nil },
	})
	if err != nil {
		return nil, err
	}
	var passing []scaffold.Case
	for i, result := range report.Results {
		if result.Status == model.CasePassed {
			passing = append(passing, cases[i])
		}
	}
	return passing, nil
}
