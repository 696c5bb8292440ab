package analysis

import (
	"slices"
	"sync"

	"github.com/aglint/aglint/analysis/internal/parse/agtest"
	"github.com/aglint/aglint/analysis/internal/parse/hooks"
	"github.com/aglint/aglint/analysis/internal/parse/instructions"
	"github.com/aglint/aglint/analysis/internal/parse/mcp"
	"github.com/aglint/aglint/analysis/internal/parse/plugin"
	"github.com/aglint/aglint/analysis/internal/parse/policy"
	"github.com/aglint/aglint/analysis/internal/parse/registry"
	"github.com/aglint/aglint/analysis/internal/parse/settings"
	"github.com/aglint/aglint/analysis/internal/parse/sidecar"
	"github.com/aglint/aglint/analysis/internal/parse/skill"
	"github.com/aglint/aglint/analysis/internal/parse/suite"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	agtestspec "github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
	suitespec "github.com/aglint/aglint/internal/spec/suite"
	"github.com/aglint/aglint/rules"
)

// readers has a row for each kind of file whose content is read.
var readers = sync.OnceValue(func() []model.Reader {
	return []model.Reader{
		{Kind: model.KindHooks, Format: antigravity.HooksFormat, Parse: hooks.Parse},
		{Kind: model.KindSkill, Format: antigravity.SkillFormat, Parse: skill.Parse},
		{Kind: model.KindRule, Format: antigravity.RuleFormat, Parse: instructions.ParseRule},
		{Kind: model.KindInstructions, Format: antigravity.InstructionsFormat, Parse: instructions.ParseInstructions},
		{Kind: model.KindWorkflow, Format: antigravity.WorkflowFormat, Parse: instructions.ParseWorkflow},
		{Kind: model.KindAgent, Format: antigravity.AgentFormat, Parse: instructions.ParseAgent},
		{Kind: model.KindSidecar, Format: antigravity.SidecarFormat, Parse: sidecar.Parse},
		{Kind: model.KindPlugin, Format: antigravity.PluginFormat, Parse: plugin.Parse},
		{Kind: model.KindMCP, Format: antigravity.MCPFormat, Parse: mcp.Parse},
		{Kind: model.KindRegistry, Format: antigravity.RegistryFormat, Parse: registry.Parse},
		{Kind: model.KindCLISettings, Format: antigravity.CLISettingsFormat, Parse: settings.ParseSettings},
		{Kind: model.KindUserConfig, Format: antigravity.UserConfigFormat, Parse: settings.ParseSettings},
		{Kind: model.KindProject, Format: antigravity.ProjectFormat, Parse: settings.ParseSettings},
		{Kind: model.KindRepoConfig, Format: antigravity.RepoConfigFormat, Parse: registry.ParseRepoConfig},
		{Kind: model.KindConfig, Format: config.Format(rules.All()), Parse: config.Parse},
		{Kind: model.KindCases, Format: agtestspec.Format(), Parse: agtest.Parse},
		{Kind: model.KindPolicy, Format: antigravity.PolicyFormat, Batch: policy.ParseAll},
		{Kind: model.KindSuites, Format: suitespec.ManifestFormat, Parse: suite.ParseManifest},
		{Kind: model.KindSuiteCase, Format: suitespec.TextFormat, Parse: suite.ParseCase},
		{Kind: model.KindSuiteReport, Format: suitespec.TextFormat, Parse: suite.ParseReport},
	}
})

// readerOf returns nil for KindStray.
func readerOf(kind model.Kind) *model.Reader {
	if i := slices.IndexFunc(readers(), func(r model.Reader) bool { return r.Kind == kind }); i >= 0 {
		return &readers()[i]
	}
	return nil
}
