package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

func frames(bodies ...string) string {
	var out strings.Builder
	for _, body := range bodies {
		fmt.Fprintf(&out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return out.String()
}

const (
	initializeCall = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"rootUri":null,"workspaceFolders":null,"capabilities":{}}}`
	shutdownCall   = `{"jsonrpc":"2.0","id":"last","method":"shutdown"}`
	exitNote       = `{"jsonrpc":"2.0","method":"exit"}`
	symbolsCall    = `{"jsonrpc":"2.0","id":2,"method":"textDocument/documentSymbol","params":{"textDocument":{"uri":"untitled:1"}}}`
)

func TestConversations(t *testing.T) {
	for name, c := range map[string]struct{ input, reply, failure string }{
		"clean":                 {frames(initializeCall, shutdownCall, exitNote), `"id":"last","result":null`, ""},
		"input ends":            {frames(initializeCall, symbolsCall), `"id":2,"result":null`, ""},
		"exit alone":            {frames(initializeCall, exitNote), `"name":"aglsp"`, "exit without shutdown"},
		"before initialize":     {frames(symbolsCall), `"code":-32002`, ""},
		"after shutdown":        {frames(initializeCall, shutdownCall, symbolsCall, exitNote), `"code":-32600`, ""},
		"initialize twice":      {frames(initializeCall, initializeCall), `"code":-32600`, ""},
		"unknown request":       {frames(initializeCall, `{"jsonrpc":"2.0","id":2,"method":"$/new"}`), `"code":-32601`, ""},
		"unknown notification":  {frames(initializeCall, `{"jsonrpc":"2.0","method":"new/thing"}`, symbolsCall), `"id":2,"result"`, ""},
		"unasked response":      {frames(initializeCall, `{"jsonrpc":"2.0","id":9,"result":null}`, symbolsCall), `"id":2,"result"`, ""},
		"bad request params":    {frames(initializeCall, `{"jsonrpc":"2.0","id":2,"method":"textDocument/codeAction","params":7}`), `"code":-32602`, ""},
		"bad notification":      {frames(initializeCall, `{"jsonrpc":"2.0","method":"textDocument/didOpen","params":[]}`), "didOpen was ignored", ""},
		"not JSON":              {frames(initializeCall, `{"jsonrpc":`), `"code":-32700`, ""},
		"goes on after garbage": {frames(initializeCall, `[`, `{}`, symbolsCall), `"id":2,"result"`, ""},
		"no header":             {"hello\n\n", "", "invalid message header"},
		"cut off":               {frames(initializeCall)[:40], "", "unexpected EOF"},
	} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			err := Serve(t.Context(), strings.NewReader(c.input), &out)
			if (err == nil) != (c.failure == "") || !strings.Contains(errorText(err), c.failure) {
				t.Errorf("Serve returned %v, want %q", err, c.failure)
			}
			if !strings.Contains(out.String(), c.reply) {
				t.Errorf("the replies lack %s:\n%s", c.reply, &out)
			}
		})
	}
}

func TestServeEndsWithItsContextOrItsOutput(t *testing.T) {
	in, silent := io.Pipe()
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ctx, in, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("with an ended context, Serve returned %v", err)
	}

	closed, out := io.Pipe()
	closed.Close()
	if err := Serve(t.Context(), io.MultiReader(strings.NewReader(frames(initializeCall)), in), out); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("with a closed output, Serve returned %v", err)
	}
}

func withRule(run func(*lint.Pass)) session.Options {
	rule := &lint.Rule{Name: "test-rule", Severity: lint.Error, Kinds: model.AnyKind, Run: run}
	return session.Options{Rules: append([]*lint.Rule{rule}, rules.All()...)}
}

func TestCancelledRequestIsNotServed(t *testing.T) {
	busy := make(chan struct{})
	e := start(t, setup{options: withRule(func(*lint.Pass) { <-busy })})
	e.openWith(settingsFile, "version: 1\n")
	withdrawn, kept := e.send("textDocument/documentSymbol", e.about(settingsFile)), e.send("textDocument/documentSymbol", e.about(settingsFile))
	number, _ := withdrawn.Number()
	e.notify("$/cancelRequest", object{"id": number})
	e.notify("$/cancelRequest", object{"id": "unknown"}) // once this is written, the first has been read
	close(busy)
	e.wantError(withdrawn, "-32800")
	if r := e.response(kept); !strings.Contains(string(r.Result()), "version") {
		t.Errorf("the other request gave %s, %v", r.Result(), r.Err())
	}
}

func TestPanickingRuleIsLoggedOnceAndTheRestGoOn(t *testing.T) {
	e := start(t, setup{options: withRule(func(*lint.Pass) { panic("out of order") })})
	e.openWith(settingsFile, "fail-on: often\n")
	e.want(settingsFile, "field-value")
	e.change(settingsFile, "fail-on: note\n")
	e.want(settingsFile)
	if logs := e.got("window/logMessage"); len(logs) != 1 || !strings.Contains(logs[0], "rule test-rule crashed") {
		t.Errorf("the log is %q", logs)
	}
}

func TestServerEndsWithTheEditorsProcess(t *testing.T) {
	parent := exec.Command(os.Args[0], "-test.run=^$")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS == "linux" { // there it counts as ended even before it is waited for
		defer func() { _ = parent.Wait() }()
	} else {
		_ = parent.Wait()
	}
	living := start(t, setup{params: object{"processId": os.Getpid()}})
	e := connect(t, setup{})
	e.send("initialize", object{"processId": parent.Process.Pid, "capabilities": object{}})
	if err := <-e.ended; !errors.Is(err, errEditorEnded) {
		t.Errorf("the server ended with %v", err)
	}
	living.sync()
}

func TestEditorGetsOnlyWhatItDeclares(t *testing.T) {
	const renamesOnly = `{"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}}`
	var out bytes.Buffer
	initialize := strings.Replace(initializeCall, "{}", renamesOnly, 1)
	if err := Serve(t.Context(), strings.NewReader(frames(initialize)), &out); err != nil ||
		!strings.Contains(out.String(), `"renameProvider":true`) || !strings.Contains(out.String(), `"codeActionProvider":true`) {
		t.Errorf("Serve returned %v and %s", err, &out)
	}

	e := start(t, setup{files: map[string]string{hooksFile: misspeltHooks, gateFile: goodGate, ".agents/hooks/a.sh": ""}, capabilities: renamesOnly})
	for _, action := range e.actions(hooksFile) {
		if action.Edit != nil || action.Kind != "" {
			t.Errorf("%+v is no plain command", action)
		}
	}
	fix := e.actions(hooksFile)[0]
	if e.accept(fix); e.text(hooksFile) != goodHooks {
		t.Errorf("without applyEdit, the saved file became %q", e.text(hooksFile))
	}
	e.wantError(e.send("workspace/executeCommand", fix.Command), "finding is gone")

	var found []struct{ Kind int }
	e.request("textDocument/documentSymbol", e.about(hooksFile), &found)
	for _, part := range []string{"PreToolUse", "gate.sh"} {
		var list struct{ Items []struct{ Kind int } }
		e.request("textDocument/completion", e.at(hooksFile, part), &list)
		found = append(found, list.Items...)
	}
	if len(found) < 10 || slices.ContainsFunc(found, func(item struct{ Kind int }) bool { return item.Kind > 18 }) {
		t.Errorf("the kinds are %v", found)
	}
}
