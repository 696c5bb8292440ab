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
		eventually(t, "a program ends by itself when its input does", func() bool {
			result := converse(Command{Shell: `while read -r line; do echo "<$line>"; done; echo bye >&2; exit 3`}, func(stdin io.Writer, stdout io.Reader) {
				said, replies := "a", bufio.NewScanner(stdout)
				for range 2 {
					fmt.Fprintln(stdin, said)
					replies.Scan()
					said = replies.Text()
				}
				if said != "<<a>>" {
					t.Fatalf("it answered %q", said)
				}
			})
			return result.Exit == 3 && string(result.Stderr) == "bye\n"
		})
		hear := func(c Command) (heard []byte, result Result) {
			result = converse(c, func(_ io.Writer, stdout io.Reader) {
				var err error
				heard, err = io.ReadAll(stdout)
				must(t, err)
			})
			return heard, result
		}
		for _, script := range []string{"echo last", "sleep 60 & echo last"} {
			if heard, result := hear(Command{Shell: script}); string(heard) != "last\n" || result.TimedOut {
				t.Errorf("%s: heard %q, and got %+v", script, heard, result)
			}
		}
		eventually(t, "the words before a timeout are heard", func() bool {
			heard, result := hear(Command{Shell: "echo last; sleep 60", Timeout: 300 * time.Millisecond})
			return string(heard) == "last\n" && result.TimedOut
		})
		if result := converse(Command{Shell: "sleep 60"}, func(io.Writer, io.Reader) {}); result.TimedOut || result.Signal != "SIGKILL" {
			t.Errorf("a program that ignores the end of its input gave %+v", result)
		}
	})
}
