package rules

import "github.com/aglint/aglint/internal/lint"

// configRules hold for the JSON files other than hooks.json.
var configRules = []*lint.Rule{
	cronInvalid, cronZoneInvalid, cronNeverFires, cronMisleading, cronSyntaxUndocumented, cronEveryMinute,
	sidecarCommandInvalid, sidecarScriptMissing, sidecarScriptNotExecutable, sidecarRestartMismatch, sidecarKeyCamelCase,
	sidecarAgentapiMisused, sidecarArgumentInvalid, sidecarWorkspaceInvalid, sidecarNotEnabled, sidecarProjectMissing,
	pluginMetadataInvalid, pluginNameDuplicate, pluginSkillsNotLoaded,
	mcpWrapperMissing, mcpTransportInvalid, mcpFieldIgnored, mcpVariableUnexpanded, mcpSecretExposed, mcpScriptMissing, mcpScriptNotExecutable,
	registryPathMissing, registryEntryIneffective, registryFilterUnmatched,
	permissionMalformed, permissionIneffective, permissionOverridden, permissionTooBroad, permissionListMisplaced,
	configEntryUnmatched, configFolderInvalid,
}
