package analysis

import (
	"github.com/aglint/aglint/analysis/internal/mcp"
	"github.com/aglint/aglint/analysis/internal/permission"
	"github.com/aglint/aglint/analysis/internal/plugin"
	"github.com/aglint/aglint/analysis/internal/registry"
	"github.com/aglint/aglint/analysis/internal/sidecar"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/model"
)

var configReaders = []model.Reader{
	{Kind: model.KindSidecar, Format: host.SidecarFormat, Parse: sidecar.Parse},
	{Kind: model.KindPlugin, Format: host.PluginFormat, Parse: plugin.Parse},
	{Kind: model.KindMCP, Format: host.MCPFormat, Parse: mcp.Parse},
	{Kind: model.KindRegistry, Format: host.RegistryFormat, Parse: registry.Parse},
	{Kind: model.KindCLISettings, Format: host.CLISettingsFormat, Parse: permission.ParseSettings},
	{Kind: model.KindUserConfig, Format: host.UserConfigFormat, Parse: permission.ParseSettings},
	{Kind: model.KindProject, Format: host.ProjectFormat, Parse: permission.ParseSettings},
	{Kind: model.KindRepoConfig, Format: host.RepoConfigFormat, Parse: registry.ParseRepoConfig},
}
