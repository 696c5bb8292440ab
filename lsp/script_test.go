package lsp

import (
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
)

func TestAScriptIsCheckedAsItIsTyped(t *testing.T) {
	for name, c := range map[string]struct{ program, source string }{
		"gate.py":  {"python3", "import json, sys\nif 'é' in json.load(sys.stdin)['toolCall']['args']['Commandline']:\n    print('{\"decision\": \"deny\"}')\n"},
		"gate.ts":  {"node", "const e: any = JSON.parse(require('fs').readFileSync(0))\r\nif ('é' === e.toolCall.args.Commandline) console.log('{\"decision\": \"deny\"}')\r\n"},
		"gate.ps1": {"pwsh -File", "$e = $input | ConvertFrom-Json\nif ('é' -eq $e.toolCall.args.CommandLin) { '{\"decision\": \"deny\"}' }\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.program == "python3" {
				testenv.Program(t, "python3")
			}
			script, other := ".agents/"+name, "src/"+name
			hooks := `{"a": {"PreToolUse": [{"matcher": "run_command", "hooks": [{"command": "` + c.program + " " + name + `"}]}]}}`
			inBothEditors(t, map[string]string{hooksFile: hooks, script: "", other: ""}, func(t *testing.T, e *editor) {
				e.openWith(script, c.source)
				e.openWith(other, c.source)
				e.sync()
				e.want(script, "script-field-unknown")
				e.want(other)

				var list struct{ Items []completionItem }
				if e.request("textDocument/completion", e.at(other, "Command"), &list); len(list.Items) > 0 {
					t.Errorf("a program that is no hook gets %+v", list.Items)
				}
				if item := e.completion(script, "Command", "CommandLine"); !strings.HasPrefix(e.under(script, item.TextEdit.Range), "Command") {
					t.Errorf("the item is %+v", item)
				}
				e.accept(e.actions(script, "quickfix")[0])
				e.want(script)
				var got hover
				if e.request("textDocument/hover", e.at(script, "CommandLine"), &got); !strings.Contains(got.Contents.Value, "run_command") {
					t.Errorf("the hover is %+v", got)
				}
			})
		})
	}
}

func TestAFullStopStartsNoCompletionOutsideAScript(t *testing.T) {
	e := start(t, setup{files: map[string]string{hooksFile: goodHooks, gateFile: goodGate}})
	for typed, offers := range map[string]bool{`"`: true, ".": false} {
		params := e.at(hooksFile, "PreToolUse")
		params["context"] = object{"triggerKind": 2, "triggerCharacter": typed}
		var list struct{ Items []completionItem }
		if e.request("textDocument/completion", params, &list); (len(list.Items) > 0) != offers {
			t.Errorf("%s gives %+v", typed, list.Items)
		}
	}
}
