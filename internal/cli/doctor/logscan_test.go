package doctor

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/text"
)

const sampleLog = `I1126 19:37:59.100000   1 server.go:10] Language server version: 1.5.17
I1126 19:37:59.200000   1 server.go:44] starting with workspaceDirs=[/srv/my garden /srv/shed]
I1126 19:37:59.300000  71 auth.go:52] signed in as ana@example.com
W1126 19:37:59.600466   1 store.go:108] ignoring invalid deny entry "Bash(echo \"señal\")"
E1126 19:38:00.000000   1 hooks.go:20] failed to parse hooks.json at /srv/shed/.agents/hooks.json: bad
I1126 19:48:00.000000   1 input.go:9] a prompt: Failed to parse skill file
`

func describeLog(t testing.TB, r io.Reader) []string {
	t.Helper()
	s, err := scanLog(r, []string{"/srv/my garden"})
	if err != nil {
		t.Fatal(err)
	}
	got := []string{fmt.Sprint(s.version, " ", s.isOfStart)}
	for _, line := range append(inOrder(s.dropped), inOrder(s.rejected)...) {
		got = append(got, fmt.Sprint(line.number, " ", time.Time{}.Sub(s.timeOf(line, time.Time{})), " ", line.list, " ", line.message))
	}
	return got
}

func TestOnlyKnownLinesAreKept(t *testing.T) {
	want := []string{"1.5.17 true", `4 10m1s deny Bash(echo "señal")`, "5 10m0s  failed to parse hooks.json at /srv/shed/.agents/hooks.json: bad"}
	for name, log := range map[string]string{
		"plain":          sampleLog,
		"CRLF and a BOM": text.BOM + strings.ReplaceAll(sampleLog, "\n", "\r\n"),
		"cut short":      strings.TrimSuffix(sampleLog, "skill file\n"),
		"before 1.2.0":   strings.ReplaceAll("\n"+sampleLog, "\nW", "\nERROR: logging before google.Init: W")[1:],
		"a huge line":    strings.Replace(sampleLog, "ana@", strings.Repeat("x", longestLine-63)+strings.Repeat(`W1126 19:37:59.600466 1 a.go:1] Invalid rule trigger`, 2000), 1),
		"a new year":     strings.NewReplacer("1126 19:37", "1231 23:57", "1126 19:38", "1231 23:58", "1126 19:48", "0101 00:08").Replace(sampleLog),
	} {
		if diff := cmp.Diff(want, describeLog(t, iotest.HalfReader(strings.NewReader(log)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAPathMustBeNamedWhole(t *testing.T) {
	for message, want := range map[string]bool{
		`at /srv/a/hooks.json: bad`: true, `file="/srv/a/hooks.json"`: true, `at file:///srv/a/hooks.json`: true,
		`at /old/srv/a/hooks.json: bad`: false, `at /srv/a/hooks.json.bak: bad`: false,
	} {
		if got := afterPath(message, "/srv/a/hooks.json", `:"`) >= 0; got != want {
			t.Errorf("%s: got %v", message, got)
		}
	}
	for _, message := range []string{`at C:\a\hooks.json: bad`, `at C:/a/hooks.json: bad`, `at "C:\\a\\hooks.json"`} {
		if afterPath(message, `C:\a\hooks.json`, `:"`) < 0 {
			t.Errorf("%s: the path was not found", message)
		}
	}
}

// repeating is a long log that takes no memory.
type repeating struct {
	block string
	at    int
}

func (r *repeating) Read(p []byte) (int, error) {
	n := copy(p, r.block[r.at:])
	r.at = (r.at + n) % len(r.block)
	return n, nil
}

func TestAGigabyteIsReadInConstantMemory(t *testing.T) {
	prompt := "I1126 19:37:59.300000  71 input.go:9] " + strings.Repeat("Water the beds. ", 250) + "\n"
	log := io.MultiReader(
		io.LimitReader(&repeating{block: strings.Repeat(prompt, 64)}, 512<<20),
		io.LimitReader(&repeating{block: strings.Repeat("x", 1<<16)}, 512<<20), // all one line
		strings.NewReader("\n"+sampleLog),
	)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := describeLog(t, log)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 || len(got) != 3 {
		t.Errorf("allocated %d bytes and kept %q; want under 1 MiB, and the lines at the end", after.TotalAlloc-before.TotalAlloc, got)
	}
}

func TestManyRejectionsDoNotCrowdOutADroppedRule(t *testing.T) {
	var log strings.Builder
	for i := range 3 * mostKept {
		fmt.Fprintf(&log, "E1126 19:37:59.000000 1 a.go:1] Failed to parse skill file /srv/%d\n", i)
	}
	if got := describeLog(t, strings.NewReader(log.String()+sampleLog)); len(got) != 2+mostKept || !strings.Contains(got[1], "Bash") {
		t.Errorf("kept %d lines, the first of them %q", len(got), got[1])
	}
}

func FuzzScanLog(f *testing.F) {
	f.Add(sampleLog)
	f.Add("E1126 19:37:59.1 1 plugins.go:3] duplicate field\nW9999 99:99:99.] ignoring invalid ask entry \"\\q\"")
	f.Fuzz(func(t *testing.T, log string) {
		s, err := scanLog(strings.NewReader(log), []string{"/srv/shed"})
		if err != nil {
			t.Fatal(err)
		}
		lines, now := strings.Split(log, "\n"), time.Unix(1e9, 0)
		for _, line := range inOrder(s.rejected) {
			if !strings.Contains(lines[line.number-1], line.rejection.words) || !strings.Contains(lines[line.number-1], line.message) || s.timeOf(line, now).After(now) {
				t.Errorf("line %d is not the known line %q", line.number, line.message)
			}
		}
		for _, line := range inOrder(s.dropped) {
			if !strings.Contains(lines[line.number-1], "ignoring invalid "+line.list+" entry") {
				t.Errorf("line %d drops no rule", line.number)
			}
		}
	})
}
