//go:build unix

package sandbox

import (
	"bytes"
	"os/exec"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

// BenchmarkProbes reports the cost of 24 runs of a small shell hook, each in a fresh view and with the runner's start
// and end included, as a multiple of the same runs bare. Both go one at a time.
func BenchmarkProbes(b *testing.B) {
	const probes = 24
	const hook = `case $(cat) in *"npm publish"*) echo '{"decision":"deny"}' ;; *) echo '{"decision":"ask"}' ;; esac`
	payload := []byte(`{"toolCall":{"name":"run_command","args":{"CommandLine":"npm publish"}}}`)
	workspace := testenv.Dir(b, map[string]string{"gate.sh": hook})

	for _, level := range systemLevels() {
		b.Run(string(level), func(b *testing.B) {
			var bare, sandboxed time.Duration
			for b.Loop() {
				began := time.Now()
				for range probes {
					cmd := exec.Command("/bin/sh", "-c", "sh gate.sh")
					cmd.Dir, cmd.Stdin = workspace, bytes.NewReader(payload)
					_, err := cmd.Output()
					must(b, err)
				}
				bare += time.Since(began)

				began = time.Now()
				r := forceLevel(b, level, Options{Workspace: workspace}, defaultLimits())
				for range probes {
					s := open(b, r)
					if got := run(b, s, Command{Shell: "sh gate.sh", Stdin: payload}); !bytes.Contains(got.Stdout, []byte("deny")) {
						b.Fatalf("got %+v", got)
					}
					s.Close()
				}
				r.Close()
				sandboxed += time.Since(began)
			}
			b.ReportMetric(float64(sandboxed)/float64(bare), "x-bare")
			b.ReportMetric(float64(sandboxed.Milliseconds())/float64(b.N), "sandboxed-ms/op")
		})
	}
}
