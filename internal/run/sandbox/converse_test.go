//go:build unix

package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"testing"
	"time"
)

func TestConverse(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		converse := func(c Command, talk func(io.Writer, io.Reader)) Result {
			result, err := s.Converse(t.Context(), c, talk)
			must(t, err)
			return result
		}
		result := converse(Command{Shell: `while read -r line; do echo "<$line>"; done; echo bye >&2; exit 3`}, func(stdin io.Writer, stdout io.Reader) {
			said, replies := "a", bufio.NewScanner(stdout)
			for range 2 {
				fmt.Fprintln(stdin, said)
				replies.Scan()
				said = replies.Text()
			}
			if said != "<<a>>" {
				t.Errorf("it answered %q", said)
			}
		})
		if result.Exit != 3 || string(result.Stderr) != "bye\n" {
			t.Errorf("got %+v", result)
		}
		for script, timesOut := range map[string]bool{"echo last": false, "sleep 60 & echo last": false, "echo last; sleep 60": true} {
			timeout := map[bool]time.Duration{true: time.Second}[timesOut]
			result := converse(Command{Shell: script, Timeout: timeout}, func(_ io.Writer, stdout io.Reader) {
				if all, err := io.ReadAll(stdout); err != nil || string(all) != "last\n" {
					t.Errorf("%s: read %q, %v", script, all, err)
				}
			})
			if result.TimedOut != timesOut {
				t.Errorf("%s: got %+v", script, result)
			}
		}
		if result := converse(Command{Shell: "sleep 60"}, func(io.Writer, io.Reader) {}); result.TimedOut || result.Signal != "SIGKILL" {
			t.Errorf("a program that ignores the end of its input gave %+v", result)
		}
	})
}
