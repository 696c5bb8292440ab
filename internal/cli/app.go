// Package cli is the aglint command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/version"
)

// exitStatus is an error that ends the run with this status and no message. Any other error gives exitFailed.
type exitStatus int

const (
	exitFindings exitStatus = 1 // findings, a failed case, or a change printed by --diff
	exitFailed   exitStatus = 2 // the run itself failed
	exitBlocked  exitStatus = 3 // nothing failed, but something could not be decided
)

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	rawStdout      io.Writer // for what must come out byte for byte, even a workflow command
	dir            string    // the working folder
	home           string    // "" if it is unknown
	color          string
}

// Main runs aglint with the process's arguments and returns its exit status.
func Main() int {
	a := &app{stdin: os.Stdin, stdout: &output.Inert{Out: os.Stdout}, stderr: &output.Inert{Out: os.Stderr}, rawStdout: os.Stdout}
	err := a.run(os.Args[1:])
	var status exitStatus
	if err != nil && !errors.As(err, &status) {
		for line := range strings.SplitSeq(strings.TrimRight(err.Error(), "\n"), "\n") {
			fmt.Fprintln(a.stderr, "aglint: "+text.PrintableLines(line))
		}
		status = exitFailed
	}
	return int(status)
}

func (a *app) run(args []string) (err error) {
	if a.dir, err = os.Getwd(); err != nil {
		return fmt.Errorf("cannot find the working folder: %w", err)
	}
	a.dir = disk.AsOnDisk(a.dir)
	if home, err := os.UserHomeDir(); err == nil {
		a.home = disk.AsOnDisk(filepath.Clean(home))
	}
	root := a.checkCommand()
	root.Use, root.Version = "aglint [flags] [PATH...]", version.String()
	root.Long = "Check the customization files of Google Antigravity: hooks, skills, rules, workflows, agents,\n" +
		"sidecars, plugins and MCP servers. With no command, aglint runs \"check\" on the current folder."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("aglint {{.Version}}\n")
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return fmt.Errorf("%w; see %s --help", err, c.CommandPath()) })
	choiceFlag(root, true, &a.color, "color", "when to use colour", "auto", "always", "never")
	a.addCommands(root)
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.rawStdout)
	root.SetErr(a.stderr)
	return root.ExecuteContext(context.Background())
}

// addCommands lists the commands by what a user wants to do, as --help shows them.
func (a *app) addCommands(root *cobra.Command) {
	cobra.EnableCommandSorting = false
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	add("Get started", a.newCommand(), a.migrateCommand(), a.initCommand())
	add("Find mistakes", a.checkCommand(), a.watchCommand(), a.hookCommand())
	add("Find out why something does not load", a.listCommand(), a.doctorCommand())
	add("Try and test hooks", a.simulateCommand(), a.testCommand(), a.transcriptCommand(), a.trustCommand())
	add("Look things up", a.explainCommand(), a.rulesCommand())
}

// interruptible returns a context that Ctrl-C ends, for a command that has something to clean up.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// isTerminal reports whether a person is reading standard output as it comes.
func (a *app) isTerminal() bool {
	file, ok := a.rawStdout.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) palette() output.Palette {
	return output.Palette{On: a.color == "always" || a.color == "auto" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && a.isTerminal()}
}

// abs makes a path from the command line absolute.
func (a *app) abs(path string) string {
	if filepath.IsAbs(path) {
		return disk.AsOnDisk(filepath.Clean(path))
	}
	return disk.AsOnDisk(filepath.Join(a.dir, path))
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	words   []string
	metavar string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return c.metavar }

func (c choice) Set(s string) error {
	if !slices.Contains(c.words, s) {
		return errors.New("use " + text.List(c.words, "or"))
	}
	*c.value = s
	return nil
}

// choiceFlag adds such a flag, with shell completion. The first word is the default, and may be "" for none.
func choiceFlag(cmd *cobra.Command, inherited bool, value *string, name, usage string, words ...string) {
	const widest = 24 // a longer list would push all of --help to the right
	if *value = words[0]; *value == "" {
		words = words[1:]
	}
	flag := choice{value, words, strings.Join(words, "|")}
	if len(flag.metavar) > widest {
		flag.metavar, usage = "NAME", usage+"\n(one of "+strings.Join(words, ", ")+")"
	}
	flags := cmd.Flags()
	if inherited {
		flags = cmd.PersistentFlags()
	}
	flags.Var(flag, name, usage)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// formatFlag adds --format, whose default is text.
func formatFlag(cmd *cobra.Command, value *string, others ...string) {
	choiceFlag(cmd, false, value, "format", "output format", append([]string{"text"}, others...)...)
}
