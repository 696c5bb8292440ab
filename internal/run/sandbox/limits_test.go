//go:build unix

package sandbox

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestLimits(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		lim := defaultLimits()
		lim.Output, lim.Flood, lim.Processes, lim.Memory, lim.Disk = 1000, 1<<20, 20, 32<<20, 1<<20
		s := open(t, forceLevel(t, level, Options{Workspace: t.TempDir()}, lim))
		// Each script is bounded, so that a broken limit fails the test and spares the machine.
		for want, script := range map[Limit]string{
			OutputLimit:  "head -c 2000000 /dev/zero >&2; sleep 20",
			ProcessLimit: "for i in $(seq 40); do sleep 20 & done; wait",
			MemoryLimit:  "awk 'BEGIN { s = \"x\"; for (i = 0; i < 26; i++) s = s s; system(\"sleep 20\") }'",
		} {
			if r := run(t, s, Command{Shell: script}); r.Exceeded != want || r.TimedOut {
				t.Errorf("%s: exceeded %q, timed out %v", script, r.Exceeded, r.TimedOut)
			}
			must(t, s.Reset(t.Context()))
		}
		if r := run(t, s, Command{Shell: "head -c 5000 /dev/zero"}); len(r.Stdout) != 1000 || !r.StdoutCut || r.StderrCut || r.Exit != 0 {
			t.Errorf("kept %d bytes, cut %v, exit %d", len(r.Stdout), r.StdoutCut, r.Exit)
		}
		skipUnlessLinux(t)
		if r := run(t, s, Command{Shell: "head -c 2000000 /dev/zero >big"}); r.Exit == 0 || r.TimedOut {
			t.Error("a file grew past the limit")
		}
		for range 20 { // the limit holds from the first instruction
			wantOutput(t, s, "ulimit -f", "2048")
		}
	})
}

func manyFiles(t *testing.T, dir string, count int) string {
	t.Helper()
	files := map[string]string{}
	for i := range count {
		files[dir+"/"+strconv.Itoa(i)] = "x"
	}
	return testenv.Dir(t, files)
}

func TestCopyHasASizeCap(t *testing.T) {
	lim := defaultLimits()
	lim.CopyFiles = 5
	workspace := manyFiles(t, "src", 6)
	_, err := newRunner(t.Context(), Options{Workspace: workspace}, []Level{None}, lim)
	if unavailable := (*UnavailableError)(nil); !errors.As(err, &unavailable) || !strings.Contains(err.Error(), workspace) {
		t.Errorf("got %v", err)
	}
}

func TestLargeDependenciesAreLinkedOnlyWhereTheyStayReadOnly(t *testing.T) {
	workspace := manyFiles(t, "node_modules", smallTreeFiles/4+1)
	everyLevel(t, func(t *testing.T, level Level) {
		s := sessionWith(t, level, Options{Workspace: workspace})
		want := "x"
		if level == Landlock || level == Seatbelt {
			want = "xlinked"
		}
		wantOutput(t, s, "cat node_modules/1; test -L node_modules && echo linked; rm node_modules/1; true", want)
		testenv.Read(t, workspace, "node_modules/1")
	})
}

func TestLargeWorkspaceIsCopiedOnce(t *testing.T) {
	workspace := testenv.Dir(t, map[string]string{"large": ""})
	must(t, os.Truncate(workspace+"/large", smallTreeBytes+1))
	first := sessionWith(t, None, Options{Workspace: workspace})
	before, err := os.Stat(first.Workspace + "/large")
	must(t, err)
	must(t, os.Link(first.Workspace+"/large", t.TempDir()+"/held")) // so that a new copy cannot get its number
	wantOutput(t, first, "touch other", "")

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := first.runner.Session(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second session did not wait: %v", err)
	}
	first.Close()
	after, err := os.Stat(open(t, first.runner).Workspace + "/large")
	if err != nil || !os.SameFile(before, after) {
		t.Errorf("the file was copied again: %v", err)
	}
}
