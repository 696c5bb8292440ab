//go:build unix

package sandbox

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

// isolating runs a test in each level that isolates, and everyLevel also with no sandbox.
func isolating(t *testing.T, test func(*testing.T, Level)) { inLevels(t, systemLevels(), test) }
func everyLevel(t *testing.T, test func(*testing.T, Level)) {
	inLevels(t, append(systemLevels(), None), test)
}

func inLevels(t *testing.T, levels []Level, test func(*testing.T, Level)) {
	for _, level := range levels {
		t.Run(string(level), func(t *testing.T) { test(t, level) })
	}
}

func forceLevel(t testing.TB, level Level, opts Options, lim limits) *Runner {
	t.Helper()
	testenv.Shell(t)
	opts.NoSandbox = level == None
	r, err := newRunner(t.Context(), opts, []Level{level}, lim)
	if unavailable := (*UnavailableError)(nil); errors.As(err, &unavailable) {
		testenv.Skip(t, "%v", err)
	}
	must(t, err)
	t.Cleanup(r.Close)
	return r
}

func open(t testing.TB, r *Runner) *Session {
	t.Helper()
	s, err := r.Session(t.Context())
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func sessionWith(t *testing.T, level Level, opts Options) *Session {
	t.Helper()
	return open(t, forceLevel(t, level, opts, defaultLimits()))
}

// sessionOn returns a session on a new workspace, and that workspace.
func sessionOn(t *testing.T, level Level, files map[string]string) (*Session, string) {
	t.Helper()
	workspace := testenv.Dir(t, files)
	return sessionWith(t, level, Options{Workspace: workspace}), workspace
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t testing.TB, s *Session, c Command) Result {
	t.Helper()
	result, err := s.Run(t.Context(), c)
	must(t, err)
	return result
}

// wantOutput runs a script that must succeed and print want.
func wantOutput(t *testing.T, s *Session, script, want string) {
	t.Helper()
	r := run(t, s, Command{Shell: script})
	if got := strings.TrimSpace(string(r.Stdout)); r.Exit != 0 || got != want {
		t.Errorf("%s\nexit %d, printed %q, want %q; stderr: %s", script, r.Exit, got, want, r.Stderr)
	}
}

// wantRefused runs a script that must fail, and not for want of a program.
func wantRefused(t *testing.T, s *Session, script string) {
	t.Helper()
	if r := run(t, s, Command{Shell: script}); r.Exit == 0 || r.Exit == 127 {
		t.Errorf("%s\nexit %d, want a refusal; stdout: %s; stderr: %s", script, r.Exit, r.Stdout, r.Stderr)
	}
}

func wantAbsent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); err == nil {
		t.Errorf("%s exists", path)
	}
}

func skipUnlessLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux promises this")
	}
}

// eventually also serves for what holds only if the machine answers within one of the sandbox's own short waits.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
