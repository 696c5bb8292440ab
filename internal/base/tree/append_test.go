package tree

import (
	"testing"

	"github.com/aglint/aglint/internal/base/text"
)

func TestAppendLinesTakesTheLayoutOfTheFile(t *testing.T) {
	for src, want := range map[string]string{
		`{}`:                        "{\n  \"b\": [\n    2\n  ]\n}",
		`{"a": 1}`:                  "{\"a\": 1,\n  \"b\": [\n    2\n  ]\n}",
		"{\r\n\t\"a\": 1\r\n}\r\n":  "{\r\n\t\"a\": 1,\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}\r\n",
		"{\n    \"a\": 1 // one\n}": "{\n    \"a\": 1,\n    \"b\": [\n        2\n    ] // one\n}",
	} {
		doc := ParseJSON(src)
		if got := text.Apply(src, []text.Edit{doc.AppendLines(doc.Root, "\"b\": [\n  2\n]")}); got != want {
			t.Errorf("%q became %q, want %q", src, got, want)
		}
	}
}
