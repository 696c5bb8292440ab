package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/cli/doctor"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/mcp"
)

type doctorFlags struct {
	loadFlags
	reportFlags
	startServers, noSandbox bool
	all                     bool
}

func (a *app) doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [flags] [DIR]",
		Short: "Find out why a customization does not load or work on this machine",
		Long: "Check the workspace in DIR and your own files in ~/.gemini against this machine: the version of Antigravity that is\n" +
			"installed, the programs on PATH, and what Antigravity's logs say that it rejected. Antigravity is not started,\n" +
			"and without --start-servers, none of your programs is.\n\n" +
			"Exit status: 0 no finding as severe as --fail-on, 1 there is one, 2 the run failed, 3 no sandbox for --start-servers.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.doctor(cmd.Context(), &f, dirOf(args))
		},
	}
	f.register(cmd)
	cmd.Flags().Lookup("target-version").Usage = "assume version `X.Y.Z` of Antigravity's CLI (default: the one that is installed)"
	f.registerReport(cmd)
	cmd.Flags().BoolVar(&f.startServers, "start-servers", false, "start each local MCP server in the sandbox, and ask for its tools")
	cmd.Flags().BoolVar(&f.noSandbox, "no-sandbox", false, "start the servers without isolation, in a copy of the workspace")
	cmd.Flags().BoolVar(&f.all, "all", false, "show every finding in full, even if they do not fit on one screen")
	return cmd
}

func (a *app) doctor(ctx context.Context, f *doctorFlags, dir string) (err error) {
	if f.noSandbox && !f.startServers {
		return errors.New("--no-sandbox needs --start-servers")
	}
	if f.options.Baseline, err = a.readBaselines(&f.baselineFlags); err != nil {
		return err
	}
	d := doctor.New(doctor.ThisSystem(), a.loader(), a.abs(dir))
	if f.global = a.home != ""; f.targetVersion == "" && d.Version() != 0 {
		f.targetVersion = d.Version().String()
	}
	s, checked, err := a.loadFrom(ctx, f.loadFlags, dir)
	if err != nil {
		return err
	}
	machineRows, started, err := f.tryMachine(ctx, d, checked)
	if err != nil {
		return err
	}
	results, scope := d.Examine(checked), scope{paths: []string{a.abs(dir)}, sawMachine: true, ranServers: started}
	stale := scope.stale(results, f.options.Baseline)
	if f.update != nil {
		if results, err = a.writeWorkspaceBaseline(f.update, scope, results); err != nil {
			return err
		}
	}
	r := report.New(a.pathsStart(f.format, checked), results)
	r.Summary.Files, r.Summary.Stale = len(checked), stale
	rows := append(d.Status(checked, s.TargetIn(a.abs(dir)).Version), machineRows...)
	if err := errors.Join(a.printDiagnosis(f, r, rows), session.CrashError(results)); err != nil {
		return err
	}
	return f.status(results, f.startServers && !started)
}

// tryMachine starts a sandbox, and if asked to, the servers.
func (f *doctorFlags) tryMachine(ctx context.Context, d *doctor.Doctor, checked []*session.Result) (rows []doctor.Row, started bool, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	if rows = doctor.ServersHint(checked); f.startServers {
		rows = make([]doctor.Row, 1)
		rows[0], started, err = d.StartServers(ctx, checked, mcp.Options{Patience: mcp.Patience, NoSandbox: f.noSandbox})
	}
	if rows = append(rows, d.Sandbox(ctx)...); ctx.Err() != nil {
		err = errInterrupted
	}
	return rows, started, err
}

// writeWorkspaceBaseline leaves out the user's own files, since a baseline is committed.
func (a *app) writeWorkspaceBaseline(u *baselineUpdate, s scope, results []*session.Result) ([]*session.Result, error) {
	var shared, own []*session.Result
	for _, r := range results {
		if r.File.Scope == model.Global {
			own = append(own, r)
		} else {
			shared = append(shared, r)
		}
	}
	recorded, err := a.writeBaseline(u, s, shared)
	return append(recorded, own...), err
}

func (a *app) printDiagnosis(f *doctorFlags, r *report.Report, rows []doctor.Row) error {
	if f.format != "text" {
		return a.write(a.stdout, f.format, r, doctor.Lines(rows))
	}
	_, err := io.WriteString(a.stdout, doctor.Screen(r, rows, f.all, a.palette()))
	return err
}
