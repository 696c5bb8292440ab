package reply

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

func TestAcceptedReplies(t *testing.T) {
	for _, c := range []struct {
		event  *antigravity.Event
		stdout string
		want   Reply
	}{
		{antigravity.PreToolUse, " \r\n", Reply{Blank: true, Decision: "none"}},
		{antigravity.Stop, "", Reply{Blank: true, Decision: "stop"}},
		{antigravity.PreToolUse, "{\r\n \"decision\": \"deny\", \"reason\": \"no\"}\r\n", Reply{Decision: "deny", Reason: "no"}},
		{antigravity.PreToolUse, `{"decision":"deny","deny_reason":"no","reason":null}`, Reply{Decision: "deny", Reason: "no"}},
		{antigravity.PreToolUse, `{"decision":"allow","overwrite":{"Path":"a"},"permission_overrides":[]}`, Reply{Decision: "allow", Overwrite: map[string]any{"Path": "a"}}},
		{antigravity.PostToolUse, `{}`, Reply{Decision: "none"}},
		{antigravity.Stop, `{"decision":"allow"}`, Reply{Decision: "stop"}},
		{antigravity.Stop, `{"decision":"continue","reason":"more"}`, Reply{Decision: "continue", Reason: "more"}},
		{antigravity.PostInvocation, `{"termination_behavior":"force_continue"}`, Reply{Decision: "force_continue"}},
		{antigravity.PostInvocation, `{"terminationBehavior":"","injectSteps":[]}`, Reply{Decision: "none"}},
		{antigravity.SessionStart, `{"inject_steps":[{"systemMessage":{"systemMessage":"hi","metadata":{"a":1}}},{"userMessage":"go"}]}`,
			Reply{Decision: "none", Steps: []Step{{"systemMessage", "hi"}, {"userMessage", "go"}}}},
	} {
		c.want.Intent = c.want.Decision
		if diff := cmp.Diff(c.want, Decode(c.stdout, c.event, antigravity.Newest)); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", c.event.Name, c.stdout, diff)
		}
	}
}

