package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type simulateFlags struct {
	loadFlags
	format, event, hook, file string
	payload, stdin, large, as string
	replay, root              string
	env, ran                  []string
	rounds                    int
	noSandbox                 bool
}

func (a *app) simulateCommand() *cobra.Command {
	var f simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate [flags] TOOL [ARG=VALUE...]",
		Short: "Show what the hooks answer to a call, and whether it would run, ask or be refused",
		Long: "Send one tool call or event to the hooks that fire for it, in the sandbox. The call itself is not made.\n" +
			"The verdict at the end says whether the call would run, ask or be refused. It takes in the permission\n" +
			"rules and the mode: yours with --global, else those of a new install.\n\n" +
			"aglint explain TOOL lists a tool's arguments. Those that you leave out get typical values.\n" +
			"ARG:=JSON gives any JSON value, and a relative path starts at the workspace root.\n\n" +
			"Exit status: 0 every hook gave a valid reply, 1 a hook is broken, 2 the run failed, 3 a hook could not be run here,\nor a replayed log is not whole.",
		Example: "  aglint simulate run_command CommandLine='git push --force'\n" +
			"  aglint simulate --replay latest --global\n" +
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
	choiceFlag(cmd, false, &f.as, "as", "send the call as another tool or an older version would, for comparison", dialects...)
	flags := cmd.Flags()
	flags.StringVar(&f.replay, "replay", "", "try every call of the run that is recorded in `FILE`; \"latest\" is your newest")
	flags.StringVar(&f.root, "root", "", "with --replay: the workspace `DIR` that the run was recorded in, if the log does not show it")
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

func (a *app) simulate(ctx context.Context, f *simulateFlags, args []string) (err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	switch {
	case slices.ContainsFunc(f.env, func(s string) bool { return strings.IndexByte(s, '=') < 1 }):
		return errors.New("--env takes NAME=VALUE")
	case f.replay != "":
		err = a.replay(ctx, f, args)
	case f.root != "":
		return errors.New("--root goes with --replay")
	default:
		err = a.simulateOne(ctx, f, args)
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

func (a *app) simulateOne(ctx context.Context, f *simulateFlags, args []string) error {
	input, err := a.simulatedInput(f, args)
	if err != nil {
		return err
	}
	setup, err := a.simulatedSetup(ctx, f, input.Event, input.Tool)
	if err != nil {
		return err
	}
	defer setup.trial.Close()
	input.Version = setup.target.Version
	sim := newSimulation(input, setup)
	if err := sim.play(ctx, a.dir, setup.trial, f.rounds); err != nil {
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
