package text

import (
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestPositionsAgreeWithCountingAndRoundTrip(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "種", "😀", "\n", "\r\n", "\t", strings.Repeat("ü😀", 60)})
	for seed := range 200 {
		src := strings.Join(rapid.SliceOfN(pieces, 0, 30).Example(seed), "")
		lines := NewLines(src)
		for offset := range src + "." {
			if offset > 0 && src[offset-1] == '\r' {
				continue
			}
			before := src[strings.LastIndexByte(src[:offset], '\n')+1 : offset]
			for unit, column := range map[Unit]int{Bytes: len(before), CodePoints: len([]rune(before)), UTF16: len(utf16.Encode([]rune(before)))} {
				want := Position{strings.Count(src[:offset], "\n"), column}
				if got := lines.Position(offset, unit); got != want || lines.Offset(want, unit) != offset {
					t.Fatalf("%q at %d in unit %d: got %v and back %d, want %v", src, offset, unit, got, lines.Offset(want, unit), want)
				}
			}
		}
	}
}

func TestOffsetClamps(t *testing.T) {
	lines := NewLines("a😀\r\nb")
	for p, want := range map[Position]int{{0, 0}: 0, {0, 2}: 1, {0, 99}: 5, {1, 1}: 8, {7, 0}: 8} {
		if got := lines.Offset(p, UTF16); got != want {
			t.Errorf("%v is at %d, want %d", p, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"Stop", "PreToolUse", "PostToolUse", "cwd", "cmd"}
	for name, want := range map[string]string{"Stpo": "Stop", "pre_tool_use": "PreToolUse", "PostToolUsed": "PostToolUse", "Start": "", "": "", "cd": ""} {
		if got, unambiguous := Nearest(name, names); got != want || unambiguous != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, unambiguous, want)
		}
	}
	if _, unambiguous := Nearest("cxd", names); unambiguous {
		t.Error("a name that is as near to two candidates is not sure")
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("a\x1b[2J\n\u009b\u202e\xff種"), `a\x1b[2J\n\u009b\u202e\xff種`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := PrintableLines("a\tb\r\nc\rd\n"), "a\tb\r\nc\\rd\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMask(t *testing.T) {
	const secret = "Zq81mmTT0a9b7c6d5e4f"
	for _, form := range []string{
		"ghp_%", `"API_KEY": "%"`, `"apiKey":"%"`, "TOKEN=% ./run", "curl -H 'Authorization: Bearer %'", "postgres://u:%@db/x", `["--token", "%"]`,
		"--password %", "https://a.example/?key=%&b=1", `{\"secret\": \"%\"}`, "https://hooks.slack.com/services/%", "password: %", `"X-Api-Key": "%"`,
	} {
		want := strings.Replace(form, "%", strings.Repeat("*", len(secret)), 1)
		if got := Mask(strings.Replace(form, "%", secret, 1)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, plain := range []string{
		"Use Bearer authentication", "sk-learn-style-pipelines-are-fine", `"API_KEY": "${API_KEY}"`, `"key": "branch"`, "max-tokens: 20000", "http://localhost:8080/a@b",
	} {
		if got := Mask(plain); got != plain {
			t.Errorf("%s was masked to %s", plain, got)
		}
	}
}

func FuzzMaskKeepsPositions(f *testing.F) {
	f.Add("token: 'sécret value'\nBearer abcDEF123456 -----BEGIN PRIVATE KEY-----\n")
	f.Fuzz(func(t *testing.T, s string) {
		s = strings.ToValidUTF8(s, "")
		before, after := NewLines(s), NewLines(Mask(s))
		if before.Position(len(s), CodePoints) != after.Position(len(s), CodePoints) {
			t.Errorf("masking %q moved its end", s)
		}
	})
}

func TestShellWord(t *testing.T) {
	for word, want := range map[string]string{"a.sh": "a.sh", "": "''", "$a b": "'$a b'", "it's": `"it's"`, "it's!": `'it'\''s!'`, "a\nb": "'a\nb'"} {
		if got := ShellWord(word); got != want {
			t.Errorf("%q is written %s, want %s", word, got, want)
		}
	}
}
