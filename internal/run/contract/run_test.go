package contract

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/run/transcript"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestPayloadsFollowTheVersion(t *testing.T) {
	f := loadOne(t, antigravity.PreToolUse, "", "cat >&2", nil)
	for version, want := range map[antigravity.Version]string{
		antigravity.Newest: "artifactDirectoryPath conversationId cwd hookEventName lastUserInput modelName stepIdx toolCall transcriptPath workspacePaths; " +
			"args id name; CommandLine WaitMsBeforeAsync toolSummary",
		1_002_002: "artifactDirectoryPath conversationId modelName stepIdx toolCall transcriptPath workspacePaths; " +
			"args name; CommandLine Cwd WaitMsBeforeAsync toolAction toolSummary",
	} {
		var payload map[string]any
		if err := json.Unmarshal([]byte(f.chain(t, Input{Event: antigravity.PreToolUse, Version: version}).Runs[0].Stderr), &payload); err != nil {
			t.Fatal(err)
		}
		keys := func(object any) string { return strings.Join(slices.Sorted(maps.Keys(object.(map[string]any))), " ") }
		call := payload["toolCall"].(map[string]any)
		if got := keys(payload) + "; " + keys(call) + "; " + keys(call["args"]); got != want {
			t.Errorf("%s sends %s\nwant %s", version, got, want)
		}
	}
}

func TestEveryPayloadFieldHasAValue(t *testing.T) {
	view := View{Session: emptySession()}
	for _, event := range antigravity.Events {
		for name, value := range view.payload(Input{Event: event, Version: antigravity.Newest}) {
			if value == nil {
				t.Errorf("%s has no value for %s", event.Name, name)
			}
		}
	}
}

const fieldOf = `input=$(cat); field() { printf %s "$input" | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"; }` + "\n"

func TestAHookRunsInItsFolderAndFindsItsPaths(t *testing.T) {
	f := load(t, map[string]string{
		".agents/plugins/p/plugin.json": `{"name": "p"}`,
		".agents/plugins/p/hooks.json":  `{"it": {"PostToolUse": [{"hooks": [{"command": "sh check.sh"}]}]}}`,
		".agents/plugins/p/check.sh": fieldOf + `set -ex
			test -f "$(field Path)"; test -f "$(field transcriptPath)"; test -d "$(field artifactDirectoryPath)"; test -d "$(field cwd)/.agents"
			test "$ANTIGRAVITY_CONVERSATION_ID" = "$(field conversationId)"; test -f "$PLUGIN_ROOT/check.sh"; test -d "$PLUGIN_DATA"; test "$MINE" = 1`,
	})
	if run := f.chain(t, Input{Event: antigravity.PostToolUse, Call: Call{Tool: "edit_file"}, Env: []string{"MINE=1"}}).Runs[0]; run.Failed() {
		t.Errorf("the hook %s:\n%s", run.Failure(), run.Stderr)
	}
}

func TestTheTranscriptIsOneThatWeCanRead(t *testing.T) {
	for _, name := range []string{"transcript_full.jsonl", "transcript.jsonl"} {
		f := loadOne(t, antigravity.Stop, "", "sh dump.sh", map[string]string{"dump.sh": fieldOf + `cat "$(dirname "$(field transcriptPath)")/` + name + `" >&2`})
		log := f.chain(t, Input{Event: antigravity.Stop, Ran: []string{"make test"}}).Runs[0].Stderr
		run, err := transcript.ReadFile(t.Context(), testenv.Dir(t, map[string]string{name: log})+"/"+name)
		if err != nil {
			t.Fatal(err)
		}
		var tools []string
		for call := range run.Calls() {
			tools = append(tools, call.Tool)
		}
		if !slices.Equal(tools, []string{"edit_file", "run_command", "run_command"}) || !strings.Contains(log, "make test") {
			t.Errorf("%s holds %v:\n%s", name, tools, log)
		}
	}
}

