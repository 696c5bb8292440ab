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
	"syscall"

	"github.com/spf13/cobra"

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
		a.printError(err)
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
	root.Use = "aglint [flags] [PATH...]"
	root.Long = "Check the customization files of Google Antigravity: hooks, skills, rules, workflows, agents,\n" +
		"sidecars, plugins and MCP servers. With no command, aglint runs \"check\" on the current folder."
	root.SilenceErrors, root.SilenceUsage = true, true
	addVersionFlag(root)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return fmt.Errorf("%w; see %s --help", err, c.CommandPath()) })
	choiceFlag(root, true, &a.color, "color", "when to use colour", "auto", "always", "never")
	a.addCommands(root)
	root.PreRunE = a.catchMistypedCommand
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.rawStdout)
	root.SetErr(a.stderr)
	return root.ExecuteContext(context.Background())
}

// addVersionFlag stands in for cobra's own, whose wording only a template can change. With text/template
// the linker keeps every method of every type, and a larger program starts later.
func addVersionFlag(root *cobra.Command) {
	asked, check := root.Flags().BoolP("version", "v", false, "print aglint's version"), root.RunE
	root.RunE = func(c *cobra.Command, args []string) error {
		if !*asked {
			return check(c, args)
		}
		_, err := fmt.Fprintln(c.OutOrStdout(), "aglint", version.String())
		return err
	}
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

// catchMistypedCommand names the command that was meant, where check would only report a missing path.
func (a *app) catchMistypedCommand(root *cobra.Command, args []string) error {
	first := dirOf(args)
	if _, err := os.Lstat(a.abs(first)); err == nil {
		return nil
	}
	var names []string
	for _, c := range root.Commands() {
		names = append(names, c.Name())
	}
	if meant, _ := text.Nearest(first, names); meant != "" {
		return fmt.Errorf("there is no command or path named %s%s", text.Quote(first), suggestion(meant, ""))
	}
	return nil
}

var errInterrupted = errors.New("interrupted")

// interruptible returns a context that Ctrl-C ends, for a command that has something to clean up.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// abs makes a path from the command line absolute.
func (a *app) abs(path string) string {
	if filepath.IsAbs(path) {
		return disk.AsOnDisk(filepath.Clean(path))
	}
	return disk.AsOnDisk(filepath.Join(a.dir, path))
}

// dirOf returns the folder that a command's optional argument names.
func dirOf(args []string) string { return append(args, ".")[0] }
