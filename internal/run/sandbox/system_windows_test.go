package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/aglint/aglint/internal/base/testenv"
)

func runOnWindows(t *testing.T, files map[string]string) func(Command) Result {
	t.Helper()
	r, err := New(t.Context(), Options{Workspace: testenv.Dir(t, files), NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	s, err := r.Session(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return func(c Command) Result {
		t.Helper()
		result, err := s.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func TestCmdGetsTheCommandAsWritten(t *testing.T) {
	run := runOnWindows(t, map[string]string{"my hooks/gate.cmd": "@echo off\r\nset /p line=\r\necho %~1 %line%\r\nexit /b 3\r\n"})
	r := run(Command{Shell: `"my hooks\gate.cmd" "a b"`, Stdin: []byte("payload\r\n")})
	if got := strings.TrimSpace(string(r.Stdout)); got != "a b payload" || r.Exit != 3 {
		t.Errorf("exit %d, printed %q and %q", r.Exit, got, r.Stderr)
	}
}

func TestATimeoutEndsTheChildrenToo(t *testing.T) {
	if os.Getenv("BE_THE_CHILD") != "" {
		fmt.Println(os.Getpid())
		time.Sleep(time.Minute)
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	child := `"` + self + `" -test.run=` + t.Name()
	run := runOnWindows(t, map[string]string{"hook.cmd": "@echo off\r\nstart \"\" /b " + child + "\r\n" + child + "\r\n"})
	var ids []string
	for timeout := time.Second; len(ids) < 2; timeout *= 2 { // a busy machine needs longer to start both
		r := run(Command{Shell: "hook.cmd", Env: []string{"BE_THE_CHILD=1"}, Timeout: timeout})
		if !r.TimedOut {
			t.Fatalf("exit %d, printed %q and %q", r.Exit, r.Stdout, r.Stderr)
		}
		ids = strings.Fields(string(r.Stdout))
	}
	for _, word := range ids {
		id, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id))
		if err != nil {
			continue // it is gone
		}
		if event, _ := windows.WaitForSingleObject(process, 10_000); event != windows.WAIT_OBJECT_0 {
			t.Errorf("the child %d still runs", id)
		}
		_ = windows.CloseHandle(process)
	}
}
