package analysis

import (
	"slices"
	"sync"

	"github.com/aglint/aglint/analysis/internal/casefile"
	"github.com/aglint/aglint/analysis/internal/hooks"
	"github.com/aglint/aglint/analysis/internal/mcp"
	"github.com/aglint/aglint/analysis/internal/permission"
	"github.com/aglint/aglint/analysis/internal/plugin"
	"github.com/aglint/aglint/analysis/internal/policy"
	"github.com/aglint/aglint/analysis/internal/prompt"
	"github.com/aglint/aglint/analysis/internal/registry"
	"github.com/aglint/aglint/analysis/internal/sidecar"
	"github.com/aglint/aglint/analysis/internal/skill"
	"github.com/aglint/aglint/analysis/internal/suites"
	"github.com/aglint/aglint/internal/caseformat"
	"github.com/aglint/aglint/internal/config"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/suite"
	"github.com/aglint/aglint/rules"
)

// readers has a row for each kind of file whose content is read.
var readers = sync.OnceValue(func() []model.Reader {
	return []model.Reader{
		{Kind: model.KindHooks, Format: host.HooksFormat, Parse: hooks.Parse},
		{Kind: model.KindSkill, Format: host.SkillFormat, Parse: skill.Parse},
		{Kind: model.KindRule, Format: host.RuleFormat, Parse: prompt.ParseRule},
		{Kind: model.KindInstructions, Format: host.InstructionsFormat, Parse: prompt.ParseInstructions},
		{Kind: model.KindWorkflow, Format: host.WorkflowFormat, Parse: prompt.ParseWorkflow},
		{Kind: model.KindAgent, Format: host.AgentFormat, Parse: prompt.ParseAgent},
		{Kind: model.KindSidecar, Format: host.SidecarFormat, Parse: sidecar.Parse},
		{Kind: model.KindPlugin, Format: host.PluginFormat, Parse: plugin.Parse},
		{Kind: model.KindMCP, Format: host.MCPFormat, Parse: mcp.Parse},
		{Kind: model.KindRegistry, Format: host.RegistryFormat, Parse: registry.Parse},
		{Kind: model.KindCLISettings, Format: host.CLISettingsFormat, Parse: permission.ParseSettings},
		{Kind: model.KindUserConfig, Format: host.UserConfigFormat, Parse: permission.ParseSettings},
		{Kind: model.KindProject, Format: host.ProjectFormat, Parse: permission.ParseSettings},
		{Kind: model.KindRepoConfig, Format: host.RepoConfigFormat, Parse: registry.ParseRepoConfig},
		{Kind: model.KindSettings, Format: config.Format(rules.All()), Parse: config.Parse},
		{Kind: model.KindCases, Format: caseformat.Format(), Parse: casefile.Parse},
		{Kind: model.KindPolicy, Format: host.PolicyFormat, Batch: policy.ParseAll},
		{Kind: model.KindSuites, Format: suite.ManifestFormat, Parse: suites.ParseManifest},
		{Kind: model.KindSuiteCase, Format: suite.TextFormat, Parse: suites.ParseCase},
		{Kind: model.KindSuiteReport, Format: suite.TextFormat, Parse: suites.ParseReport},
	}
})

// readerOf returns nil for KindStray.
func readerOf(kind model.Kind) *model.Reader {
	if i := slices.IndexFunc(readers(), func(r model.Reader) bool { return r.Kind == kind }); i >= 0 {
		return &readers()[i]
	}
	return nil
}
