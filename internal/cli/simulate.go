package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type simulateFlags struct {
	loadFlags
	format, event, hook, file string
	payload, stdin, large, as string
	env, ran                  []string
	rounds                    int
	noSandbox                 bool
}

func (a *app) simulateCommand() *cobra.Command {
	var f simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate [flags] TOOL [ARG=VALUE...]",
		Short: "Show which hooks fire for a call, what each answers, and what Antigravity then does",
		Long: "Send one tool call or event to the hooks that fire for it, in the sandbox. The call itself is not made.\n" +
			"Arguments that you leave out get typical values. ARG:=JSON gives any JSON value, and a relative path starts at the workspace root.\n\n" +
			"Exit status: 0 every hook gave a valid reply, 1 a hook is broken, 2 the run failed, 3 a hook could not be run here.",
		Example: "  aglint simulate run_command CommandLine='git push --force'\n" +
			"  aglint simulate write_file Path=.env --event PostToolUse\n" +
			"  aglint simulate --event Stop --payload '{\"fullyIdle\": false}' --rounds 3",
		ValidArgsFunction: completeCall,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.simulate(cmd.Context(), &f, args) },
	}
	f.register(cmd)
	f.registerGlobal(cmd)
	formatFlag(cmd, &f.format, "json")
	choiceFlag(cmd, false, &f.event, "event", "the event to fire (default PreToolUse)", append([]string{""}, antigravity.EventNames()...)...)
	dialects := []string{""}
	for _, d := range contract.Dialects {
		dialects = append(dialects, string(d))
	}
	choiceFlag(cmd, false, &f.as, "as", "send the call in a shape that Antigravity does not use, for comparison", dialects...)
	flags := cmd.Flags()
	flags.StringVar(&f.hook, "hook", "", "run only the hook with this `NAME`")
	flags.StringVar(&f.file, "file", "", "run only the hooks in this `FILE`")
	flags.StringVar(&f.payload, "payload", "", "merge this `JSON` object over the payload; null removes a field")
	flags.StringVar(&f.stdin, "stdin", "", "send the content of `FILE` in place of the payload; - is standard input")
	flags.StringVar(&f.large, "large", "", "pad the argument `ARG` to 100 KB")
	flags.StringArrayVar(&f.env, "env", nil, "give the hooks a variable, as `NAME=VALUE`")
	flags.StringArrayVar(&f.ran, "ran", nil, "add this `COMMAND` to those in the transcript")
	flags.IntVar(&f.rounds, "rounds", 1, "fire the event `N` times in one sandbox, counting up executionNum or invocationNum")
	noSandboxFlag(cmd, &f.noSandbox)
	return cmd
}

func completeCall(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return antigravity.ToolNames(), cobra.ShellCompDirectiveNoFileComp
	}
	var words []string
	if tool := antigravity.ToolNamed(args[0]); tool != nil {
		for _, arg := range tool.Args {
			words = append(words, arg.Name+"=")
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func (a *app) simulate(ctx context.Context, f *simulateFlags, args []string) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	input, err := a.simulatedInput(f, args)
	if err != nil {
		return err
	}
	files, err := a.simulatedFiles(ctx, f)
	if err != nil {
		return err
	}
	input.Version = files[0].Target.Version
	sim := newSimulation(input, files[0].Target)
	handlers, err := sim.choose(a.dir, files, f.hook)
	if err != nil {
		return err
	}
	var unavailable *sandbox.UnavailableError
	switch err := sim.play(ctx, a.dir, handlers, f); {
	case errors.As(err, &unavailable):
		sim.Decision, sim.Outcome, sim.status = "", "hooks not run: "+err.Error(), exitBlocked
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case err != nil:
		return err
	}
	if f.format == "json" {
		err = output.JSON(a.stdout, sim)
	} else {
		err = sim.print(a.stdout, a.palette())
	}
	if err == nil && sim.status != 0 {
		return sim.status
	}
	return err
}

// simulatedFiles returns the hooks files of a session that starts in the working folder, stopped ones too.
// Those that wait to be installed count if the workspace has no hooks of its own.
func (a *app) simulatedFiles(ctx context.Context, f *simulateFlags) ([]*session.Result, error) {
	if f.file != "" {
		return a.namedHooksFile(ctx, f)
	}
	results, err := a.loadFrom(ctx, f.loadFlags, ".")
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(results, func(r *session.Result) bool {
		isHere := r.File.Scope == model.Global || disk.Contains(r.File.Workspace, a.dir)
		isWaiting := r.File.Scope == model.NotInstalled && isHere
		return r.File.Kind != model.KindHooks || !(r.Loaded.Active() || isWaiting || r.Loaded.Stopped() && isHere)
	})
	if slices.ContainsFunc(files, func(r *session.Result) bool { return r.File.Scope == model.Workspace }) {
		files = slices.DeleteFunc(files, func(r *session.Result) bool { return r.File.Scope == model.NotInstalled })
	}
	if len(files) == 0 {
		return nil, errors.New("no hooks.json applies to this folder (outside a git repository, parent folders do not count); " +
			"name one with --file, or add --global for your own")
	}
	return files, nil
}

// namedHooksFile also looks from the folders above, since a finding names a file from the top of its repository.
func (a *app) namedHooksFile(ctx context.Context, f *simulateFlags) ([]*session.Result, error) {
	path := f.file
	for dir := a.dir; !filepath.IsAbs(path) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, path)); err == nil {
			path = filepath.Join(dir, path)
		} else if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	s, err := a.load(ctx, f.loadFlags, []string{path})
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(s.Results(), func(r *session.Result) bool { return r.File.Kind != model.KindHooks })
	if len(files) == 0 {
		return nil, fmt.Errorf("--file: %s is not a hooks file of Antigravity's", text.Printable(f.file))
	}
	return files, nil
}
