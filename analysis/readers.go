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
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules"
)

// readers has a parser for each kind of file whose content is read.
var readers = sync.OnceValue(func() []model.Reader {
	return []model.Reader{
		{Kind: model.KindHooks, Parse: hooks.Parse},
		{Kind: model.KindSkill, Parse: skill.Parse},
		{Kind: model.KindSkillPage, Parse: skill.ParsePage},
		{Kind: model.KindRule, Parse: instructions.ParseRule},
		{Kind: model.KindInstructions, Parse: instructions.ParseInstructions},
		{Kind: model.KindWorkflow, Parse: instructions.ParseWorkflow},
		{Kind: model.KindAgent, Parse: instructions.ParseAgent},
		{Kind: model.KindSidecar, Parse: sidecar.Parse},
		{Kind: model.KindPlugin, Parse: plugin.Parse},
		{Kind: model.KindAuth, Parse: plugin.ParseAuth},
		{Kind: model.KindMarketplace, Parse: plugin.ParseMarketplace},
		{Kind: model.KindMCP, Parse: mcp.Parse},
		{Kind: model.KindRegistry, Parse: registry.Parse},
		{Kind: model.KindCLISettings, Parse: settings.ParseSettings},
		{Kind: model.KindUserConfig, Parse: settings.ParseSettings},
		{Kind: model.KindProject, Parse: settings.ParseSettings},
		{Kind: model.KindRepoConfig, Parse: registry.ParseRepoConfig},
		{Kind: model.KindConfig, Parse: config.Parse},
		{Kind: model.KindCases, Parse: agtest.Parse},
		{Kind: model.KindPolicy, Batch: policy.ParseAll},
		{Kind: model.KindSuites, Parse: suite.ParseManifest},
		{Kind: model.KindSuiteCase, Parse: suite.ParseCase},
		{Kind: model.KindSuiteReport, Parse: suite.ParseReport},
		{Kind: model.KindScript, Parse: hooks.ParseScript}, // see followScripts
	}
})

// readerOf returns nil for KindMisplaced.
func readerOf(kind model.Kind) *model.Reader {
	if i := slices.IndexFunc(readers(), func(r model.Reader) bool { return r.Kind == kind }); i >= 0 {
		return &readers()[i]
	}
	return nil
}

var configFormat = sync.OnceValue(func() *antigravity.Format { return config.FormatOf(model.KindConfig, rules.All()) })

func formatOf(kind model.Kind) *antigravity.Format {
	if kind == model.KindConfig {
		return configFormat()
	}
	return kind.Info().Format
}
