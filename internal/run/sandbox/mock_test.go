//go:build unix

package sandbox

import (
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func wantCalls(t *testing.T, s *Session, want ...Call) {
	t.Helper()
	got, err := s.Calls(t.Context())
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
}

func TestMocksAndStubs(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		must(t, s.Mock(t.Context(), "gh", Answer{Stdout: "one "}, Answer{Stderr: "two ", Exit: 4}))
		wantOutput(t, s, `gh 'a b' ''; gh "it's" 2>&1; gh 'x
y' 2>&1; echo $?; curl --version`, "one two two 4")
		run(t, s, Command{Shell: "gh again", Env: []string{"PATH=/usr/bin"}})
		wantCalls(t, s,
			Call{Program: "gh", Args: []string{"a b", ""}}, Call{Program: "gh", Args: []string{"it's"}},
			Call{Program: "gh", Args: []string{"x\ny"}}, Call{Program: "curl", Args: []string{"--version"}, Stubbed: true},
			Call{Program: "gh", Args: []string{"again"}})

		must(t, s.Reset(t.Context()))
		wantOutput(t, s, "(sleep 0.05; gh late) >/dev/null 2>&1 &", "")
		must(t, s.Settle(t.Context()))
		wantCalls(t, s, Call{Program: "gh", Args: []string{"late"}, Stubbed: true, Unheard: true})

		for _, name := range []string{"", ".", "..", "../x", "/usr/bin/curl"} {
			if s.Mock(t.Context(), name) == nil {
				t.Errorf("%q was mocked", name)
			}
		}
	})
}

func TestMocksReadInputOnlyWhenAsked(t *testing.T) {
	s, _ := sessionOn(t, None, nil)
	if r := run(t, s, Command{Shell: "curl -o -; cat", Stdin: []byte("payload")}); string(r.Stdout) != "payload" {
		t.Errorf("after a stub, the input was %q", r.Stdout)
	}
	wantOutput(t, s, "echo body | curl -d @-", "")
	wantOutput(t, s, "mkfifo never; gh wait <>never; echo done", "done")
	wantCalls(t, s,
		Call{Program: "curl", Args: []string{"-o", "-"}, Stubbed: true},
		Call{Program: "curl", Args: []string{"-d", "@-"}, Stdin: "body\n", Stubbed: true},
		Call{Program: "gh", Args: []string{"wait"}, Stubbed: true})
	eventually(t, "a mock waits for a slow writer", func() bool {
		return string(run(t, s, Command{Shell: "{ (sleep 0.2; echo text); echo $? >status; } | mail me; cat status"}).Stdout) == "0\n"
	})
}

func TestSettleOutwaitsWhatIsBusyButNotWhatSleeps(t *testing.T) {
	skipUnlessLinux(t)
	s, _ := sessionOn(t, None, nil)
	wantOutput(t, s, "(timeout 1.5 sh -c 'while :; do :; done'; gh late; sleep 600; gh never) >/dev/null 2>&1 &", "")
	must(t, s.Settle(t.Context()))
	wantCalls(t, s, Call{Program: "gh", Args: []string{"late"}, Stubbed: true, Unheard: true})
}

func TestSimultaneousCallsGetOneAnswerEach(t *testing.T) {
	everyLevel(t, func(t *testing.T, level Level) {
		s, _ := sessionOn(t, level, nil)
		var answers []Answer
		var want []string
		for i := range 8 {
			want = append(want, strconv.Itoa(i))
			answers = append(answers, Answer{Stdout: want[i]})
		}
		must(t, s.Mock(t.Context(), "next", answers...))
		got := make([]string, len(want))
		var callers sync.WaitGroup
		for i := range got {
			callers.Go(func() {
				r, _ := s.Run(t.Context(), Command{Args: []string{"next"}}) // an error leaves no answer
				got[i] = string(r.Stdout)
			})
		}
		callers.Wait()
		slices.Sort(got)
		if calls, err := s.Calls(t.Context()); !slices.Equal(got, want) || len(calls) != len(want) {
			t.Errorf("answers %q, calls %v, %v", got, calls, err)
		}
	})
}
