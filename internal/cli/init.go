package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
)

func (a *app) initCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "init [flags] [DIR]",
		Short: "Set up aglint in a repository",
		Long: "Write a short .aglint.yaml in DIR, or in the current folder, and say how to run aglint on each commit,\n" +
			"in CI and in an editor. A file that is there already is never overwritten.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.initialize(cmd.Context(), args, format) },
	}
	formatFlag(cmd, &format, "json")
	return cmd
}

const nextSteps = `
To check each commit, add this to .pre-commit-config.yaml:
  repos:
    - repo: PATH-OR-URL-OF-YOUR-AGLINT-CLONE
      rev: COMMIT
      hooks: [{id: aglint}]

To check each pull request, add this step to a GitHub workflow, after the checkout:
  - uses: OWNER/aglint@COMMIT    # your fork of aglint

To see findings as you type, install the VS Code extension, or have your editor start aglsp.
docs/editors.md in aglint's source has the steps.

To make a first hook, with its tests:
  aglint new guard no-push
`

func (a *app) initialize(ctx context.Context, args []string, format string) error {
	dir := a.abs(dirOf(args))
	s, err := a.load(ctx, loadFlags{}, args)
	if err != nil {
		return err
	}
	change := scaffold.Config(dir)
	if !s.FS().Stat(dir).IsDir() {
		return fmt.Errorf("%s is not a folder", args[0])
	} else if s.FS().Stat(change.Path).Exists() {
		return fmt.Errorf("%s exists already, and is left as it is", disk.Display(a.dir, change.Path))
	}
	written, err := a.apply(dir, []disk.Change{change})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(s.Config(), func(f *model.File) bool { return disk.Contains(f.Dir(), dir) }); i >= 0 {
		fmt.Fprintf(a.stderr, "In that folder, the new file takes the place of %s. Copy what you need from there.\n", text.Printable(disk.Display(a.dir, s.Config()[i].Path)))
		if s, err = a.load(ctx, loadFlags{}, args); err != nil {
			return err
		}
	}
	r := report.New(a.dir, s.Results())
	if format == "json" {
		return output.JSON(a.stdout, struct {
			writtenFiles
			Summary report.Summary `json:"summary"`
		}{written, r.Summary})
	}
	written.print(a.stdout)
	fmt.Fprintln(a.stdout, r.Closing())
	if len(r.Findings) > 0 {
		fmt.Fprintf(a.stdout, "\nRun aglint to see the findings. To hide them for now and be told only of new ones, record a baseline:\n"+
			"  aglint --write-baseline %s%s\nand remove the # before \"baseline:\" in .aglint.yaml.\n",
			text.ShellWord(disk.Display(a.dir, filepath.Join(dir, scaffold.BaselineName))), a.argumentFor(dir))
	}
	_, err = fmt.Fprint(a.stdout, nextSteps)
	return err
}
