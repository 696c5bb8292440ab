package lsp

import (
	"errors"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/scheduler"
)

const denyingGate = "#!/bin/sh\ncase $(cat) in\n*'git push'*) echo '{\"decision\": \"deny\", \"reason\": \"[x](command:quit) <b>\"}' ;;\n*) echo '{\"decision\": \"ask\"}' ;;\nesac\n"

func (e *editor) execute(result any, name string, arguments ...any) {
	e.t.Helper()
	e.request("workspace/executeCommand", object{"command": name, "arguments": arguments}, result)
}

func (e *editor) wantRefusal(why, name string, arguments ...any) {
	e.t.Helper()
	e.wantError(e.send("workspace/executeCommand", object{"command": name, "arguments": arguments}), why)
}

type shownStatus struct {
	State, Label, Message string
	Problems              []struct {
		Name, Cause string
		Location    location
	}
}

// checkAll runs the checks, and returns the status that they leave.
func (e *editor) checkAll() shownStatus {
	e.t.Helper()
	e.execute(nil, "aglint.runChecks")
	e.until("end of the run", func() bool { return e.status().State != "running" })
	return e.status()
}

func (e *editor) status() (s shownStatus) {
	all := e.got("aglint/status")
	e.unmarshal([]byte(all[len(all)-1]), &s)
	return s
}

func TestRunThatCheckedNothingIsNoSuccess(t *testing.T) {
	cause := errors.New("this system has no sandbox")
	for state, got := range map[string]status{
		"no-sandbox": shortfallOf(&scheduler.Report{NotRun: cause}, nil),
		"failed":     shortfallOf(nil, cause),
		"incomplete": shortfallOf(&scheduler.Report{Skipped: []string{cause.Error()}}, nil),
	} {
		if got.State != state || !strings.Contains(got.Message, cause.Error()) {
			t.Errorf("the status is %+v, want %s with its cause", got, state)
		}
	}
}

func TestStatusCountsProblemsAndLeadsToTheirCause(t *testing.T) {
	for name, c := range map[string]struct{ file, content, label, place string }{
		"missing script":   {hooksFile, strings.Replace(goodHooks, "gate.sh", "gaet.sh", 1), "Hooks: 1 failed", "gaet.sh"},
		"misspelt program": {gateFile, "#!/bin/sh\njqq . || true\n", "Hooks: 1 failed", ""},
		"absent program":   {gateFile, "#!/bin/sh\nno-such-program\n", "Hooks: 1 not checked", "gate.sh"},
		"wrong decision":   {gateFile, strings.Replace(goodGate, "ask", "denny", 1), "Hooks: 1 failed", "denny"},
		"discarded file":   {hooksFile, strings.Replace(goodHooks, "]}]}}", "]}]},}", 1), "Hooks: 1 failed", ","},
	} {
		t.Run(name, func(t *testing.T) {
			e := startWithHooks(t, "always", nil, map[string]string{gateFile: goodGate, c.file: c.content})
			got := e.checkAll()
			if got.Label != c.label || len(got.Problems) != 1 || !strings.Contains(e.under(got.Problems[0].Location.URI, got.Problems[0].Location.Range), c.place) {
				t.Errorf("the status is %+v", got)
			}
			if told := e.hasGot("window/showMessage", "until this is fixed"); told != (name == "discarded file") {
				t.Errorf("the messages are %q", e.got("window/showMessage"))
			}
		})
	}
}

func TestUnsavedTextNeverGetsTheTick(t *testing.T) {
	for _, name := range []string{gateFile, hooksFile} {
		e := startWithHooks(t, "always", nil, map[string]string{gateFile: goodGate, casesFile: goodCases})
		e.openWith(name, e.text(name)+"\n")
		if got := e.checkAll(); got.State == "checked" || !e.hasGot("window/showMessage", "save "+name+" first") || e.lenses(casesFile)[0].Title != "Run case" {
			t.Errorf("with %s unsaved, the status is %+v, and the messages are %q", name, got, e.got("window/showMessage"))
		}
		e.wantRefusal("save "+name, "aglint.tryCall", "ls")
		e.wantRefusal("save "+name, "aglint.runCases", e.uri(casesFile))
		e.save(name)
		e.awaitState("checked")
	}
}

func TestUnansweredQuestionIsAskedAgain(t *testing.T) {
	e := startWithHooks(t, "ask", yes, map[string]string{gateFile: goodGate})
	e.save(gateFile)
	for message := range e.inbox { // the editor hides the question, and never answers it
		if call, ok := message.(*jsonrpc2.Call); ok && call.Method() == question {
			break
		}
	}
	e.execute(nil, "aglint.runChecks")
	e.awaitState("checked")
	e.execute(nil, "aglint.revokeTrust")
	if e.awaitState("untrusted"); !e.hasGot("window/showMessage", "no longer trusts") {
		t.Errorf("the server sent %s", e.sent)
	}
}

func TestTrustGatesEveryWayToRunSomething(t *testing.T) {
	for mode, why := range map[string]string{"ask": "not trusted", "never": "never"} {
		e := startWithHooks(t, mode, no, map[string]string{casesFile: goodCases})
		e.wantRefusal(why, "aglint.tryCall", "ls")
		e.wantRefusal(why, "aglint.runCases", e.uri(casesFile))
		e.wantRefusal(why, "aglint.askTrust")
		if e.execute(nil, "aglint.new", "guard", "second", "sh"); e.runs() > 0 {
			t.Errorf("with %s, the server sent %s", mode, e.sent)
		}
	}
}

func TestCrashIsMarkedOnTheScriptsLineUntilThatChanges(t *testing.T) {
	const script, content = ".agents/gate.py", "import sys\nsys.stdin.read()\nlimit = int('ten')\n"
	testenv.Program(t, "python3")
	e := startWithHooks(t, "always", nil, map[string]string{hooksFile: strings.Replace(goodHooks, "sh gate.sh", "python3 gate.py", 1), script: content})
	e.open(script)
	place := e.checkAll().Problems[0].Location
	e.want(script, "contract-crash")
	if at := e.diagnostics(script)[0].Range; e.under(script, at) != "limit = int('ten')" || place != (location{e.uri(script), at}) {
		t.Errorf("the mark is at %v, and the status leads to %v", at, place)
	}
	if lenses := e.lenses(script); len(lenses) != 2 || !strings.Contains(lenses[0].Title, `"guard" on PreToolUse (`) {
		t.Errorf("the lenses are %+v", lenses)
	}
	e.change(script, "\n"+content)
	e.want(script)

	e.change(script, "import json, sys\nprint(json.load(sys.stdin)['toolCall']['args']['commandLine'], file=sys.stderr)\n")
	e.save(script)
	if place = e.checkAll().Problems[0].Location; e.under(place.URI, place.Range) != "commandLine" {
		t.Errorf("the status leads to %v", place)
	}
	e.want(script, "script-field-unknown") // reading found the same fault
}

func TestUsersTextIsNoLinkInAMessage(t *testing.T) {
	e := start(t, setup{capabilities: richEditor})
	e.wantRefusal("[run] (command:quit)", "aglint.new", "skill", "[run](command:quit)")
}
