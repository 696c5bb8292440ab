//go:build unix

package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestRun(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, workspace := sessionOn(t, level, map[string]string{"a b/tool": "#!/bin/sh\necho \"$#:$1\""})
		large := []byte(strings.Repeat("é\x00\xff\n", 200_000))
		for name, c := range map[string]struct {
			command Command
			want    Result
		}{
			"streams":      {Command{Shell: "echo out >/dev/stdout; echo err >/dev/stderr; exit 3"}, Result{Stdout: []byte("out\n"), Stderr: []byte("err\n"), Exit: 3}},
			"input":        {Command{Shell: "cat", Stdin: large}, Result{Stdout: large}},
			"unread input": {Command{Shell: "true", Stdin: large}, Result{}},
			"signal":       {Command{Shell: "kill -TERM $$"}, Result{Exit: -1, Signal: "SIGTERM"}},
			"variable":     {Command{Shell: `printf %s "$A"`, Env: []string{"A=1", "A=$2 x"}}, Result{Stdout: []byte("$2 x")}},
			"arguments":    {Command{Args: []string{"./tool", "$x y", ""}, Dir: "a b"}, Result{Stdout: []byte("2:$x y\n")}},
			"real folder":  {Command{Shell: "pwd", Dir: filepath.Join(workspace, "a b")}, Result{Stdout: []byte(s.Workspace + "/a b\n")}},
			"timeout":      {Command{Shell: "sleep 60 | cat", Timeout: 50 * time.Millisecond}, Result{Exit: -1, Signal: "SIGKILL", TimedOut: true}},
			"held output":  {Command{Shell: "echo reply; sleep 60 &"}, Result{Stdout: []byte("reply\n")}},
		} {
			got := run(t, s, c.command)
			if got.Duration <= 0 {
				t.Errorf("%s took %v", name, got.Duration)
			}
			if got.Duration = 0; !cmp.Equal(c.want, got) {
				t.Errorf("%s (-want +got):\n%s", name, cmp.Diff(c.want, got))
			}
		}
		if r := run(t, s, Command{Args: []string{"no-such-program"}}); r.Exit != 127 || !strings.Contains(string(r.Stderr), "no-such-program") {
			t.Errorf("a missing program gave %+v", r)
		}
		if _, err := s.Run(t.Context(), Command{Shell: "true", Dir: "absent"}); err == nil || !strings.Contains(err.Error(), "absent") {
			t.Errorf("a missing folder gave %v", err)
		}
		if (s.Workspace == workspace) != (level == Namespaces) {
			t.Errorf("the workspace %s is seen at %s", workspace, s.Workspace)
		}
	})
}

func TestCancellingLeavesTheSessionUsable(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := s.Run(ctx, Command{Shell: "sleep 3600", Timeout: time.Hour}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		wantOutput(t, s, "echo alive", "alive")
		s.Close()
		if _, err := s.Run(t.Context(), Command{Shell: "true"}); !errors.Is(err, errClosed) {
			t.Errorf("a closed session gave %v", err)
		}
	})
}

func TestStateLastsUntilTheViewIsFresh(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		files := map[string]string{"edited": "old", "gone/file": "here", "mode": "#!/bin/sh\n"}
		s, workspace := sessionOn(t, level, files)
		others := `"$HOME/state" "$TMPDIR/state" ` + s.Artifacts + "/state"
		change := `printf new >` + workspace + `/edited && rm -r gone && chmod 600 mode && mkdir -p made/locked && touch ` + others +
			` made/locked/x && chmod 0 made/locked`
		check := `cat edited; for f in gone/file made ` + others + `; do test -e "$f" && printf + || printf -; done; test ! -x mode || printf x`

		for _, refresh := range []func(){
			func() { must(t, s.Reset(t.Context())) },
			func() { s.Close(); s = open(t, s.runner) },
		} {
			wantOutput(t, s, change, "")
			wantOutput(t, s, check, "new-++++")
			refresh()
			wantOutput(t, s, check, "old+----x")
		}
		for name, content := range files {
			if got := testenv.Read(t, workspace, name); got != content {
				t.Errorf("the real %s now holds %q", name, got)
			}
		}
		wantAbsent(t, filepath.Join(workspace, "made"))
	})
}

