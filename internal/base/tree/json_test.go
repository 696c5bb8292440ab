package tree

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
)

// faults shows each error as "text under it: message".
func faults(doc *Doc) string {
	var lines []string
	for _, e := range doc.Errors {
		lines = append(lines, e.Span.In(doc.Source)+" => "+e.Message)
	}
	return strings.Join(lines, "\n")
}

func repaired(doc *Doc) string {
	var edits []text.Edit
	for _, e := range doc.Errors {
		if e.Repair != nil {
			edits = append(edits, e.Repair.Edits...)
		}
	}
	return text.Apply(doc.Source, edits)
}

var brokenJSON = []struct{ src, faults, repaired string }{
	{`{"a": 1 "b": 2}`, `"b" => a comma is missing before this`, `{"a": 1, "b": 2}`},
	{`{"a": [1,]}`, `, => JSON allows no comma after the last item`, `{"a": [1]}`},
	{`[1,,2]`, `, => unexpected ","`, `[1,2]`},
	{"{\n  // why\n  \"a\": 1 /* so */\n}", "// why => JSON allows no comment\n/* so */ => JSON allows no comment", "{\n  \"a\": 1\n}"},
	{`{a: 1}`, `a => the key "a" needs double quotes`, `{"a": 1}`},
	{`{"a": 'say "hi"'}`, `'say "hi"' => a JSON string needs straight double quotes`, `{"a": "say \"hi\""}`},
	{`{"a": “b”}`, `“b” => a JSON string needs straight double quotes`, `{"a": "b"}`},
	{`{"a": True}`, `True => JSON spells True as true`, `{"a": true}`},
	{"{\"a\":\u00a01}", "\u00a0 => U+00A0 is not white space in JSON", `{"a": 1}`},
	{`{"a": "x\y"}`, `\ => this backslash must be written \\ in JSON`, `{"a": "x\\y"}`},
	{"{\"a\": \"x\ty\"}", "\t => a JSON string cannot hold a raw '\\t'", `{"a": "x\ty"}`},
	{`{"a": NaN}`, `NaN => "NaN" is not a JSON value`, ""},
	{"```json\n{}\n```", "```json => a Markdown code fence is not part of JSON", ""},
	{`{"a": 01}`, `01 => "01" is not a JSON value`, ""},
	{`{"a": }`, `} => a value is missing here`, ""},
	{`{"a" 1}`, `"a" => a colon is missing after this key`, ""},
	{`{"a": {"b": 1}`, `{ => this "{" is never closed by a "}"`, ""},
	{`{"a": [1}`, `} => found "}" where "]" was expected`, ""},
	{`{"a": 1}}`, `} => text follows the end of the JSON value`, ""},
	{"{\"a\": \"b,\n \"c\": 1}", `"b, => this string is not closed before the end of its line`, ""},
	{`{"a": "echo "hi" there", "b": 1}`, `" => a quote inside a string must be written \"`, ""},
	{`{"a": "echo '{"decision":"allow"}'", "b": 1}`, `" => a quote inside a string must be written \"`, ""},
	{"{\"a\": [{}\n \"b\": 1}", `"b" => the list before this key is never closed by a "]"`, ""},
	{"{\"a\": [{},\n \"b\": 1}", `"b" => the list before this key is never closed by a "]"`, ""},
	{" \n", ` => the file is empty, which is not valid JSON`, ""},
}

func TestOneMistakeInJSONGivesOneError(t *testing.T) {
	for _, c := range brokenJSON {
		doc := ParseJSON(c.src)
		if got := faults(doc); got != c.faults {
			t.Errorf("%s\n got: %s\nwant: %s", c.src, got, c.faults)
		}
		if got := repaired(doc); c.repaired != "" && got != c.repaired || c.repaired == "" && got != c.src {
			t.Errorf("%s is repaired to %s, want %s", c.src, got, c.repaired)
		}
	}
}

func TestJSONKeepsWhatFollowsAnError(t *testing.T) {
	for _, first := range []string{`"a": {"x": 1 "y": 2}`, `"a": "say "hi" now"`, `"a": [1}`, "\"a\": \"open\n", `"a": ,`, `"a": "echo '{"x":"y"}'"`} {
		doc := ParseJSON(`{"z": {` + first + `}, "b": {"c": "d"}}`)
		if first == `"a": [1}` {
			doc = ParseJSON(`{"z": {"a": [1}, "b": {"c": "d"}}`)
		}
		if got := doc.Root.Get("b").Get("c").Str(); got != "d" || len(doc.Root.Get("z").Items) != 1 {
			t.Errorf("after %s, b.c is %q and z has %d members", first, got, len(doc.Root.Get("z").Items))
		}
	}
}

