// Package plugin holds the rules for plugins, and for the registries and settings that turn things on and off.
package plugin

import (
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules/internal/shared"
)

// Rules lists the family.
var Rules = []*lint.Rule{
	pluginMetadataInvalid, pluginNameDuplicate, pluginSkillsNotLoaded, pluginAuthInvalid, marketplaceEntryInvalid,
	registryPathMissing, registryEntryIneffective, registryFilterUnmatched,
	configEntryUnmatched, configFolderInvalid,
}

var manifestRule = shared.RuleFor(model.KindPlugin)
var registryRule = shared.RuleFor(model.KindRegistry)
