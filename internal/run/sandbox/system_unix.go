//go:build unix

package sandbox

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/aglint/aglint/internal/base/text"
)

const (
	exeSuffix    = ""
	scriptSuffix = ""
)

// newCommand returns a shell that waits for the end of descriptor 3, and then becomes the command. It searches PATH
// from inside the sandbox, and reports a missing program as usual.
func newCommand(c *Command, env []string) (*exec.Cmd, error) {
	args := c.Args
	if len(args) == 0 {
		args = []string{"/bin/sh", "-c", c.Shell, "sh"}
	}
	args = append([]string{"sh", "-c", `read -r _ <&3; exec "$@" 3<&-`, "sh"}, args...)
	return &exec.Cmd{Path: "/bin/sh", Args: args, Env: env, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}, nil
}

func signalName(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		if name := unix.SignalName(status.Signal()); name != "" {
			return name
		}
		return status.Signal().String()
	}
	return ""
}

func wasKilled(state *os.ProcessState) bool { return signalName(state) == "SIGKILL" }

// ownedByUser reports whether the user's own IDs, the only ones that a user namespace maps, own the file.
func ownedByUser(path string) bool {
	var info unix.Stat_t
	return unix.Stat(path, &info) == nil && int(info.Uid) == os.Getuid() && int(info.Gid) == os.Getgid()
}

func linkProgram(program, path string) error { return os.Symlink(program, path) }

func mockScript(program, dir, name string) []byte {
	return []byte("#!/bin/sh\nexec " + text.ShellWord(program) + " " + roleMock + " " + text.ShellWord(dir) + " " + text.ShellWord(name) + " \"$@\"\n")
}

// awaitInput lets the writer of `echo text | mock` write before the mock ends, which would kill it with SIGPIPE.
// It consumes nothing, and returns at once unless the input is an open and empty pipe.
func awaitInput() {
	const milliseconds = 500
	var info unix.Stat_t
	if unix.Fstat(0, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFIFO {
		return
	}
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, milliseconds); err != unix.EINTR {
			return
		}
	}
}
