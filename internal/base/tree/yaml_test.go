package tree

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/text"
)

func parseYAML(src string) *Doc { return ParseYAML(src, text.Span{End: len(src)}) }

var brokenYAML = []struct{ src, faults, repaired string }{
	{"d: Sorts: by name\n", `: => the value of "d" holds a colon and is not quoted`, "d: \"Sorts: by name\"\n"},
	{"d: Use when:\n  Sorting \"seeds\"\n", `: => the value of "d" holds a colon and is not quoted`, "d: 'Use when: Sorting \"seeds\"'\n"},
	{"d: *.go\n", `*.go => an unquoted YAML value cannot start with "*"`, "d: \"*.go\"\n"},
	{"d: **/*.go, *.mod\n", `**/*.go, *.mod => an unquoted YAML value cannot start with "*"`, "d: \"**/*.go, *.mod\"\n"},
	{"d: [a] [b]\n", `[a] [b] => an unquoted YAML value cannot start with "["`, "d: \"[a] [b]\"\n"},
	{"d: 'to 'pick' one'\n", `'to 'pick' one' => a quote ends the value of "d" early`, "d: \"to 'pick' one\"\n"},
	{"d:\u00a0x y\n", "\u00a0 => a no-break space (U+00A0) is not white space in YAML", "d: x y\n"},
	{"d:x y\n", `d:x y => YAML needs a space after the colon`, "d: x y\n"},
	{"d: one\ntwo more\nand three\n", `two more => this line is not "key: value"`, "d: one\n  two more\n  and three\n"},
	{"d: caf\xe9\n", "\xe9 => the byte 0xE9 is not UTF-8", ""},
	{"d: x # caf\xe9\n", "\xe9 => the byte 0xE9 is not UTF-8", ""},
	{"d: \"open\n", `d: "open => a quote on this line is never closed`, ""},
	{"d:\n\tx: 1\n", `x: 1 => YAML cannot be indented with a tab`, ""},
	{"d:\n  - x: 1\n  - y: a: b\n  - z: 3\n", `- y: a: b => this line is invalid YAML`, ""},
	{"d: one\n  e: two\n", `e: two => this line is invalid YAML`, ""},
	{"d: [a, b\n", `d: [a, b => this line is invalid YAML`, ""},
}

func TestYAMLErrorsArePlacedAndLeaveOtherEntriesUsable(t *testing.T) {
	const before, after = "first: 1\n", "last: yes\n"
	for _, c := range brokenYAML {
		for _, newline := range []string{"\n", "\r\n"} {
			doc := parseYAML(strings.ReplaceAll(before+c.src+after, "\n", newline))
			if got := faults(doc); got != c.faults {
				t.Errorf("%q\n got: %s\nwant: %s", c.src, got, c.faults)
			}
			if doc.Root.Get("first").Str() != "1" || !doc.Root.Get("last").True() {
				t.Errorf("%q hides the entries around it", c.src)
			}
			if want := strings.ReplaceAll(before+c.repaired+after, "\n", newline); c.repaired != "" && repaired(doc) != want {
				t.Errorf("%q is repaired to %q, want %q", c.src, repaired(doc), want)
			}
		}
	}
}

func TestYAMLSpans(t *testing.T) {
	for _, written := range []string{
		"plain 種 text", "two\n  lines", `'it''s'`, `"a\tb\u00e9"`, "\"joined \\\n  up\"", ">-\n  folded\n  text", "|\n  kept\n\n  lines",
		"[a, {b: c}, ]", "{}", "12", "[a # ]\n  ]",
	} {
		src := "é😀: x\u2028\nkey: " + written + "\n# end\nnext: 1\n"
		doc := parseYAML(src)
		if got := doc.Root.Get("key").Span.In(src); got != written || len(doc.Errors) > 0 {
			t.Errorf("the span of %q is %q; errors: %s", written, got, faults(doc))
		}
	}
}

func TestReplaceEscapesForItsStyle(t *testing.T) {
	const put = `it's "x": #1\`
	for _, src := range []string{
		`{"k": "a\tb OLD c"}`, "k: a OLD c\n", "k: 'a''s OLD c'\n", `k: "\u00e9 OLD c"`, "k: >\n  a\n  OLD c\n", "k: a\n  OLD c\n", "{k: a OLD c}",
	} {
		parse := parseYAML
		if strings.HasPrefix(src, `{"`) {
			parse = ParseJSON
		}
		n := parse(src).Root.Get("k")
		at := strings.Index(n.Text, "OLD")
		after := parse(text.Apply(src, []text.Edit{n.Replace(at, at+len("OLD"), put)}))
		if got, want := after.Root.Get("k").Str(), strings.Replace(n.Text, "OLD", put, 1); got != want || len(after.Errors) > 0 {
			t.Errorf("%q became %q, which reads as %q, want %q", src, after.Source, got, want)
		}
	}
}

func TestRemoveAndAppend(t *testing.T) {
	for _, c := range []struct{ src, item, removed, appended string }{
		{`{"a": 1, "b": 2}`, `"c": 3`, `{"b": 2}`, `{"a": 1, "b": 2, "c": 3}`},
		{"{\r\n\t\"a\": 1\r\n}", `"c": 3`, `{}`, "{\r\n\t\"a\": 1,\r\n\t\"c\": 3\r\n}"},
		{"a: 1 # one\nb: 2\n", "c: 3", "b: 2\n", "a: 1 # one\nb: 2\nc: 3\n"},
		{"- a\n- b\n", "c", "- b\n", "- a\n- b\n- c\n"},
	} {
		doc := parseYAML(c.src)
		if c.src[0] == '{' {
			doc = ParseJSON(c.src)
		}
		removed, appended := text.Apply(c.src, []text.Edit{doc.Remove(doc.Root.Items[0])}), text.Apply(c.src, []text.Edit{doc.Append(doc.Root, c.item)})
		if removed != c.removed || appended != c.appended {
			t.Errorf("%q: removing gives %q and appending %q, want %q and %q", c.src, removed, appended, c.removed, c.appended)
		}
	}
}

func TestAliasesAndMergesAreExpanded(t *testing.T) {
	got := parseYAML("base: &b {x: 1, y: 2}\nuse:\n  <<: *b\n  y: 3\n").Root.Get("use").Value()
	if want := map[string]any{"x": 1, "y": 3}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzYAML(f *testing.F) {
	for _, c := range brokenYAML {
		f.Add(c.src)
	}
	for _, seed := range []string{
		"name: sort-seeds\ndescription: Sorts seeds, a#b and c:d.\r\n", "a: 1\n<<: {[x]: 1}\n1: 2\n", "a: &x !!str b\nc: *x\n---\nd: e\n", "a: |+\n  b\n\n? c\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		doc := parseYAML(src)
		checkSpans(t, doc)
		part := text.Span{End: len(src)}
		if _, err := decodeYAML(part.In(src)); err != nil && len(doc.Errors) == 0 {
			t.Fatalf("yaml.v3 says %v, but there is no error", err)
		}
	})
}
