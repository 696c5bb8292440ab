package transcript

import (
	"strings"
	"testing"
)

func TestIsTool(t *testing.T) {
	for pair, want := range map[string]bool{
		"read_file view_file": true, "view_file read_file": true, "Bash run_command": true, "run_command Bash": true,
		"multi_replace_file_content edit_file": true, "Grep grep_search": true, "mcp__a__b call_mcp_tool": true, "teleport teleport": true,
		"write_file edit_file": false, "list_dir grep_search": false, "mcp__a__b mcp__a__c": false, "teleport levitate": false,
	} {
		recorded, wanted, _ := strings.Cut(pair, " ")
		if got := (&Call{Tool: recorded}).IsTool(wanted); got != want {
			t.Errorf("%s: got %v", pair, got)
		}
	}
}

func TestArgUnderAnotherGenerationsName(t *testing.T) {
	call := readLog(t, plan(1, use("write_file", "Path", "a"))).Main.Calls[0]
	for name, want := range map[string]bool{"Path": true, "TargetFile": true, "AbsolutePath": false, "Content": false} {
		if value, ok := call.Arg(name); ok != want || ok && value.Value != "a" {
			t.Errorf("%s: got %q, %v", name, value.Value, ok)
		}
	}
}

func TestACallIsShownSafely(t *testing.T) {
	call := readLog(t, plan(4, command("API_TOKEN=abcd1234 make\x1b[2J\n"))).Main.Calls[0]
	if got, want := call.Place()+": "+call.String(), `step 4 (log.jsonl:1): run_command "API_TOKEN=******** make\x1b[2J\n"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
