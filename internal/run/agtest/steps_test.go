package agtest_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// loadWorkspace checks a workspace of the given files, and returns its sandbox, its case files and all its files.
func loadWorkspace(t *testing.T, files map[string]string) (box *sandbox.Runner, own, all []*session.Result) {
	t.Helper()
	testenv.Program(t, "sh")
	dir := testenv.Dir(t, files)
	box, err := sandbox.New(t.Context(), sandbox.Options{Workspace: dir})
	if _, unavailable := errors.AsType[*sandbox.UnavailableError](err); unavailable {
		testenv.Skip(t, "needs a sandbox: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.Close)
	s := analysis.Open(session.Options{Dir: dir})
	if _, err := s.Load(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	return box, slices.DeleteFunc(s.Results(), func(r *session.Result) bool { return r.File.Kind != model.KindCases }), s.Results()
}

// In these archives a case is named "STATUS: what it shows", and after " => " comes a part of its message or details.
func TestStepsEndAsTheirNamesSay(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/cases/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no archive: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			files := map[string]string{}
			for _, f := range txtar.Parse([]byte(testenv.Read(t, path))).Files {
				files[f.Name] = string(f.Data)
			}
			_, own, all := loadWorkspace(t, files)
			report, err := agtest.Run(t.Context(), own, agtest.Options{
				Dir: own[0].File.Workspace, Workspace: func(context.Context, string) ([]*session.Result, error) { return all, nil },
			})
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range report.Results {
				_, want, _ := strings.Cut(r.Name, " => ")
				said := r.Message + "\n" + strings.Join(r.Details, "\n")
				if !strings.HasPrefix(r.Name, string(r.Status)+": ") || !strings.Contains(said, want) {
					t.Errorf("%s\nended as %s: %s", r.Name, r.Status, said)
				}
			}
		})
	}
}

func TestACheckRunsOnlyHookCases(t *testing.T) {
	box, own, all := loadWorkspace(t, map[string]string{
		".agents/hooks.json": `{"quiet": {"Stop": [{"command": "true"}]}}`,
		"a.agtest.yaml": `cases:
  - {name: first, event: PreToolUse, each: [{CommandLine: a}, {CommandLine: b}], expect: {decision: none}}
  - {name: command, run: "true", expect: {exit: 0}}
  - {name: mixed, steps: [{event: Stop}, {run: "true", expect: {exit: 0}}]}
  - {name: unwritable, event: Stop, files: {a.agtest.yaml/x: y}, expect: {decision: stop}}
`,
		"b.agtest.yaml": "cases: [{name: malformed, event: Stop, expect: {decison: stop}}]",
	})
	runCases := func(file *session.Result, only text.Span) string {
		runs, err := agtest.RunHookCases(t.Context(), box, contract.NewSlots(), file, all, only)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, run := range runs {
			got = append(got, run.Name+" "+string(run.Status))
		}
		return strings.Join(got, ", ")
	}
	for got, want := range map[string]string{
		runCases(own[0], text.Span{}):                      "first [a] pass, first [b] pass, unwritable fail",
		runCases(own[0], agtest.HookCases(own[0].File)[1]): "unwritable fail",
		runCases(own[1], text.Span{}):                      "",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCancellingEndsARun(t *testing.T) {
	_, own, _ := loadWorkspace(t, map[string]string{"a.agtest.yaml": `cases:
  - {name: quick, run: "true", expect: {exit: 0}}
  - {name: endless, run: sleep 3000, timeout: 1h, expect: {exit: 0}}
`})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := agtest.Run(ctx, own, agtest.Options{Progress: cancelling(cancel)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

type cancelling func()

func (cancelling) Waiting(string, int, int) {}
func (c cancelling) Ended(agtest.Result)    { c() }
