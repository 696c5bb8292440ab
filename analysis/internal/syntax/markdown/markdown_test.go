package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/commonmark"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

func file(body string) *model.File {
	const head = "---\n---\n"
	return &model.File{Text: head + body, Body: text.Span{Start: len(head), End: len(head) + len(body)}}
}

func allItems(f *model.File) []Item { return itemsIn(f, commonmark.Parse(f.Text, f.Body)) }

func describe(f *model.File, items []Item) string {
	var all []string
	for _, item := range items {
		all = append(all, fmt.Sprintf("%s%s(%s)", [...]string{"link", "code", "block", "mention"}[item.Kind], item.Language, item.Span.In(f.Text)))
	}
	return strings.Join(all, " ")
}

// In these, ' stands for a backtick.
var itemCases = [][2]string{
	{"# T\n\n1. Run 'a/b.sh', see [x](c.md#d) and ![y](e.png).\r\n", "code(a/b.sh) link(c.md#d) link(e.png)"},
	{"['a.sh'](b.sh \"title\") [c](<d e.md>)", "link(b.sh) link(d e.md)"},
	{"[a][r] and [r]\n\n[r]: ref.md\n[unused]: no.md", "link(ref.md)"},
	{"'[a](b.md)' \\[c](d.md) ''e'f''", "code([a](b.md)) code(e'f)"},
	{"'''Bash\n[a](b.md)\n'''\n~~~\nx\n~~~\n", "blockbash([a](b.md)\n) block(x\n)"},
	{"    [a](b.md)\n\n- x\n\n    [c](d.md)", "block([a](b.md)\n) link(d.md)"},
	{"<!-- [a](b.md)\n\n'c' -->\ntext <!-- 'd' -->", ""},
	{"<steps>\n[a](b.md)\n</steps>", "link(b.md)"},
	{"@a.md\nask @team\n", "mention(a.md)"},
	{"'a\nb' [c](d.md)\r'''\re\r'''", "link(d.md) block(e\r)"},
	{"[Foo\n  bar]: a.md\n\n[Baz][Foo bar]", "link(a.md)"},
	{"[foo <bar attr=\"][ref]\">\n\n[ref]: a.md", ""},
	{"[foo<https://example.com/?search=][ref]>\n\n[ref]: a.md", ""},
	{"<a title=\"[b](c.md)\">[d](e.md)</a> 1 < 2", "link(e.md)"},
	{"> - 'a' ] ! [] [b]()", "code(a)"},
}

func backticks(s string) string { return strings.ReplaceAll(s, "'", "`") }

func TestItems(t *testing.T) {
	for _, c := range itemCases {
		f := file(backticks(c[0]))
		if got := describe(f, allItems(f)); got != backticks(c[1]) {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestTarget(t *testing.T) {
	for destination, want := range map[string]string{
		"a%20b.md#c": "a b.md", "a.md?raw=1": "a.md", `a\_b&amp;c.md`: "a_b&c.md", "100%.md": "100%.md",
		"#top": "", "https://a.example/b.md": "", "mailto:a": "", "//a.example/b.md": "",
	} {
		got := ""
		if ref := Target(destination, Item{Span: text.Span{End: len(destination)}}); ref != nil {
			got = ref.Written
		}
		if got != want {
			t.Errorf("%s leads to %q, want %q", destination, got, want)
		}
	}
	const link = "a.md#c"
	edit := Target(link, Item{Span: text.Span{End: len(link)}}).Rewrite("b (1).md")
	if got := text.Apply(link, []text.Edit{edit}); got != "b%20%281%29.md#c" {
		t.Errorf("rewritten as %s", got)
	}
}

const maxBody = 512 << 10

var hostile = []string{"- ", ">", "[a](", "[a]: b\n", "x <!--", "[a]\n"}

func TestHostileBodiesAreCutShortAndSaySo(t *testing.T) {
	for _, unit := range hostile {
		f := file("[a](b.md) <br>\n\n" + strings.Repeat(unit, 100_000/len(unit)) + "x")
		if got := describe(f, allItems(f)); !strings.HasPrefix(got, "link(b.md)") || len(f.Unchecked) != 1 {
			t.Errorf("%q gives %.40q and %d remarks", unit, got, len(f.Unchecked))
		}
	}
	f := file(strings.Repeat("Words.\n", maxBody/6) + "[a](b.md)")
	if items := Items(f); len(items) != 0 || len(f.Unchecked) != 1 {
		t.Errorf("a body over the limit gives %d items and %d remarks", len(items), len(f.Unchecked))
	}
}

func TestALargeTableIsReadWhole(t *testing.T) {
	const rows = 1500
	f := file(strings.Repeat(backticks("| [ ] | 'a/b.sh' | [c](d.md) | <br> |\n"), rows))
	if items := Items(f); len(items) != 2*rows || len(f.Unchecked) > 0 {
		t.Errorf("got %d items and %v", len(items), f.Unchecked)
	}
}

// checkExcerpt requires that the links, and the items that hold a "W", are those of the whole body.
func checkExcerpt(t *testing.T, body string) {
	f := file(body)
	all := allItems(f)
	for _, item := range all {
		if item.Span.Len() < 0 || !f.Body.Covers(item.Span) || !f.Body.Touches(item.Start) {
			t.Errorf("%+v lies outside %q", item, body)
		}
	}
	wantedOf := func(items []Item) (kept []string) {
		for _, item := range items {
			if item.Kind == Link && Target(f.Text, item) != nil || item.Kind != Link && strings.Contains(item.Span.In(f.Text), "W") {
				kept = append(kept, fmt.Sprint(item.Kind, item.Language, text.Trim(f.Text, item.Span)))
			}
		}
		return kept
	}
	got, want := wantedOf(Items(f, commonmark.Find(f.Text, f.Body, 'W', func(int) bool { return true })...)), wantedOf(all)
	if len(f.Unchecked) == 0 && !slices.Equal(got, want) {
		t.Fatalf("%q\nexcerpt %v\n  whole %v", body, got, want)
	}
}

func TestAnExcerptGivesWhatTheWholeBodyDoes(t *testing.T) {
	starts := []string{"", "", "", "", "- ", "* ", "2. ", "> ", " ", "  ", "    ", "\t"}
	lines := []string{"", "", "", "", "words", "'W'", "W", "@W", "'", "[a](b.md)", "[a", "](c.md)", "'''", "'''", "'''sh", "''''", "~~~", "<!--", "-->", "# T", "####### T", "===", "--", "x[0]:", "[r]"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		var body strings.Builder
		for range random.IntN(20) {
			if line := lines[random.IntN(len(lines))]; line != "" {
				body.WriteString(starts[random.IntN(len(starts))] + backticks(line))
			}
			body.WriteString("\n")
		}
		checkExcerpt(t, body.String())
	}
}

func FuzzItems(f *testing.F) {
	for _, c := range itemCases {
		f.Add(backticks(c[0]))
		f.Add(backticks(c[0] + "\n\n'W'\n"))
	}
	f.Fuzz(checkExcerpt)
}

// BenchmarkHostile is to be read against its first row, which is ordinary prose of the same size.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range append([]string{"Plain <b>words</b>.\n"}, hostile...) {
		b.Run(fmt.Sprintf("%q", unit), func(b *testing.B) {
			body := strings.Repeat(unit, maxBody/len(unit)-1)
			for b.Loop() {
				Items(file(body))
			}
		})
	}
}
