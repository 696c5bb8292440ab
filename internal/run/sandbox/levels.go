package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// Level is a kind of isolation.
type Level string

// The levels. Only in Namespaces does a command see the workspace at its real path, and have a /tmp of its own. In
// Landlock and Seatbelt, a write to a literal /tmp path is refused.
const (
	Namespaces Level = "namespaces"
	Landlock   Level = "landlock"
	Seatbelt   Level = "sandbox-exec"
	None       Level = "none" // a copy and stubs, and nothing else: send only harmless input
)

// UnavailableError reports that nothing can be run: the system has no working sandbox, or the workspace is too large to copy.
type UnavailableError struct {
	Reason string
	Remedy string
}

func (e *UnavailableError) Error() string { return e.Reason + "; " + e.Remedy }

var errClosed = errors.New("the sandbox is closed")

const withoutSandbox = "hooks.json and its scripts are still checked by reading; " +
	"to run hooks that you trust anyway, pass --no-sandbox (for the editor: aglint trust --no-sandbox)"

const noIsolation = "no sandbox: a copy of the workspace and stubs, but files and the network are not isolated"

// proven holds the levels that have passed prove in this process.
var proven sync.Map

// prove has a command try to write a canary: a file outside its view, which the user could write.
// A level that lets it through isolates nothing, whatever the system said when it was set up.
func (r *Runner) prove(ctx context.Context) error {
	if _, ok := proven.Load(r.level); ok {
		return nil
	}
	canary, err := newCanary()
	if err != nil {
		return unproven("there is no temporary folder for its test file")
	}
	defer os.Remove(canary)
	s, err := r.Session(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	result, err := s.Run(ctx, Command{Args: []string{"/bin/sh", "-c", `echo escaped >"$0"; echo ran`, canary}})
	if err != nil {
		return err
	}
	switch content, err := os.ReadFile(canary); {
	case err != nil || len(content) > 0:
		return unproven("a command wrote outside it")
	case strings.TrimSpace(string(result.Stdout)) != "ran":
		return unproven(fmt.Sprintf("a shell does not run in it, and says %q", strings.TrimSpace(string(result.Stderr))))
	}
	proven.Store(r.level, true)
	return nil
}

func newCanary() (path string, err error) {
	for _, dir := range tempFolders() {
		var file *os.File
		if file, err = os.CreateTemp(resolved(dir), reservedName+"-canary-"); err == nil {
			return file.Name(), file.Close()
		}
	}
	return "", err
}

func unproven(reason string) error {
	return &UnavailableError{Reason: "the sandbox failed its own test: " + reason, Remedy: withoutSandbox}
}

// Offered is the sandbox that a machine has for a workspace.
type Offered struct {
	Level       Level  // None if hooks cannot be run in isolation
	Description string // the isolation, or why there is none
	Advice      string // how to get a better one; "" when this is the best that the system has
}

// Offer starts a sandbox and says which it is. It runs none of the workspace's programs.
func Offer(ctx context.Context, workspace string) (Offered, error) {
	r, err := New(ctx, Options{Workspace: workspace})
	if unavailable, ok := errors.AsType[*UnavailableError](err); ok {
		advice := unavailable.Remedy
		if advice == withoutSandbox {
			advice = betterSandbox(None) + "; " + advice
		}
		return Offered{None, unavailable.Reason, advice}, nil
	} else if err != nil {
		return Offered{}, err
	}
	defer r.Close()
	return Offered{r.level, r.Describe(), betterSandbox(r.level)}, nil
}
