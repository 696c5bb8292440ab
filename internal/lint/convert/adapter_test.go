package convert

import (
	"cmp"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/foreign"
)

const (
	push   = `{"toolCall": {"name": "run_command", "args": {"CommandLine": "make && git push"}}}`
	denied = `{"decision": "deny", "reason": "no"}`
	refuse = "echo no >&2; exit 2"
)

func says(reply string) string { return "echo '" + reply + "'" }

// refuseIf refuses only if the script's input holds some text.
func refuseIf(input string) string { return "grep -qF '" + input + "' || exit 0; " + refuse }

var adapterCases = []struct{ name, from, event, matcher, keys, command, payload, want string }{
	{name: "exit 2 refuses", command: refuseIf(`"tool_input":{"command":"make && git push"}`), want: denied},
	{name: "a crash lets the call go on", command: "exit 1"},
	{name: "so does a timeout", keys: `"timeout": 1,`, command: "exec sleep 20"},
	{name: "an empty reply is silence", command: says(`{}`)},
	{name: "so is a decision in the wrong place", command: says(`{"hookSpecificOutput": {"decision": "block", "updatedInput": "ls"}}`)},
	{name: "and values of the wrong type", command: says(`{"hookSpecificOutput": "deny", "decision": {}}`)},
	{name: "folder and variable", command: `test -d .agents -a -d "$CLAUDE_PROJECT_DIR/.agents" && { ` + refuse + "; }", want: denied},
	{name: "allow skips the prompt", command: says(`{"hookSpecificOutput": {"permissionDecision": "allow"}}`), want: `{"decision": "auto_approve"}`},
	{name: "ask", command: says(`{"hookSpecificOutput": {"permissionDecision": "ask", "permissionDecisionReason": "hm"}}`), want: `{"decision": "force_ask", "reason": "hm"}`},
	{name: "changed input", command: says(`{"hookSpecificOutput": {"updatedInput": {"command": "ls"}}}`), want: `{"decision": "allow", "overwrite": {"CommandLine": "ls"}}`},
	{name: "if holds", keys: `"if": "Bash(git push *)",`, command: refuse, want: denied},
	{name: "if fails", keys: `"if": "Bash(git pu *)",`, command: refuse},
	{name: "async has no say", keys: `"async": true,`, command: refuse},
	{name: "one MCP tool", matcher: "mcp__my_db__drop", command: refuse, payload: `{"toolCall": {"name": "mcp_my_db_drop", "args": {}}}`, want: denied},
	{name: "another MCP tool", matcher: "mcp__db__drop", command: refuse, payload: `{"toolCall": {"name": "call_mcp_tool", "args": {"ServerName": "db", "ToolName": "read"}}}`},
	{
		name: "every chunk of an edit", matcher: "Edit", command: refuseIf(`"new_string":"a\nb"`), want: denied,
		payload: `{"toolCall": {"name": "multi_replace_file_content", "args": {"ReplacementChunks": [{"ReplacementContent": "a"}, {"ReplacementContent": "b"}]}}}`,
	},
	{name: "text is context", event: "SessionStart", command: "echo hi", want: `{"injectSteps": [{"systemMessage": {"systemMessage": "hi"}}]}`},
	{
		name: "a refused prompt", event: "UserPromptSubmit", command: refuseIf(`"prompt":"café"`), payload: `{"invocationNum": 0, "lastUserInput": "café"}`,
		want: `{"terminationBehavior": "terminate", "injectSteps": [{"errorMessage": {"userMessage": "no"}}]}`,
	},
	{name: "once for a prompt", event: "UserPromptSubmit", command: refuse, payload: `{"invocationNum": 1, "lastUserInput": "x"}`},
	{name: "keep working", event: "Stop", command: says(`{"decision": "block", "reason": "no"}`), want: `{"decision": "continue", "reason": "no"}`},
	{name: "nothing to say after a tool", event: "PostToolUse", command: refuse},
	{name: "Cursor denies", from: "cursor", event: "beforeShellExecution", matcher: "git", command: says(`{"permission": "deny", "agent_message": "no"}`), want: denied},
	{name: "Cursor's allow grants nothing", from: "cursor", event: "preToolUse", command: says(`{"permission": "allow"}`)},
	{name: "failClosed", from: "cursor", event: "preToolUse", keys: `"failClosed": true,`, command: "echo no >&2; exit 1", want: denied},
	{name: "loop_limit", from: "cursor", event: "stop", keys: `"loop_limit": 1,`, command: says(`{"followup_message": "no"}`), payload: `{"executionNum": 1}`},
	{name: "Gemini's names", from: "gemini", event: "BeforeTool", matcher: "shell", command: refuseIf(`"tool_name":"run_shell_command"`), want: denied},
	{name: "Gemini blocks", from: "gemini", event: "BeforeTool", command: says(`{"decision": "block", "reason": "no"}`), want: denied},
}

func TestBothAdaptersTranslate(t *testing.T) {
	testenv.Shell(t)
	for _, adapter := range []Adapter{Python, Node} {
		for _, c := range adapterCases {
			t.Run(adapter.Program+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				program := testenv.Program(t, adapter.Program)
				handler := tree.ParseJSON("{" + c.keys + `"command": ` + tree.QuoteJSON(c.command) + "}").Root
				h, err := NewHook(foreign.Named(cmp.Or(c.from, "claude")), cmp.Or(c.event, "PreToolUse"), c.matcher, handler)
				if err != nil {
					t.Fatal(err)
				}
				table := NewTable()
				table.Hooks["h"] = &h.Entry
				saved, _ := json.Marshal(table)
				dir := testenv.Dir(t, map[string]string{".agents/" + adapter.Path: adapter.Source(), ".agents/" + TablePath: string(saved)})
				cmd := exec.Command(program, strings.Fields(adapter.Command(h.Ours, "h"))[1:]...)
				var stderr strings.Builder
				cmd.Dir, cmd.Stdin, cmd.Stderr = filepath.Join(dir, ".agents"), strings.NewReader(cmp.Or(c.payload, push)), &stderr
				out, err := cmd.Output()
				if diff := gocmp.Diff(tree.ParseJSON(c.want).Root.Value(), tree.ParseJSON(string(out)).Root.Value()); err != nil || diff != "" {
					t.Errorf("%v %s\n%s", err, &stderr, diff)
				}
			})
		}
	}
}

func TestAnIfMustBeOneRule(t *testing.T) {
	for rule, isOne := range map[string]bool{
		"Bash(echo $(date) *)":             true,
		"Edit(app/(admin)/*.ts)":           true,
		"Edit(*.ts)|Write(*.ts)":           false,
		"Bash(*)|Edit(*)":                  false,
		"Bash(git push *), Bash(git rm *)": false,
	} {
		handler := tree.ParseJSON(`{"command": "./guard", "if": ` + tree.QuoteJSON(rule) + "}").Root
		if _, err := NewHook(foreign.Claude, "PreToolUse", "", handler); (err == nil) != isOne {
			t.Errorf("%s: got error %v", rule, err)
		}
	}
}

func TestEveryListedNameHasACounterpart(t *testing.T) {
	for _, p := range foreign.Products {
		for _, event := range p.Events {
			if ours, _ := event.Ours(); ours == nil {
				t.Errorf("%s: the event %s has none", p.Name, event.Name)
			}
		}
		for _, tool := range p.Tools {
			if matcher, err := Tools(p, "^"+tool+"$"); matcher == "" || err != nil || lostTools(p, tool+"|unheard_of") == nil {
				t.Errorf("%s: the tool %s gives %q, %v", p.Name, tool, matcher, err)
			}
		}
	}
}
