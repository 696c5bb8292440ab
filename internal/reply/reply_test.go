package reply

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aglint/aglint/internal/host"
)

func TestAcceptedReplies(t *testing.T) {
	for _, c := range []struct {
		event  *host.Event
		stdout string
		want   Reply
	}{
		{host.PreToolUse, " \r\n", Reply{Blank: true, Decision: "none"}},
		{host.Stop, "", Reply{Blank: true, Decision: "stop"}},
		{host.PreToolUse, "{\r\n \"decision\": \"deny\", \"reason\": \"no\"}\r\n", Reply{Decision: "deny", Reason: "no"}},
		{host.PreToolUse, `{"decision":"deny","deny_reason":"no","reason":null}`, Reply{Decision: "deny", Reason: "no"}},
		{host.PreToolUse, `{"decision":"allow","overwrite":{"Path":"a"},"permission_overrides":["command(ls)"]}`, Reply{Decision: "allow", Overwrite: map[string]any{"Path": "a"}}},
		{host.PostToolUse, `{}`, Reply{Decision: "none"}},
		{host.Stop, `{"decision":"allow"}`, Reply{Decision: "stop"}},
		{host.Stop, `{"decision":"continue","reason":"more"}`, Reply{Decision: "continue", Reason: "more"}},
		{host.PostInvocation, `{"termination_behavior":"force_continue"}`, Reply{Decision: "force_continue"}},
		{host.PostInvocation, `{"terminationBehavior":"","injectSteps":[]}`, Reply{Decision: "none"}},
		{host.SessionStart, `{"inject_steps":[{"systemMessage":{"systemMessage":"hi","metadata":{"a":1}}},{"userMessage":"go"}]}`,
			Reply{Decision: "none", Steps: []Step{{"systemMessage", "hi"}, {"userMessage", "go"}}}},
	} {
		c.want.Intent = c.want.Decision
		if diff := cmp.Diff(c.want, Decode(c.stdout, c.event, host.Newest)); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", c.event.Name, c.stdout, diff)
		}
	}
}

