package contract

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/aglint/aglint/internal/spec/antigravity"
)

func defaultHistory(v antigravity.Version) []Call {
	edit := "edit_file"
	if v < antigravity.NewFileTools {
		edit = "replace_file_content"
	}
	return []Call{{Tool: edit}, command("git status")}
}

func command(line string) Call { return Call{"run_command", map[string]any{"CommandLine": line}} }

// step is a line of a transcript.
type step struct {
	Index     int        `json:"step_index"`
	Source    string     `json:"source"`
	Type      string     `json:"type"`
	Status    string     `json:"status"`
	CreatedAt string     `json:"created_at"`
	Content   string     `json:"content,omitempty"`
	ToolCalls []stepCall `json:"tool_calls,omitempty"`
}

type stepCall struct {
	Name string         `json:"name"`
	Args map[string]any `json:"args"`
}

// writeTranscript writes the full log, and beside it the short one, whose arguments are encoded twice.
func (v View) writeTranscript(ctx context.Context, in Input) error {
	var full, short bytes.Buffer
	for _, s := range v.steps(in) {
		if err := appendLine(&full, s); err != nil {
			return err
		}
		for _, call := range s.ToolCalls {
			for name, value := range call.Args {
				encoded, _ := encode(value) // it was just encoded as part of its step
				call.Args[name] = string(encoded)
			}
		}
		if err := appendLine(&short, s); err != nil {
			return err
		}
	}
	path := v.transcriptPath(in.Conversation)
	if err := v.WriteFile(ctx, path, full.Bytes()); err != nil {
		return err
	}
	return v.WriteFile(ctx, filepath.Join(filepath.Dir(path), "transcript.jsonl"), short.Bytes())
}

func appendLine(log *bytes.Buffer, s step) error {
	line, err := encode(s)
	if err != nil {
		return fmt.Errorf("the history cannot be written as JSON: %w", err)
	}
	log.Write(append(line, '\n'))
	return nil
}

func (v View) steps(in Input) []step {
	var steps []step
	now := time.Now().UTC().Format(time.RFC3339)
	add := func(source, kind, content string, calls ...stepCall) {
		steps = append(steps, step{len(steps), source, kind, "DONE", now, content, calls})
	}
	add("USER_EXPLICIT", "USER_INPUT", "<USER_REQUEST>\n"+userPrompt+"\n</USER_REQUEST>")
	for _, call := range in.History {
		add("MODEL", "PLANNER_RESPONSE", "", stepCall{call.Tool, v.expandValue(call.complete(in.Version)).(map[string]any)})
		result := "Created At: " + now + "\nCompleted At: " + now + "\n"
		if call.Tool == "run_command" {
			result += "Command exited with code 0.\n"
		}
		add("MODEL", "GENERIC", result)
	}
	if in.Event == antigravity.Stop {
		add("MODEL", "PLANNER_RESPONSE", "The work is finished.")
	}
	return steps
}
