package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

func systemLevels() []Level { return []Level{Namespaces, Landlock} }

func checkLevel(level Level) error {
	switch {
	case !exists("/proc/self/stat"):
		return errors.New("/proc is not mounted")
	case level == None:
		return nil
	case auditArchitecture() == 0:
		return fmt.Errorf("there is no system call filter for %s", runtime.GOARCH)
	case level == Landlock && landlockABI() < abiTruncate:
		return errors.New("it needs Linux 6.2 or later, with Landlock enabled")
	}
	return nil
}

func describeLevel(level Level) string {
	switch abi := landlockABI(); {
	case level == None:
		return noIsolation
	case level == Landlock:
		return fmt.Sprintf("Landlock %d and seccomp, on a copy of the workspace", abi)
	case abi < abiRefer:
		return "Linux namespaces, overlay and seccomp, without Landlock"
	default:
		return fmt.Sprintf("Linux namespaces, overlay, Landlock %d and seccomp", abi)
	}
}

func betterSandbox(level Level) string {
	const allowNamespaces = "allow user namespaces: on Ubuntu with an AppArmor profile for aglint that grants userns, " +
		"and in a container with a seccomp profile that permits them"
	switch {
	case level == None:
		return "use Linux 6.2 or later with Landlock enabled, or " + allowNamespaces
	case level == Landlock:
		return "so that hooks see the workspace at its real path and get their own /tmp, " + allowNamespaces
	case landlockABI() < abiRefer:
		return "for a second layer of protection, use Linux 5.19 or later with landlock in the lsm= boot option"
	}
	return ""
}

func supervisorAttributes(level Level) *syscall.SysProcAttr {
	if level != Namespaces {
		return &syscall.SysProcAttr{Setsid: true}
	}
	return &syscall.SysProcAttr{
		Setsid:      true,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
		// The user keeps their own ID, and so would lose these on exec. The last three are for the overlay.
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN},
	}
}

func cloneFile(_, _ string) bool { return false }

func isolate(s *setup) (isolation, error) {
	if s.Level == None {
		return newCopied(s)
	}
	c := &confined{setup: s, abi: landlockABI(), ruleset: -1}
	c.filter = systemCallFilter(s.Level, c.abi)
	var err error
	if s.Level == Namespaces {
		c.isolation, err = enterNamespaces(s)
	} else {
		c.isolation, err = newCopied(s)
	}
	if err != nil {
		return nil, err
	}
	// Commands run under the supervisor's user ID. This keeps them out of its memory and its descriptors.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return nil, err
	}
	if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil {
		return nil, &refusedError{"the kernel has no seccomp"}
	}
	return c, nil
}

// confined adds Landlock and seccomp to a view, and takes every capability away.
type confined struct {
	isolation
	setup   *setup
	abi     int
	ruleset int // a descriptor, or -1 without Landlock
	filter  []unix.SockFilter
}

// freshView makes new rules too, because they hold to files rather than to names.
func (c *confined) freshView(ctx context.Context) (err error) {
	if err := c.isolation.freshView(ctx); err != nil || c.abi < abiRefer {
		return err
	}
	ruleset, err := newRuleset(c.setup, c.abi)
	if err != nil {
		return fmt.Errorf("making Landlock rules: %w", err)
	}
	if c.ruleset >= 0 {
		unix.Close(c.ruleset)
	}
	c.ruleset = ruleset
	return nil
}

// start forks from a thread that has confined itself. All these restrictions belong to a thread and pass to its
// children, so the supervisor stays free to make the next view, and no third program has to be started in between.
func (c *confined) start(cmd *exec.Cmd) error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with this goroutine
		err := c.confineThread()
		if err == nil {
			err = cmd.Start()
		}
		started <- err
	}()
	return <-started
}

func (c *confined) confineThread() error {
	// With this, not even root regains a capability on exec.
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	if c.abi >= abiRefer {
		if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(c.ruleset), 0, 0); errno != 0 {
			return fmt.Errorf("applying Landlock: %w", errno)
		}
	}
	return applyFilter(c.filter)
}

func devices() []string {
	return slices.DeleteFunc([]string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"},
		func(device string) bool { return !exists(device) })
}
