package verdict

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/transcript"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// callOf returns a recorded call as Antigravity would make it in the sandbox's workspace.
func callOf(recorded *transcript.Call, mover *transcript.Mover) contract.Call {
	call := contract.Call{Tool: recorded.Tool, Args: map[string]any{}}
	args := recorded.Args
	if foreign := antigravity.ForeignToolNamed(recorded.Tool); foreign != nil {
		call.Tool, args = foreign.Ours[0], translated(recorded, foreign.Ours[0])
	}
	pathArg := ""
	if tool := antigravity.ToolNamed(call.Tool); tool != nil {
		pathArg = tool.Arg(antigravity.PathArg)
		if file, ok := recorded.Path(); ok && pathArg != "" { // a log that was written by hand may use another name for it
			args = append(slices.Clip(args), transcript.Arg{Name: pathArg, Text: file})
		}
		if line, ok := recorded.Command(); ok {
			args = append(slices.Clip(args), transcript.Arg{Name: tool.Arg(antigravity.CommandArg), Text: line})
		}
	}
	for _, arg := range args {
		var value any
		switch {
		case arg.IsJSON && json.Unmarshal([]byte(arg.Value), &value) == nil:
		case arg.Name == pathArg || arg.Name == "Cwd":
			value = mover.Path(arg.Value)
		case len(arg.Value) > longestMoved:
			value = arg.Value
		default:
			value = mover.Text(arg.Value)
		}
		call.Args[arg.Name] = value
	}
	return call
}

// longestMoved spares the search of whole files for the workspace's path.
const longestMoved = 64 << 10

// translated gives the arguments of another product's call the names that a tool of Antigravity's has for them.
func translated(recorded *transcript.Call, tool string) (args []transcript.Arg) {
	if rest, isMCP := strings.CutPrefix(recorded.Tool, "mcp__"); isMCP {
		server, name, _ := strings.Cut(rest, "__")
		return []transcript.Arg{{Name: "ServerName", Text: transcript.Text{Value: server}}, {Name: "ToolName", Text: transcript.Text{Value: name}}}
	}
	for _, arg := range antigravity.ToolNamed(tool).Args {
		if value, ok := recorded.Arg(arg.Name); ok && arg.Role != 0 {
			args = append(args, transcript.Arg{Name: arg.Name, Text: value})
		}
	}
	return args
}

// isCut reports whether the log lacks some of what the call was made with.
func isCut(recorded *transcript.Call) bool {
	line, _ := recorded.Command()
	file, _ := recorded.Path()
	return recorded.HasCut() || line.Cut || file.Cut
}

// remember adds a call to the history that hooks find in their transcript. It keeps the latest calls, with their
// short arguments, so that the cost of a call does not grow with the run.
func remember(history []contract.Call, call contract.Call) []contract.Call {
	const mostCalls, longestArg = 10, 1 << 10
	short := contract.Call{Tool: call.Tool, Args: map[string]any{}}
	for name, value := range call.Args {
		if s, ok := value.(string); ok {
			short.Args[name] = s[:min(len(s), longestArg)]
		}
	}
	return append(history[max(len(history)-mostCalls+1, 0):], short)
}
