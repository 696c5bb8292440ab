package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/scaffold"
)

type newFlags struct {
	format, language string
	noSandbox        bool
}

const casesKind = "cases"

func (a *app) newCommand() *cobra.Command {
	var f newFlags
	kinds := append(slices.Clone(scaffold.Kinds), casesKind)
	cmd := &cobra.Command{
		Use:   "new [flags] KIND NAME",
		Short: "Write a working hook with its tests, or a skill, rule, sidecar or plugin",
		Long: `Write a first version of something in this workspace. Nothing is ever overwritten. KIND is one of:

  guard      a hook that denies some commands
  stop-gate  a hook that sends the agent back to work, once, if a check fails
  notifier   a hook that posts to a webhook when the agent is done
  skill, rule, sidecar, plugin
  cases      NAME.agtest.yaml, which records what your hooks answer today

A hook is added to hooks.json, and comes with cases for "aglint test".`,
		Example: "  aglint new guard no-push\n  aglint new stop-gate tests-pass --lang node\n  aglint new cases today",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return kinds, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 2:
				return errors.New("new takes a kind and a name, as in: aglint new guard no-push; see aglint new --help")
			case !slices.Contains(kinds, args[0]):
				return fmt.Errorf("%s is not a kind; choose %s", text.Quote(args[0]), text.List(kinds, "or"))
			case f.language != "" && !scaffold.IsHook(args[0]):
				return errors.New("only a hook has a language")
			case f.noSandbox && args[0] != casesKind:
				return errors.New("--no-sandbox goes only with \"new cases\", which runs hooks")
			}
			return a.create(cmd.Context(), &f, args[0], args[1])
		},
	}
	formatFlag(cmd, &f.format, "json")
	choiceFlag(cmd, false, &f.language, "lang", "the language of a hook (default python, or node if the platforms include windows)",
		append([]string{""}, scaffold.Languages...)...)
	cmd.Flags().BoolVar(&f.noSandbox, "no-sandbox", false, "with \"new cases\": run hooks without isolation, in a copy of the workspace")
	return cmd
}

func (a *app) create(ctx context.Context, f *newFlags, kind, name string) error {
	s, err := a.open(loadFlags{})
	if err != nil {
		return err
	}
	workspace := scaffold.WorkspaceOf(s.FS(), a.dir)
	if err := a.loadInto(ctx, s, workspace); err != nil {
		return err
	}
	if kind == casesKind {
		return a.recordCases(ctx, f, s, workspace, name)
	}
	changes, err := scaffold.Plan(s, scaffold.Request{Kind: kind, Name: name, Language: f.language, Workspace: workspace})
	if err != nil {
		return err
	}
	return a.writeNew(f.format, workspace, changes, nextStep(kind, disk.Display(a.dir, changes[0].Path))+a.argumentFor(workspace))
}

// argumentFor returns what a suggested command must end in to reach a folder.
func (a *app) argumentFor(dir string) string {
	if dir == a.dir {
		return ""
	}
	return " " + text.ShellWord(disk.Display(a.dir, dir))
}

// nextStep ends in a command.
func nextStep(kind, path string) string {
	switch kind {
	case scaffold.Guard:
		return "It denies git push and npm publish. Say what to deny in " + path + ", then run: aglint test"
	case scaffold.StopGate:
		return "Its check is git diff --check. Put your own in " + path + ", then run: aglint test"
	case scaffold.Notifier:
		return "Set NOTIFY_URL to your webhook where you start Antigravity. To try the hook, run: aglint test"
	case scaffold.Sidecar:
		return "Fill in " + path + ". It starts only once you turn it on in Antigravity. To check it, run: aglint"
	}
	return "Fill in " + path + ", then run: aglint"
}

// writeNew makes the changes and reports them. advice closes the text.
func (a *app) writeNew(format, root string, changes []disk.Change, advice string) error {
	written, err := a.apply(root, changes)
	if err != nil {
		return err
	}
	if format == "json" {
		return output.JSON(a.stdout, written)
	}
	written.print(a.stdout)
	_, err = fmt.Fprintln(a.stdout, text.PrintableLines(advice))
	return err
}

// writtenFiles is the JSON output of new and init.
type writtenFiles struct {
	Version int           `json:"version"`
	Files   []writtenFile `json:"files"`
}

type writtenFile struct {
	Path   string `json:"path"`
	Status string `json:"status"` // "created" or "updated"
}

func writtenFileOf(dir string, c disk.Change) writtenFile {
	if c.Old != nil {
		return writtenFile{disk.Display(dir, c.Path), "updated"}
	}
	return writtenFile{disk.Display(dir, c.Path), "created"}
}

func (a *app) apply(root string, changes []disk.Change) (writtenFiles, error) {
	written := writtenFiles{Version: 1}
	for _, c := range changes {
		written.Files = append(written.Files, writtenFileOf(a.dir, c))
	}
	if err := disk.Apply(root, changes...); err != nil {
		return written, fmt.Errorf("nothing was written: %w", err)
	}
	return written, nil
}

func (w writtenFiles) print(out io.Writer) {
	for _, file := range w.Files {
		fmt.Fprintln(out, file.Status, text.Printable(file.Path))
	}
}
