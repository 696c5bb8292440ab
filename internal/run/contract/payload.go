package contract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// View is a session of the sandbox, with the runner that made it. It is safe for concurrent use.
type View struct {
	Box *sandbox.Runner
	*sandbox.Session
}

// Call is a use of a tool. Its arguments go over those that the tool always has.
type Call struct {
	Tool string
	Args map[string]any
}

// Input is one firing of an event. ${workspace}, ${home} and ${artifacts} stand for the view's folders in all its text.
type Input struct {
	Event   *antigravity.Event
	Version antigravity.Version
	Call                   // on a tool event; run_command when it names no tool
	Payload map[string]any // merged over the complete payload, at every depth; a nil value removes a key
	Stdin   *string        // sent in place of the payload
	History []Call         // what the transcript holds; nil is an edit and a command
	Ran     []string       // command lines that follow History
	Env     []string       // NAME=value

	// Conversation numbers the conversations that share a view. Each has its own id and transcript,
	// and only number 0 has ${artifacts} for its artifacts.
	Conversation int

	// MakeFile puts the file that the call is about in the view, if the call implies that it exists.
	// That is always done when Args names none. Without a call, it is the file that the default history edits.
	MakeFile bool

	// Workspace is the one that the payload names, when that is not the folder which the view is of.
	Workspace string

	As    Dialect // sends the call in another shape than Antigravity's
	Large string  // an argument to pad to about 100 KB
}

// Round returns the input as it is when the event has fired n times before in the turn.
func (in Input) Round(n int) Input {
	if counter := counterOf(in.Event); counter != "" && n > 0 {
		in.Payload = merged(in.Payload, map[string]any{counter: n})
	}
	return in
}

func counterOf(event *antigravity.Event) string {
	switch event {
	case antigravity.Stop:
		return "executionNum"
	case antigravity.PreInvocation, antigravity.PostInvocation:
		return "invocationNum"
	}
	return ""
}

// Request is an Input made ready for one view.
type Request struct {
	Event   *antigravity.Event
	Version antigravity.Version
	Tool    string
	Stdin   []byte
	env     []string
	absent  []string // the programs to watch for
}

const userPrompt = "Fix the greeting and check the result"

// Prepare builds the payload, and writes the transcript and the other files that it names.
func (v View) Prepare(ctx context.Context, in Input) (*Request, error) {
	if in.Event.Grouped {
		in.Tool = cmp.Or(in.Tool, "run_command")
	}
	if in.History == nil {
		in.History = defaultHistory(in.Version)
		if in.MakeFile && !in.Event.Grouped {
			v.makeFile(ctx, Input{Event: antigravity.PostToolUse, Version: in.Version, Call: in.History[0]})
		}
	}
	for _, line := range in.Ran {
		in.History = append(slices.Clip(in.History), command(line))
	}
	if in.Large != "" {
		in.Call = in.padded(in.Large, in.Version)
	}
	named := View{Session: &sandbox.Session{Paths: v.Paths}}
	named.Workspace = cmp.Or(in.Workspace, v.Workspace)
	payload := named.expandValue(merged(in.As.translate(named.payload(in), in), in.Payload)).(map[string]any)
	stdin, err := encode(payload)
	if err != nil {
		return nil, fmt.Errorf("the payload cannot be written as JSON: %w", err)
	}
	if in.Stdin != nil {
		stdin = []byte(named.Expand(*in.Stdin))
	}
	id, _ := payload["conversationId"].(string)
	req := &Request{in.Event, in.Version, in.Tool, stdin, []string{"ANTIGRAVITY_CONVERSATION_ID=" + cmp.Or(id, conversationID(in.Conversation))}, nil}
	for _, variable := range in.Env {
		req.env = append(req.env, v.Expand(variable))
	}
	v.makeFile(ctx, in)
	return req, v.writeTranscript(ctx, in)
}

func conversationID(n int) string { return fmt.Sprintf("0a911e57-0000-4000-8000-%012d", n+1) }

func (v View) artifacts(conversation int) string {
	if conversation == 0 {
		return v.Artifacts
	}
	return filepath.Join(v.Home, ".gemini", "antigravity-cli", "brain", conversationID(conversation))
}

func (v View) transcriptPath(conversation int) string {
	return filepath.Join(v.artifacts(conversation), ".system_generated", "logs", "transcript_full.jsonl")
}

// payload gives a value to each field that Antigravity's facts lists for the event.
func (v View) payload(in Input) map[string]any {
	steps := 1 + 2*len(in.History)
	values := map[string]any{
		"conversationId": conversationID(in.Conversation), "workspacePaths": []any{v.Workspace}, "cwd": v.Workspace,
		"transcriptPath": v.transcriptPath(in.Conversation), "artifactDirectoryPath": v.artifacts(in.Conversation),
		"modelName": "gemini-3.8-flash-low", "lastUserInput": userPrompt, "hookEventName": in.Event.Name,
		"stepIdx": steps + 1, "error": "", "invocationNum": 0, "initialNumSteps": steps,
		"executionNum": 0, "terminationReason": antigravity.TerminationReasons[0], "fullyIdle": true, "continuationActive": false,
	}
	if in.Event.Grouped {
		call := map[string]any{"name": in.Tool, "args": in.complete(in.Version)}
		if in.Version >= antigravity.CallIDSince {
			call["id"] = "call_1000000000000000001"
		}
		values["toolCall"] = call
	}
	payload := map[string]any{}
	for _, field := range in.Event.Payload(in.Version) {
		payload[field.Name] = values[field.Name]
	}
	return payload
}

// merged returns base with patch applied as a JSON merge patch. It changes neither.
func merged(base, patch map[string]any) map[string]any {
	out := make(map[string]any, len(base)+len(patch))
	maps.Copy(out, base)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(out, key)
		case map[string]any:
			inner, _ := out[key].(map[string]any)
			out[key] = merged(inner, value)
		default:
			out[key] = value
		}
	}
	return out
}

// Expand puts the view's folders for ${workspace}, ${home} and ${artifacts}.
func (v View) Expand(s string) string {
	if !strings.Contains(s, "${") {
		return s
	}
	return strings.NewReplacer("${workspace}", v.Workspace, "${home}", v.Home, "${artifacts}", v.Artifacts).Replace(s)
}

// abbreviate is the reverse of Expand, for text that must read the same from run to run.
func (v View) abbreviate(s string) string {
	return strings.NewReplacer(v.Artifacts, "${artifacts}", v.Workspace, "${workspace}", v.Home, "${home}").Replace(s)
}

func (v View) expandValue(value any) any {
	switch value := value.(type) {
	case string:
		return v.Expand(value)
	case []any:
		out := make([]any, len(value))
		for i, item := range value {
			out[i] = v.expandValue(item)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(value))
		for key, item := range value {
			out[key] = v.expandValue(item)
		}
		return out
	}
	return value
}

// encode writes compact JSON with sorted keys, and leaves & < > as they are, so that a hook can search the text.
func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
