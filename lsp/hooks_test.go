package lsp

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
	"github.com/aglint/aglint/internal/run/trust"
)

const (
	emptyGate = "#!/bin/sh\ncat >/dev/null\necho '{}'\n"
	slowGate  = "#!/bin/sh\nsleep 600\n"
	emptyRule = "contract-decision-missing"

	question = "window/showMessageRequest"
)

// startWithHooks starts a rich editor on a workspace whose gate denies every call. Its user chooses one action, or none.
func startWithHooks(t *testing.T, mode, choice any, more map[string]string) *editor {
	t.Helper()
	ownUserFolders(t)
	files := map[string]string{hooksFile: goodHooks, gateFile: emptyGate}
	maps.Copy(files, more)
	root := testenv.Dir(t, files)
	sandboxtest.Require(t)
	return start(t, setup{root: root, capabilities: richEditor, settings: object{"runHooks": mode}, answer: func(method string) any {
		if method == question && choice != nil {
			return object{"title": choice}
		}
		return nil
	}})
}

func (e *editor) states() []string {
	var states []string
	for _, params := range e.got("aglint/status") {
		var s status
		e.unmarshal([]byte(params), &s)
		states = append(states, s.State)
	}
	return states
}

func (e *editor) awaitState(state string) {
	e.t.Helper()
	e.sync()
	e.until("status "+state, func() bool {
		states := e.states()
		return len(states) > 0 && states[len(states)-1] == state
	})
}

func (e *editor) runs() int { return len(e.got("window/workDoneProgress/create")) }

// settle returns when the server's own watch has reported all that was written so far.
func (e *editor) settle() {
	e.t.Helper()
	const marker = "marker/.aglint.yaml"
	if len(e.codes(marker)) == 0 {
		e.writeFile(marker, "fail-on: often\n")
		e.await(marker, "field-value")
	} else {
		e.writeFile(marker, "")
		e.await(marker)
	}
	e.sync()
}

func (e *editor) lenses(name string) (commands []commandCall) {
	e.t.Helper()
	var lenses []struct{ Command commandCall }
	e.request("textDocument/codeLens", e.about(name), &lenses)
	for _, lens := range lenses {
		commands = append(commands, lens.Command)
	}
	return commands
}

func TestSaveRunsTheChecksOnceAndAnEditRetiresThem(t *testing.T) {
	e := startWithHooks(t, "always", nil, nil)
	e.open(hooksFile)
	e.open(gateFile)
	if e.settle(); e.runs() > 0 {
		t.Fatal("opening files ran hooks")
	}

	e.save(gateFile)
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(gateFile), "type": 2}}})
	e.awaitState("failed")
	e.want(hooksFile, emptyRule)
	if message := e.diagnostics(hooksFile)[0].Message; !strings.Contains(message, "\nreproduce: aglint simulate") {
		t.Errorf("the message is %q", message)
	}
	if e.settle(); e.runs() != 1 || !strings.Contains(e.under(hooksFile, e.diagnostics(hooksFile)[0].Range), "sh gate.sh") {
		t.Errorf("after %d runs, the diagnostics are %+v", e.runs(), e.diagnostics(hooksFile))
	}

	e.change(gateFile, goodGate)
	e.want(hooksFile)
	if !slices.Equal(e.states(), []string{"failed", "running", "failed", "idle"}) {
		t.Errorf("the states were %q", e.states())
	}
	e.save(gateFile)
	e.awaitState("checked")
	e.change(hooksFile, goodHooks+"\n")
	if e.sync(); e.status().State != "idle" {
		t.Errorf("the states were %q", e.states())
	}
	if !e.hasGot("$/progress", `"kind":"begin"`) || !e.hasGot("$/progress", `"kind":"end"`) || !e.hasGot("window/logMessage", "isolation") {
		t.Errorf("the server sent %s", e.sent)
	}
}

func TestEditRightAfterASaveLeavesNoResult(t *testing.T) {
	e := startWithHooks(t, "always", nil, nil)
	e.open(gateFile)
	e.save(gateFile)
	e.change(gateFile, goodGate)
	e.awaitState("idle")
	e.want(hooksFile)
}

func TestDeletingTheHooksEndsTheirFailure(t *testing.T) {
	e := startWithHooks(t, "always", nil, nil)
	e.save(gateFile)
	e.awaitState("failed")
	e.must(os.Remove(e.path(hooksFile)))
	e.awaitState("idle")
	e.want(hooksFile)
}

