package antigravity

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
)

const (
	subagentsPage = "official: the subagents page at antigravity.google"
	agentMeasured = "measured on CLI 1.5.17 by antigravity-meta-plugin-kit"
	agentReported = "reported by antigravity-meta-plugin-kit; its type is not documented"
	agentListings = "official: CLI changelog 1.1.27 and 1.3.1"

	claudeModelHelp = `that is a Claude model; use "inherit", "flash_lite", "flash" or "pro"`
)

// ReservedAgentNames belong to the built-in agents. Evidence: measured on CLI 1.5.17.
var ReservedAgentNames = []string{"self", "browser", "research", "deepagent", "review-agent", "image-generator"}

// AgentTools are the names that a custom agent is known to be able to list. No complete list is published.
var AgentTools = []string{
	// Measured on CLI 1.5.17.
	"read_file", "edit_file", "write_file", "run_command", "manage_task", "search_web", "invoke_subagent", "define_subagent",
	"manage_subagents", "send_message", "ask_question", "update_steps", "schedule", "run_workflow", "swarm", "call_mcp_tool",
	"list_resources", "read_resource", "generate_image",
	// Older names that still resolve, measured on CLI 1.4.0.
	"view_file", "write_to_file", "replace_file_content", "multi_replace_file_content", "grep_search", "find_by_name",
	"list_dir", "read_url_content",
}

// DroppedAgentTools may be listed, and the desktop app is said to have them, but the CLI leaves them out without a word.
// Evidence: measured on CLI 1.5.14 and 1.5.17.
var DroppedAgentTools = []string{"grep_search", "find_by_name", "read_url_content"}

// Versions that matter to a custom agent.
const (
	AgentToolsDroppedSince Version = 1_005_014
	AgentHookPathsSince    Version = 1_003_001 // relative paths under "hooks" were ignored before; CLI changelog 1.3.1
)

// RefusedAgentTools are names from Antigravity's past that an agent cannot list. Evidence: measured on CLI 1.4.0.
var RefusedAgentTools = []tree.Mistake{
	{Written: "codebase_search", Suggestion: "grep_search"},
	{Written: "command_status", Suggestion: "manage_task"},
}

// TierOfModel returns the tier that a model's id names, as "pro" in gemini-3-pro, or "".
func TierOfModel(id string) string {
	words := strings.FieldsFunc(strings.ToLower(id), func(r rune) bool { return r < 'a' || r > 'z' })
	switch {
	case slices.Contains(words, "lite"):
		return "flash_lite"
	case slices.Contains(words, "flash"):
		return "flash"
	case slices.Contains(words, "pro"):
		return "pro"
	}
	return ""
}

var (
	agentDropped = tree.Consequence{Level: tree.Error, Text: "Antigravity drops the agent"}

	// An object form exists for plugins (CLI changelog 1.4.4), so one is not ruled out for the other lists.
	agentPlugins = &tree.Schema{Kinds: tree.Array | tree.Object, Items: tree.AnyPath, Open: true}
	agentPaths   = &tree.Schema{Kinds: tree.Array, Items: tree.AnyPath, Wrong: tree.Consequence{Level: tree.Warning, Text: "Antigravity may drop the agent"}}
)

