package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/aglint/aglint/internal/base/disk"
)

const (
	oldRoot  = namespaceBase + "/old"
	lowerDir = namespaceBase + "/lower"
	// stashDir keeps what is shown below /tmp or the workspace, which each fresh view mounts over.
	stashDir = namespaceBase + "/stash"

	maxViewFiles = 200_000
)

// namespaces is a root file system that holds only what is shown, read-only, with a view mounted into it.
type namespaces struct {
	setup  *setup
	mounts []string // of the current view, in the order of mounting
}

func enterNamespaces(s *setup) (*namespaces, error) {
	// The mounts below would otherwise change the real system.
	if os.Getpid() != 1 {
		return nil, errors.New("the supervisor is not in namespaces of its own")
	}
	n := &namespaces{setup: s}
	if err := n.buildRoot(devices()); err != nil {
		return nil, &refusedError{err.Error()}
	}
	if s.Paths.Workspace == "/" {
		return nil, &refusedError{"the root folder cannot be overlaid"}
	}
	return n, raiseLoopback()
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return &os.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}

// inOrder runs steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// buildRoot first mounts the new root on /dev, which is sure to exist, and which pivot_root then uncovers again.
func (n *namespaces) buildRoot(devices []string) error {
	s := n.setup
	return inOrder(
		func() error { return mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") },
		func() error { return mount("tmpfs", "/dev", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755") },
		func() error { return os.MkdirAll("/dev"+oldRoot, 0o755) },
		func() error { return os.NewSyscallError("pivot_root", unix.PivotRoot("/dev", "/dev"+oldRoot)) },
		func() error { return os.Chdir("/") },
		func() error { return makeDirs("/proc", "/tmp", s.inView("")) },
		func() error { return mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "") },
		func() error { return writeTools(s) },
		func() error { return bind(oldRoot+s.Program, s.mockProgram()) },
		func() error { return bind(oldRoot+s.Source, lowerDir) },
		func() error { return n.showReadable(devices) },
		func() error { return os.MkdirAll(s.Paths.Workspace, 0o755) },
		func() error { return os.NewSyscallError("umount", unix.Unmount(oldRoot, unix.MNT_DETACH)) },
		func() error {
			n.addConveniences()
			limitProcessIDs(s.Limits)
			attr := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}
			return os.NewSyscallError("mount_setattr", unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &attr))
		},
	)
}

