package contract

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

// TypedPath makes a path that a user typed absolute, since Antigravity sends no other.
func TypedPath(typed string) string {
	if rest, inHome := strings.CutPrefix(typed, "~/"); inHome {
		return "${home}/" + rest
	}
	hasDrive := strings.IndexByte(typed, ':') == 1 && strings.IndexAny(typed, `/\`) == 2 // the verdict may be for Windows
	if hasDrive || strings.HasPrefix(typed, "${") || strings.HasPrefix(typed, "/") || filepath.IsAbs(typed) {
		return typed
	}
	return "${workspace}/" + strings.TrimPrefix(typed, "./")
}

// ToolCall returns the call that the input stands for, with all its arguments, and with ${workspace} and its like
// as they are written. It reports false if what is sent holds no call.
func (in Input) ToolCall() (Call, bool) {
	payload := merged(map[string]any{"toolCall": map[string]any{"name": in.Tool, "args": in.complete(in.Version)}}, in.Payload)
	if in.Stdin != nil {
		if payload = nil; json.Unmarshal([]byte(*in.Stdin), &payload) != nil {
			return Call{}, false
		}
	}
	call, _ := payload["toolCall"].(map[string]any)
	tool, _ := call["name"].(string)
	args, ok := call["args"].(map[string]any)
	return Call{tool, args}, ok && tool != ""
}
