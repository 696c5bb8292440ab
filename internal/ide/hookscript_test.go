package ide_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/model"
)

const (
	inPython     = "import json, sys\nevent = json.load(sys.stdin)\n"
	inJavaScript = "const event = JSON.parse(require('fs').readFileSync(0, 'utf8'))\n"
	inPowerShell = "$event = [Console]::In.ReadToEnd() | ConvertFrom-Json\n"
)

// typeInScript opens the script of a guard on run_command, or with a name that starts with "stop", of a Stop hook.
func typeInScript(t *testing.T, name, typed string) (*model.File, int, ide.Context) {
	t.Helper()
	program := map[string]string{".sh": "sh", ".py": "python3", ".js": "node", ".ts": "node", ".ps1": "pwsh -File"}[filepath.Ext(name)]
	if program == "python3" {
		testenv.Program(t, program)
	}
	handler := `{"command": "` + program + " " + name + `"}`
	hooks := `{"a": {"PreToolUse": [{"matcher": "run_command", "hooks": [` + handler + `]}]}}`
	if strings.HasPrefix(name, "stop") {
		hooks = `{"a": {"Stop": [` + handler + `]}}`
	}
	d := newDesk(t)
	testenv.Write(t, d.dir, map[string]string{".agents/" + name: ""})
	d.typeIn(hooksFile, hooks)
	r, offset, ctx := d.typeIn(".agents/"+name, typed)
	ctx.Draft = func(text string) *model.File { return d.Draft(r.File.Path, text) }
	return r.File, offset, ctx
}

func TestCompletionInAScript(t *testing.T) {
	for _, c := range []struct{ name, typed, want, absent string }{
		{"a.py", inPython + `event["‸"]`, "toolCall", "executionNum"},
		{"stop.py", inPython + `event.get("‸`, "executionNum", "toolCall"},
		{"a.py", inPython + "def line(args):\n    return args.get('Com‸')\nline(event['toolCall']['args'])", "CommandLine", "Path"},
		{"a.py", inPython + `if event["toolCall"]["name"] == "‸"`, "run_command", "write_file"},
		{"a.py", inPython + `print(json.dumps({"decision": "‸"}))`, "force_ask", "continue"},
		{"a.py", inPython + `print(json.dumps({"decision": "deny", "‸"}))`, "reason", "decision"},
		{"a.py", inPython + "print(json.dumps({\r\n    \"‸\"\r\n}))", "decision", ""},
		{"a.js", inJavaScript + "event.‸", "toolCall", ""},
		{"a.js", inJavaScript + "const call = event?.toolCall\nif (call.args.‸", "CommandLine", ""},
		{"a.ts", inJavaScript + "const { toolCall: { ‸ } } = event as Payload", "args", ""},
		{"stop.js", inJavaScript + "console.log(JSON.stringify({ decision: '‸", "continue", "deny"},
		{"stop.js", inJavaScript + "console.log(JSON.stringify({ d‸ }))", "decision", ""},
		{"stop.js", inJavaScript + "if (event.terminationReason === '‸') {}", "NO_TOOL_CALL", ""},
		{"a.ps1", inPowerShell + "$event.toolCall.args.‸", "CommandLine", ""},
		{"a.ps1", inPowerShell + "if ($event.toolCall.name -eq '‸')", "run_command", ""},
		{"a.ps1", inPowerShell + "@{ decision = 'deny'; ‸ } | ConvertTo-Json", "reason", ""},
		{"a.sh", `line=$(jq -r '.toolCall.args.‸')`, "CommandLine", ""},
		{"a.sh", `line=$(jq -r '.‸`, "toolCall", ""},
		{"a.sh", `echo '{"decision": "‸"}'`, "deny", ""},
		{"a.sh", `echo '{"‸"}'`, "decision", ""},
		{"a.py", inPython + `settings = {}; settings["‸"]`, "", "toolCall"},
		{"a.js", inJavaScript + "// event.‸", "", "toolCall"},
		{"a.js", inJavaScript + "process.‸", "", "toolCall"},
	} {
		t.Run(c.typed[strings.LastIndexByte(c.typed, '\n')+1:], func(t *testing.T) {
			var labels []string
			for _, item := range ide.Complete(typeInScript(t, c.name, c.typed)) {
				labels = append(labels, item.Label)
			}
			if slices.Contains(labels, c.absent) || c.want != "" && !slices.Contains(labels, c.want) || c.want == "" && len(labels) > 0 {
				t.Errorf("got %q, want %q and not %q", labels, c.want, c.absent)
			}
		})
	}
}

func TestHoverInAScript(t *testing.T) {
	for _, c := range []struct{ name, typed, word, want string }{
		{"stop.py", inPython + `event["execu‸tionNum"]`, "executionNum", "Counts the stops"},
		{"a.js", inJavaScript + "event.toolCall.args.Command‸Line.trim()", "CommandLine", "An argument of run_command"},
		{"a.ps1", inPowerShell + "$event.‸ToolCall.name", "ToolCall", "The call"},
		{"a.sh", `echo '{"decision": "force_‸ask"}'`, "force_ask", "force_ask: "},
		{"a.js", inJavaScript + "const tool‸Call = 1", "toolCall", ""},
	} {
		t.Run(c.word, func(t *testing.T) {
			f, offset, ctx := typeInScript(t, c.name, c.typed)
			m, span, found := ide.Hover(f, offset, ctx)
			if found != (c.want != "") || span.In(f.Text) != c.word || !strings.Contains(m.Plain(), c.want) {
				t.Errorf("got %q on %q, want %q", m.Plain(), span.In(f.Text), c.want)
			}
		})
	}
}
