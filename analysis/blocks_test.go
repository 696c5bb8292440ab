package analysis

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"pgregory.net/rapid"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

const (
	placeholderLine = "Shop: <your shop name>"
	suppressionLine = "<!-- aglint-ignore suite-case-placeholder: known -->"
)

// nestedLines draws Markdown with fences in lists, in quotes and in longer fences, not all of them closed.
func nestedLines(t *rapid.T, depth int) (lines []string) {
	for range rapid.IntRange(1, 4).Draw(t, "blocks") {
		wrapper := rapid.SampledFrom([]string{"", "- ", "```", "> ", "````", "1. ", "~~~"}).Draw(t, "wrapper")
		if depth == 0 || wrapper == "" {
			lines = append(lines, rapid.SampledFrom([]string{placeholderLine, suppressionLine, "# Build", "", "```sh"}).Draw(t, "line"))
			continue
		}
		inner := nestedLines(t, depth-1)
		if !strings.HasSuffix(wrapper, " ") {
			lines = slices.Concat(lines, []string{wrapper}, inner, []string{wrapper})
			continue
		}
		for _, line := range inner {
			if lines = append(lines, wrapper+line); wrapper != "> " {
				wrapper = strings.Repeat(" ", len(wrapper))
			}
		}
	}
	return lines
}

func countSymbols(symbols []ide.Symbol) int {
	n := len(symbols)
	for _, s := range symbols {
		n += countSymbols(s.Children)
	}
	return n
}

func TestOutlineSuppressionsAndPlaceholdersAgreeWithGoldmark(t *testing.T) {
	bodies := rapid.Custom(func(t *rapid.T) string { return strings.Join(nestedLines(t, 3), "\n") + "\n" })
	for seed := range 300 {
		body := bodies.Example(seed)
		var want, got struct{ headings, suppressions, placeholders int }
		want.placeholders = strings.Count(body, placeholderLine)
		isComment := func(at int) bool { return strings.TrimSpace(text.LineAt(body, at).In(body)) == suppressionLine }
		for at := 0; at < len(body); at = text.NextLine(body, at) {
			if isComment(at) {
				want.suppressions++
			}
		}
		_ = ast.Walk(parser.New().Parse([]byte(body)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && n.Kind() == ast.KindHeading {
				want.headings++
			} else if code, isCode := n.(*ast.CodeBlock); entering && isCode {
				for _, line := range code.Value.Segments() {
					want.placeholders -= strings.Count(body[line.Start:line.Stop], placeholderLine)
					if code.CodeBlockKind == ast.CodeBlockKindFenced && isComment(line.Start) { // one in indented code counts
						want.suppressions--
					}
				}
			}
			return ast.WalkContinue, nil
		})
		f := parseMarkdown(readerOf(model.KindSuiteCase), body, &stubFS{})
		got.headings, got.suppressions = countSymbols(ide.Symbols(f)), len(config.Comments(f, rules.All()))
		if got.placeholders = len(f.Content.(*model.SuiteCaseText).Placeholders); got != want {
			t.Fatalf("got %+v, want %+v in:\n%s", got, want, body)
		}
	}
}

func TestTheQuickFixSuppressesAFindingInAnyCode(t *testing.T) {
	for _, body := range []string{"- ```sh\n  # build\n  HERE\n  ```\n", "> ~~~\n> HERE\n", "````md\n```\nHERE\n```\n````\n", "Run:\n\n    a\n    HERE\n"} {
		f := parseMarkdown(readerOf(model.KindSuiteCase), body, &stubFS{})
		at := strings.Index(body, "HERE")
		s, ok := ide.Suppress(f, config.Default(), &stubFS{}, &lint.Finding{Rule: "suite-case-placeholder", Span: text.Span{Start: at, End: at + 1}})
		if !ok || !s.IsComment {
			t.Errorf("no comment can be put into %q", body)
		}
	}
}

func TestAWorkflowHasStepsOnlyOutsideCode(t *testing.T) {
	for body, want := range map[string]bool{
		"Do it.": false, "~~~\n- a\n~~~": false, "": false,
		"1. Do it.": true, "- Do it.": true, "Title\n===": true, "**Step 1**: do it.": true, "<steps>\n1. Do it.\n</steps>": true,
	} {
		if got := parseMarkdown(readerOf(model.KindWorkflow), body, &stubFS{}).Workflow().HasSteps; got != want {
			t.Errorf("%q has steps: %v", body, got)
		}
	}
}
