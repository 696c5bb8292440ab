package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aglint/aglint/internal/base/testenv"
)

const brokenHooks = `{"gate": {"Stop": [{"command": "true"},]}}`

// runStopHook returns the reply's text and the log. The command must succeed, whatever its input.
func runStopHook(t *testing.T, payload string) (reply, log string) {
	t.Helper()
	var stdout, stderr strings.Builder
	a := &app{stdin: strings.NewReader(payload), stdout: &stdout, stderr: &stderr}
	if err := a.run([]string{"hook"}); err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return stdout.String(), stderr.String()
}

func stopWith(fields string, workspaces ...string) string {
	paths, _ := json.Marshal(workspaces) // strings always encode
	return fmt.Sprintf(`{"conversationId": "c", %s "workspacePaths": %s}`, fields, paths)
}

func decodeStop(t *testing.T, reply string) stopReply {
	t.Helper()
	var got stopReply
	decoder := json.NewDecoder(strings.NewReader(reply))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&got); err != nil {
		t.Fatalf("%q: %v", reply, err)
	}
	return got
}

func TestHookSendsTheAgentBackWithErrors(t *testing.T) {
	first := testenv.Dir(t, map[string]string{"sub/.agents/hooks.json": brokenHooks})
	second := testenv.Dir(t, map[string]string{".agents/hooks.json": brokenHooks})
	fields := `"hookEventName": "Stop", "executionNum": 0, "terminationReason": "NO_TOOL_CALL",`
	reply, log := runStopHook(t, stopWith(fields, filepath.Join(first, "absent"), first, filepath.Join(first, "sub"), second))
	got := decodeStop(t, reply)
	for _, want := range []string{"found 2 errors", filepath.ToSlash(first) + "/sub/.agents/hooks.json:1:39: ", filepath.ToSlash(second), "help: "} {
		if got.Decision != "continue" || !strings.Contains(got.Reason, want) {
			t.Errorf("want %q in %+v", want, got)
		}
	}
	if !strings.Contains(log, "absent") {
		t.Errorf("the missing workspace was not logged: %q", log)
	}
}

func TestHookBoundsItsList(t *testing.T) {
	files := map[string]string{}
	for i := range maxErrorsForAgent + 3 {
		files[fmt.Sprintf("p%d/.agents/hooks.json", i)] = brokenHooks
	}
	reply, _ := runStopHook(t, stopWith("", testenv.Dir(t, files)))
	if reason := decodeStop(t, reply).Reason; strings.Count(reason, "hooks.json:1:") != maxErrorsForAgent || !strings.Contains(reason, "and 3 more") {
		t.Errorf("got %s", reason)
	}
}

func TestHookLetsTheAgentStop(t *testing.T) {
	broken := testenv.Dir(t, map[string]string{".agents/hooks.json": brokenHooks})
	withSettings := func(settings string) string {
		return testenv.Dir(t, map[string]string{".agents/hooks.json": brokenHooks, ".aglint.yaml": settings})
	}
	warned := testenv.Dir(t, map[string]string{".agents/hooks.json": `{"gate": {"Stop": [{"command": "true", "colour": "red"}]}}`})
	for name, c := range map[string]struct{ payload, log string }{
		"second stop":  {stopWith(`"executionNum": 1,`, broken), ""},
		"cancelled":    {stopWith(`"terminationReason": "USER_CANCELED",`, broken), ""},
		"over budget":  {stopWith(`"terminationReason": "MAX_TOKEN_BUDGET_EXCEEDED",`, broken), ""},
		"no error":     {stopWith("", warned), ""},
		"excluded":     {stopWith("", withSettings("version: 1\nexclude: ['.agents/**']\n")), ""},
		"no workspace": {`{"workspacePaths": []}`, ""},
		"bad settings": {stopWith("", withSettings("version: 1\nexclud: []\n")), "exclud"},
		"empty":        {"", "cannot read the payload"},
		"not JSON":     {"{oops", "cannot read the payload"},
		"wrong type":   {stopWith(`"executionNum": "one",`, broken), "cannot read the payload"},
	} {
		reply, log := runStopHook(t, c.payload)
		if got := decodeStop(t, reply); got != (stopReply{Decision: "stop"}) || !strings.Contains(log, c.log) || (log == "") != (c.log == "") {
			t.Errorf("%s: got %+v, and logged %q", name, got, log)
		}
	}
}

func TestHookIsSilentOnOtherEvents(t *testing.T) {
	for _, fields := range []string{`"hookEventName": "PreInvocation",`, `"toolCall": {"name": "run_command"},`} {
		if reply, log := runStopHook(t, stopWith(fields)); reply != "" || !strings.Contains(log, "not a Stop event") {
			t.Errorf("%s: replied %q, and logged %q", fields, reply, log)
		}
	}
}

func TestHookGivesUpOnInputThatNeverComes(t *testing.T) {
	input, writer := io.Pipe()
	defer writer.Close()
	var stdout strings.Builder
	a := &app{stdin: input, stdout: &stdout, stderr: io.Discard}
	if err := a.answerStop(t.Context(), loadFlags{}, time.Millisecond); err != nil || decodeStop(t, stdout.String()).Decision != "stop" {
		t.Errorf("got %s, %v", stdout.String(), err)
	}
}

func TestInstalledPluginPassesOurChecks(t *testing.T) {
	workspace := testenv.Dir(t, nil)
	if err := os.CopyFS(filepath.Join(workspace, ".agents", "plugins", "aglint"), os.DirFS("../../editors/antigravity")); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	a := &app{stdout: &out, stderr: &out}
	if err := a.run([]string{"check", workspace}); err != nil || !strings.Contains(out.String(), "Checked 2 files: no findings") {
		t.Errorf("%v\n%s", err, out.String())
	}
}