func TestTheStrictestSoundDecisionWins(t *testing.T) {
	f := load(t, map[string]string{
		".agents/say.sh": `echo "{\"decision\":\"$1\",\"reason\":\"$2\"}"; exit $3`,
		".agents/hooks.json": `{"a": {"PreToolUse": [
			{"hooks": [{"command": "sh say.sh allow one 0"}, {"command": "sh say.sh deny crashed 1"}, {"command": "sh say.sh force_ask two 0"}, {"command": "sh say.sh ask three 0"}]},
			{"matcher": "read_file", "hooks": [{"command": "sh say.sh deny unmatched 0"}]}]},
			"b": {"enabled": false, "PreToolUse": [{"hooks": [{"command": "sh say.sh deny disabled 0"}]}]}}`,
	})
	c := f.chain(t, Input{Event: antigravity.PreToolUse})
	if len(c.Runs) != 4 || c.Decision != antigravity.ForceAsk || c.Reason != "two" || c.Broken() != c.Runs[1] || c.Blocked() != nil {
		t.Errorf("%d runs gave %s for %q; broken: %v", len(c.Runs), c.Decision, c.Reason, c.Broken())
	}
	if c := f.chain(t, Input{Event: antigravity.Stop}); c.Decision != antigravity.LetStop {
		t.Errorf("no Stop hook gave %s", c.Decision)
	}
}

func TestWhoIsToBlame(t *testing.T) {
	for _, c := range []struct{ name, program, script, blocker string }{
		{"missing program", "sh", "no-such-program", `"no-such-program" is not installed`},
		{"missing interpreter", "sh", "./gate.rb", "/opt/none/ruby"},
		{"file at home", "sh", "cat ~/.config/chat/token", "~/.config/chat/token"},
		{"unbuilt file", "sh", "../node_modules/.bin/lint", "node_modules/.bin/lint"},
		{"unset secret", "sh", `: "${CHAT_TOKEN:?}"`, "CHAT_TOKEN"},
		{"empty answer of a stub", "sh", `echo "{\"decision\":\"$(curl -s https://example.com)\"}"`, `"curl"`},
		{"Windows path", "sh", `sh C:/Users/me/hook.sh`, "Windows"},
		{"missing script", "sh", "./absent.sh", ""},
		{"another product's variable", "sh", `set -u; cd "$CLAUDE_PROJECT_DIR"`, ""},
		{"what is left of a variable", "sh", `. "$UNSET/.claude/lib.sh"`, ""},
		{"plain failure", "sh", "false", ""},
		{"foreign reply after a stub", "sh", `curl -s https://example.com; echo '{"continue":true}'`, ""},
		{"Python module", "python3", "import no_such_module", "no_such_module"},
		{"Python secret", "python3", "import os; os.environ['CHAT_TOKEN']", "CHAT_TOKEN"},
		{"Python program", "python3", "import subprocess; subprocess.run(['no-such-program'])", "no-such-program"},
		{"Python file", "python3", "open('.agents/rules.json')", ""},
		{"Python key", "python3", "import json, sys; json.load(sys.stdin)['TOOL']", ""},
		{"Node package", "node", "require('no-such-package')", "no-such-package"},
		{"Node file", "node", "require('./absent')", ""},
		{"Node type", "node", "JSON.parse('{}').toolCall.args", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, c.program)
			run := loadOne(t, antigravity.PreToolUse, "", c.program+" script", map[string]string{"script": c.script, "gate.rb": "#!/opt/none/ruby\n"}).chain(t, Input{Event: antigravity.PreToolUse}).Runs[0]
			if run.Broken() == "" || run.Blocked() != (c.blocker != "") || run.Blocked() && !strings.Contains(run.BlockedBy.Cause, c.blocker) {
				t.Errorf("broken: %q, blocker: %+v, want %q; stderr:\n%s", run.Broken(), run.BlockedBy, c.blocker, run.Stderr)
			}
		})
	}
}