func TestEachMistakeIsOneFault(t *testing.T) {
	for _, c := range []struct {
		event   *host.Event
		stdout  string
		kind    FaultKind
		refused bool
		says    string
	}{
		{host.PreToolUse, `{}`, MissingDecision, true, "denies"},
		{host.PreToolUse, `{"decision":""}`, MissingDecision, true, "empty"},
		{host.PreToolUse, `{"reason":"no"}`, MissingDecision, true, "without a"},
		{host.PreToolUse, `{"decision":"block"}`, UnknownDecision, true, `"deny"`},
		{host.PreToolUse, `{"decision":"DENY"}`, UnknownDecision, true, `"deny"`},
		{host.PreToolUse, `{"decison":"deny"}`, UnknownField, true, `did you mean "decision"`},
		{host.PreToolUse, `{"decision":true}`, WrongType, true, "not a string"},
		{host.PreToolUse, `{"decision":"ask","decision":"ask"}`, UnknownField, true, "twice"},
		{host.PreToolUse, `{"continue":true,"hookSpecificOutput":{}}`, UnknownField, true, `"continue" and "hookSpecificOutput"`},
		{host.PreToolUse, `{"allowTool":true}`, Deprecated, false, "allowTool"},
		{host.PreToolUse, "checking\n{\"decision\":\"ask\"}", StrayText, true, `"checking" before`},
		{host.PreToolUse, "{'a': 1}\n{\"decision\":\"ask\"}", StrayText, true, "before"},
		{host.PreToolUse, "{\"decision\":\"ask\"}\ndone\n", StrayText, true, `"done" after`},
		{host.PreToolUse, "{\"decision\":\"deny\"}\n{\"decision\":\"ask\"}\n", StrayText, true, "second"},
		{host.PreToolUse, "\uFEFF{\"decision\":\"ask\"}", StrayText, true, "byte order mark"},
		{host.PreToolUse, `{"decision":"deny","reason":"No}`, Malformed, true, "malformed JSON"},
		{host.PreToolUse, "{\"decision\":\"ask\",\"reason\":\"\xc3\"}", Malformed, true, "UTF-8"},
		{host.PreToolUse, `null`, WrongType, true, "in place of a JSON object"},
		{host.PostToolUse, `{"decision":"ask"}`, UnknownField, true, "cannot decide"},
		{host.PostToolUse, `{"status":"ok"}`, UnknownField, true, "print {} or nothing"},
		{host.Stop, `{"cwd":"/a","transcriptPath":"/b"}`, UnknownField, true, "payload back"},
		{host.Stop, `{"decision":"block"}`, UnknownDecision, false, `"continue"`},
		{host.SessionStart, "Welcome", StrayText, true, "injectSteps"},
		{host.SessionStart, `{"terminationBehavior":"terminate"}`, UnknownField, true, "SessionStart"},
		{host.PreInvocation, `{"terminationBehavior":"force_continue"}`, UnknownDecision, false, "terminate"},
		{host.PreInvocation, `{"injectSteps":[{"toolCall":{}},{"toolCall":{}}]}`, AbortingStep, true, "toolCall"},
		{host.PreInvocation, `{"injectSteps":[{}]}`, AbortingStep, true, "empty"},
		{host.PreInvocation, `{"injectSteps":["hi"]}`, WrongType, true, `{"systemMessage": {"systemMessage": "..."}}`},
		{host.PreInvocation, `{"injectSteps":[{"systemMessage":"hi"}]}`, WrongType, true, "not an object"},
		{host.PreInvocation, `{"injectSteps":[{"text":"hi"}]}`, UnknownField, true, "an injected step"},
		{host.PreInvocation, `{"injectSteps":[{"userMessage":"a","ephemeralMessage":"b"}]}`, UnknownField, true, "one injected step"},
		{host.PreInvocation, `{"injectSteps":[{"ephemeralMessage":"b"}]}`, Deprecated, false, "deprecated"},
	} {
		faults := Decode(c.stdout, c.event, host.Newest).Faults
		if len(faults) != 1 {
			t.Errorf("%s %s: %+v, want one fault", c.event.Name, c.stdout, faults)
		} else if f := faults[0]; f.Kind != c.kind || f.Refused != c.refused || !strings.Contains(f.Effect.After(f.Fact)+f.Help, c.says) {
			t.Errorf("%s %s: %+v, want kind %d, refused %t, saying %s", c.event.Name, c.stdout, f, c.kind, c.refused, c.says)
		}
	}
}

func TestABrokenReplyDecidesNothingButShowsItsIntent(t *testing.T) {
	for _, stdout := range []string{`{"hookSpecificOutput":{"permissionDecision":"deny"}}`, `{"decision":"block"}`, `{"continue":false}`, `x {"decision":"deny"}`} {
		if r := Decode(stdout, host.PreToolUse, host.Newest); r.Decision != host.NoDecision || r.Intent != host.Deny {
			t.Errorf("%s: decision %s, intent %s", stdout, r.Decision, r.Intent)
		}
	}
}

func TestOlderVersions(t *testing.T) {
	const refusal = `{"terminationBehavior":"terminate"}`
	if r := Decode(refusal, host.PreInvocation, 1_004_010); r.Broken() == nil {
		t.Error("1.4.10 cannot terminate before a model call")
	}
	if r := Decode(refusal, host.PreInvocation, 1_004_011); r.Decision != host.Terminate {
		t.Errorf("1.4.11 gave %+v", r)
	}
	if r := Decode("oops", host.PostToolUse, 1_004_002); !strings.Contains(r.Broken().Effect.Text, "as failed") {
		t.Errorf("1.4.2 gave %+v", r)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", "{}", `a{"decision":"ask"}b`, `{"injectSteps":[{"systemMessage":{}},null,{"errorMessage":1}]}`, "\uFEFF", "{}\v", strings.Repeat("[", 200) + strings.Repeat("]", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stdout string) {
		for _, event := range host.Events {
			if r := Decode(stdout, event, host.Newest); !r.Blank && r.Broken() == nil && !json.Valid([]byte(stdout)) {
				t.Errorf("%s accepts %q", event.Name, stdout)
			}
		}
	})
}
