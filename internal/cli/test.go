package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
)

type testFlags struct {
	loadFlags
	format, run, transcript string
	coverage                bool
	update, noSandbox       bool
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	f.options.InFixtures = true // so that no case is left out in silence
	cmd := &cobra.Command{
		Use:   "test [flags] [PATH...]",
		Short: "Run the cases in *.agtest.yaml files",
		Long: "Run the cases in each *.agtest.yaml file at or below PATH, or the current folder.\n" +
			"A case sends your hooks an event, or runs a command, and says what to expect; aglint new guard NAME\n" +
			"writes some to start from. They run in a sandbox, so they cannot change your files.\n\n" +
			"Exit status: 0 every case passed, 1 a case failed, 2 a bad case file or no case, 3 a case could not be tried here.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error { return a.test(cmd.Context(), &f, args) },
	}
	f.register(cmd)
	formatFlag(cmd, &f.format, "json", "junit")
	noSandboxFlag(cmd, &f.noSandbox)
	flags := cmd.Flags()
	flags.StringVar(&f.run, "run", "", "run only the cases whose name matches the regular expression `PATTERN`")
	flags.BoolVar(&f.coverage, "coverage", false, "also say which hook commands the cases reach, and with which decisions")
	flags.BoolVar(&f.update, "update", false, "save the present output as the expected one (the golden file), where it is missing or differs")
	flags.StringVar(&f.transcript, "transcript", "", "check the transcript cases against the log in `FILE`; \"latest\" is your newest run")
	return cmd
}

func (a *app) test(ctx context.Context, f *testFlags, args []string) error {
	options, err := a.testOptions(f)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	s, err := a.load(ctx, f.loadFlags, args)
	if err != nil {
		return err
	}
	files, err := a.caseFiles(s, args)
	if err != nil {
		return err
	}
	options.Coverage, options.Loaded = f.coverage, s.Results()
	options.Workspace = func(ctx context.Context, root string) ([]*session.Result, error) {
		if len(args) == 0 && disk.Contains(a.dir, root) || slices.ContainsFunc(args, func(arg string) bool { return disk.Contains(a.abs(arg), root) }) {
			return s.Results(), nil
		}
		whole, err := a.load(ctx, f.loadFlags, []string{root})
		if err != nil {
			return nil, err
		}
		return whole.Results(), nil
	}
	var updates updateLog
	options.OnUpdate = updates.add
	r, err := a.runCases(ctx, files, options, f.format)
	switch {
	case ctx.Err() != nil:
		return updates.after(errInterrupted)
	case err != nil || updates.failures != nil:
		return updates.after(err)
	case r.Count(model.CaseFailed) > 0:
		return exitFindings
	case r.Count(model.CaseBlocked) > 0:
		return exitBlocked
	}
	return nil
}

func (a *app) testOptions(f *testFlags) (agtest.Options, error) {
	options := agtest.Options{Dir: a.dir, Home: a.home, Update: f.update, Transcript: f.transcript, NoSandbox: f.noSandbox}
	if f.transcript != "" && f.transcript != "latest" {
		options.Transcript = a.abs(f.transcript)
		if _, err := os.Stat(options.Transcript); err != nil {
			return options, fmt.Errorf("--transcript: %s: %s", f.transcript, disk.Cause(err))
		}
	}
	if f.run != "" {
		var err error
		if options.Only, err = regexp.Compile(f.run); err != nil {
			return options, fmt.Errorf("--run: %w", err)
		}
	}
	return options, nil
}

// caseFiles returns the case files of a session. A named file that is none must not pass unnoticed.
func (a *app) caseFiles(s session.Session, args []string) ([]*session.Result, error) {
	for _, arg := range args {
		if !s.FS().Stat(a.abs(arg)).IsDir() && !strings.HasSuffix(arg, ".agtest.yaml") {
			return nil, fmt.Errorf("%s is not a case file: its name must end in .agtest.yaml", arg)
		}
	}
	files := slices.DeleteFunc(s.Results(), func(r *session.Result) bool { return r.File.Kind != model.KindCases })
	if len(files) == 0 {
		return nil, errors.New("no case to run: found no *.agtest.yaml file; aglint new cases NAME writes one from what your hooks answer today")
	}
	return files, session.CrashError(files)
}

func (a *app) runCases(ctx context.Context, files []*session.Result, options agtest.Options, format string) (*agtest.Report, error) {
	if format == "text" {
		printer := &agtest.Printer{Out: a.stdout, Palette: a.palette(), Live: isScreen(a.stdout)}
		options.Progress = printer
		r, err := agtest.Run(ctx, files, options)
		return r, errors.Join(err, printer.Close(r))
	}
	r, err := agtest.Run(ctx, files, options)
	switch {
	case err != nil:
		return nil, err
	case format == "junit":
		if r.Coverage != nil { // JUnit has no place for it
			fmt.Fprintln(a.stderr, strings.Join(r.Coverage.Lines(func(s string) string { return s }), "\n"))
		}
		return r, r.JUnit(a.stdout)
	}
	return r, r.JSON(a.stdout)
}

// updateLog is what "test --update" did to golden files, so that a run which fails can still say so.
type updateLog struct {
	mu       sync.Mutex
	written  []string
	failures error
}

func (l *updateLog) add(path string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failures = errors.Join(l.failures, err); err == nil {
		l.written = append(l.written, path)
	}
}

// after returns the error of a run that has ended, with the files that it wrote.
func (l *updateLog) after(err error) error {
	if err = errors.Join(err, l.failures); len(l.written) > 0 {
		return fmt.Errorf("%w\nthese were updated all the same: %s", err, strings.Join(slices.Sorted(slices.Values(l.written)), ", "))
	}
	return err
}