func TestSessionsAtOnceShareNothing(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		r := forceLevel(t, level, Options{Workspace: t.TempDir()}, defaultLimits())
		var users sync.WaitGroup
		for range 4 {
			users.Go(func() {
				for range 3 {
					s, err := r.Session(t.Context())
					if err != nil {
						t.Error(err)
						return
					}
					if got, err := s.Run(t.Context(), Command{Shell: "echo x >>log; cat log"}); err != nil || string(got.Stdout) != "x\n" {
						t.Errorf("got %q, %v", got.Stdout, err)
					}
					s.Close()
				}
			})
		}
		users.Wait()
	})
}

func TestFiles(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, map[string]string{"a.xml": "", "old/b.xml": ""})
		ctx, transcript := t.Context(), filepath.Join(s.Artifacts, "logs", "t.jsonl")
		must(t, s.WriteFile(ctx, "new/deep/c.xml", []byte("#!/bin/sh\necho ran")))
		must(t, s.WriteFile(ctx, transcript, []byte("{}")))
		must(t, errors.Join(s.Remove(ctx, "old"), s.Remove(ctx, "never/there")))
		wantOutput(t, s, "new/deep/c.xml; cat "+transcript+"; echo made >d.txt; mkdir folder.xml; mkfifo pipe", "ran\n{}")

		if data, err := s.ReadFile(ctx, "d.txt"); string(data) != "made\n" || err != nil {
			t.Errorf("read %q, %v", data, err)
		}
		for _, name := range []string{"old/b.xml", "d.txt/below"} {
			if _, err := s.ReadFile(ctx, name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("reading %s gave %v", name, err)
			}
		}
		if _, err := s.ReadFile(ctx, "pipe"); err == nil {
			t.Error("a named pipe was read")
		}
		for pattern, want := range map[string][]string{
			"**/*.xml": {"a.xml", "new/deep/c.xml"}, "*.tmp": nil, s.Artifacts + "/*/*.jsonl": {transcript},
		} {
			if got, err := s.Glob(ctx, pattern); err != nil || !slices.Equal(got, want) {
				t.Errorf("Glob(%s) = %v, %v; want %v", pattern, got, err, want)
			}
		}
		for _, pattern := range []string{"[", strings.Repeat("{a,b}", 30)} {
			if _, err := s.Glob(ctx, pattern); err == nil {
				t.Errorf("the pattern %s was accepted", pattern)
			}
		}
	})
}

func TestFilesNeverLeaveTheView(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		outside := testenv.Dir(t, map[string]string{"canary": "secret"})
		s, _ := sessionOn(t, level, nil)
		ctx := t.Context()
		wantOutput(t, s, "ln -s "+outside+" dir; ln -s "+outside+"/canary file", "")
		for _, path := range []string{"dir/canary", "file", "../canary", "/aglint-test-absent/canary"} {
			if data, err := s.ReadFile(ctx, path); err == nil {
				t.Errorf("read %q from %s", data, path)
			}
			if s.WriteFile(ctx, path, nil) == nil {
				t.Errorf("wrote %s", path)
			}
		}
		if names, _ := s.Glob(ctx, "dir/*"); len(names) > 0 {
			t.Errorf("listed %v", names)
		}
		_ = s.Remove(ctx, "dir/canary") // only its effect matters
		must(t, s.Reset(ctx))
		if got := testenv.Read(t, outside, "canary"); got != "secret" {
			t.Errorf("the canary holds %q", got)
		}
	})
}

func TestLinksInTheWorkspace(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		top := testenv.Dir(t, map[string]string{"work/file": "in", "shared/file": "out"})
		workspace := filepath.Join(top, "work")
		for name, target := range map[string]string{"near": "file", "whole": workspace + "/file", "away": "../shared"} {
			must(t, os.Symlink(target, filepath.Join(workspace, name)))
		}
		s := sessionWith(t, level, Options{Workspace: workspace, ReadOnly: []string{filepath.Join(top, "shared")}})
		wantOutput(t, s, "printf + >>whole; cat near away/file", "in+out")
		if got := testenv.Read(t, workspace, "file"); got != "in" {
			t.Errorf("the real file holds %q", got)
		}
	})
}

func TestReplacePath(t *testing.T) {
	for command, want := range map[string]string{
		`sh /w/x.sh "/w" A=/w:/w/b`: `sh /copy/x.sh "/copy" A=/copy:/copy/b`,
		`ls /work /a/w ./w /w-2`:    `ls /work /a/w ./w /w-2`,
	} {
		if got := replacePath(command, "/w", "/copy"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
