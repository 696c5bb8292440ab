package migrate

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/convert"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/foreign"
)

// This file plays the old tool for the proof. It shares no code with the adapter, and sends the fields that
// the adapter cannot, so that a script which depends on one shows a difference.

// oldShape is a hook as its own product ran it.
type oldShape struct {
	*convert.Entry
	product *foreign.Product
	ours    *antigravity.Event
}

// input returns what the product would have sent for a payload of Antigravity's, or nil if it would not have run the hook.
func (o oldShape) input(payload *tree.Node, workspace string, read func(path string) string) map[string]any {
	const lastMessage = "I fixed the greeting, and the tests pass."
	in := map[string]any{"hook_event_name": o.Event, "transcript_path": payload.Get("transcriptPath").Str(), "cwd": workspace}
	switch id := payload.Get("conversationId").Str(); o.product {
	case foreign.Cursor:
		in["conversation_id"], in["generation_id"], in["workspace_roots"], in["model"] = id, id, []string{workspace}, payload.Get("modelName").Str()
	case foreign.Claude:
		in["session_id"], in["permission_mode"] = id, "default"
	default:
		in["session_id"], in["timestamp"] = id, "2026-01-01T00:00:00Z"
	}
	round, _ := cmp.Or(payload.Get("executionNum"), payload.Get("invocationNum")).Int()
	switch {
	case o.ours.Grouped:
		return o.toolInput(in, payload, read)
	case o.product.EventNamed(o.Event).IsPrompt():
		if in["prompt"] = payload.Get("lastUserInput").Str(); round > 0 || payload.Get("lastUserInput") != nil && in["prompt"] == "" {
			return nil
		}
	case o.ours == antigravity.SessionStart:
		in["source"] = "startup"
	case o.ours == antigravity.Stop && o.product == foreign.Cursor:
		if in["loop_count"], in["status"] = round, "completed"; payload.Get("error").Str() != "" {
			in["status"] = "error"
		}
		if o.LoopLimit != nil && round >= *o.LoopLimit {
			return nil
		}
	case o.ours == antigravity.Stop && o.product == foreign.Claude:
		in["stop_hook_active"], in["last_assistant_message"] = round > 0, lastMessage
	case o.ours == antigravity.Stop:
		in["stop_hook_active"], in["prompt"], in["prompt_response"] = round > 0, payload.Get("lastUserInput").Str(), lastMessage
	}
	return in
}

func (o oldShape) toolInput(in map[string]any, payload *tree.Node, read func(path string) string) map[string]any {
	name, args := o.call(payload.Get("toolCall"))
	for key, pattern := range o.Only {
		if value, _ := args[key].(string); !finds(pattern, value) {
			return nil
		}
	}
	event, failure := strings.ToLower(o.Event), payload.Get("error").Str()
	if name == "" || failure != "" && event == "posttooluse" || failure == "" && event == "posttoolusefailure" {
		return nil
	}
	if o.ours == antigravity.PostToolUse {
		in["tool_response"] = map[string]any{"stdout": "ok", "stderr": ""}
	}
	if failure != "" {
		in["error"], in["error_message"], in["tool_response"] = failure, failure, map[string]any{"error": failure}
	}
	switch {
	case strings.HasSuffix(event, "mcpexecution"):
		encoded, _ := json.Marshal(args) // they came from JSON
		in["tool_name"], in["tool_input"] = strings.TrimPrefix(name, "MCP:"), string(encoded)
	case o.product == foreign.Cursor && !strings.Contains(event, "tooluse"):
		maps.Copy(in, args)
		if file, _ := args["file_path"].(string); event == "beforereadfile" {
			in["content"] = read(file)
		}
	default:
		in["tool_name"], in["tool_input"] = name, args
	}
	return in
}

