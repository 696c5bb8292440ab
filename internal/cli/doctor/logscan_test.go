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
	"github.com/aglint/aglint/internal/model"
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
		"the IDE's":      strings.ReplaceAll("\n"+sampleLog, "\n", "\n2026-11-26 19:37:59.101 [info] ")[1:],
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

// FuzzScanLog puts any text before a log. Only known lines may be kept, the log's own must be, and a prompt never is.
func FuzzScanLog(f *testing.F) {
	f.Add(sampleLog)
	f.Add("W9999 99:99:99.] ignoring invalid ask entry \"\\q\"")
	f.Add("2026-11-26 19:37:59.101 [info] E1126 19:37:59.1 1 a.go:3] Invalid rule trigger")
	for _, r := range rejections {
		f.Add("E1126 19:37:59.1 1 plugins.go:3] " + r.words + ` /srv/shed/SKILL.md: of ana@example.com, "password": "hunter22"`)
	}
	skill := &model.File{FileInfo: model.FileInfo{Path: "/srv/shed/SKILL.md", Kind: model.KindSkill}}
	f.Fuzz(func(t *testing.T, before string) {
		prompt := "I1126 19:37:59.1 1 input.go:9] the user's prompt: " + strings.ReplaceAll(before, "\n", " ") + " PRIVATE\n"
		log := before + "\n" + prompt + sampleLog
		s, err := scanLog(strings.NewReader(log), []string{"/srv/shed"})
		if err != nil {
			t.Fatal(err)
		}
		lines, now := strings.Split(log, "\n"), time.Unix(1e9, 0)
		if len(lines) < mostKept && (!s.isOfStart || s.version == 0 || s.dropped[`denyBash(echo "señal")`].number != len(lines)-3) {
			t.Errorf("a known line was lost: %+v", s)
		}
		for _, line := range append(inOrder(s.rejected), inOrder(s.dropped)...) {
			words := "ignoring invalid " + line.list + " entry"
			if line.rejection != nil {
				words = line.rejection.words
			}
			if from := lines[line.number-1]; !strings.Contains(from, words) || from+"\n" == prompt || s.timeOf(line, now).After(now) {
				t.Errorf("line %d is not the known line %q", line.number, line.message)
			}
			if cause, _ := causeFor(skill, line.message); strings.Contains(cause, "ana@example.com") || strings.Contains(cause, ` "password": "hunter22"`) {
				t.Errorf("the cause is not masked: %s", cause)
			}
		}
	})
}
