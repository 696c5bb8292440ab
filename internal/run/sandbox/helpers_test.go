//go:build unix

package sandbox

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

// isolating runs a test in each tier that isolates, and everyTier also with no sandbox.
func isolating(t *testing.T, test func(*testing.T, Tier)) { inTiers(t, systemTiers(), test) }
func everyTier(t *testing.T, test func(*testing.T, Tier)) {
	inTiers(t, append(systemTiers(), None), test)
}

func inTiers(t *testing.T, tiers []Tier, test func(*testing.T, Tier)) {
	for _, tier := range tiers {
		t.Run(string(tier), func(t *testing.T) { test(t, tier) })
	}
}

func forceTier(t testing.TB, tier Tier, opts Options, lim limits) *Runner {
	t.Helper()
	testenv.Shell(t)
	r, err := newRunner(t.Context(), opts, []Tier{tier}, lim)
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

func sessionWith(t *testing.T, tier Tier, opts Options) *Session {
	t.Helper()
	return open(t, forceTier(t, tier, opts, defaultLimits()))
}

// sessionOn returns a session on a new workspace, and that workspace.
func sessionOn(t *testing.T, tier Tier, files map[string]string) (*Session, string) {
	t.Helper()
	workspace := testenv.Dir(t, files)
	return sessionWith(t, tier, Options{Workspace: workspace}), workspace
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
