package lsp

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// lastShown returns the address of the document that the editor was last asked to show.
func (e *editor) lastShown() (shown struct {
	URI       string
	Selection region
}) {
	e.t.Helper()
	all := e.got("window/showDocument")
	e.unmarshal([]byte(all[len(all)-1]), &shown)
	return shown
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from\n%s", part, got)
		}
	}
}

func TestTriedCallIsShownAndSavedAsACase(t *testing.T) {
	for file, before := range map[string]map[string]string{
		".agents/hooks/calls.agtest.yaml": {},
		casesFile:                         {casesFile: strings.ReplaceAll(strings.TrimPrefix(goodCases, "version: 1\n")+"version: 1\n", "\n", "\r\n")},
	} {
		before[gateFile] = denyingGate
		e := startWithHooks(t, "ask", yes, before)
		var report string
		e.execute(&report, "aglint.tryCall", "git push")
		wantAll(t, report, "Verdict: refused", `Hook "guard" (.agents/hooks.json:1): deny`, `"CommandLine": "git push"`, "<b>")
		save := e.lenses(e.lastShown().URI)[0]
		for range 2 {
			e.request("workspace/executeCommand", save, nil)
		}
		if got := e.checkAll(); got.State != "checked" || strings.Count(e.text(file), "expect: {decision: deny}") != 1 {
			t.Errorf("the status is %+v, and the cases are\n%s", got, e.text(file))
		}
	}
}

func TestTriedCallSaysWhatDidNotHappen(t *testing.T) {
	e := startWithHooks(t, "always", nil, map[string]string{gateFile: "#!/bin/sh\nprintf 'Verdict: runs\\n\\033[2J' >&2\nexit 3\n"})
	var report string
	e.execute(&report, "aglint.tryCall", "curl -u bob:Zq26Kx7Lm9Pw3Rt5Vb8N example.test")
	wantAll(t, report, "exits with status 3", "\n    Verdict: runs\n")
	if strings.Contains(report, "Zq26") || strings.Contains(report, "\x1b") || len(e.lenses(e.lastShown().URI)) > 0 {
		t.Errorf("the report is\n%s", report)
	}
	e.execute(&report, "aglint.tryCall", ".env", "write_file")
	wantAll(t, report, "No hook fires for write_file")
	e.wantRefusal("is not a tool", "aglint.tryCall", "ls", "Bash")
	e.wantRefusal("give a command", "aglint.tryCall", " ")
}

func TestFailedProbeBecomesACaseThatPassesOnceTheHookIsFixed(t *testing.T) {
	e := startWithHooks(t, "always", nil, nil)
	e.checkAll()
	var report string
	e.request("workspace/executeCommand", e.lenses(hooksFile)[1], &report)
	wantAll(t, report, "invalid reply", "reply:\n    {}", "reproduce: aglint simulate")
	e.request("workspace/executeCommand", e.lenses(e.lastShown().URI)[0], nil)
	saved := e.lastShown().URI
	e.await(saved, "case-failed")
	e.writeFile(gateFile, goodGate)
	e.await(saved)
	e.awaitState("checked")
}

func TestCasesOfEveryKindAreListedAndRun(t *testing.T) {
	const more = "  - {name: greets, run: echo hullo, expect: {stdout: hello}}\n" +
		"  - {name: golden, output: out.txt, expect: {golden: want.txt}}\n" +
		"  - {name: lacks a program, run: no-such-program, expect: {exit: 0}}\n" +
		"  - {name: denies, event: PreToolUse, each: [{CommandLine: git push}, {CommandLine: ls}], expect: {decision: deny}}\n"
	e := startWithHooks(t, "always", nil, map[string]string{gateFile: denyingGate, casesFile: goodCases + more, "out.txt": "new\n", "want.txt": "old\n"})
	wantAll(t, e.checkAll().Label, "3 other cases not run")

	type result struct{ Case, Status, Expected, Actual string }
	var results []result
	e.execute(&results, "aglint.runCases", e.uri(casesFile), []string{"greets", "golden", "lacks a program", "denies"})
	want := []result{
		{"greets", "fail", "hello", "hullo"}, {"golden", "fail", "old\n", "new\n"}, {"lacks a program", "blocked", "", ""},
		{"denies", "pass", "", ""}, {"denies", "fail", "deny", "ask"},
	}
	if !slices.Equal(results, want) {
		t.Errorf("the results are %q", results)
	}
	var files []struct{ Cases []struct{ Results []result } }
	e.request("aglint/cases", nil, &files)
	if len(files[0].Cases) != 5 || !slices.Equal(files[0].Cases[1].Results, want[:1]) || e.status().Label != "Hooks: 3 failed, 1 not checked, 2 passed" {
		t.Errorf("the cases are %q, and the status is %+v", files, e.status())
	}
	e.want(casesFile, "case-failed", "case-failed", "case-blocked", "case-failed")
	e.writeFile("out.txt", "old\n")
	e.await(casesFile, "case-failed")
}

func TestWithdrawnRunOfCasesEnds(t *testing.T) {
	e := startWithHooks(t, "always", nil, map[string]string{gateFile: slowGate, casesFile: goodCases})
	id := e.send("workspace/executeCommand", object{"command": "aglint.runCases", "arguments": []any{e.uri(casesFile)}})
	e.sync()
	number, _ := id.Number()
	e.notify("$/cancelRequest", object{"id": number})
	e.wantError(id, "-32800")
}

func TestNewGuardIsCheckedAfterOneYes(t *testing.T) {
	root := startWithHooks(t, "never", nil, nil).path("empty")
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
	e := start(t, setup{root: root, capabilities: richEditor, answer: func(string) any { return object{"title": yes} }})
	if label := e.status().Label; label != "" {
		t.Errorf("an empty folder has the label %q", label)
	}
	e.execute(nil, "aglint.new", "guard", "no-push", "sh")
	if e.awaitState("checked"); e.lastShown().URI != e.uri(".agents/hooks/no-push.sh") {
		t.Errorf("the server sent %s", e.sent)
	}
	e.wantRefusal("already", "aglint.new", "guard", "no-push")
}

func TestRulePageIsADocumentWhereTheEditorCanFetchOne(t *testing.T) {
	const fetches = `{"workspace": {"textDocumentContent": {}}, "window": {"showDocument": {"support": true}}}`
	e := start(t, setup{capabilities: fetches})
	e.execute(nil, "aglint.explain", "json-syntax")
	var page struct{ Text string }
	e.request("workspace/textDocumentContent", object{"uri": e.lastShown().URI}, &page)
	wantAll(t, page.Text, "# json-syntax\n")
}

func TestOnlyFilesOfAntigravitysFormatsAreClaimed(t *testing.T) {
	files := map[string]string{"kit/plugin.json": `{"name": "kit"}`, "kit/hooks.json": goodHooks, "package.json": "{}", "web/hooks.json": `["useSeeds"]`}
	e := start(t, setup{files: files, capabilities: `{"experimental": {"aglintViews": true}}`})
	for _, name := range []string{"package.json", "web/hooks.json", "kit/hooks.json"} {
		e.open(name)
		e.sync()
		e.change(name, files[name]+"\n")
	}
	if e.sync(); len(e.got("aglint/claimed")) != 1 || !e.hasGot("aglint/claimed", e.uri("kit/hooks.json")) {
		t.Errorf("the claims are %q", e.got("aglint/claimed"))
	}
}
