package golden

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/model"
)

func TestNormalize(t *testing.T) {
	for input, want := range map[string]string{
		"at 2026-11-03T10:15:00+02:00.":                     "at <TIME>.",
		"2026-11-03T10:15:00.123456Z 2026-11-03T10:15-0800": "<TIME> <TIME>",
		"2026-11-03 10:15:00 +0200 CEST ok":                 "<TIME> ok",
		"2026-11-03 10:15:00,123 INFO":                      "<TIME> INFO",
		"2026-11-03 10:15:00 TEST":                          "<TIME> TEST",
		"2026/11/03 10:15:00 started":                       "<TIME> started",
		"[9:15:00 PM] done":                                 "[<TIME>] done",
		"Tue, 03 Nov 2026 10:15:00 GMT":                     "<TIME>",
		"Tue Nov  3 10:15:00 UTC 2026":                      "<TIME>",
		"cart-local-20261103-101500.md":                     "cart-local-<TIME>.md",
		`"a\n2026-11-03T10:15:00Z"`:                         `"a\n<TIME>"`,
		"id=0B1C2D3E-0000-4000-8000-000000000002;":          "id=<UUID>;",
		"run-0b1c2d3e-0000-4000-8000-000000000002":          "run-<UUID>",
		"run_id: 0b1c2d3e-0000-4000-8000-000000000002":      "run_id: <UUID>",
		"run_8f3a2c91 run-48213 run_20261103_101500":        "run_<RUN_ID> run-<RUN_ID> run_<TIME>",
		"run-20261102-1 run-ident9x":                        "run-<RUN_ID> run-<RUN_ID>",
		`{"runId": 812, "run_id":"abcdef"} Run ID: 7`:       `{"runId": "<RUN_ID>", "run_id":"<RUN_ID>"} Run ID: <RUN_ID>`,
		"/tmp/run-x81k/reports/a.md":                        "<TMP>/run-<RANDOM>/reports/a.md",
		"/tmp/tmpab_cdxyz/a /tmp/tmp.QzkWabcdef.":           "<TMP>/tmp<RANDOM>/a <TMP>/tmp.<RANDOM>.",
		"/tmp/out-48213.json /tmp/reports/a.md":             "<TMP>/out-<RANDOM>.json <TMP>/reports/a.md",
		"/tmp/pytest-of-ada/pytest-7/test_a0/x":             "<TMP>/pytest-<RANDOM>/test_a0/x",
		"file:///var/folders/zz/q8_x/T/run-x81k/a":          "file://<TMP>/run-<RANDOM>/a",
		`C:\Users\Ada L\AppData\Local\Temp\run-x81k\a`:      `<TMP>\run-<RANDOM>\a`,
		`"c:\\Windows\\Temp\\x81k\\a"`:                      `"<TMP>\\<RANDOM>\\a"`,
		"\uFEFFa\r\nb\r\n":                                  "a\nb\n",
	} {
		if got := Normalize(input, nil); got != want {
			t.Errorf("Normalize(%q) = %q, want %q", input, got, want)
		}
		if again := Normalize(want, nil); again != want {
			t.Errorf("a second pass turns %q into %q", want, again)
		}
	}
}

func TestNormalizeKeepsMeaning(t *testing.T) {
	for _, s := range []string{
		"due 2026-11-03", "run_command run-tests run-e2e running", "the run id is unknown", "ratio 16:9 at 10:15", "00:11:22:33:44:55",
		"/home/ada/tmp/x81k ./tmp/x81k", "version 1.20.3", "0b1c2d3e-0000-4000-8000-00000000000g", "main.go:10:15",
	} {
		if got := Normalize(s, nil); got != s {
			t.Errorf("Normalize(%q) = %q", s, got)
		}
	}
}

