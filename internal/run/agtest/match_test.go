package agtest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

func TestTextMatches(t *testing.T) {
	subset := func(s string) model.TextMatch { return model.TextMatch{JSON: tree.ParseJSON(s).Root} }
	for _, row := range []struct {
		match        model.TextMatch
		actual, want string
	}{
		{model.TextMatch{Equals: new("ok")}, "ok\r\n", ""},
		{model.TextMatch{Equals: new("a\nb\n")}, "\uFEFFa\r\nb", ""},
		{model.TextMatch{Equals: new("ok")}, "ok\n\n", `to be "ok"`},
		{model.TextMatch{Equals: new("")}, "x", `to be "", got "x"`},
		{model.TextMatch{Equals: new("${workspace}/a")}, "/w+/a", ""},
		{model.TextMatch{Contains: []string{"a", "b"}}, "ba", ""},
		{model.TextMatch{Contains: []string{"a", "c"}}, "ba", `to contain "c", got "ba"`},
		{model.TextMatch{ContainsAny: []string{"x", "b"}}, "ba", ""},
		{model.TextMatch{ContainsAny: []string{"x", "y"}}, "ba", `to contain "x" or "y"`},
		{model.TextMatch{Lacks: []string{"x", "y"}}, "ba", ""},
		{model.TextMatch{Lacks: []string{"x", "a"}}, "ba", `to lack "a"`},
		{model.TextMatch{Matches: regexp.MustCompile(`^${workspace}/\d$`)}, "/w+/1\n", ""},
		{model.TextMatch{Matches: regexp.MustCompile(`^b`)}, "a\nb", "to match /^b/"},
		{model.TextMatch{Lines: &model.Range{Min: new(2), Max: new(2)}}, "a\nb", ""},
		{model.TextMatch{Lines: &model.Range{Max: new(0)}}, "", ""},
		{model.TextMatch{Lines: &model.Range{Min: new(1), Max: new(2)}}, "a\n\nb\n", "to have 1 to 2 lines, got 3"},
		{subset(`{"a": {"b": 1}}`), `{"c": 2, "a": {"b": 1.0, "d": null}}`, ""},
		{subset(`{"a": {"b": 1}}`), `{"a": {"b": "1"}}`, `got "1" at "a.b"`},
		{subset(`{"a": null}`), `{}`, `got no "a"`},
		{subset(`{"a": "x"}`), `{"a": {"x": 1}}`, `got {"x":1} at "a"`},
		{subset(`{"a": 9007199254740993}`), `{"a": 9007199254740992}`, "got 9007199254740992"},
		{subset(`[{"a": 1}, 3]`), `[0, {"a": 1, "b": 2}, 2, 3]`, ""},
		{subset(`[3, 2]`), `[2, 3]`, "got [2,3]"},
		{subset(`[]`), `[1]`, "got [1]"},
		{subset(`{"a": 1}`), "{\"a\": 1}\n{\"a\": 2}\n", ""},
		{subset(`{"a": 3}`), "{\"a\": 1}\n{\"a\": 2}\n", "2 values, none of which does"},
		{subset(`{"a": 1}`), "{\"a\": 1}\n{\"a\": ", "not JSON"},
		{subset(`{}`), "", "got no text"},
	} {
		got := ""
		for _, m := range (folders{root: "/w+"}).check(&row.match, "it", row.actual) {
			got = m.message
		}
		if !strings.Contains(got, row.want) || (got == "") != (row.want == "") {
			t.Errorf("%+v on %q gives %q, want %q", row.match, row.actual, got, row.want)
		}
	}
}

func TestExcerptIsShortAndMasked(t *testing.T) {
	got := excerpt("actual", "password=hunter2hunter2\n"+strings.Repeat("x", 5000)+strings.Repeat("\nline", 100))
	if all := strings.Join(got, "\n"); len(all) > 600 || strings.Contains(all, "hunter2") || !strings.HasSuffix(all, "… 90 more lines") {
		t.Errorf("got\n%s", all)
	}
}