func TestAgentsChangesRunTheChecks(t *testing.T) {
	e := startWithHooks(t, "always", nil, map[string]string{gateFile: goodGate, ".agents/other.sh": emptyGate})
	e.open(hooksFile)
	e.writeFile(gateFile, emptyGate)
	e.await(hooksFile, emptyRule)
	e.writeFile(gateFile, goodGate)
	e.await(hooksFile)

	rewritten := strings.Replace(goodHooks, "gate.sh", "other.sh", 1)
	e.writeFile(hooksFile, rewritten)
	e.settle()
	e.change(hooksFile, rewritten) // the editor loads it
	e.await(hooksFile, emptyRule)
}

func TestNewerSaveCancelsARun(t *testing.T) {
	e := startWithHooks(t, "always", nil, map[string]string{gateFile: slowGate})
	e.open(gateFile)
	e.request("workspace/executeCommand", object{"command": "aglint.runChecks"}, nil)
	e.awaitState("running")
	e.change(gateFile, emptyGate)
	e.save(gateFile)
	e.awaitState("failed")
	if e.want(hooksFile, emptyRule); !e.hasGot("$/progress", "cancelled") {
		t.Errorf("the progress was %q", e.got("$/progress"))
	}
}

func TestRunEndsWhenCancelledOrTurnedOffOrShutDown(t *testing.T) {
	e := startWithHooks(t, "always", nil, map[string]string{gateFile: slowGate})
	e.save(gateFile)
	e.awaitState("running")
	e.notify("window/workDoneProgress/cancel", object{"token": "aglint-1"})
	e.awaitState("idle")

	e.save(gateFile)
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"aglint": object{"runHooks": "never"}}})
	e.awaitState("off")

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"runHooks": "always"}})
	e.save(gateFile)
	e.awaitState("running")
	e.request("shutdown", nil, nil)
	e.notify("exit", nil)
	if err := <-e.ended; err != nil || len(e.codes(hooksFile)) > 0 {
		t.Errorf("the server ended with %v and %q", err, e.codes(hooksFile))
	}
}

func TestYesIsStoredAndRevokingTakesEffect(t *testing.T) {
	e := startWithHooks(t, nil, yes, nil)
	e.awaitState("untrusted")
	e.save(gateFile)
	e.await(hooksFile, emptyRule)
	if _, trusted, err := trust.Revoke(e.root); !trusted || err != nil {
		t.Fatalf("the record gave %v, %v", trusted, err)
	}
	e.save(gateFile)
	if e.want(hooksFile); e.runs() != 1 || len(e.got(question)) != 1 {
		t.Errorf("the server sent %s", e.sent)
	}
}

func TestNothingRunsWithoutAYes(t *testing.T) {
	for _, choice := range []any{nil, no, "yes"} {
		e := startWithHooks(t, "ask", choice, map[string]string{"notes/todo.txt": ""})
		e.save("notes/todo.txt")
		e.writeFile(gateFile, emptyGate+"\n")
		if e.settle(); len(e.got(question)) > 0 {
			t.Error("the user was asked before any save that would run a hook")
		}
		for range 3 {
			e.save(gateFile)
			e.sync()
		}
		if len(e.got(question)) != 1 {
			t.Errorf("three saves asked %d times", len(e.got(question)))
		}
		e.request("workspace/executeCommand", e.lenses(hooksFile)[0], nil)
		e.awaitState("untrusted")
		if _, trusted, _ := trust.Lookup(e.root); trusted || e.runs() > 0 || len(e.got(question)) != 2 {
			t.Errorf("with the answer %v, trust is %v and the server sent %s", choice, trusted, e.sent)
		}
	}
}

func TestTrustCoversExactlyOneFolder(t *testing.T) {
	e := startWithHooks(t, "ask", nil, map[string]string{"inner/" + hooksFile: goodHooks, "inner/" + gateFile: emptyGate})
	_, err := trust.Grant(e.root, false)
	e.must(err)
	e.request("workspace/executeCommand", object{"command": "aglint.runChecks", "arguments": []any{}}, nil)
	e.awaitState("failed")
	e.want(hooksFile, emptyRule)
	if e.want("inner/" + hooksFile); e.runs() != 1 || !e.hasGot(question, "inner") {
		t.Errorf("the server sent %s", e.sent)
	}
}

