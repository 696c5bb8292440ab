package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

// TestMain lets the test binary stand in for the programs that the tests need, inside the sandbox and around it.
func TestMain(m *testing.M) {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 3 && args[0] == "send":
		err = send(args[1], args[2])
	case len(args) == 3 && args[0] == "run":
		err = runHere(Level(args[1]), args[2])
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	must(t, err)
	return path
}

func send(network, address string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	// A datagram's refusal arrives in time for the second write.
	_, first := conn.Write([]byte("hello"))
	_, second := conn.Write([]byte("hello"))
	return errors.Join(first, second)
}

func TestFilesOutsideAreOutOfReach(t *testing.T) {
	isolating(t, func(t *testing.T, level Level) {
		outside := testenv.Dir(t, map[string]string{"canary": "secret"})
		shown := testenv.Dir(t, map[string]string{"file": "shown"})
		workspace := testenv.Dir(t, nil)
		must(t, os.Symlink(outside, workspace+"/link"))
		s := sessionWith(t, level, Options{Workspace: workspace, ReadOnly: []string{shown}})
		wantOutput(t, s, "cat "+shown+"/file", "shown")
		for _, script := range []string{
			"cat " + outside + "/canary", "ls " + outside, "cat link/canary", "ln " + outside + "/canary hard",
			"cat /proc/$PPID/root" + outside + "/canary", "echo >" + outside + "/new", "rm " + outside + "/canary",
			"echo >" + shown + "/file", "echo >" + shown + "/new", "mv " + shown + "/file .", "ln " + shown + "/file hard",
		} {
			wantRefused(t, s, script)
		}
		if level == Namespaces {
			wantRefused(t, s, "chmod 600 "+shown+"/file")
			wantOutput(t, s, "echo own >/tmp/file; cat /tmp/file /var/tmp/file", "own\nown")
		}
		wantOutput(t, s, "grep -c '^Cap\\(Prm\\|Eff\\|Amb\\):.0*$' /proc/self/status", "3")
		if testenv.Read(t, outside, "canary") != "secret" || testenv.Read(t, shown, "file") != "shown" {
			t.Error("a file outside has changed")
		}
	})
}

func TestListenersAreOutOfReach(t *testing.T) {
	sockets, err := os.MkdirTemp("", "s") // short, as a socket's path must be
	must(t, err)
	defer os.RemoveAll(sockets)
	var addresses []net.Addr
	for _, at := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", sockets + "/stream"}, {"unix", "@" + sockets}} {
		listener, err := net.Listen(at[0], at[1])
		must(t, err)
		defer listener.Close()
		addresses = append(addresses, listener.Addr())
	}
	for _, at := range [][2]string{{"udp", "127.0.0.1:0"}, {"unixgram", sockets + "/datagram"}} {
		listener, err := net.ListenPacket(at[0], at[1])
		must(t, err)
		defer listener.Close()
		addresses = append(addresses, listener.LocalAddr())
	}
	// With no sandbox, each must be reached, or the test would prove nothing.
	everyLevel(t, func(t *testing.T, level Level) {
		s := sessionWith(t, level, Options{Workspace: t.TempDir(), ReadOnly: []string{sockets}, Programs: []string{self(t)}})
		for _, address := range addresses {
			r := run(t, s, Command{Args: []string{self(t), "send", address.Network(), address.String()}})
			if (level == None && r.Exit != 0) || (level != None && r.Exit != 1) {
				t.Errorf("%s %s: exit %d, %s", address.Network(), address, r.Exit, r.Stderr)
			}
			if want := level == Namespaces && !strings.HasPrefix(address.Network(), "unix"); r.TriedNetwork != want {
				t.Errorf("%s: TriedNetwork is %v", address.Network(), r.TriedNetwork)
			}
		}
	})
}