func makeDirs(dirs ...string) error {
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// covered reports whether a view's mounts hide this path.
func (n *namespaces) covered(path string) bool {
	return disk.Contains("/tmp", path) || disk.Contains(n.setup.Paths.Workspace, path)
}

func (n *namespaces) showReadable(devices []string) error {
	for _, path := range slices.Concat(devices, n.setup.Readable) {
		target := path
		if n.covered(path) {
			target = stashDir + path
		}
		if err := bindIfThere(oldRoot+path, target); err != nil {
			return err
		}
	}
	for _, l := range n.setup.Links {
		if !n.covered(l.Path) {
			makeLink(l)
		}
	}
	return nil
}

// addConveniences makes the names that scripts expect, unless something is shown there.
func (n *namespaces) addConveniences() {
	tmp := n.setup.inView("tmp")
	for _, l := range []link{
		{"/dev/fd", "/proc/self/fd"}, {"/dev/stdin", "fd/0"}, {"/dev/stdout", "fd/1"}, {"/dev/stderr", "fd/2"},
		{"/dev/shm", tmp}, {"/var/tmp", tmp},
	} {
		makeLink(l)
	}
}

func bindIfThere(source, target string) error {
	if !exists(source) {
		return nil
	}
	return bind(source, target)
}

func bind(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else if err = os.MkdirAll(filepath.Dir(target), 0o755); err == nil && !exists(target) {
		err = os.WriteFile(target, nil, 0o644)
	}
	if err != nil {
		return err
	}
	return mount(source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

// limitProcessIDs stops even root's fork bomb at once. Before Linux 6.14 the setting was the whole system's.
func limitProcessIDs(lim limits) {
	var system unix.Utsname
	var major, minor int
	if unix.Uname(&system) != nil {
		return
	}
	if _, err := fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor); err != nil || major*1000+minor < 6014 {
		return
	}
	const reserved = 300 // IDs that the kernel never uses twice
	// If it fails, the supervisor's watch remains.
	_ = os.WriteFile("/proc/sys/kernel/pid_max", []byte(strconv.Itoa(reserved+lim.Processes*threadsPerProcess)), 0)
}

// raiseLoopback lets a command's own processes talk to each other, as a test suite's do.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return os.NewSyscallError("ioctl", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

func (n *namespaces) freshView(context.Context) error {
	for _, target := range slices.Backward(n.mounts) {
		if disk.Contains("/tmp", filepath.Dir(target)) {
			continue // it goes with /tmp, in which a command may have moved it
		}
		if err := unix.Unmount(target, unix.MNT_DETACH); err != nil {
			return &os.PathError{Op: "umount", Path: target, Err: err}
		}
	}
	n.mounts = nil
	s := n.setup
	workspace, upper, work := s.Paths.Workspace, s.inView("upper"), s.inView("work")
	lower, err := os.Stat(lowerDir)
	if err != nil {
		return err
	}
	const flags = unix.MS_NOSUID | unix.MS_NODEV
	size := fmt.Sprintf("mode=755,size=%d,nr_inodes=%d", s.Limits.Disk, maxViewFiles)
	layers := "userxattr,lowerdir=" + lowerDir + ",upperdir=" + upper + ",workdir=" + work
	return inOrder(
		func() error { return n.mountView("tmpfs", s.inView(""), "tmpfs", flags, size) },
		func() error {
			return makeDirs(upper, work, s.inView("tmp"), s.Paths.Home, s.Paths.Artifacts, s.mocksDir())
		},
		func() error { return os.Chmod(upper, lower.Mode().Perm()) },
		func() error { return n.mountView(s.inView("tmp"), "/tmp", "", unix.MS_BIND, "") },
		func() error { return n.unstash(func(path string) bool { return !disk.Contains(workspace, path) }) },
		func() error { return os.MkdirAll(workspace, 0o755) },
		func() error { return n.mountView("overlay", workspace, "overlay", flags, layers) },
		func() error { return n.unstash(func(path string) bool { return disk.Contains(workspace, path) }) },
	)
}

func (n *namespaces) mountView(source, target, kind string, flags uintptr, options string) error {
	err := mount(source, target, kind, flags, options)
	if err == nil {
		n.mounts = append(n.mounts, target)
	}
	return err
}

// unstash shows the chosen paths again in a new view. A bind mount of a read-only mount is read-only too.
func (n *namespaces) unstash(chosen func(string) bool) error {
	for _, path := range n.setup.Readable {
		if n.covered(path) && chosen(path) {
			if err := bindIfThere(stashDir+path, path); err != nil {
				return err
			}
		}
	}
	for _, l := range n.setup.Links {
		if n.covered(l.Path) && chosen(l.Path) {
			makeLink(l)
		}
	}
	return nil
}

func (*namespaces) start(cmd *exec.Cmd) error { return cmd.Start() }

// failedConnections reads the network namespace's own counters: no route, connection refused, and nobody listening
// for a datagram, which is how a name look-up ends.
func (*namespaces) failedConnections() (count int) {
	table, _ := os.ReadFile("/proc/net/snmp") // without it, nothing is known
	var names []string
	for line := range strings.Lines(string(table)) { // a line of names, then one of values
		values := strings.Fields(line)
		for i, name := range names[:min(len(names), len(values))] {
			if name == "OutNoRoutes" || name == "AttemptFails" || name == "NoPorts" {
				count += leadingNumber(values[i])
			}
		}
		names = values
	}
	return count
}