func TestSubMapsThroughEscapes(t *testing.T) {
	src := `"a\"\u00e9\ud83d\ude00 end"`
	n := ParseJSON(src).Root
	for decoded, written := range map[string]string{`"`: `\"`, "é": `\u00e9`, "😀": `\ud83d\ude00`, "end": "end"} {
		at := strings.Index(n.Text, decoded)
		span := n.Sub(at, at+len(decoded))
		if span.In(src) != written {
			t.Errorf("%s maps to %s, want %s", decoded, span.In(src), written)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for name, doc := range map[string]*Doc{
		"deep JSON":       ParseJSON(strings.Repeat("[", 100_000)),
		"wide JSON":       ParseJSON("[" + strings.Repeat("1,", MaxNodes) + "1]"),
		"many comments":   ParseJSON(strings.Repeat("/**/", MaxNodes+1) + "1"),
		"deep YAML":       parseYAML("a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200)),
		"very deep YAML":  parseYAML("a: " + strings.Repeat("[", 100_000)),
		"large YAML":      parseYAML(strings.Repeat("#", MaxYAML+1)),
		"alias bomb":      parseYAML(bomb),
		"recursive alias": parseYAML("a: &a [*a]"),
	} {
		if doc.Root != nil || len(doc.Errors) != 1 || doc.Errors[0].Code != OverLimit {
			t.Errorf("%s: want only an OverLimit error, got %.200s", name, faults(doc))
		}
	}
}

// checkSpans holds what every user of a tree relies on.
func checkSpans(t *testing.T, doc *Doc) {
	for _, e := range doc.Errors {
		_ = e.Span.In(doc.Source)
		if e.Repair != nil {
			text.Apply(doc.Source, e.Repair.Edits)
		}
	}
	var visit func(n *Node)
	visit = func(n *Node) {
		_, _, _, _ = n.Whole().In(doc.Source), n.Inner().In(doc.Source), n.Head().In(doc.Source), n.Pointer()
		for _, item := range n.Items {
			if item.Parent != n || (item.Key != nil) != (n.Kind == Object) {
				t.Fatalf("a child of %s is not linked to it", n.Span.In(doc.Source))
			}
			if item.Key != nil {
				_ = item.Key.Inner().In(doc.Source)
			}
			_ = doc.Remove(item).Span.In(doc.Source)
			visit(item)
		}
	}
	if doc.Root != nil {
		visit(doc.Root)
	}
}

// asFloats makes a value comparable with what encoding/json gives.
func asFloats(t *testing.T, value any) (out any) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func FuzzJSON(f *testing.F) {
	for _, c := range brokenJSON {
		f.Add(c.src)
	}
	f.Add(`{"a": [1, -2.5e3, true, null, "\u00e9\ud83d\ude00\ud800\n"], "a": {}}`)
	f.Fuzz(func(t *testing.T, src string) {
		doc := ParseJSON(src)
		checkSpans(t, doc)
		plain := []byte(src)
		if len(doc.Errors) > 0 && doc.Errors[0].Code == OverLimit {
			return
		}
		if json.Valid(plain) != (len(doc.Errors) == 0) {
			t.Fatalf("encoding/json says valid=%v; errors: %s", json.Valid(plain), faults(doc))
		}
		var want any
		if utf8.Valid(plain) && json.Unmarshal(plain, &want) == nil && !reflect.DeepEqual(asFloats(t, doc.Root.Value()), want) {
			t.Fatalf("decoded %#v, want %#v", doc.Root.Value(), want)
		}
	})
}

func TestNoRepairWhereTheEndsOfAStringAreInDoubt(t *testing.T) {
	for _, src := range []string{
		"{\"c\": \"echo\n'$HOME is done' >&2\"}", `{"c": grep -q '$done' notes.txt}`, `{'c': 'echo 'all done' >&2'}`, `{"c":“echo “hi” >&2”}`,
		`["cut -d " " -f1"]`, `['a''b']`, `[“a", "b”]`, `{‘c’: 1}`, `{'c': 1`, `{'c': 1}}`, "[\"curl \"//x\"\",\n\"b\"]",
	} {
		if doc := ParseJSON(src); repaired(doc) != src || !doc.Guessed(text.Span{}) {
			t.Errorf("%s is repaired to %s", src, repaired(doc))
		}
	}
}

func TestRepairsKeepWhatTheyNeedNotChange(t *testing.T) {
	for src, want := range map[string]string{
		"'caf\xe9 \\u00e9 it\\'s'":           "\"caf\xe9 \\u00e9 it's\"",
		`"C:\Program Files\nodejs\node.exe"`: `"C:\\Program Files\\nodejs\\node.exe"`,
		`"py scripts\tools\guard.py \"a\""`:  `"py scripts\\tools\\guard.py \"a\""`,
		`"\\host\share\new"`:                 `"\\\\host\\share\\new"`,
		`"C:\\Users\me\tom"`:                 `"C:\\Users\\me\\tom"`,
		`"grep '\.env'\necho done"`:          `"grep '\\.env'\necho done"`,
	} {
		if got := repaired(ParseJSON(src)); got != want {
			t.Errorf("%s is repaired to %s, want %s", src, got, want)
		}
	}
}
