package contract

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const (
	exampleFile    = "${workspace}/src/example.py"
	exampleOldText = "print(\"helo\")\n"
	exampleNewText = "print(\"hello\")\n"
)

// complete returns the call's arguments over all those that the tool always has in version v.
func (c Call) complete(v antigravity.Version) map[string]any {
	args := map[string]any{}
	if tool := antigravity.ToolNamed(c.Tool); tool != nil {
		for _, arg := range tool.Args {
			if !arg.Optional {
				args[arg.Name] = exampleArg(tool, arg)
			}
		}
		if tool.Family == antigravity.Subagents && v < antigravity.FlatArgsSince {
			args = map[string]any{"Subagents": []any{args}}
		}
	}
	args["toolSummary"] = "Example step"
	if v < antigravity.FlatArgsSince {
		if args["toolAction"] = "Working"; c.Tool == "run_command" {
			args["Cwd"] = "${workspace}"
		}
	}
	return merged(args, c.Args)
}

// padded lengthens an argument beyond a pipe's buffer, but not beyond what one argument of a program may hold.
func (c Call) padded(arg string, v antigravity.Version) Call {
	const size, line = 100_000, "\n# a line that only takes up room, as in a long script or a generated file"
	value, _ := c.complete(v)[arg].(string)
	return Call{c.Tool, merged(c.Args, map[string]any{arg: value + strings.Repeat(line, size/len(line)) + "\n"})}
}

func exampleArg(tool *antigravity.Tool, arg antigravity.Arg) any {
	switch arg.Role {
	case antigravity.CommandArg:
		return "ls -la"
	case antigravity.PathArg:
		if tool.Family == 0 { // the tools that list and search
			return "${workspace}"
		}
		return exampleFile
	case antigravity.ContentArg:
		return exampleNewText
	case antigravity.OldTextArg:
		return exampleOldText
	case antigravity.URLArg:
		return "https://example.com/docs"
	case antigravity.QueryArg:
		return "hello"
	case antigravity.PromptArg:
		return "Summarize the README"
	}
	switch arg.Name {
	case "WaitMsBeforeAsync":
		return 5000
	case "Overwrite":
		return true
	case "Action":
		return "list"
	case "ReplacementChunks":
		return chunks(exampleNewText)
	case "questions":
		return []any{map[string]any{"question": "Which one?", "options": []any{"This", "That"}, "is_multi_select": false}}
	}
	return exampleOfKind(arg.Kind)
}

func chunks(replacement string) []any {
	return []any{map[string]any{"TargetContent": exampleOldText, "ReplacementContent": replacement, "StartLine": 1, "EndLine": 1}}
}

func exampleOfKind(kind tree.Kind) any {
	switch kind {
	case tree.Number:
		return 1
	case tree.Bool:
		return false
	case tree.Array:
		return []any{}
	case tree.Object:
		return map[string]any{}
	}
	return "example"
}

// makeFile writes the file that a call reads or changes, unless one is there already.
func (v View) makeFile(ctx context.Context, in Input) {
	tool := antigravity.ToolNamed(in.Tool)
	if tool == nil || tool.Family != antigravity.Reads && !tool.ChangesFiles() {
		return
	}
	if _, named := in.Args[tool.Arg(antigravity.PathArg)]; named && !in.MakeFile {
		return
	}
	args := in.complete(in.Version)
	file, _ := args[tool.Arg(antigravity.PathArg)].(string)
	done := in.Event == antigravity.PostToolUse && in.Payload["error"] == nil
	content, given := args[tool.Arg(antigravity.OldTextArg)].(string)
	if done {
		content, given = args[tool.Arg(antigravity.ContentArg)].(string)
	} else if args["Overwrite"] == false {
		return // a new file
	}
	if !given {
		content = exampleContent(file)
	}
	if _, err := v.ReadFile(ctx, v.Expand(file)); errors.Is(err, fs.ErrNotExist) {
		// A path outside the view cannot be written, and a hook that fails over it is not blamed.
		_ = v.WriteFile(ctx, v.Expand(file), []byte(v.Expand(content)))
	}
}

// exampleContent is valid in the file's language, since a hook may give the file to a formatter or a linter.
func exampleContent(file string) string {
	switch path.Ext(file) {
	case ".json", ".ipynb":
		return "{}\n"
	case ".go":
		return "package example\n"
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".rs", ".java", ".kt", ".swift", ".c", ".h", ".cpp", ".cs", ".dart":
		return "// example\n"
	case ".css", ".scss", ".sql":
		return "/* example */\n"
	case ".sh", ".bash":
		return "#!/bin/sh\n"
	}
	return "# example\n"
}
