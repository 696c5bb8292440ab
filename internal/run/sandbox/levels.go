package sandbox

import "errors"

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