// AgentFormat is a custom agent.
var AgentFormat = &Format{
	Syntax:        Frontmatter,
	Doc:           "A custom agent. The body is its system prompt.",
	Skeleton:      "---\nname: ${1:my-agent}\ndescription: ${2:What it does, and when to hand work to it}\ntools: [${3:read_file}]\n---\n\n${4:Tell the agent who it is.}\n",
	Unparseable:   agentDropped,
	NoFrontmatter: agentDropped,
	BOM:           markdownBOM,
	UnquotedColon: colonInDescription,
	Evidence:      subagentsPage,
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: agentDropped, Unknown: ignoredFrontmatter, Repeated: repeatedFrontmatter,
		Mistakes: []tree.Mistake{
			{Written: "mode"}, // another product's key, and no typo for "model"
		},
		Fields: []tree.Field{
			{Name: "name", Schema: tree.AnyString, Doc: "The name by which the agent is chosen.", Missing: agentDropped, Evidence: "official: CLI changelog 1.4.1"},
			{Name: "description", Schema: tree.AnyString, Doc: "What the agent does, and when to hand work to it.", Missing: agentDropped, Evidence: "official: CLI changelog 1.4.1"},
			{Name: "model", Doc: "The tier of model. A model's id is not accepted.", Default: "inherit", Evidence: buildingPage + "; " + agentMeasured, Schema: &tree.Schema{
				Kinds: tree.String,
				Enum: []tree.Choice{
					{Value: "inherit", Doc: "The model of the agent that starts it."},
					{Value: "flash_lite", Doc: "The smallest tier."},
					{Value: "flash", Doc: "The fast tier."},
					{Value: "pro", Doc: "The largest tier."},
				},
				Mistakes: []tree.Mistake{
					{Written: "haiku", Suggestion: "flash", Help: claudeModelHelp},
					{Written: "sonnet", Suggestion: "pro", Help: claudeModelHelp},
					{Written: "opus", Suggestion: "pro", Help: claudeModelHelp},
				},
			}},
			{
				Name: "tools", Doc: "The tools that the agent may use, as a list.", Evidence: subagentsPage,
				Schema: &tree.Schema{Kinds: tree.Array, Items: &tree.Schema{Kinds: tree.String, Role: tree.ToolRole}},
			},
			{Name: "commandExecutionPolicy", Doc: "How freely the agent runs shell commands.", Default: "sandbox", Evidence: subagentsPage, Schema: &tree.Schema{
				Kinds: tree.String, Enum: []tree.Choice{{Value: "off"}, {Value: "auto"}, {Value: "eager"}, {Value: "sandbox"}},
			}},
			{Name: "mainAgent", Schema: tree.AnyBool, Doc: "Whether it can be the main agent of a conversation.", Default: "true", Evidence: subagentsPage},
			{Name: "subagent", Schema: tree.AnyBool, Doc: "Whether another agent can start it.", Default: "true", Evidence: subagentsPage},
			{Name: "hidden", Schema: tree.AnyBool, Doc: "Leaves the agent out of lists.", Since: "1.1.6", Evidence: "official: CLI changelog 1.1.6"},
			{Name: "excludeDefaultComponents", Schema: tree.AnyBool, Doc: "Leaves out what an agent gets by default.", Since: "1.2.1", Evidence: "official: CLI changelog 1.2.1"},
			{Name: "inheritMcp", Schema: tree.AnyBool, Doc: "Whether it gets your MCP servers.", Default: "true", Evidence: subagentsPage},
			{
				Name: "inheritCustomizations", Schema: tree.AnyBool, Default: "true", Evidence: subagentsPage,
				Doc: "Whether it gets your customizations. It cannot be combined with `inheritScopes`.",
			},
			{
				Name: "mcpServers", Doc: "MCP servers of its own, as a list of objects.", Evidence: subagentsPage + "; " + agentMeasured,
				Schema: &tree.Schema{Kinds: tree.Array, Items: tree.AnyObject},
			},
			{Name: "skills", Schema: agentPaths, Doc: "Paths of skills, from this file or from the workspace root.", Evidence: agentListings},
			{Name: "plugins", Schema: agentPlugins, Doc: "Paths of plugins, from this file or from the workspace root.", Evidence: agentListings},
			{Name: "rules", Schema: agentPaths, Doc: "Paths of rules, which then always apply.", Evidence: agentListings},
			{Name: "agents", Schema: agentPaths, Doc: "Paths of agents, from this file or from the workspace root.", Evidence: agentListings},
			{Name: "hooks", Schema: agentPaths, Doc: "Paths of hook files, from this file or from the workspace root.", Evidence: agentListings},
			{Name: "preloadSkills", Hidden: true, Doc: "Not documented.", Evidence: agentReported},
			{Name: "inheritScopes", Hidden: true, Doc: "Not documented. It cannot be combined with `inheritCustomizations`.", Evidence: agentReported},
			{Name: "disabled", Hidden: true, Doc: "Not documented.", Evidence: agentReported},
			{Name: "icon", Hidden: true, Doc: "Not documented.", Evidence: agentReported},
			{Name: "logo", Hidden: true, Doc: "Not documented.", Evidence: agentReported},
		},
	},
}