func TestEachMistakeIsOneFault(t *testing.T) {
	for _, c := range []struct {
		event   *antigravity.Event
		stdout  string
		kind    FaultKind
		refused bool
		says    string
	}{
		{antigravity.PreToolUse, `{}`, MissingDecision, true, "denies"},
		{antigravity.PreToolUse, `{"decision":""}`, MissingDecision, true, "empty"},
		{antigravity.PreToolUse, `{"reason":"no"}`, MissingDecision, true, "without a"},
		{antigravity.PreToolUse, `{"decision":"block"}`, UnknownDecision, true, `"deny"`},
		{antigravity.PreToolUse, `{"decision":"DENY"}`, UnknownDecision, true, `"deny"`},
		{antigravity.PreToolUse, `{"decison":"deny"}`, UnknownField, true, `did you mean "decision"`},
		{antigravity.PreToolUse, `{"decision":true}`, WrongType, true, "not a string"},
		{antigravity.PreToolUse, `{"decision":"ask","decision":"ask"}`, UnknownField, true, "twice"},
		{antigravity.PreToolUse, `{"continue":true,"hookSpecificOutput":{}}`, UnknownField, true, `"continue" and "hookSpecificOutput"`},
		{antigravity.PreToolUse, `{"allowTool":true}`, Deprecated, false, "allowTool"},
		{antigravity.PreToolUse, "checking\n{\"decision\":\"ask\"}", StrayText, true, `"checking" before`},
		{antigravity.PreToolUse, "{'a': 1}\n{\"decision\":\"ask\"}", StrayText, true, "before"},
		{antigravity.PreToolUse, "{\"decision\":\"ask\"}\ndone\n", StrayText, true, `"done" after`},
		{antigravity.PreToolUse, "{\"decision\":\"deny\"}\n{\"decision\":\"ask\"}\n", StrayText, true, "second"},
		{antigravity.PreToolUse, "\uFEFF{\"decision\":\"ask\"}", StrayText, true, "byte order mark"},
		{antigravity.PreToolUse, `{"decision":"deny","reason":"No}`, Malformed, true, "malformed JSON"},
		{antigravity.PreToolUse, "{\"decision\":\"ask\",\"reason\":\"\xc3\"}", Malformed, true, "UTF-8"},
		{antigravity.PreToolUse, `null`, WrongType, true, "in place of a JSON object"},
		{antigravity.PostToolUse, `{"decision":"ask"}`, UnknownField, true, "cannot decide"},
		{antigravity.PostToolUse, `{"status":"ok"}`, UnknownField, true, "print {} or nothing"},
		{antigravity.Stop, `{"cwd":"/a","transcriptPath":"/b"}`, UnknownField, true, "or nothing instead"},
		{antigravity.Stop, `{"decision":"block"}`, UnknownDecision, false, `"continue"`},
		{antigravity.SessionStart, "Welcome", StrayText, true, "injectSteps"},
		{antigravity.SessionStart, `{"terminationBehavior":"terminate"}`, UnknownField, true, `unknown field "terminationBehavior"`},
		{antigravity.PreInvocation, `{"terminationBehavior":"force_continue"}`, UnknownDecision, false, "terminate"},
		{antigravity.PreInvocation, `{"injectSteps":[{"toolCall":{}},{"toolCall":{}}]}`, AbortingStep, true, "toolCall"},
		{antigravity.PreInvocation, `{"injectSteps":[{}]}`, AbortingStep, true, "empty"},
		{antigravity.PreInvocation, `{"injectSteps":["hi"]}`, WrongType, true, `{"systemMessage": {"systemMessage": "..."}}`},
		{antigravity.PreInvocation, `{"injectSteps":[{"systemMessage":"hi"}]}`, WrongType, true, "not an object"},
		{antigravity.PreInvocation, `{"injectSteps":[{"text":"hi"}]}`, UnknownField, true, "an injected step"},
		{antigravity.PreInvocation, `{"injectSteps":[{"userMessage":"a","ephemeralMessage":"b"}]}`, UnknownField, true, "one injected step"},
		{antigravity.PreInvocation, `{"injectSteps":[{"ephemeralMessage":"b"}]}`, Deprecated, false, "deprecated"},
	} {
		faults := Decode(c.stdout, c.event, antigravity.Newest).Faults
		if len(faults) != 1 {
			t.Errorf("%s %s: %+v, want one fault", c.event.Name, c.stdout, faults)
		} else if f := faults[0]; f.Kind != c.kind || f.Refused != c.refused || !strings.Contains(f.Consequence.After(f.Fact)+f.Help, c.says) {
			t.Errorf("%s %s: %+v, want kind %d, refused %t, saying %s", c.event.Name, c.stdout, f, c.kind, c.refused, c.says)
		}
	}
}

func TestABrokenReplyDecidesNothingButShowsItsIntent(t *testing.T) {
	for _, stdout := range []string{`{"hookSpecificOutput":{"permissionDecision":"deny"}}`, `{"decision":"block"}`, `{"continue":false}`, `x {"decision":"deny"}`} {
		if r := Decode(stdout, antigravity.PreToolUse, antigravity.Newest); r.Decision != antigravity.NoDecision || r.Intent != antigravity.Deny {
			t.Errorf("%s: decision %s, intent %s", stdout, r.Decision, r.Intent)
		}
	}
}

func TestOlderVersions(t *testing.T) {
	const refusal = `{"terminationBehavior":"terminate"}`
	if r := Decode(refusal, antigravity.PreInvocation, 1_004_010); r.Broken() == nil {
		t.Error("1.4.10 cannot terminate before a model call")
	}
	if r := Decode(refusal, antigravity.PreInvocation, 1_004_011); r.Decision != antigravity.Terminate {
		t.Errorf("1.4.11 gave %+v", r)
	}
	if r := Decode("oops", antigravity.PostToolUse, 1_004_002); !strings.Contains(r.Broken().Consequence.Text, "as failed") {
		t.Errorf("1.4.2 gave %+v", r)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", "{}", `a{"decision":"ask"}b`, `{"injectSteps":[{"systemMessage":{}},null,{"errorMessage":1}]}`, "\uFEFF", "{}\v", strings.Repeat("[", 200) + strings.Repeat("]", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stdout string) {
		for _, event := range antigravity.Events {
			if r := Decode(stdout, event, antigravity.Newest); !r.Blank && r.Broken() == nil && !json.Valid([]byte(stdout)) {
				t.Errorf("%s accepts %q", event.Name, stdout)
			}
		}
	})
}