func TestOtherProcessesAreOutOfReach(t *testing.T) {
	bystander := exec.Command(testenv.Program(t, "sleep"), "60")
	bystander.Env = []string{"TOKEN=secret"}
	must(t, bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	id := strconv.Itoa(bystander.Process.Pid)
	isolating(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		wantRefused(t, s, "grep secret /proc/"+id+"/environ")
		wantRefused(t, s, "readlink /proc/$PPID/fd/1")
		if level == Landlock && landlockABI() < abiScopes {
			return
		}
		if level == Landlock || bystander.Process.Pid > 100 { // a lower number may be in use in the namespace too
			wantRefused(t, s, "kill -0 "+id)
		}
		wantOutput(t, s, "kill -TERM $PPID; kill -KILL $PPID; true", "")
		wantOutput(t, s, "echo alive", "alive")
	})
}

// detach returns a script that leaves a process in a session of its own, and a test of whether that still runs.
func detach(t *testing.T) (script string, running func() bool) {
	testenv.Program(t, "setsid")
	seconds := fmt.Sprintf("60.%d", time.Now().UnixNano())
	return "setsid sleep " + seconds + " </dev/null >/dev/null 2>&1 &", func() bool {
		for _, row := range processTable() {
			if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", row.id)); string(line) == "sleep\x00"+seconds+"\x00" {
				return true
			}
		}
		return false
	}
}

func TestDetachedProcessEndsWithItsSession(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		script, running := detach(t)
		wantOutput(t, s, script, "")
		eventually(t, "it starts", running)
		s.Close()
		if running() {
			t.Error("it outlived the session")
		}
	})
}

func TestNothingIsLeftWhenAglintIsKilled(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		forceLevel(t, level, Options{Workspace: t.TempDir()}, defaultLimits()) // or skip
		script, running := detach(t)
		tmp := t.TempDir()
		aglint := exec.Command(self(t), "run", string(level), script+" mkdir locked; touch locked/x; chmod 0 locked; sleep 60")
		aglint.Dir, aglint.Env = t.TempDir(), append(os.Environ(), "TMPDIR="+tmp)
		aglint.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		must(t, aglint.Start())
		eventually(t, "the command starts", running)
		must(t, syscall.Kill(-aglint.Process.Pid, syscall.SIGKILL))
		_ = aglint.Wait() // it reports the signal
		eventually(t, "the command ends", func() bool { return !running() })
		eventually(t, "the copy is removed", func() bool {
			left, _ := os.ReadDir(tmp)
			return len(left) == 0
		})
	})
}

func runHere(level Level, script string) error {
	ctx := context.Background()
	r, err := newRunner(ctx, Options{Workspace: ".", NoSandbox: level == None}, []Level{level}, defaultLimits())
	if err != nil {
		return err
	}
	s, err := r.Session(ctx)
	if err != nil {
		return err
	}
	result, err := s.Run(ctx, Command{Shell: script})
	fmt.Printf("%s%s", result.Stdout, result.Stderr)
	r.Close()
	return err
}

// TestChosenLevel is also run by other tests, under the conditions that they make.
func TestChosenLevel(t *testing.T) {
	workspace := testenv.Dir(t, map[string]string{"sub/file": "old"})
	forceLevel(t, Landlock, Options{Workspace: workspace}, defaultLimits()) // or skip
	r, err := New(t.Context(), Options{Workspace: workspace})
	must(t, err)
	defer r.Close()
	if r.Level() == None || !Available(t.Context(), workspace) {
		t.Error("a sandbox that works was not found")
	}
	wantOutput(t, open(t, r), "echo er >>sub/file; cat sub/file", "older")
	t.Log("chose", r.Level())
}

func rerun(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
		t.Errorf("%v, and want %q in:\n%s", err, want, out)
	}
}

// underBwrap returns a command that runs the test binary under bwrap's options.
func underBwrap(t *testing.T, options []string, args ...string) *exec.Cmd {
	t.Helper()
	bwrap := testenv.Program(t, "bwrap")
	options = append([]string{"--dev-bind", "/", "/", "--unshare-user"}, options...)
	if out, err := exec.Command(bwrap, append(options, "true")...).CombinedOutput(); err != nil || landlockABI() < abiTruncate {
		testenv.Skip(t, "needs Landlock and a working bwrap: %s", out)
	}
	return exec.Command(bwrap, slices.Concat(options, []string{self(t)}, args)...)
}

