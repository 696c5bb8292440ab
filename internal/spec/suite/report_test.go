package suite

import (
	"strings"
	"testing"
)

// The oracle is the runner's own reading: after trimming, the last line is exactly a status.
func FuzzStatusIsTheLastLine(f *testing.F) {
	for _, seed := range []string{"", "Status: PASS", "- **Status: PASS**\r\n\r\nStatus: FAIL \r\n", " Status: PASS", "Status: pass", "Status: SKIPPED", "a-b-20251102-090000-002.md"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		trimmed := strings.TrimRight(src, " \t\r\n")
		last, want := trimmed[strings.LastIndexAny(trimmed, "\r\n")+1:], ""
		for _, status := range Statuses {
			if last == "Status: "+status {
				want = status
			}
		}
		if got := ParseReport(src).Status(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if name, ok := ParseReportName(src); ok && !strings.HasPrefix(src, name.Subject+"-") {
			t.Errorf("the subject %q does not open the name", name.Subject)
		}
	})
}
