package output

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestInertBreaksCommandsHoweverTheyAreWritten(t *testing.T) {
	const text, want = "::a::\n  ::b\r\u00a0::c\nstd::x ##[d]", ": :a::\n  : :b\r\u00a0: :c\nstd::x ## [d]"
	for cut := range len(text) {
		var out strings.Builder
		w := &Inert{Out: &out}
		_, _ = w.Write([]byte(text[:cut]))
		if _, _ = w.Write([]byte(text[cut:])); out.String() != want {
			t.Errorf("cut at %d, got %q", cut, out.String())
		}
	}
}

func TestJSONPassesThroughInertUnchanged(t *testing.T) {
	const value = "\n::a ###[b] \x7f\u009b"
	var out strings.Builder
	var got string
	if JSON(&Inert{Out: &out}, value) != nil || json.Unmarshal([]byte(out.String()), &got) != nil || got != value {
		t.Errorf("got %q", out.String())
	}
}
