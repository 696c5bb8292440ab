package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

type checkFlags struct {
	loadFlags
	reportFlags
	fix, unsafeFixes, diff bool
	stdinFilename          string
	runHooks, noSandbox    bool
	statistics             bool
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [flags] [PATH...]",
		Short: "Check files and folders (the default command)",
		Long: "Check the Antigravity customization files in each PATH, or in the current folder.\n" +
			"Without --run-hooks, none of the workspace's programs is started.\n\n" +
			"Exit status: 0 no finding as severe as --fail-on, 1 there is one, 2 the run failed, 3 no sandbox for --run-hooks.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error { return a.check(cmd.Context(), &f, args) },
	}
	f.register(cmd)
	f.registerGlobal(cmd)
	f.registerReport(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.fix, "fix", false, "apply the fixes that need no review")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, include the fixes that need review")
	flags.BoolVar(&f.diff, "diff", false, "print the fixes as a diff and change nothing")
	flags.StringVar(&f.stdinFilename, "stdin-filename", "", "check standard input as the file at `PATH`")
	flags.StringSliceVar(&f.options.Only, "rule", nil, "report and fix only the rule `NAME`; may be repeated")
	flags.BoolVar(&f.statistics, "statistics", false, "count the findings of each rule instead of listing them")
	_ = cmd.RegisterFlagCompletionFunc("rule", cobra.FixedCompletions(ruleNames(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	flags.BoolVar(&f.runHooks, "run-hooks", false, "also run each hook and hook case in the sandbox")
	noSandboxFlag(cmd, &f.noSandbox)
	return cmd
}

func (f *checkFlags) validate(args []string) error {
	switch {
	case f.unsafeFixes && !f.fix && !f.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case f.noSandbox && !f.runHooks:
		return errors.New("--no-sandbox needs --run-hooks")
	case f.diff && (f.runHooks || f.writeBaseline != ""):
		return errors.New("--diff only prints fixes; it cannot go with --run-hooks or --write-baseline")
	case f.stdinFilename == "" && slices.Contains(args, "-"):
		return errors.New("to check standard input, name it with --stdin-filename PATH")
	case f.stdinFilename != "" && (len(args) > 0 && !slices.Equal(args, []string{"-"}) || f.global):
		return errors.New("--stdin-filename checks standard input alone; give no other path")
	}
	return f.validateRules()
}

// validateRules refuses a --rule that could find nothing, which would look like a clean run.
func (f *checkFlags) validateRules() error {
	if f.options.Only != nil && len(f.options.Only) == 0 {
		return errors.New("--rule needs a rule's name; aglint rules lists them")
	}
	for _, name := range f.options.Only {
		i := slices.Index(ruleNames(), name)
		if i < 0 {
			nearest, _ := text.Nearest(name, ruleNames())
			return fmt.Errorf("--rule: there is no rule named %s%s", text.Quote(name), suggestion(nearest, "; aglint rules lists them"))
		}
		switch stage := rules.All()[i].Stage; {
		case stage == lint.OnRunResults && !f.runHooks:
			return fmt.Errorf("--rule %s needs --run-hooks", name)
		case stage == lint.OnMachine:
			return fmt.Errorf("--rule %s: only aglint doctor runs that rule", name)
		}
	}
	return nil
}

func (a *app) check(ctx context.Context, f *checkFlags, args []string) (err error) {
	if err := f.validate(args); err != nil {
		return err
	}
	tuneCollector()
	f.options.Incremental, f.options.FindingsOnly = f.fix, !f.fix
	if f.options.Baseline, err = a.readBaselines(&f.baselineFlags); err != nil {
		return err
	}
	run := checkRun{checkFlags: f, scope: a.scopeOf(args), out: a.stdout}
	if f.stdinFilename != "" {
		run.scope = a.scopeOf([]string{f.stdinFilename})
		return a.checkStdin(ctx, run)
	}
	s, err := a.load(ctx, f.loadFlags, args)
	if err != nil {
		return err
	}
	if f.diff {
		return a.printDiffs(s, f.unsafeFixes)
	}
	if run.session = s; f.fix {
		if run.fixed, run.failure = a.applyFixes(ctx, s, f.unsafeFixes); errors.Is(run.failure, errInterrupted) {
			return run.failure
		}
	}
	return a.conclude(ctx, run)
}

// checkStdin is for editors without a language client. With --fix, the text goes to standard output
// and the findings to standard error.
func (a *app) checkStdin(ctx context.Context, run checkRun) error {
	f := run.checkFlags
	limit := int64(model.MaxFileSize + 1)
	if f.fix {
		limit = 1 << 40 // all of it must come out again
	}
	content, err := io.ReadAll(io.LimitReader(a.stdin, limit))
	if err != nil {
		return fmt.Errorf("reading standard input: %w", err)
	}
	s, err := a.open(f.loadFlags)
	if err != nil {
		return err
	}
	path := a.abs(f.stdinFilename)
	s.SetBuffer(path, string(content))
	if err := session.ConfigError(s, a.dir); err != nil {
		return err
	}
	if f.diff {
		return a.printDiffs(s, f.unsafeFixes)
	}
	if run.session = s; f.fix {
		fixed, n := s.Fixed(path, f.unsafeFixes)
		if n == 0 {
			fixed = string(content)
		}
		s.SetBuffer(path, fixed)
		run.fixed, run.out = n, a.stderr
		_, run.failure = io.WriteString(a.rawStdout, fixed)
	}
	return a.conclude(ctx, run)
}

// checkRun is a check whose files are loaded and fixed.
type checkRun struct {
	*checkFlags
	session session.Session
	scope   scope
	out     io.Writer
	fixed   int
	failure error // reported after the findings
}

func (a *app) conclude(ctx context.Context, run checkRun) error {
	var hooks hookRun
	if run.runHooks {
		var err error
		if hooks, err = a.runHooks(ctx, run.session, run.noSandbox); err != nil {
			return err
		}
	}
	results := run.session.Results()
	run.scope.only, run.scope.ranHooks = run.options.Only, run.runHooks && !hooks.notRun
	stale := run.scope.stale(results, run.options.Baseline)
	if run.update != nil {
		var err error
		if results, err = a.writeBaseline(run.update, run.scope, results); err != nil {
			return err
		}
	}
	results = session.MergeSeenTwice(results)
	r := report.New(a.pathsStart(run.format, results), results)
	r.Summary.Fixed, r.Summary.Stale, r.InFull = run.fixed, stale, run.options.Only != nil
	if run.statistics {
		r.CountRules()
	}
	if err := errors.Join(a.write(run.out, run.format, r, hooks.lines), run.failure, session.CrashError(results)); err != nil {
		return err
	}
	return run.status(results, hooks.notRun)
}
