// Package foreign holds the facts about the tools that people move from: Claude Code, Cursor and Gemini CLI.
// Evidence: each tool's own documents of 2026. Every pairing with Antigravity is inferred from what the two sides do.
package foreign

import (
	"slices"
	"time"
)

// Product is another agent tool. Its paths start at the workspace root, and use slashes.
type Product struct {
	ID, Name string
	Folder   string // holds commands/, skills/ and agents/

	Settings     []string // JSON files that hold hooks, servers or permissions
	Instructions []string // files that it reads in every conversation
	Nested       string   // the file that it reads in a subfolder
	RuleEnding   string   // of the files in rules/, or ""
	Personal     []string // files that are not meant to be committed
	Plugins      []string // files and folders of its plugins
	Others       []string // files outside Folder that have no counterpart

	CommandEnding string
	Importer      string // the command that imports its plugins, or ""

	Events         []Event
	Tools          []string // those that have a counterpart, but for MCP tools
	Variables      []string // set to the project's folder for a hook
	TimeoutUnit    time.Duration
	DefaultTimeout time.Duration
}

// Products are in the order in which they win a name.
var Products = []*Product{Claude, Cursor, Gemini}

// Claude is Claude Code.
var Claude = &Product{
	ID: "claude", Name: "Claude Code", Folder: ".claude",
	Settings:     []string{".claude/settings.json", ".claude/settings.local.json", ".mcp.json"},
	Instructions: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, Nested: "CLAUDE.md", RuleEnding: ".md",
	Personal: []string{".claude/settings.local.json", "CLAUDE.local.md"},
	Plugins:  []string{".claude-plugin", ".claude/plugins"}, Importer: "agy plugin import claude",
	CommandEnding: ".md", Events: claudeEvents,
	Tools: []string{
		"Bash", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "Agent", "Task", "AskUserQuestion",
	},
	Variables: []string{"CLAUDE_PROJECT_DIR"}, TimeoutUnit: time.Second, DefaultTimeout: 600 * time.Second,
}

// Cursor does not document its default timeout. A minute is what Antigravity's own importer gives a hook.
var Cursor = &Product{
	ID: "cursor", Name: "Cursor", Folder: ".cursor",
	Settings:     []string{".cursor/hooks.json", ".cursor/mcp.json", ".cursor/cli.json", ".cursor/permissions.json"},
	Instructions: []string{"AGENTS.md", ".cursorrules"}, Nested: "AGENTS.md", RuleEnding: ".mdc",
	Plugins: []string{".cursor-plugin"}, Others: []string{".cursorignore", ".cursorindexingignore"},
	CommandEnding: ".md", Events: cursorEvents,
	Tools:     []string{"Shell", "Read", "Write", "Grep", "Task"},
	Variables: []string{"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"}, TimeoutUnit: time.Second, DefaultTimeout: time.Minute,
}

// Gemini is Gemini CLI.
var Gemini = &Product{
	ID: "gemini", Name: "Gemini CLI", Folder: ".gemini",
	Settings:     []string{".gemini/settings.json"},
	Instructions: []string{"GEMINI.md", ".gemini/GEMINI.md"}, Nested: "GEMINI.md",
	Personal: []string{".gemini/.env"},
	Plugins:  []string{"gemini-extension.json", ".gemini/extensions"}, Importer: "agy plugin import gemini", Others: []string{".geminiignore"},
	CommandEnding: ".toml", Events: geminiEvents,
	Tools: []string{
		"run_shell_command", "read_file", "read_many_files", "write_file", "replace", "grep_search", "search_file_content", "glob",
		"list_directory", "web_fetch", "google_web_search", "invoke_agent", "ask_user",
	},
	Variables: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"}, TimeoutUnit: time.Millisecond, DefaultTimeout: time.Minute,
}

// Named returns the product with this ID, or nil.
func Named(id string) *Product {
	if i := slices.IndexFunc(Products, func(p *Product) bool { return p.ID == id }); i >= 0 {
		return Products[i]
	}
	return nil
}