// call returns the product's name for a call, which is "" if the matcher leaves it out, and its arguments.
func (o oldShape) call(call *tree.Node) (string, map[string]any) {
	tool, given, args := call.Get("name").Str(), call.Get("args"), map[string]any{}
	names := slices.DeleteFunc(slices.Clone(o.product.Tools), func(old string) bool { return !slices.Contains(o.product.Counterparts(old), tool) })
	for _, arg := range given.Members() {
		if old := foreign.Argument(arg.Name()); old != arg.Name() || old == "query" || len(names) == 0 {
			args[old] = arg.Value()
		}
	}
	for _, chunk := range given.Get("ReplacementChunks").Elements() {
		args["old_string"], args["new_string"] = chunk.Get("TargetContent").Str(), chunk.Get("ReplacementContent").Str()
	}
	if server, own, ok := strings.Cut(strings.TrimPrefix(tool, antigravity.EagerMCPPrefix), "_"); tool == mcpTool {
		names = []string{o.product.MCPTool(given.Get("ServerName").Str(), given.Get("ToolName").Str())}
		args, _ = given.Get("Arguments").Value().(map[string]any)
	} else if ok && strings.HasPrefix(tool, antigravity.EagerMCPPrefix) {
		names = []string{o.product.MCPTool(server, own)}
	} else if len(names) == 0 {
		names = []string{tool}
	}
	i := slices.IndexFunc(names, func(name string) bool { return finds(o.Matcher, name) })
	if i < 0 {
		return "", nil
	}
	if _, isEdit := args["new_string"]; isEdit && (names[i] == "MultiEdit" || o.product == foreign.Cursor) {
		args["edits"], args["content"] = []any{map[string]any{"old_string": args["old_string"], "new_string": args["new_string"]}}, args["new_string"]
	} else if names[i] == "web_fetch" {
		args = map[string]any{"prompt": args["url"]}
	}
	return names[i], args
}

func finds(pattern, s string) bool {
	found, _ := regexp.MatchString(pattern, s) // the proof takes no hook whose patterns Go lacks
	return found
}

// What a script can mean.
const (
	refuses  = "refuses"
	asks     = "asks"
	approves = "approves"
	goesOn   = "has no objection"
)

// meaning reads an answer as the product would.
func (o oldShape) meaning(a *model.Answer) string {
	doc := tree.ParseJSON(text.Unix(a.Stdout))
	isReply := strings.TrimSpace(a.Stdout) == "" || len(doc.Errors) == 0 && doc.Root.Is(tree.Object)
	switch {
	case o.Async:
		return goesOn
	case a.Exit == model.BlockingExit || o.FailClosed && (a.Failed() || !isReply):
		return refuses
	case a.Failed() || !isReply:
		return goesOn
	}
	said := doc.Root
	if goes, isSet := said.Get("continue").Boolean(); isSet && !goes && o.ours == antigravity.Stop && o.product != foreign.Cursor {
		return goesOn
	} else if isSet && !goes || o.product == foreign.Cursor && said.Get("followup_message").Str() != "" {
		return refuses
	}
	words, word := map[string]string{"deny": refuses, "block": refuses, "ask": asks}, said.Get("decision").Str()
	switch inner := said.Get("hookSpecificOutput"); o.product {
	case foreign.Cursor:
		words, word = map[string]string{"deny": refuses, "ask": asks}, said.Get("permission").Str()
	case foreign.Claude:
		words = map[string]string{"deny": refuses, "ask": asks, "allow": approves}
		word = cmp.Or(inner.Get("permissionDecision").Str(), inner.Get("decision").Get("behavior").Str(), map[string]string{"block": "deny", "approve": "allow"}[word])
	}
	return cmp.Or(words[word], goesOn)
}

// decision returns the decision of Antigravity's that has the same effect as a meaning, or "" for none.
func (o oldShape) decision(meaning string) string {
	switch {
	case o.ours == antigravity.PreToolUse:
		return map[string]string{refuses: antigravity.Deny, asks: antigravity.ForceAsk, approves: antigravity.AutoApprove}[meaning]
	case meaning == refuses && o.ours == antigravity.Stop:
		return antigravity.Continue
	case meaning == refuses && o.ours == antigravity.PreInvocation:
		return antigravity.Terminate
	}
	return ""
}
