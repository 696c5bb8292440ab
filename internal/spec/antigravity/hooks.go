package antigravity

import (
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

const (
	hooksDocumented = "official: the hooks page at antigravity.google and the guide bundled with the CLI"
	hooksMeasured   = "measured on CLI 1.1.25 by skillsaw"
)

// What the hook loader and runner do, by version.
const (
	// DefaultHookTimeout is in seconds.
	DefaultHookTimeout = 30
	// WindowsQuoting is the first version that hands double quotes to cmd.exe unchanged (reported).
	WindowsQuoting Version = 1_005_008
	// PluginBOM is the first version that reads a plugin's hooks.json after a byte order mark (CLI changelog).
	PluginBOM Version = 1_003_001
)

// DiscardsHooks is the consequence of every mistake that the loader notices: it never rejects just one entry.
var DiscardsHooks = tree.Consequence{Level: tree.Error, Text: "Antigravity discards the whole file"}

// HooksFormat is hooks.json.
var HooksFormat = &Format{
	Syntax: JSON,
	Doc:    "Commands that Antigravity runs at set moments. Each top-level key names one hook.",
	Schema: &tree.Schema{
		Kinds: tree.Object, NotNull: true, Values: HookSchema,
		Wrong:    DiscardsHooks,
		Unknown:  tree.Consequence{Level: tree.Warning, Text: "Antigravity ignores it"},
		Repeated: tree.Consequence{Level: tree.Error, Text: "Antigravity drops this one"},
	},
	Skeleton: `{
  "${1:guard}": {
    "PreToolUse": [
      {
        "matcher": "${2:run_command}",
        "hooks": [{"command": "${3:sh hooks/guard.sh}"}]
      }
    ]
  }
}
`,
	Unparseable: DiscardsHooks,
	BOM:         Support{Since: 1_005_008},
	Evidence:    hooksDocumented + "; what a mistake leads to was " + hooksMeasured,
}

// HookSchema is one named hook. Its Fields are "enabled" and the Events.
var HookSchema = &tree.Schema{
	Kinds: tree.Object, FoldCase: true,
	Fields: []tree.Field{
		{
			Name: "enabled", Schema: tree.AnyBool, Default: "true", Evidence: hooksDocumented,
			Doc: "Whether the hook runs. In a workspace, `false` also turns off a global hook of the same name.",
		},
		eventField(SessionStart, handlerList), eventField(PreInvocation, handlerList),
		eventField(PreToolUse, groupList), eventField(PostToolUse, groupList),
		eventField(PostInvocation, handlerList), eventField(Stop, handlerList),
	},
	Mistakes: []tree.Mistake{
		{Written: "disabled", Help: `to turn a hook off, write "enabled": false`},
		{Written: "matcher", Help: "a matcher belongs in a group under PreToolUse or PostToolUse"},
		{Written: "timeout", Help: `a timeout belongs beside each "command"`},
	},
}

func eventField(e *Event, list *tree.Schema) tree.Field {
	return tree.Field{Name: e.Name, Schema: list, Doc: e.Doc, Evidence: hooksDocumented}
}

var (
	handlerList = &tree.Schema{Kinds: tree.Array, Items: HandlerSchema}
	groupList   = &tree.Schema{Kinds: tree.Array, Items: GroupSchema}
)

// GroupSchema is an entry of a tool event.
var GroupSchema = &tree.Schema{
	Kinds: tree.Object, FoldCase: true,
	Fields: []tree.Field{
		{
			Name: "matcher", Schema: &tree.Schema{Kinds: tree.String, Role: tree.MatcherRole}, Default: `"*"`,
			Doc:      "A Go regular expression that must match the tool's whole name, never its arguments. Empty or `*` matches every tool.",
			Evidence: hooksDocumented + "; whole-name matching was measured on CLI 1.5.14",
		},
		{
			Name: "hooks", Schema: handlerList, Doc: "The handlers that run for a matching tool, in order.",
			Missing: tree.Consequence{Level: tree.Error, Text: "the group runs nothing"}, Evidence: hooksDocumented,
		},
	},
	Mistakes: []tree.Mistake{
		{Written: "matchers", Suggestion: "matcher", Safe: true, Consequence: matchesEveryTool},
		{Written: "match", Suggestion: "matcher", Consequence: matchesEveryTool},
		{Written: "pattern", Suggestion: "matcher", Consequence: matchesEveryTool},
		{Written: "tool", Suggestion: "matcher", Consequence: matchesEveryTool},
		{Written: "tools", Suggestion: "matcher", Consequence: matchesEveryTool},
		{Written: "toolName", Suggestion: "matcher", Consequence: matchesEveryTool},
		{Written: "tool_name", Suggestion: "matcher", Consequence: matchesEveryTool},
		{Written: "handlers", Suggestion: "hooks", Safe: true},
		{Written: "commands", Suggestion: "hooks"},
		{Written: "timeout", Help: `a timeout belongs beside each "command"`},
		{Written: "enabled", Help: onlyHooksSwitchOff},
	},
}

var matchesEveryTool = tree.Consequence{Level: tree.Warning, Text: "the group runs for every tool"}

const onlyHooksSwitchOff = `only a named hook can be turned off: put "enabled" beside its events`

// HandlerSchema is one command.
var HandlerSchema = &tree.Schema{
	Kinds: tree.Object, NotNull: true, FoldCase: true,
	Fields: []tree.Field{
		{
			Name: "command", Schema: &tree.Schema{Kinds: tree.String, Role: tree.CommandRole}, Missing: DiscardsHooks, Evidence: hooksDocumented,
			Doc: "The shell command to run, from the folder that holds hooks.json.",
		},
		{
			Name: "type", Default: `"command"`, Doc: "The kind of handler. Only `command` is supported.", Evidence: hooksDocumented,
			Schema: &tree.Schema{
				Kinds: tree.String,
				Enum:  []tree.Choice{{Value: "command", Doc: "Runs a shell command: `sh -c` on Unix, `cmd /c` on Windows."}},
				Mistakes: []tree.Mistake{
					{Written: "shell", Suggestion: "command", Safe: true},
					{Written: "script", Suggestion: "command", Safe: true},
					{Written: "bash", Suggestion: "command"},
					{Written: "http", Help: `only "command" handlers exist; call the URL from a script`},
					{Written: "agent", Help: `only "command" handlers exist`},
				},
			},
		},
		{
			Name: "timeout", Schema: tree.AnyInteger, Default: "30", Evidence: hooksDocumented,
			Doc: "Seconds, not milliseconds, after which the command is killed. On `PreToolUse` that blocks the tool.",
		},
		{Name: "prompt", Schema: tree.AnyString, Hidden: true, Doc: "Part of an unsupported prompt handler. The CLI may write it empty.", Evidence: hooksMeasured},
		{Name: "model", Schema: tree.AnyString, Hidden: true, Doc: "Part of an unsupported prompt handler.", Evidence: hooksMeasured},
	},
	Mistakes: []tree.Mistake{
		{Written: "cmd", Suggestion: "command", Safe: true},
		{Written: "run", Suggestion: "command"},
		{Written: "exec", Suggestion: "command"},
		{Written: "script", Suggestion: "command"},
		{Written: "bash", Suggestion: "command"},
		{Written: "timeoutSec", Suggestion: "timeout", Safe: true},
		{Written: "timeoutSeconds", Suggestion: "timeout", Safe: true},
		{Written: "timeout_seconds", Suggestion: "timeout", Safe: true},
		{Written: "timeoutMs", Suggestion: "timeout", Help: `use "timeout", which is in seconds`},
		{Written: "timeout_ms", Suggestion: "timeout", Help: `use "timeout", which is in seconds`},
		{Written: "args", Help: `put the arguments in "command"`},
		{Written: "env", Help: `set variables in the command: "NAME=value sh script.sh"`},
		{Written: "cwd", Help: `a hook runs in the folder that holds hooks.json; start the command with "cd" to change it`},
		{Written: "shell", Help: "commands run with sh, or cmd.exe on Windows; name another shell in the command"},
		{Written: "if", Help: "the command runs for every call that the matcher lets through; test the arguments in the script"},
		{Written: "enabled", Help: onlyHooksSwitchOff},
		{Written: "disabled", Help: onlyHooksSwitchOff},
	},
}

// ToolsOfStepType returns the tools behind a name of a step type, which the bundled guide wrongly offers for matchers, or nil.
// Evidence: neither name fired on CLI 1.5.14.
func ToolsOfStepType(name string) []string {
	switch name {
	case "mcp_tool":
		return strings.Split(AnyMCPTool, "|")
	case "file_change":
		return strings.Split(anyFileChange, "|")
	}
	return nil
}

// MatchesEveryTool reports whether a matcher is one of the spellings of "every tool". Evidence: measured on CLI 1.5.14.
func MatchesEveryTool(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }
