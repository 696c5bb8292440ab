package model

import (
	"slices"
	"sync"

	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/suite"
)

// Kind is what a file is. Kinds combine with | into sets.
type Kind uint32

// The kinds of file that are checked. Each has a row in Kinds and a parser in package analysis.
const (
	KindMisplaced Kind = 1 << iota // a misplaced file or folder whose content is not read
	KindHooks
	KindSkill
	KindSkillPage // another Markdown file of a skill
	KindRule
	KindInstructions
	KindWorkflow
	KindAgent
	KindSidecar
	KindPlugin
	KindAuth
	KindMarketplace
	KindMCP
	KindRegistry
	KindCLISettings
	KindUserConfig
	KindProject
	KindRepoConfig
	KindConfig
	KindCases
	KindPolicy // Python that imports the Antigravity SDK
	KindSuites
	KindSuiteCase // Markdown beside the suites' manifest, or named by it
	KindSuiteReport
	KindScript // a script that a hook runs, or a module that it loads

	endOfKinds
	AnyKind = endOfKinds - 1
)

// KindInfo describes one kind of file.
type KindInfo struct {
	Kind Kind
	Name string // what one item in such a file is called

	// Patterns are the names that such a file has, the usual one first. Discovery looks at no file with another
	// extension. A kind without any is found only where another file declares it.
	Patterns []string

	Format      *antigravity.Format // nil for KindMisplaced; see config.FormatOf for KindConfig
	Schema      string              // its JSON Schema's file name, without the ending, or ""
	Antigravity bool                // a session of Antigravity is meant to read it, rather than an installer, aglint or a test runner
	Declares    bool                // it can bring in other files; see DeclaredPath
}

// Kinds returns a row for each kind.
var Kinds = sync.OnceValue(func() []KindInfo {
	named := func(patterns ...string) []string { return patterns }
	return []KindInfo{
		{Kind: KindMisplaced, Name: "file", Patterns: named("*.MD", "*.mdc", "*.jsonc", "*.toml", ".aglint.yml"), Antigravity: true},
		{Kind: KindHooks, Name: "hook", Patterns: named("hooks.json"), Format: antigravity.HooksFormat, Schema: "hooks", Antigravity: true},
		{Kind: KindSkill, Name: "skill", Patterns: named("SKILL.md"), Format: antigravity.SkillFormat, Schema: "skill", Antigravity: true},
		{Kind: KindSkillPage, Name: "page", Patterns: named("references/*.md"), Format: antigravity.SkillPageFormat},
		{Kind: KindRule, Name: "rule", Patterns: named("rules/*.md"), Format: antigravity.RuleFormat, Schema: "rule", Antigravity: true},
		{Kind: KindInstructions, Name: "instructions", Patterns: named("AGENTS.md", "GEMINI.md"), Format: antigravity.InstructionsFormat, Antigravity: true},
		{Kind: KindWorkflow, Name: "workflow", Patterns: named("workflows/*.md"), Format: antigravity.WorkflowFormat, Schema: "workflow", Antigravity: true},
		{Kind: KindAgent, Name: "agent", Patterns: named("agents/*.md"), Format: antigravity.AgentFormat, Schema: "agent", Antigravity: true, Declares: true},
		{Kind: KindSidecar, Name: "sidecar", Patterns: named("sidecar.json"), Format: antigravity.SidecarFormat, Schema: "sidecar", Antigravity: true},
		{Kind: KindPlugin, Name: "plugin", Patterns: named("plugin.json"), Format: antigravity.PluginFormat, Schema: "plugin", Antigravity: true, Declares: true},
		{Kind: KindAuth, Name: "auth", Patterns: named("auth.json"), Format: antigravity.AuthFormat, Schema: "auth", Antigravity: true},
		{Kind: KindMarketplace, Name: "marketplace", Patterns: named("marketplace.json"), Format: antigravity.MarketplaceFormat, Schema: "marketplace"},
		{Kind: KindMCP, Name: "server", Patterns: named("mcp_config.json"), Format: antigravity.MCPFormat, Schema: "mcp_config", Antigravity: true},
		{Kind: KindRegistry, Name: "registry", Patterns: antigravity.RegistryNames, Format: antigravity.RegistryFormat, Schema: "registry", Antigravity: true, Declares: true},
		{Kind: KindCLISettings, Name: "settings", Patterns: named("~/" + antigravity.CLISettings), Format: antigravity.CLISettingsFormat, Schema: "cli-settings", Antigravity: true},
		{Kind: KindUserConfig, Name: "settings", Patterns: named("~/" + antigravity.GlobalRoot + "/config.json"), Format: antigravity.UserConfigFormat, Schema: "user-config", Antigravity: true},
		{Kind: KindProject, Name: "settings", Patterns: named("~/" + antigravity.GlobalRoot + "/projects/*.json"), Format: antigravity.ProjectFormat, Antigravity: true},
		{Kind: KindRepoConfig, Name: "settings", Patterns: named(".gemini/config.json"), Format: antigravity.RepoConfigFormat, Antigravity: true, Declares: true},
		{Kind: KindConfig, Name: "configuration", Patterns: named(".aglint.yaml"), Schema: "aglint"},
		{Kind: KindCases, Name: "case", Patterns: named("*.agtest.yaml"), Format: agtest.Format(), Schema: "agtest"},
		{Kind: KindPolicy, Name: "policy", Patterns: named("*.py"), Format: antigravity.PolicyFormat},
		{Kind: KindSuites, Name: "suite", Patterns: named(suite.ManifestName), Format: suite.ManifestFormat, Schema: "agent-test-suites", Declares: true},
		{Kind: KindSuiteCase, Name: "agent test", Patterns: named("*.md"), Format: suite.TextFormat},
		{Kind: KindSuiteReport, Name: "report", Patterns: named(suite.ReportsFolder + "/*.md"), Format: suite.TextFormat},
		{Kind: KindScript, Name: "script", Format: antigravity.ScriptFormat},
	}
})

// Is reports whether k is one of kinds.
func (k Kind) Is(kinds Kind) bool { return k&kinds != 0 }

// Info returns the row of a single kind.
func (k Kind) Info() *KindInfo {
	all := Kinds()
	return &all[slices.IndexFunc(all, func(row KindInfo) bool { return row.Kind == k })]
}
