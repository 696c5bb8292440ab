package lsp

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
)

type completionItem struct {
	Label, SortText  string
	InsertTextFormat int
	TextEdit         textEdit
}

// completion returns the item of one label, at the place where part begins.
func (e *editor) completion(name, part, label string) completionItem {
	e.t.Helper()
	var list struct{ Items []completionItem }
	e.request("textDocument/completion", e.at(name, part), &list)
	i := slices.IndexFunc(list.Items, func(item completionItem) bool { return item.Label == label })
	if i < 0 || !slices.IsSortedFunc(list.Items, func(a, b completionItem) int { return strings.Compare(a.SortText, b.SortText) }) {
		e.t.Fatalf("want %q, in order, among %+v", label, list.Items)
	}
	return list.Items[i]
}

func TestCompletionGivesSnippetsOnlyToThoseWhoTakeThem(t *testing.T) {
	inBothEditors(t, nil, func(t *testing.T, e *editor) {
		e.openWith(hooksFile, "{\r\n  \"😀\": {\r\n    \"Pre\"\r\n  }\r\n}\r\n")
		item := e.completion(hooksFile, "\"\r\n  }", "PreToolUse")
		isRich := e.capabilities != ""
		if (item.InsertTextFormat == 2) != isRich || strings.Contains(item.TextEdit.NewText, "$") != isRich {
			t.Fatalf("the item is %+v", item)
		}
		if !isRich {
			e.edit(e.uri(hooksFile), []textEdit{item.TextEdit})
			e.sync()
			if got := e.text(hooksFile); slices.Contains(e.codes(hooksFile), "json-syntax") || strings.Count(got, "\n") != strings.Count(got, "\r\n") || strings.Contains(got, "\t") {
				t.Errorf("completing gave %q", got)
			}
		}
	})
}

type hover struct {
	Contents struct{ Kind, Value string }
	Range    region
}

func TestHover(t *testing.T) {
	inBothEditors(t, map[string]string{hooksFile: goodHooks, gateFile: goodGate}, func(t *testing.T, e *editor) {
		var got hover
		e.request("textDocument/hover", e.at(hooksFile, "ToolUse"), &got)
		isRich := e.capabilities != ""
		if (got.Contents.Kind == "markdown") != isRich || strings.Contains(got.Contents.Value, "`") != isRich ||
			!strings.Contains(got.Contents.Value, "deny") || !strings.Contains(e.under(hooksFile, got.Range), "PreToolUse") {
			t.Errorf("the hover is %+v", got)
		}
	})
}

func TestUsersTextStaysTextInHoversAndDiagnostics(t *testing.T) {
	const markup = "`\\n\\n![x](a.png)<img>[y](b)\\u001b[2J.sh"
	e := start(t, setup{capabilities: richEditor})
	content := `{"` + markup + `": {"PreToolUse": [{"matcher": "` + markup + `", "hooks": [{"command": "sh './` + markup + `'"}]}]}}`
	e.openWith(hooksFile, content)
	var rendered strings.Builder
	for column := range content {
		params, got := e.about(hooksFile), hover{}
		params["position"] = position{Character: column}
		e.request("textDocument/hover", params, &got)
		source := []byte(got.Contents.Value)
		e.must(html.New().Render(&rendered, source, parser.New().Parse(source)))
	}
	html := rendered.String()
	if !strings.Contains(html, "a.png") || strings.Contains(html, "<img") || strings.Contains(html, "<a ") || strings.Contains(html, "raw HTML") {
		t.Errorf("the hovers render as %s", html)
	}
	for _, d := range e.diagnostics(hooksFile) {
		html += d.Message
	}
	if strings.Contains(html, "\x1b") {
		t.Errorf("an escape character got through in %q", html)
	}
}

func TestInlayHintPutsAScheduleIntoEnglish(t *testing.T) {
	e := start(t, setup{files: map[string]string{sidecarFile: goodSidecar}})
	e.open(sidecarFile)
	ask := func(within region) (hints []struct {
		Position position
		Label    string
	}) {
		params := e.about(sidecarFile)
		params["range"] = within
		e.request("textDocument/inlayHint", params, &hints)
		return hints
	}
	hints := ask(region{End: position{Line: 9}})
	if len(hints) != 1 || hints[0].Label != "At 06:30 on Monday to Friday" || hints[0].Position != e.at(sidecarFile, `, "echo"`)["position"] {
		t.Errorf("the hints are %+v", hints)
	}
	if hints = ask(region{End: position{Character: 3}}); len(hints) > 0 {
		t.Errorf("out of range, the hints are %+v", hints)
	}
}