func TestCompare(t *testing.T) {
	prose := strings.Repeat("The beds along the wall were watered. ", 8)
	build := []model.Replacement{{Pattern: regexp.MustCompile(`build-\d+`), With: "<BUILD>"}}
	for _, test := range []struct {
		name, golden, output string
		options              Options
		reason               string
	}{
		{"noise", "/tmp/a-p20q/r build-1", "/tmp/a-x81k/r build-77", Options{Patterns: build}, ""},
		{"tokens in the golden file", "<TIME> <BUILD>", "2026-11-03T10:15:00Z build-7", Options{Patterns: build}, ""},
		{"a pattern that matches its own token", "n0", "7", Options{Patterns: []model.Replacement{{Pattern: regexp.MustCompile(`\d`), With: "n0"}}}, ""},
		{"wrong folder", "/tmp/a-p20q/reports", "/tmp/a-x81k/drafts", Options{}, "the text differs"},
		{"final line break", "a\n", "a", Options{}, "line breaks at the end"},
		{"key order", `{"a": 1.50, "b": ["\u00e9", 1e2]}`, "{\"b\":[\"é\",100],\n\"a\":1.5}", Options{}, ""},
		{"JSON Lines", "{\"a\":1,\"b\":2}\n[]\n", "{\"b\":2,\"a\":1}\n[]", Options{}, ""},
		{"nested keys and escapes", `{"b":{"y":[],"x":{}},"a":"\/\u000a\"","c":true}`, `{"c":true,"a":"/\n\u0022","b":{"x":{},"y":[]}}`, Options{}, ""},
		{"array order", `[1,2]`, `[2,1]`, Options{}, "differs"},
		{"long numbers", `[9007199254740993]`, `[9007199254740992]`, Options{}, "differs"},
		{"repeated key", `{"a":1}`, `{"a":2,"a":1}`, Options{}, "differs"},
		{"text after JSON", `{"a":1}`, `{"a":1}]`, Options{}, "differs"},
		{"reworded", prose + "All is fine.", prose + "All is well.", Options{Tolerance: 0.05}, ""},
		{"rewritten", "abcd", "abxy", Options{Tolerance: 0.05}, "50% of the text differs, and the tolerance is 5%"},
		{"number", prose + "3 failed", prose + "8 failed", Options{Tolerance: 0.5}, "has 8 where the golden file has 3"},
		{"swapped numbers", prose + "3 and 0", prose + "0 and 3", Options{Tolerance: 0.5}, "has 0 where"},
		{"sign", prose + "at 5", prose + "at -5", Options{Tolerance: 0.5}, "has -5 where"},
		{"decimal point", prose + "1.5", prose + "1 5", Options{Tolerance: 0.5}, "golden file has 1.5"},
		{"new number", prose, prose + "2", Options{Tolerance: 0.5}, "2 is new"},
		{"lost number", prose + "３", prose, Options{Tolerance: 0.5}, "３ is gone"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := Compare(test.golden, test.output, test.options)
			if (got == nil) != (test.reason == "") || got != nil && !strings.Contains(got.Reason, test.reason) {
				t.Errorf("got %+v, want the reason %q", got, test.reason)
			}
		})
	}
}

func TestDiff(t *testing.T) {
	long := strings.Repeat("word ", 1000)
	mismatch := Compare("same\n"+long+"old\nAPI_KEY=abcd1234\n", "same\n"+long+"new\x1b\nAPI_KEY=abcd1234\n", Options{})
	lead := "…" + strings.Repeat("word ", 12)
	want := "--- golden\n+++ output\n@@ -1,3 +1,3 @@\n same\n-" + lead + "old\n+" + lead + "new\\x1b\n API_KEY=********"
	if diff := cmp.Diff(want, mismatch.Diff); diff != "" {
		t.Error(diff)
	}
	if diff := Compare("", strings.Repeat("a\n", 1000), Options{}).Diff; !strings.HasSuffix(diff, "+a\n… (the rest of the diff is not shown)") {
		t.Errorf("a long diff is not cut:\n%s", diff)
	}
}

func FuzzCanonicalJSON(f *testing.F) {
	f.Add(`{"b":[1.0,{"z":null,"y":"\u00e9\\"}],"a":{}} [] 7`)
	f.Fuzz(func(t *testing.T, s string) {
		canonical, ok := canonicalJSON(s)
		var before, after any
		if !ok || json.Unmarshal([]byte(s), &before) != nil || json.Unmarshal([]byte(canonical), &after) != nil {
			return
		}
		if !cmp.Equal(before, after) {
			t.Errorf("%s became %s", s, canonical)
		}
	})
}

