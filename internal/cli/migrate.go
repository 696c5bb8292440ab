package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/migrate"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/foreign"
)

type migrateFlags struct {
	format, from     string
	write, noSandbox bool
}

// migration is the JSON output of migrate.
type migration struct {
	Version   int              `json:"version"`
	Items     []*migrate.Item  `json:"items"`
	Offer     migrate.Offer    `json:"settings"`
	Files     []migratedFile   `json:"files"`
	Written   bool             `json:"written"`
	Proofs    []*migrate.Proof `json:"proofs"`
	NotProved string           `json:"notProved,omitempty"` // why no proof could be tried
	Errors    int              `json:"errors"`              // that a check finds after writing
}

type migratedFile struct {
	writtenFile
	Diff string `json:"diff"`
}

func (a *app) migrateCommand() *cobra.Command {
	var f migrateFlags
	cmd := &cobra.Command{
		Use:   "migrate [flags] [DIR]",
		Short: "Move a set-up of Claude Code, Cursor or Gemini CLI to Antigravity",
		Long: `Show how a workspace's hooks, MCP servers, instructions, rules, commands, skills and subagents become
Antigravity's. Each item is moved, changed with the loss named, or left with the reason.

With --write, make all of the changes or none. The old files stay as they are, and nothing is overwritten. Each moved
hook is then run in the sandbox, in its old shape and through its adapter, and the calls are saved as cases.

Permission rules are printed, never written. Plugins and extensions are left to Antigravity's own importer, agy plugin import.`,
		Example: "  aglint migrate\n  aglint migrate --from claude --write",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			return a.migrate(ctx, &f, args)
		},
	}
	formatFlag(cmd, &f.format, "json")
	choiceFlag(cmd, false, &f.from, "from", "take only this tool's set-up (default: whatever is found)", "", foreign.Claude.ID, foreign.Cursor.ID, foreign.Gemini.ID)
	cmd.Flags().BoolVar(&f.write, "write", false, "write the files, and test that the moved hooks decide as before")
	noSandboxFlag(cmd, &f.noSandbox)
	return cmd
}

func (a *app) migrate(ctx context.Context, f *migrateFlags, args []string) error {
	plan, err := a.planMigration(ctx, f.from, args)
	if err != nil {
		return err
	}
	m := &migration{Version: 1, Items: plan.Items, Offer: plan.Offer, Files: []migratedFile{}, Proofs: []*migrate.Proof{}}
	m.addFiles(plan, plan.Changes)
	if m.Written = f.write && len(plan.Changes) > 0; m.Written {
		if _, err := a.apply(plan.Workspace, plan.Changes); err != nil {
			return err
		}
	}
	if f.format != "json" {
		a.printPlan(plan, m, f.write)
	}
	if m.Written {
		if err := a.proveMigration(ctx, f, plan, m); err != nil {
			return fmt.Errorf("the plan was written, but its hooks are not proved: %w", err)
		}
	}
	if f.format != "json" {
		a.printMigrated(plan, m)
	} else if err := output.JSON(a.stdout, m); err != nil {
		return err
	}
	if plan.Malformed() > 0 || slices.ContainsFunc(m.Proofs, func(p *migrate.Proof) bool { return len(p.Differences) > 0 }) {
		return exitFindings
	}
	return nil
}

// planMigration takes the folder that is named, or else the nearest one with another tool's files.
func (a *app) planMigration(ctx context.Context, from string, args []string) (*migrate.Plan, error) {
	s, err := a.open(loadFlags{})
	if err != nil {
		return nil, err
	}
	workspace, folders := a.dir, loader.Folders(s.FS(), a.dir)
	if len(args) > 0 {
		workspace = a.abs(args[0])
	} else if i := slices.IndexFunc(folders, func(dir string) bool { return dir != a.home && len(migrate.Found(s.FS(), dir)) > 0 }); i >= 0 {
		workspace = folders[i]
	}
	if !s.FS().Stat(workspace).IsDir() {
		return nil, fmt.Errorf("%s is not a folder", disk.Display(a.dir, workspace))
	} else if a.home != "" && disk.RealPath(workspace) == disk.RealPath(a.home) {
		return nil, errors.New("migrate moves the set-up of a workspace, not that of your home folder")
	} else if err := a.loadInto(ctx, s, workspace); err != nil {
		return nil, err
	}
	products := migrate.Found(s.FS(), workspace)
	if from != "" {
		products = []*foreign.Product{foreign.Named(from)}
	}
	return migrate.NewPlan(s, workspace, a.home, products), nil
}

func (m *migration) addFiles(plan *migrate.Plan, changes []disk.Change) {
	for _, c := range changes {
		m.Files = append(m.Files, migratedFile{writtenFileOf(plan.Workspace, c), plan.Diff(c)})
	}
}

// proveMigration checks what was written, runs the proof and saves its cases.
func (a *app) proveMigration(ctx context.Context, f *migrateFlags, plan *migrate.Plan, m *migration) error {
	s, err := a.load(ctx, loadFlags{}, []string{plan.Workspace})
	if err != nil {
		return err
	}
	m.Errors = report.New(a.dir, s.Results()).Summary.Errors
	proofs, cases, err := plan.Prove(ctx, s, f.noSandbox)
	if unavailable, ok := errors.AsType[*sandbox.UnavailableError](err); ok {
		m.NotProved = unavailable.Reason
		return nil
	} else if ctx.Err() != nil {
		return errInterrupted
	} else if err != nil {
		return err
	}
	m.Proofs = append(m.Proofs, proofs...)
	m.addFiles(plan, cases)
	return disk.Apply(plan.Workspace, cases...)
}

// printPlan puts the diff first, since it is long and the plan is what must be read.
func (a *app) printPlan(plan *migrate.Plan, m *migration, write bool) {
	if !write && len(m.Files) > 0 {
		for _, file := range m.Files {
			fmt.Fprint(a.stdout, text.PrintableLines(file.Diff))
		}
		fmt.Fprintln(a.stdout)
	}
	if len(plan.Items) > 0 {
		fmt.Fprintln(a.stdout, plan.Text(a.palette()))
	}
}

func (a *app) printMigrated(plan *migrate.Plan, m *migration) {
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	switch {
	case len(plan.Items) == 0:
		say("Nothing to migrate: found no files to move in %s.", text.Printable(plan.Workspace))
	case len(m.Files) == 0:
		say("%s Nothing to write.", plan.Summary())
	case !m.Written:
		say("%s Nothing was written. To write %s, add --write.", plan.Summary(), text.Count(len(m.Files), "file"))
	default:
		for _, file := range m.Files {
			say("%s %s", file.Status, text.Printable(file.Path))
		}
		if len(m.Proofs) > 0 {
			say("\nEach hook got the same calls in its old shape and through the adapter:")
		}
		for _, proof := range m.Proofs {
			say("%s", proof)
		}
		if m.NotProved != "" {
			say("\nThe hooks are not proved: %s", text.Printable(m.NotProved))
		}
		if say("\n%s", plan.Summary()); m.Errors > 0 {
			say("The workspace has %s. To see why, run: aglint", text.Count(m.Errors, "error"))
		}
	}
	fmt.Fprintln(a.stdout, strings.Join(lines, "\n"))
}
