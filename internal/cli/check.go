package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

type checkFlags struct {
	loadFlags
	format, failOn          string
	fix, unsafeFixes, diff  bool
	stdinFilename           string
	baseline, writeBaseline string
	runHooks, noSandbox     bool
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [flags] [PATH...]",
		Short: "Check files and folders (the default command)",
		Long: "Check the Antigravity customization files in each PATH, or in the current folder.\n" +
			"Without --run-hooks, none of the workspace's programs is started.\n\n" +
			"Exit status: 0 nothing at or above --fail-on, 1 findings, 2 the run failed, 3 no sandbox for --run-hooks.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error { return a.check(cmd.Context(), &f, args) },
	}
	f.register(cmd)
	f.registerGlobal(cmd)
	formatFlag(cmd, &f.format, "json", "sarif", "github")
	choiceFlag(cmd, false, &f.failOn, "fail-on", "lowest severity that exits 1 (default error)", "", "error", "warning", "note")
	flags := cmd.Flags()
	flags.BoolVar(&f.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, include the fixes that need review")
	flags.BoolVar(&f.diff, "diff", false, "print the fixes as a diff and change nothing")
	flags.StringVar(&f.stdinFilename, "stdin-filename", "", "check standard input as the file at `PATH`")
	flags.StringVar(&f.baseline, "baseline", "", "hide the findings recorded in `FILE`")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "record the present findings in `FILE`")
	flags.BoolVar(&f.runHooks, "run-hooks", false, "also run each hook and hook case in the sandbox")
	noSandboxFlag(cmd, &f.noSandbox)
	return cmd
}

func noSandboxFlag(cmd *cobra.Command, value *bool) {
	cmd.Flags().BoolVar(value, "no-sandbox", false, "run hooks without isolation, in a copy of the workspace")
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
	return nil
}

func (a *app) check(ctx context.Context, f *checkFlags, args []string) error {
	if err := f.validate(args); err != nil {
		return err
	}
	// A check is short, and keeps most of what it allocates, so collecting early only costs time.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(session.MemoryGoal)
	f.incremental = f.fix
	baseline, err := a.readBaseline(f.baseline)
	if err != nil {
		return err
	}
	if f.stdinFilename != "" {
		return a.checkStdin(ctx, f, baseline)
	}
	s, err := a.load(ctx, f.loadFlags, args)
	if err != nil {
		return err
	}
	if f.diff {
		return a.printDiffs(s, f.unsafeFixes)
	}
	run := checkRun{checkFlags: f, session: s, baseline: baseline, out: a.stdout}
	if f.fix {
		if run.fixed, run.failure = a.applyFixes(ctx, s, f.unsafeFixes); errors.Is(run.failure, errInterrupted) {
			return run.failure
		}
	}
	return a.conclude(ctx, run)
}

// checkStdin is for editors without a language client. With --fix, the text goes to standard output
// and the findings to standard error.
func (a *app) checkStdin(ctx context.Context, f *checkFlags, baseline *baselineFile) error {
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
	run := checkRun{checkFlags: f, session: s, baseline: baseline, out: a.stdout}
	if f.fix {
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
	session  session.Session
	baseline *baselineFile
	out      io.Writer
	fixed    int
	failure  error // reported after the findings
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
	if run.writeBaseline != "" {
		var err error
		if run.baseline, err = a.writeBaseline(run.writeBaseline, results); err != nil {
			return err
		}
	}
	results, baselined := run.baseline.filter(results)
	r := report.New(a.pathsStart(run.format, results), results)
	r.Summary.Fixed, r.Summary.Baselined = run.fixed, baselined
	if err := errors.Join(a.write(run.out, run.format, r, hooks.lines), run.failure, session.CrashError(results)); err != nil {
		return err
	}
	switch {
	case fails(results, lint.SeverityNamed(run.failOn)):
		return exitFindings
	case hooks.notRun:
		return exitBlocked
	}
	return nil
}

// pathsStart returns the folder that a format's paths start at. GitHub can place only a path from a repository's root.
func (a *app) pathsStart(format string, results []*session.Result) string {
	if format != "sarif" && format != "github" || len(results) == 0 {
		return a.dir
	}
	first := results[0].File
	for dir := a.dir; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) { // a submodule's files go by the repository that we are in
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && slices.ContainsFunc(results, func(r *session.Result) bool { return disk.Contains(dir, r.File.Path) }) {
			return dir
		}
	}
	if slices.ContainsFunc(results, func(r *session.Result) bool { return !disk.Contains(first.Repo, r.File.Path) }) {
		return a.dir
	}
	return first.Repo
}

// write prints a report. The lines say what running hooks did: they close text output, and go to standard error beside any other.
func (a *app) write(out io.Writer, format string, r *report.Report, lines []string) error {
	var err error
	switch format {
	case "json":
		out, err = a.stderr, output.JSON(out, r)
	case "sarif":
		out, err = a.stderr, report.SARIF(out, r)
	case "github":
		raw := out // annotations are workflow commands on purpose
		if inert, ok := out.(*output.Inert); ok {
			raw = inert.Out
		}
		lines, err = append(lines, r.Closing()), report.GitHub(raw, r)
	default:
		lines, err = append(lines, r.Closing()), report.Text(out, r, a.palette())
	}
	for _, line := range lines {
		if _, printErr := fmt.Fprintln(out, line); err == nil {
			err = printErr
		}
	}
	return err
}

func fails(results []*session.Result, flag lint.Severity) bool {
	for _, r := range results {
		for i := range r.Findings {
			if r.Findings[i].Severity >= cmp.Or(flag, r.Config.FailOn) {
				return true
			}
		}
	}
	return false
}