func TestNeverAndBadSettingsRunNothingEvenWithTrust(t *testing.T) {
	for mode, warnings := range map[any]int{"never": 0, "sometimes": 1, true: 1} {
		e := startWithHooks(t, mode, yes, nil)
		_, err := trust.Grant(e.root, false)
		e.must(err)
		e.save(gateFile)
		e.wantError(e.send("workspace/executeCommand", object{"command": "aglint.runChecks"}), "never")
		if e.awaitState("off"); e.runs() > 0 || len(e.lenses(hooksFile)) > 0 || len(e.got("window/showMessage")) != warnings {
			t.Errorf("with %v, the server sent %s", mode, e.sent)
		}
	}
}

func TestMinimalEditorGetsOnlyDiagnosticsAndALog(t *testing.T) {
	root := startWithHooks(t, "never", nil, nil).root
	e := start(t, setup{root: root, settings: object{"runHooks": "always", "runhook": 1}})
	e.save(gateFile)
	e.await(hooksFile, emptyRule)
	e.until("log", func() bool { return len(e.got("window/logMessage")) > 0 })
	if len(e.sent) != 2 || !e.hasGot("window/showMessage", "runhook") {
		t.Errorf("the server sent %s", e.sent)
	}
}

func TestLensesRunOneThingAndShowItsLastResult(t *testing.T) {
	two := strings.Replace(goodHooks, "]}]}}", `]}], "Stop": [{"command": "cat >/dev/null"}]}, "off": {"enabled": false, "Stop": [{"command": "true"}]}}`, 1)
	e := startWithHooks(t, "always", nil, map[string]string{hooksFile: two, gateFile: goodGate, casesFile: goodCases})
	for _, name := range []string{casesFile, hooksFile} {
		before := e.lenses(name)
		e.request("workspace/executeCommand", before[0], nil)
		e.awaitState("incomplete")
		after := e.lenses(name)
		if want := map[string]string{casesFile: "pass", hooksFile: " ask)"}[name]; strings.Contains(before[0].Title, "(") || !strings.Contains(after[0].Title, want) {
			t.Errorf("the lens was %q, and is %q", before[0].Title, after[0].Title)
		}
	}
	if lenses := e.lenses(hooksFile); len(lenses) != 3 || lenses[1].Title != "Run checks" || lenses[2].Title != "Show probes" || len(e.got("workspace/codeLens/refresh")) == 0 {
		t.Errorf("the lenses are %+v", lenses)
	}
}

func TestCreatedScriptsPassTheContractChecks(t *testing.T) {
	// A letter stands for a script. Languages differ only around the reply, so the shell alone meets every event.
	const (
		everyEvent = `{"each": {"SessionStart": <a>, "PreInvocation": <b>, "PreToolUse": [{"matcher": "run_command", "hooks": <c>}],
			"PostToolUse": [{"matcher": "run_command", "hooks": <d>}], "PostInvocation": <e>, "Stop": <f>},
			"shared": {"SessionStart": <g>, "Stop": <g>}}`
		twoEvents = `{"each": {"Stop": <a>}, "shared": {"SessionStart": <b>, "Stop": <b>}}`
	)
	for _, c := range []struct{ program, extension, hooks string }{
		{"sh", ".sh", everyEvent}, {"python3", "", twoEvents}, {"node", ".mjs", twoEvents},
	} {
		t.Run(c.program, func(t *testing.T) {
			testenv.Program(t, c.program)
			hooks := strings.NewReplacer("<", `[{"command": "`+c.program+" ./", ">", c.extension+`"}]`).Replace(c.hooks)
			e := startWithHooks(t, "never", nil, map[string]string{hooksFile: hooks})
			for e.hasAction(hooksFile, "Create") {
				e.accept(e.action(hooksFile, "Create"))
			}
			e.settle()
			e.notify("workspace/didChangeConfiguration", object{"settings": object{"runHooks": "always"}})
			e.request("workspace/executeCommand", object{"command": "aglint.runChecks"}, nil)
			e.until("end of the run", func() bool { return e.hasGot("$/progress", `"kind":"end"`) })
			e.want(hooksFile)
			lenses := slices.DeleteFunc(e.lenses(hooksFile), func(l commandCall) bool { return l.Command != runChecksCommand })
			if len(lenses) != strings.Count(c.hooks, "<") || slices.ContainsFunc(lenses, func(l commandCall) bool { return !strings.Contains(l.Title, "probe") }) {
				t.Errorf("not every handler was run: %+v", lenses)
			}
		})
	}
}
