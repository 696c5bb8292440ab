package antigravity

import "github.com/aglint/aglint/internal/base/tree"

// Limits on the Markdown kinds.
const (
	MaxSkillDescription = 1024   // characters; official: the skills page at antigravity.google
	MaxSkillName        = 64     // characters; the Agent Skills specification, which the loader is not known to enforce
	MaxSkillBody        = 24_000 // bytes; official: CLI changelog 1.4.1, and measured on CLI 1.5.17
	MaxRuleSize         = 24_000 // bytes after includes; official: the rules page
	AlwaysOnTokens      = 20_000 // shared by all always-on rules; official: the rules page
	MaxWorkflowSize     = 12_000 // characters; official: the workflows page
)

// The triggers of a rule.
const (
	AlwaysOn      = "always_on"
	ModelDecision = "model_decision"
	OnGlob        = "glob"
	Manual        = "manual"
)

const (
	skillsPage    = "official: the skills page at antigravity.google"
	rulesPage     = "official: the rules page at antigravity.google"
	workflowsPage = "official: the workflows and migration pages at antigravity.google"
	buildingPage  = "official: the page on building plugins at antigravity.google"
)

var (
	colonInDescription = Support{Since: 1_003_006, After: tree.Warning} // CLI changelog 1.3.6
	markdownBOM        = Support{Since: 1_005_008, After: tree.Note}    // CLI changelog 1.5.8, for rules and agents
	unsettledBOM       = Support{Before: tree.Note}                     // no source says what skills and workflows do

	ignoredFrontmatter  = tree.Consequence{Level: tree.Warning, Text: "Antigravity ignores it"}
	repeatedFrontmatter = tree.Consequence{Level: tree.Warning, Text: "a strict YAML reader refuses the file"}

	skillDropped    = tree.Consequence{Level: tree.Error, Text: "Antigravity drops the skill"}
	skillInDoubt    = tree.Consequence{Level: tree.Warning, Text: "Antigravity may drop the skill"}
	ruleDiscarded   = tree.Consequence{Level: tree.Error, Text: "Antigravity discards the rule"}
	workflowDropped = tree.Consequence{Level: tree.Error, Text: "Antigravity drops the workflow"}
)

// SkillFormat is SKILL.md.
var SkillFormat = &Format{
	Syntax:        Frontmatter,
	Doc:           "A skill: instructions that the agent reads when a task matches their description, or when you type its name after a slash.",
	Skeleton:      "---\nname: ${1:my-skill}\ndescription: ${2:What it does. Use when the task calls for it.}\n---\n\n${3:Tell the agent what to do, step by step, and how to check the result.}\n",
	Unparseable:   skillDropped,
	NoFrontmatter: skillDropped,
	BOM:           unsettledBOM,
	UnquotedColon: colonInDescription,
	Evidence:      skillsPage + "; that a broken one disappears was measured on CLI 1.2.7",
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: skillDropped, Unknown: ignoredFrontmatter, Repeated: repeatedFrontmatter,
		Fields: []tree.Field{
			{
				Name: "name", Schema: tree.AnyString, Default: "the folder's name", Evidence: skillsPage,
				Doc: "The skill's name and slash command. It should equal the folder's name.",
			},
			{
				Name: "description", Schema: tree.AnyString, Evidence: skillsPage,
				Doc:     "What the skill does and when to use it, in at most 1,024 characters.",
				Missing: tree.Consequence{Level: tree.Error, Text: "the agent cannot tell when to use the skill"},
			},
			{
				Name: "disable-model-invocation", Schema: tree.AnyBool, Default: "false", Evidence: buildingPage,
				Doc: "Keeps the agent from choosing the skill, which leaves the slash command.",
			},
			{
				Name: "disable-slash-command", Schema: tree.AnyBool, Default: "false", Since: "1.1.12", Evidence: "official: CLI changelog 1.1.12",
				Doc: "Removes the slash command, so that only the agent can choose the skill.",
			},
			{Name: "metadata", Doc: "Anything else about the skill.", Evidence: "official: CLI changelog 1.1.20", Schema: &tree.Schema{
				Kinds: tree.Object, Open: true, Wrong: skillInDoubt, Unknown: tree.Consequence{Level: tree.Unreported},
				Fields: []tree.Field{
					{Name: "icon", Schema: tree.AnyString, Doc: "An icon to show beside the skill.", Since: "1.1.20", Evidence: "official: CLI changelog 1.1.20"},
					{Name: "logo", Schema: tree.AnyString, Doc: "An image to show beside the skill.", Evidence: "reported by antigravity-meta-plugin-kit"},
				},
			}},
			{Name: "license", Schema: &tree.Schema{Kinds: tree.String, Wrong: skillInDoubt}, Doc: "The skill's licence.", Evidence: skillsPage},
			{Name: "compatibility", Schema: &tree.Schema{Kinds: tree.String, Wrong: skillInDoubt}, Doc: "What the skill needs of its environment.", Evidence: skillsPage},
			{Name: "allowed-tools", Hidden: true, Doc: "Read by other agents. It has no known effect in Antigravity.", Evidence: "measured on CLI 1.5.17"},
		},
	},
}

