package transcript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func assistant(id string, output int, block string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"role":"assistant","content":[%s],"usage":{"input_tokens":10,"output_tokens":%d,"cache_creation_input_tokens":5}}}`+"\n", id, block, output)
}

func toolUse(id, tool, args string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, args)
}

func bash(id, command string) string { return toolUse(id, "Bash", `{"command":`+quote(command)+`}`) }

func toolResult(id, fields, report string) string {
	return fmt.Sprintf(`{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,%s}]},"toolUseResult":%s}`+"\n", id, fields, report)
}

func TestClaudeSession(t *testing.T) {
	run := readLog(t, `{"type":"summary"}`+"\n"+
		assistant("m1", 3, `{"type":"text","text":"Planning."}`)+
		assistant("m1", 20, toolUse("t0", "Skill", `{"skill":"kit:plan"}`))+
		assistant("m1", 7, bash("t1", "a")+","+bash("t2", "b")+","+bash("t3", "c")+","+bash("t4", "d"))+
		toolResult("t3", `"content":"Exit code 7"`, `"text"`)+
		toolResult("t1", `"content":[{"type":"text","text":"Exit code 2\nno"}],"is_error":true`, "null")+
		toolResult("t2", `"is_error":true,"content":"The user doesn't want to proceed with this"`, "{}"))
	wantOutline(t, run, "kit:plan: unknown", "a: failed 2", "b: denied", "c: ok 0", "d: unknown")
	summary := run.Summary()
	if *summary.Tokens != (Tokens{10, 20, 0, 5}) || !cmp.Equal(summary.Skills, []string{"kit:plan"}) || run.Main.Said[0].Value != "Planning." {
		t.Errorf("got %+v with %+v", summary, summary.Tokens)
	}
}

func TestClaudeBackgroundCommandHasNoExitStatus(t *testing.T) {
	start := assistant("m1", 1, toolUse("t1", "Bash", `{"command":"serve","run_in_background":true}`))
	wantOutline(t, readLog(t, start+toolResult("t1", `"content":"started"`, "{}")), "serve: background")
}

func TestClaudeSubagentTokens(t *testing.T) {
	task := assistant("m1", 1, toolUse("t1", "Task", `{"subagent_type":"scout"}`))
	report := toolResult("t1", `"content":"ok"`, `{"agentId":"a1","totalToolUseCount":2,"usage":{"input_tokens":10,"output_tokens":200}}`)
	first, second := assistant("c1", 100, bash("t2", "a")), assistant("c2", 200, bash("t3", "b"))
	progress := func(line string) string {
		return `{"type":"progress","data":{"message":` + strings.TrimSpace(line) + `,"type":"agent_progress","agentId":"a1"}}` + "\n"
	}
	for name, test := range map[string]struct {
		log, own string
		output   int64
		gap      string
	}{
		"progress lines": {task + progress(first) + progress(second) + report, "", 301, ""},
		"own log":        {task + report, first + second, 301, ""},
		"both":           {task + progress(first) + report, first + second, 301, ""},
		"some progress":  {task + progress(first) + report, "", 101, "s.jsonl:1: subagent a1 (scout) made 2 calls, of which 1 are on record"},
		"neither":        {task + report, "", 201, "s.jsonl:1: the log of subagent a1 (scout) is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			contents := map[string]string{"s.jsonl": test.log}
			if test.own != "" {
				contents["s/subagents/agent-a1.jsonl"] = test.own
			}
			summary := readFS(t, "s.jsonl", contents).Summary()
			if summary.Tokens.Output != test.output || summary.MainTokens.Output != 1 || len(summary.Subagents) != 1 || summary.TokensPartial != (test.gap != "") {
				t.Errorf("got %+v with %+v", summary, summary.Tokens)
			}
			if got := fmt.Sprint(summary.Gaps); got != "["+test.gap+"]" {
				t.Errorf("gaps: %s", got)
			}
		})
	}
}

func TestClaudeSubagentLogReadAlone(t *testing.T) {
	log := strings.ReplaceAll(assistant("c1", 1, bash("t1", "a"))+assistant("c2", 1, bash("t2", "b")), `{"type":"assistant"`, `{"isSidechain":true,"agentId":"a1","type":"assistant"`)
	if summary := readLog(t, log).Summary(); summary.ToolCalls != 2 || len(summary.Subagents) != 0 {
		t.Errorf("got %+v", summary)
	}
}
