// Package plugin holds the rules for plugins, and for the registries and settings that turn things on and off.
package plugin

import "github.com/aglint/aglint/internal/lint"

// Rules lists the family.
var Rules = []*lint.Rule{
	pluginMetadataInvalid, pluginNameDuplicate, pluginSkillsNotLoaded, pluginAuthInvalid, marketplaceEntryInvalid,
	registryPathMissing, registryEntryIneffective, registryFilterUnmatched,
	configEntryUnmatched, configFolderInvalid,
}
