package transcript

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/testenv"
)

func FuzzScanner(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null,{}],"b":"\u00e9\\\""}`, `"\ud83d\ude00\n"`, `[1,]`, `{"a" 1}`, `"\u12`, `tru`, `01`, `[[]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "\n") || len(line) > 400 {
			t.Skip()
		}
		s := newScanner(iotest.OneByteReader(strings.NewReader(line)))
		got := s.text(maxValue)
		if valid, _ := s.endLine(); valid != json.Valid([]byte(line)) {
			t.Fatalf("valid = %v, unlike encoding/json", valid)
		}
		var want *string
		if json.Unmarshal([]byte(line), &want) == nil && want != nil && utf8.ValidString(line) && got.Value != *want {
			t.Errorf("got %q, want %q", got.Value, *want)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(input() + plan(1, command("\"a\n<truncated 3 bytes>"), use("write_file", "Path", `C:\a`)) + done(2, "Command exited with code 1.") + dispatch(4, "c"))
	f.Add(assistant("m", 1, toolUse("t", "Task", "{}")) + toolResult("t", `"content":"x"`, `{"agentId":"a"}`))
	f.Fuzz(func(t *testing.T, log string) {
		file := &fstest.MapFile{Data: []byte(log)}
		run, err := Read(t.Context(), fstest.MapFS{logOf("p", shortName): file, logOf("p", fullName): file, logOf("c", fullName): file}, logOf("p", shortName))
		if err != nil {
			return
		}
		run.WritesWithin([]string{"src"}, run.Root("", ""))
		if _, err := json.Marshal(run.Summary()); err != nil {
			t.Error(err)
		}
	})
}

func TestAnOverlongArgumentCountsAsCut(t *testing.T) {
	long := strings.Repeat("x", 1<<20) + " && end"
	run := readLog(t, plan(1, command(long), command(strings.Repeat("y", maxValue+1))))
	if kept, cut := run.Main.Calls[0].subject(), run.Main.Calls[1].subject(); kept != (Text{Value: long}) || !cut.Cut {
		t.Errorf("kept %d bytes (cut: %v), then cut: %v", len(kept.Value), kept.Cut, cut.Cut)
	}
}

func TestWholeNumbersMayHaveAPoint(t *testing.T) {
	run := readLog(t, `{"step_index":1.0,"type":"PLANNER_RESPONSE","input_tokens":900.0,"output_tokens":40}`)
	if got, _ := run.Tokens(); got == nil || *got != (Tokens{Input: 900, Output: 40}) {
		t.Errorf("tokens = %+v", got)
	}
}

// cancellingFS cancels when a file is opened, which is after the caller could have looked.
type cancellingFS struct {
	fstest.MapFS
	at     string
	cancel func()
}

func (c cancellingFS) Open(name string) (fs.File, error) {
	if name == c.at {
		c.cancel()
	}
	return c.MapFS.Open(name)
}

func TestCancellingEndsReading(t *testing.T) {
	logs := fstest.MapFS{
		logOf("p", fullName): {Data: []byte(input() + dispatch(1, "c"))},
		logOf("c", fullName): {Data: []byte(input())},
	}
	for name := range logs {
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := Read(ctx, cancellingFS{logs, name, cancel}, logOf("p", fullName)); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled in %s, got %v", name, err)
		}
	}
}

type endless byte

func (c endless) Read(p []byte) (int, error) {
	p[0] = byte(c)
	for n := 1; n < len(p); n *= 2 {
		copy(p[n:], p[:n])
	}
	return len(p), nil
}

func TestMemoryDoesNotGrowWithToolOutput(t *testing.T) {
	for name, log := range map[string]string{
		"Antigravity":   plan(1, command("a")) + done(2, "Command exited with code 0. @"),
		"content first": plan(1, command("a")) + `{"content":"Command exited with code 0. @","source":"MODEL","step_index":2,"type":"GENERIC"}`,
		"Claude Code":   assistant("m", 1, bash("t", "a")) + toolResult("t", `"content":"@"`, "{}"),
		"its report":    assistant("m", 1, bash("t", "a")) + toolResult("t", `"content":""`, `{"stdout":"@"}`),
	} {
		t.Run(name, func(t *testing.T) {
			head, tail, _ := strings.Cut(log, "@")
			allocated := func(size int64) uint64 {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				run, err := read(io.MultiReader(strings.NewReader(head), io.LimitReader(endless('x'), size), strings.NewReader(tail)), "log", files{fstest.MapFS{}, t.Context().Err})
				runtime.ReadMemStats(&after)
				if err != nil {
					t.Fatal(err)
				}
				wantOutline(t, run, "a: ok 0")
				return after.TotalAlloc - before.TotalAlloc
			}
			if small, large := allocated(maxValue+1<<20), allocated(4*maxValue); large > small+1<<20 {
				t.Errorf("allocated %d bytes, against %d for a shorter line", large, small)
			}
		})
	}
}

// BenchmarkAgainstJQ reports the time to read and summarize a 100 MB log, as a ratio to that of `jq -c .`.
func BenchmarkAgainstJQ(b *testing.B) {
	jq := testenv.Program(b, "jq")
	for name, outputLines := range map[string]int{"short results": 2, "long results": 200} {
		b.Run(name, func(b *testing.B) {
			output := "Command exited with code 0.\n" + strings.Repeat("ok  \t\"example/garden/beds\"\t0.012s\n", outputLines)
			var log bytes.Buffer
			for i := 1; log.Len() < 100e6; i += 2 {
				log.WriteString(plan(i, command(quote("go test ./..."))) + done(i+1, output))
			}
			file := filepath.Join(b.TempDir(), shortName)
			if err := os.WriteFile(file, log.Bytes(), 0o600); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(log.Len()))
			start := time.Now()
			if err := exec.Command(jq, "-c", ".", file).Run(); err != nil {
				b.Fatal(err)
			}
			jqTime := time.Since(start)
			for b.Loop() {
				run, err := ReadFile(b.Context(), file)
				if err != nil || run.Summary().ToolCalls == 0 {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(jqTime), "x-jq")
		})
	}
}
