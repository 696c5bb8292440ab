package sandbox

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const sandboxExec = "/usr/bin/sandbox-exec"

func systemLevels() []Level { return []Level{Seatbelt} }

func checkLevel(level Level) error {
	if level == None {
		return nil
	}
	// It fails inside another sandbox, where every hook would otherwise seem to crash.
	if out, err := exec.Command(sandboxExec, "-p", "(version 1)(allow default)(deny network*)", "/usr/bin/true").CombinedOutput(); err != nil {
		return fmt.Errorf("%w %s", err, strings.TrimSpace(string(out)))
	}
	return nil
}

func describeLevel(level Level) string {
	if level == None {
		return noIsolation
	}
	return "macOS sandbox-exec, on a copy of the workspace"
}

func betterSandbox(level Level) string {
	if level == None {
		return "start aglint outside any other sandbox, such as an agent's, since sandbox-exec cannot be nested"
	}
	return ""
}

func supervisorAttributes(Level) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func cloneFile(from, to string) bool { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil }

func isolate(s *setup) (isolation, error) {
	view, err := newCopied(s)
	if err != nil || s.Level == None {
		return view, err
	}
	confined := seatbelt{view, seatbeltProfile(s)}
	// If this release of macOS rejects the profile, or needs more to start a shell, no hook is to blame.
	trial := &exec.Cmd{Path: "/bin/sh", Args: []string{"sh", "-c", "true"}, Dir: "/"}
	if err = confined.start(trial); err == nil {
		err = trial.Wait()
	}
	if err != nil {
		return nil, &refusedError{"a shell does not start under the profile: " + err.Error()}
	}
	return confined, nil
}

type seatbelt struct {
	copied
	profile string
}

// start leaves it to env, which is already confined, to set the command's variables.
func (s seatbelt) start(cmd *exec.Cmd) error {
	cmd.Args = slices.Concat([]string{sandboxExec, "-p", s.profile, "/usr/bin/env", "-i", "--"}, cmd.Env, []string{cmd.Path}, cmd.Args[1:])
	cmd.Path, cmd.Env = sandboxExec, []string{}
	return cmd.Start()
}