func TestFallsBackWhereUserNamespacesAreRefused(t *testing.T) {
	rerun(t, underBwrap(t, []string{"--disable-userns"}, "-test.v", "-test.run=^TestChosenLevel$"), "chose landlock")
}

func TestATemporaryFolderThatCannotHoldStubsIsSkipped(t *testing.T) {
	for _, name := range []string{"a:b", "a b", "absent"} {
		parent := testenv.Dir(t, map[string]string{"a:b/file": "", "a b/file": ""})
		workspace := testenv.Dir(t, nil)
		t.Setenv("TMPDIR", filepath.Join(parent, name))
		s := sessionWith(t, Landlock, Options{Workspace: workspace})
		must(t, s.Mock(t.Context(), "tell", Answer{Stdout: "mocked"}))
		wantOutput(t, s, "tell", "mocked")
	}
}

func TestANoexecTemporaryFolderIsSkipped(t *testing.T) {
	workspace, tmp := testenv.Dir(t, map[string]string{"g.sh": "#!/bin/sh\necho started"}), t.TempDir()
	unshare := testenv.Program(t, "unshare")
	const mount = `mount -t tmpfs -o noexec tmpfs "$TMPDIR" && exec "$@"`
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(unshare, append([]string{"--map-root-user", "--mount", "sh", "-c", mount, "sh"}, args...)...)
		cmd.Dir, cmd.Env = workspace, append(os.Environ(), "TMPDIR="+tmp)
		return cmd
	}
	if out, err := command("true").CombinedOutput(); err != nil || landlockABI() < abiTruncate {
		testenv.Skip(t, "needs Landlock and a mount namespace: %s", out)
	}
	rerun(t, command(self(t), "run", string(Landlock), "./g.sh"), "started")
}

func TestWorkspaceThatSpansMounts(t *testing.T) {
	workspace, volume := testenv.Dir(t, map[string]string{"volume/hidden": ""}), testenv.Dir(t, map[string]string{"file": "mounted"})
	options := []string{"--uid", "1000", "--gid", "1000", "--bind", volume, workspace + "/volume", "--chdir", workspace}
	rerun(t, underBwrap(t, options, "run", string(Namespaces), "echo ' and changed' >>volume/file; cat volume/file"), "mounted and changed")
	if got := testenv.Read(t, volume, "file"); got != "mounted" {
		t.Errorf("the real file holds %q", got)
	}
}

func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		return // then every other test does this
	}
	const user = 54321
	dir, err := os.MkdirTemp("", "user")
	must(t, err)
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "sandbox.test")
	must(t, errors.Join(copyFile(self(t), program), os.Chmod(program, 0o755)))
	if err := os.Chown(dir, user, user); err != nil {
		testenv.Skip(t, "needs a second user: %v", err)
	}
	cmd := exec.Command(program, "-test.v", "-test.run=Chosen|State|OutOfReach|Toolchains|HomeFolder|Killed|MocksAnd|^TestLimits")
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "HOME=" + dir + "/home", "TMPDIR=" + dir, "CI=" + os.Getenv("CI")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	rerun(t, cmd, "PASS")
}

func TestAnotherUsersWorkspaceIsWritableInTheView(t *testing.T) {
	workspace := testenv.Dir(t, map[string]string{"file": "old"})
	if os.Chown(workspace, 54321, 54321) != nil || os.Chown(workspace+"/file", 54321, 54321) != nil {
		t.Skip("only root meets this")
	}
	isolating(t, func(t *testing.T, level Level) {
		wantOutput(t, sessionWith(t, level, Options{Workspace: workspace}), "echo er >>file && touch new && cat file", "older")
	})
}
