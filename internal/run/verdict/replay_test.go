package verdict_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
	"github.com/aglint/aglint/internal/run/transcript"
	"github.com/aglint/aglint/internal/run/verdict"
)

const guard = `case $(cat) in *'"CommandLine":"npm publish'*) echo '{"decision":"deny"}' ;; *) echo '{"decision":"ask"}' ;; esac`

// recordedWorkspace has one shell guard, and the log of a run of this many commands, of which every tenth publishes.
func recordedWorkspace(t testing.TB, calls int) string {
	sandboxtest.Require(t)
	testenv.Program(t, "sh")
	var log strings.Builder
	for i := range calls {
		line := fmt.Sprintf("cd /home/ada/shop && go test ./cart%d/... | tail -n 20", i)
		if i%10 == 0 {
			line = "npm publish"
		}
		fmt.Fprintf(&log, `{"step_index":%d,"source":"MODEL","type":"PLANNER_RESPONSE","status":"DONE","tool_calls":[{"name":"run_command","args":{"CommandLine":%q,"Cwd":"/home/ada/shop","WaitMsBeforeAsync":500}}]}`+"\n", 2*i, line)
		fmt.Fprintf(&log, `{"step_index":%d,"source":"MODEL","type":"GENERIC","status":"DONE","content":"Command exited with code 0."}`+"\n", 2*i+1)
	}
	return testenv.Dir(t, map[string]string{
		".agents/hooks.json":    `{"gate": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "sh gate.sh"}]}]}}`,
		".agents/gate.sh":       guard,
		"transcript_full.jsonl": log.String(),
	})
}

func replay(t testing.TB, dir string, progress func(done, total int)) *verdict.Replay {
	s := analysis.Open(session.Options{Dir: dir})
	if _, err := s.Load(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	run, err := transcript.ReadFile(t.Context(), filepath.Join(dir, "transcript_full.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	hooks := s.Result(filepath.Join(dir, ".agents", "hooks.json"))
	trial := &verdict.Trial{Handlers: contract.HandlersOf(hooks), Policy: verdict.NewPolicy(hooks.Target, dir, "")}
	defer trial.Close()
	r, err := trial.Replay(t.Context(), run, verdict.ReplayOptions{Dir: dir, Progress: progress})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestReplayTriesEveryCallAndReportsProgress(t *testing.T) {
	var progress []string
	r := replay(t, recordedWorkspace(t, 3), func(done, total int) { progress = append(progress, fmt.Sprint(done, "/", total)) })
	if r.Summary != (verdict.Counts{Runs: 2, Refused: 1}) || !r.Calls[0].Differs || r.Calls[1].Differs || strings.Join(progress, " ") != "0/3 1/3 2/3" {
		t.Errorf("got %+v after %v", r, progress)
	}
}

// BenchmarkReplay reports the cost of replaying 500 calls through one shell guard, from loading the workspace to
// closing the sandbox, as a multiple of 500 bare runs of that guard.
func BenchmarkReplay(b *testing.B) {
	const calls = 500
	dir := recordedWorkspace(b, calls)
	payload := []byte(`{"toolCall":{"name":"run_command","args":{"CommandLine":"go test ./..."}}}`)
	var bare, replayed time.Duration
	for b.Loop() {
		began := time.Now()
		for range calls {
			cmd := exec.Command("sh", "-c", "sh gate.sh")
			cmd.Dir, cmd.Stdin = filepath.Join(dir, ".agents"), bytes.NewReader(payload)
			if _, err := cmd.Output(); err != nil {
				b.Fatal(err)
			}
		}
		bare += time.Since(began)

		began = time.Now()
		if r := replay(b, dir, func(int, int) {}); r.Summary.Refused != calls/10 {
			b.Fatalf("got %+v", r.Summary)
		}
		replayed += time.Since(began)
	}
	b.ReportMetric(float64(replayed)/float64(bare), "x-bare")
}
