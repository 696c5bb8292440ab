package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/doctor"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/mcp"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type doctorFlags struct {
	loadFlags
	format, failOn          string
	startServers, noSandbox bool
}

func (a *app) doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [flags] [DIR]",
		Short: "Find out why a customization does not load or work on this machine",
		Long: "Check the workspace in DIR and your own files in ~/.gemini against this machine: the version of Antigravity that is\n" +
			"installed, the programs on PATH, and what Antigravity's logs say that it rejected. Antigravity is not started,\n" +
			"and without --start-servers, none of your programs is.\n\n" +
			"Exit status: 0 nothing at or above --fail-on, 1 findings, 2 the run failed, 3 no sandbox for --start-servers.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.doctor(cmd.Context(), &f, append(args, ".")[0])
		},
	}
	f.register(cmd)
	cmd.Flags().Lookup("target-version").Usage = "check for Antigravity CLI `X.Y.Z` (default: the one that is installed)"
	formatFlag(cmd, &f.format, "json", "sarif", "github")
	choiceFlag(cmd, false, &f.failOn, "fail-on", "lowest severity that exits 1 (default error)", "", "error", "warning", "note")
	cmd.Flags().BoolVar(&f.startServers, "start-servers", false, "start each local MCP server in the sandbox, and ask for its tools")
	cmd.Flags().BoolVar(&f.noSandbox, "no-sandbox", false, "start the servers without isolation, in a copy of the workspace")
	return cmd
}

func (a *app) doctor(ctx context.Context, f *doctorFlags, dir string) error {
	if f.noSandbox && !f.startServers {
		return errors.New("--no-sandbox needs --start-servers")
	}
	d := doctor.New(doctor.ThisSystem(), a.loader(), a.abs(dir))
	if f.global = a.home != ""; f.targetVersion == "" && d.Version() != 0 {
		f.targetVersion = d.Version().String()
	}
	checked, err := a.loadFrom(ctx, f.loadFlags, dir)
	if err != nil {
		return err
	}
	target, _ := antigravity.ParseVersion(f.targetVersion) // loadFrom has refused a bad one
	if target == 0 && len(checked) > 0 {
		target = checked[0].Target.Version
	}
	machineRows, started, err := f.tryMachine(ctx, d, checked)
	if err != nil {
		return err
	}
	results := d.Examine(checked)
	rows := append(d.Status(checked, cmp.Or(target, antigravity.Newest)), machineRows...)
	r := report.New(a.pathsStart(f.format, checked), results)
	if r.Summary.Files = len(checked); f.format == "text" {
		rows = append(rows, problemsFirst(r, f.failOn == "note")...)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.String()
	}
	if err := errors.Join(a.write(a.stdout, f.format, r, lines), session.CrashError(results)); err != nil {
		return err
	}
	if fails(results, lint.SeverityNamed(f.failOn)) {
		return exitFindings
	} else if f.startServers && !started {
		return exitBlocked
	}
	return nil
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

// problemsFirst fits a report to one screen. It puts the worst findings first, and unless allNotes is set, leaves
// out the notes that say nothing of this machine and returns a row that counts them.
func problemsFirst(r *report.Report, allNotes bool) []doctor.Row {
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int {
		return cmp.Compare(lint.SeverityNamed(b.Severity), lint.SeverityNamed(a.Severity))
	})
	all := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
		return !allNotes && f.Severity == lint.Note.String() && !strings.HasPrefix(f.Rule, "machine-")
	})
	if all == len(r.Findings) {
		return nil
	}
	return []doctor.Row{{Label: "Not shown", Text: text.Count(all-len(r.Findings), "note") + " about the files themselves; run aglint check --global"}}
}
