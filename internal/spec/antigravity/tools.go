package antigravity

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

// NewFileTools is about the version from which the default agent has read_file, write_file and edit_file.
// The older tools still fire for custom agents that list them, and the two sets are not aliases.
// Evidence: measured on CLI 1.4.12 to 1.5.17; no changelog mentions it.
const NewFileTools Version = 1_004_010

// Family groups the tools that do one job under different names.
type Family uint8

// The jobs that checks and probes care about.
const (
	Commands Family = iota + 1
	Reads
	Writes // a whole file
	Edits  // part of a file
	Subagents
)

// Tool is a name that a hook can see in toolCall.name.
type Tool struct {
	Name     string
	Doc      string
	Args     []Arg // nil when they were never captured
	Family   Family
	Since    Version // the first version that has it
	Replaced Version // the version from which the default agent no longer has it
	Evidence string
}

// Arg is an argument of a tool.
type Arg struct {
	Name     string
	Kind     tree.Kind
	Role     ArgRole
	Optional bool
}

// ArgRole says what an argument means, whatever its name.
type ArgRole uint8

// The arguments that guards look at.
const (
	CommandArg ArgRole = iota + 1
	PathArg
	ContentArg // the text that is written
	OldTextArg // the text that is replaced
	URLArg
	QueryArg
	PromptArg
)

// Arg returns the name of the argument that has this role, or "".
func (t *Tool) Arg(role ArgRole) string {
	for _, a := range t.Args {
		if a.Role == role {
			return a.Name
		}
	}
	return ""
}

// ChangesFiles reports whether t is a write or an edit of either generation.
func (t *Tool) ChangesFiles() bool { return t.Family == Writes || t.Family == Edits }

// find returns the first row of a table that passes a test, or nil.
func find[Row any](table []Row, passes func(Row) bool) *Row {
	if i := slices.IndexFunc(table, passes); i >= 0 {
		return &table[i]
	}
	return nil
}

// ToolNamed returns the tool of exactly this name, or nil.
func ToolNamed(name string) *Tool {
	return find(Tools, func(t Tool) bool { return t.Name == name })
}

// ToolNames returns the names of the tools in the given families, or of all tools.
func ToolNames(families ...Family) []string {
	var names []string
	for _, t := range Tools {
		if len(families) == 0 || slices.Contains(families, t.Family) {
			names = append(names, t.Name)
		}
	}
	return names
}

// EagerMCPPrefix starts the name of an MCP tool that is loaded eagerly: mcp_<server>_<tool>.
// Others are called through call_mcp_tool.
const EagerMCPPrefix = "mcp_"

// ForeignTool is another product's name for a tool.
type ForeignTool struct {
	Name    string
	Product string
	Ours    []string // the counterparts, the current one first; inferred from what each does
}

// ForeignToolNamed returns the foreign tool of this name, or nil.
func ForeignToolNamed(name string) *ForeignTool {
	if strings.HasPrefix(name, "mcp__") || strings.HasPrefix(name, "MCP:") {
		product := claude
		if name[0] == 'M' {
			product = cursor
		}
		return &ForeignTool{name, product, []string{"call_mcp_tool"}}
	}
	return find(ForeignTools, func(t ForeignTool) bool { return t.Name == name })
}

const (
	claude = "Claude Code"
	gemini = "Gemini CLI"
	cursor = "Cursor"
	codex  = "Codex"
)

// ForeignTools leaves out read_file, write_file and edit_file: other products use them, but they are native too.
var ForeignTools = []ForeignTool{
	{"Bash", claude, []string{"run_command"}},
	{"PowerShell", claude, []string{"run_command"}},
	{"Read", claude, []string{"read_file", "view_file"}},
	{"Write", claude, []string{"write_file", "write_to_file"}},
	{"Edit", claude, []string{"edit_file", "replace_file_content", "multi_replace_file_content"}},
	{"MultiEdit", claude, []string{"edit_file", "replace_file_content", "multi_replace_file_content"}},
	{"Grep", claude, []string{"grep_search"}},
	{"Glob", claude, []string{"find_by_name"}},
	{"LS", claude, []string{"list_dir"}},
	{"WebFetch", claude, []string{"read_url_content"}},
	{"WebSearch", claude, []string{"search_web"}},
	{"Task", claude, []string{"invoke_subagent"}},
	{"Agent", claude, []string{"invoke_subagent"}},
	{"AskUserQuestion", claude, []string{"ask_question"}},
	{"NotebookEdit", claude, []string{"notebook_edit"}},
	{"TodoWrite", claude, []string{"update_steps"}},
	{"run_shell_command", gemini, []string{"run_command"}},
	{"read_many_files", gemini, []string{"read_file", "view_file"}},
	{"replace", gemini, []string{"edit_file", "replace_file_content", "multi_replace_file_content"}},
	{"search_file_content", gemini, []string{"grep_search"}},
	{"glob", gemini, []string{"find_by_name"}},
	{"list_directory", gemini, []string{"list_dir"}},
	{"web_fetch", gemini, []string{"read_url_content"}},
	{"google_web_search", gemini, []string{"search_web"}},
	{"invoke_agent", gemini, []string{"invoke_subagent"}},
	{"ask_user", gemini, []string{"ask_question"}},
	{"write_todos", gemini, []string{"update_steps"}},
	{"Shell", cursor, []string{"run_command"}},
	{"run_terminal_cmd", cursor, []string{"run_command"}},
	{"search_replace", cursor, []string{"edit_file", "replace_file_content", "multi_replace_file_content"}},
	{"file_search", cursor, []string{"find_by_name"}},
	{"web_search", cursor, []string{"search_web"}},
	{"shell", codex, []string{"run_command"}},
	{"exec_command", codex, []string{"run_command"}},
	{"apply_patch", codex, []string{"write_file", "edit_file", "write_to_file", "replace_file_content", "multi_replace_file_content"}},
	{"spawn_agent", codex, []string{"invoke_subagent"}},
	{"update_plan", codex, []string{"update_steps"}},
}

// Signature returns the names of the tool's arguments, with "?" after an optional one.
func (t *Tool) Signature() []string {
	names := make([]string, len(t.Args))
	for i, arg := range t.Args {
		if names[i] = arg.Name; arg.Optional {
			names[i] += "?"
		}
	}
	return names
}

// ClaudeArgs returns the names that Claude Code's tools give to an argument with this role.
// Evidence: measured on session files of Claude Code 2.0.64 to 2.1.42.
func ClaudeArgs(role ArgRole) []string {
	switch role {
	case CommandArg:
		return []string{"command"}
	case PathArg:
		return []string{"file_path", "notebook_path", "path"}
	case ContentArg:
		return []string{"content", "new_string"}
	case OldTextArg:
		return []string{"old_string"}
	case URLArg:
		return []string{"url"}
	case QueryArg:
		return []string{"pattern", "query"}
	case PromptArg:
		return []string{"prompt"}
	}
	return nil
}

// MayChangeFiles is ChangesFiles, widened to the tools of which little more than a telling name is known.
func (t *Tool) MayChangeFiles() bool {
	switch t.Name {
	case "notebook_edit", "sed_file", "create_file", "delete_file", "delete_directory", "move":
		return true
	}
	return t.ChangesFiles()
}