// SkillPageFormat is a skill's other Markdown files.
var SkillPageFormat = &Format{Syntax: Markdown, Doc: "A page that the agent reads when a skill points it there.", Evidence: skillsPage}

// RuleFormat is a file in a rules folder.
var RuleFormat = &Format{
	Syntax:        Frontmatter,
	Doc:           "A rule: standing instructions, which apply always, to some files, or when the agent finds them relevant.",
	Skeleton:      "---\ntrigger: ${1:always_on}\ndescription: ${2:What the rule is about}\n---\n\n${3:State the rule.}\n",
	Unparseable:   ruleDiscarded,
	BOM:           markdownBOM,
	UnquotedColon: colonInDescription,
	Evidence:      rulesPage,
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: ruleDiscarded, Unknown: ignoredFrontmatter, Repeated: repeatedFrontmatter,
		Fields: []tree.Field{
			{Name: "trigger", Doc: "When the rule applies.", Missing: ruleDiscarded, Evidence: rulesPage, Schema: &tree.Schema{
				Kinds: tree.String,
				Enum: []tree.Choice{
					{Value: AlwaysOn, Doc: "In every conversation."},
					{Value: ModelDecision, Doc: "When the agent finds the `description` relevant."},
					{Value: OnGlob, Doc: "When the agent works on a file that matches `globs`."},
					{Value: Manual, Doc: "When you @-mention it, which the CLI cannot do."},
				},
				Mistakes: []tree.Mistake{
					{Written: "always", Suggestion: AlwaysOn, Safe: true},
					{Written: "alwaysApply", Suggestion: AlwaysOn, Safe: true},
					{Written: "always_apply", Suggestion: AlwaysOn, Safe: true},
					{Written: "model", Suggestion: ModelDecision, Safe: true},
					{Written: "auto", Suggestion: ModelDecision},
					{Written: "agent_requested", Suggestion: ModelDecision},
					{Written: "auto_attached", Suggestion: OnGlob},
					{Written: "fileMatch", Suggestion: OnGlob},
				},
			}},
			{
				Name: "description", Schema: tree.AnyString, Evidence: rulesPage,
				Doc: "What the rule is about. `model_decision` needs it, and it stands in for a rule that is over the budget.",
			},
			{
				Name: "globs", Aliases: []string{"glob"}, Schema: tree.AnyString, Evidence: rulesPage + "; lists and braces measured on CLI 1.5.17",
				Doc: "The files that a `glob` rule applies to, as one string of patterns separated by commas.",
			},
		},
	},
}

// InstructionsFormat is AGENTS.md and GEMINI.md.
var InstructionsFormat = &Format{
	Syntax:   Markdown,
	Doc:      "Instructions that apply in every conversation. Frontmatter is not interpreted.",
	Skeleton: "# ${1:Project}\n\n${2:What the agent should always know.}\n",
	Evidence: rulesPage,
}

var workflowUndescribed = tree.Consequence{Level: tree.Warning, Text: "nothing tells you or the agent what the workflow is for"}

// WorkflowFormat is a file in a workflows folder.
var WorkflowFormat = &Format{
	Syntax:        Frontmatter,
	Doc:           "A workflow: steps that run when you type the file's name after a slash. Deprecated in favour of skills.",
	Skeleton:      "---\ndescription: ${1:What the workflow does}\n---\n\n1. ${2:The first step.}\n",
	Unparseable:   workflowDropped,
	NoFrontmatter: workflowUndescribed,
	BOM:           unsettledBOM,
	UnquotedColon: colonInDescription,
	Evidence:      workflowsPage,
	Schema: &tree.Schema{
		Kinds: tree.Object, Open: true, Wrong: workflowDropped, Unknown: ignoredFrontmatter, Repeated: repeatedFrontmatter,
		Fields: []tree.Field{
			{Name: "description", Schema: tree.AnyString, Doc: "What the workflow does.", Missing: workflowUndescribed, Evidence: workflowsPage},
			{Name: "name", Schema: tree.AnyString, Doc: "A name for the workflow. The slash command comes from the file's name.", Evidence: workflowsPage},
		},
	},
}
