package scheduler

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

const (
	hooksFile = ".agents/hooks.json"
	casesFile = "tests/a.agtest.yaml"
)

type workspace struct {
	*Scheduler
	t    *testing.T
	root string
}

func open(t *testing.T, changed map[string]string, load ...string) workspace {
	testenv.Shell(t)
	root := testenv.Dir(t, map[string]string{
		hooksFile:                `{"start": {"SessionStart": [{"command": "sh hooks/start.sh"}]}, "stop": {"Stop": [{"command": "sh hooks/stop.sh"}]}}`,
		".agents/hooks/start.sh": "echo hello",
		".agents/hooks/stop.sh":  ". ../tools/lib.sh",
		"tools/lib.sh":           "exit 1",
		casesFile:                "version: 1\ncases:\n  - {name: stops, event: Stop, expect: {decision: stop}}\n",
	})
	testenv.Write(t, root, changed)
	s := analysis.Open(session.Options{Dir: root, Incremental: true})
	if _, err := s.Load(t.Context(), filepath.Join(root, filepath.Join(load...))); err != nil {
		t.Fatal(err)
	}
	return workspace{New(s), t, root}
}

func (w workspace) path(name string) string { return filepath.Join(w.root, name) }

// run returns the first word of each check that ended.
func (w workspace) run(o Options) (ran []string, report *Report) {
	w.t.Helper()
	o.OnProgress = func(p Progress) {
		if name, _, _ := strings.Cut(p.Line, " "); name != "" {
			ran = append(ran, name)
		}
	}
	report, err := w.Run(w.t.Context(), o)
	if err != nil {
		w.t.Fatal(err)
	} else if report.NotRun != nil {
		testenv.Skip(w.t, "%v", report.NotRun)
	}
	slices.Sort(ran)
	return ran, report
}

func (w workspace) wantFindings(want ...string) {
	w.t.Helper()
	var got []string
	for _, r := range w.session.Results() {
		for _, f := range r.Findings {
			if !strings.HasPrefix(f.Rule, "script-") { // those need no run
				got = append(got, f.Rule)
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func TestAChangeRerunsOnlyWhatItTouches(t *testing.T) {
	w := open(t, nil)
	for name, want := range map[string]string{
		hooksFile:                    "case start stop",
		casesFile:                    "case",
		".agents/hooks/start.sh":     "start",
		"tools/lib.sh":               "case stop",
		"tools":                      "case stop",
		".agents/hooks/words.cfg":    "case start stop",
		".agents/hooks/.stop.sh.swp": "",
		"README.md":                  "",
	} {
		ran, _ := w.run(Options{Changed: []string{w.path(name)}})
		if got := strings.Join(ran, " "); got != want || len(w.Touched(w.path(name))) != min(len(ran), 1) {
			t.Errorf("%s ran %q, want %q; it touches %v", name, got, want, w.Touched(w.path(name)))
		}
	}
}

func TestOtherResultsAreKeptAndStaleOnesRetired(t *testing.T) {
	w := open(t, nil)
	w.run(Options{})
	w.wantFindings("contract-reply-invalid", "contract-crash", "case-failed")
	if update := w.Retire(w.path("tools/lib.sh")); len(update.Checked) != 2 {
		t.Errorf("retiring changed %d files", len(update.Checked))
	}
	w.wantFindings("contract-reply-invalid")

	testenv.Write(t, w.root, map[string]string{"tools/lib.sh": "true"})
	_, report := w.run(Options{Changed: []string{w.path("tools/lib.sh")}})
	w.wantFindings("contract-reply-invalid")
	want := []string{".agents/hooks.json:1: stop Stop (sh hooks/stop.sh): 6 probes: every reply was valid and gave no decision", "tests/a.agtest.yaml: 1 hook case: 1 passed", "Hooks: 1 failed, 2 passed"}
	if diff := cmp.Diff(want, report.Lines(w.root)[1:]); diff != "" {
		t.Error(diff)
	}
	file := w.session.Result(w.path(casesFile)).File
	if got := w.CaseSummary(file, file.Cases()[0]); got != "passed" {
		t.Errorf("the case is %q", got)
	}
}

func TestTheLinesCountCasesAlike(t *testing.T) {
	w := open(t, map[string]string{
		hooksFile: "{}", casesFile: "cases: [{name: a, event: PreToolUse, each: [{CommandLine: a}, {CommandLine: b}], expect: {decision: none}}]",
	})
	_, report := w.run(Options{})
	want := []string{"tests/a.agtest.yaml: 1 hook case with 2 sets of arguments: 1 passed", "Hooks checked: 1 hook case passed"}
	if diff := cmp.Diff(want, report.Lines(w.root)[1:]); diff != "" {
		t.Error(diff)
	}
}

func TestADeletedImportStillTouches(t *testing.T) {
	w := open(t, nil)
	w.run(Options{})
	if err := os.Remove(w.path("tools/lib.sh")); err != nil {
		t.Fatal(err)
	}
	w.Retire(w.path("tools/lib.sh"))
	if ran, _ := w.run(Options{Changed: []string{w.path("tools/lib.sh")}}); !slices.Equal(ran, []string{"case", "stop"}) {
		t.Errorf("ran %v", ran)
	}
}

func TestOneHookAlone(t *testing.T) {
	w := open(t, nil)
	file := w.session.Result(w.path(hooksFile)).File
	w.run(Options{File: file.Path, At: file.Hooks().Named[1].Node.Span})
	w.wantFindings("contract-crash")
	if first, second := w.Summary(file, file.Hooks().Handlers[0]), w.Summary(file, file.Hooks().Handlers[1]); first != "" || second != "6 probes: the hook crashed on every one" {
		t.Errorf("summaries are %q and %q", first, second)
	}
}

func TestANamedCaseFileSeesItsWorkspacesHooks(t *testing.T) {
	w := open(t, nil, casesFile)
	w.run(Options{})
	w.wantFindings("case-failed")
}

func TestTheBudgetSaysWhatItSkipped(t *testing.T) {
	w := open(t, map[string]string{"tools/lib.sh": "sleep 60"})
	_, report := w.run(Options{Budget: 300 * time.Millisecond, Changed: []string{w.path("tools/lib.sh")}})
	if lines := report.Lines(w.root); len(report.Skipped) != 2 || !strings.Contains(lines[len(lines)-2], "stop Stop") {
		t.Errorf("lines are %q", lines)
	}
	if ran, _ := w.run(Options{Changed: []string{w.path("README.md")}}); len(ran) > 0 {
		t.Errorf("an unrelated save ran %v", ran)
	}
}

func TestTheNextRunTakesUpWhatACancelledOneLeft(t *testing.T) {
	w := open(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Run(ctx, Options{Changed: []string{w.path(".agents/hooks/start.sh")}}); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled run gave %v", err)
	}
	if ran, _ := w.run(Options{Changed: []string{w.path(casesFile)}}); !slices.Equal(ran, []string{"case", "start"}) {
		t.Errorf("ran %v", ran)
	}
}

func TestAnEditDuringARunDropsItsResult(t *testing.T) {
	w := open(t, nil)
	retire := func(p Progress) {
		if p.Done == 0 {
			w.Retire(w.path(".agents/hooks/start.sh"))
		}
	}
	if report, err := w.Run(t.Context(), Options{File: w.path(hooksFile), OnProgress: retire}); err != nil {
		t.Fatal(err)
	} else if report.NotRun != nil {
		testenv.Skip(t, "%v", report.NotRun)
	}
	w.wantFindings("contract-crash")
}