func TestShape(t *testing.T) {
	shape := Shape{Type: "object", Keys: map[string]Shape{
		"title": {Type: "string"},
		"beds":  {Type: "array", Items: &Shape{Type: "object", Keys: map[string]Shape{"size": {Type: "integer"}}}},
		"note":  {Type: "any"},
	}}
	for output, want := range map[string][]string{
		`{"title": "", "beds": [{"size": 2.0}], "note": null, "more": 1}`: nil,
		`{"title": null, "beds": [{"size": 1}, {"size": 1.5}]}`: {
			"beds[1].size has type number, not integer", "note is missing", "title has type null, not string",
		},
		`[]`:       {"the output has type array, not object"},
		" ":        {"the output is empty"},
		"{} ok":    {"the output is not JSON: there is more text after its first value"},
		"{\n\n x}": {"the output is not JSON: invalid character 'x' looking for beginning of object key string (line 3)"},
	} {
		if diff := cmp.Diff(want, shape.Check(output)); diff != "" {
			t.Errorf("%s:\n%s", output, diff)
		}
	}
}

func TestCommonLengthAgreesWithTheTextbook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() []rune {
		s := make([]rune, random.IntN(200))
		for i := range s {
			s[i] = []rune("abc 庭é")[random.IntN(6)]
		}
		return s
	}
	for range 200 {
		a, b := text(), text()
		row := make([]int, len(b)+1)
		for _, x := range a {
			diagonal := 0
			for j, y := range b {
				best := max(row[j], row[j+1])
				if x == y {
					best = diagonal + 1
				}
				diagonal, row[j+1] = row[j+1], best
			}
		}
		if got, want := changed(string(a), string(b), exactLimit), len(a)+len(b)-2*row[len(b)]; got != want {
			t.Fatalf("changed(%q, %q) = %d, want %d", string(a), string(b), got, want)
		}
	}
}

func randomWords(seed uint64, count int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	words := make([]string, count)
	for i := range words {
		words[i] = strings.Map(func(c rune) rune { return c - '0' + 'a' + rune(i%17) }, fmt.Sprint(random.IntN(1e6)))
	}
	return words
}

func TestLargeTextsStayAlignedAcrossAnInsertion(t *testing.T) {
	words := randomWords(1, 60_000)
	before := strings.Join(words, " ")
	for i := 0; i < len(words); i += 100 {
		words[i] = "CHANGED"
	}
	words[9_000] = strings.Repeat("NEW ", 3_000)
	after := strings.Join(words, " ")
	const edited = 600*13 + 12_000
	share, exact := difference(before, after)
	if want := float64(edited) / float64(len(before)+len(after)); exact || share < want*0.95 || share > want*1.2 {
		t.Errorf("got %v (exact: %v), want about %v", share, exact, want)
	}
}

func BenchmarkCompareUnrelatedMegabytes(b *testing.B) {
	golden, output := strings.Join(randomWords(1, 600_000), "\n"), strings.Join(randomWords(2, 600_000), "\n")
	b.SetBytes(int64(len(golden)))
	for b.Loop() {
		if Compare(golden, output, Options{Tolerance: 0.05}) == nil {
			b.Fatal("unrelated texts match")
		}
	}
}

func BenchmarkNormalize(b *testing.B) {
	for name, line := range map[string]string{
		"log":   "2026-11-03T10:15:00+02:00 run_8f3a2c91 wrote /tmp/run-x81k/a.md for 0b1c2d3e-0000-4000-8000-000000000002\n",
		"prose": "The beds along the wall were watered. We run tests.\n",
		"times": "10:15:00 ",
	} {
		b.Run(name, func(b *testing.B) {
			s := strings.Repeat(line, 1<<20/len(line))
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				Normalize(s, nil)
			}
		})
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("run_id: 7 at 10:15:00 in /tmp/a-x81k", `{"a":[1e5,"\u00e9"]}`)
	f.Add("é\xa9", "\xc3")
	f.Fuzz(func(t *testing.T, a, b string) {
		if mismatch := Compare(Normalize(a, nil), a, Options{}); mismatch != nil && !strings.Contains(a, "\r\r") && !strings.Contains(a, "\uFEFF") {
			t.Errorf("output does not match the golden file made from it: %+v", mismatch)
		}
		if share, _ := difference(a, b); share < 0 || (share == 0) != (string([]rune(a)) == string([]rune(b))) {
			t.Errorf("difference = %v", share)
		}
		Compare(a, b, Options{Tolerance: 0.1})
	})
}

func TestAnotherEncodingIsNamed(t *testing.T) {
	for golden, want := range map[string]string{"\xff\xfec\x00a\x00": "saved as UTF-16", "caf\xe9": "other than UTF-8"} {
		if m := Compare(golden, "café", Options{}); m == nil || !strings.Contains(m.Reason, want) {
			t.Errorf("%q: got %v", golden, m)
		}
	}
}
