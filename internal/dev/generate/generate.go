// Package generate makes the JSON Schemas, the reference and the rule index from Antigravity's facts and the rules.
// Its test writes them: go test ./internal/dev/generate -update
package generate

import (
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/suite"
	"github.com/aglint/aglint/rules"
)

// described is a format under the names that people know it by.
type described struct {
	schema string // the schema's file name, without its ending
	title  string
	format *antigravity.Format
}

func formats() []described {
	return []described{
		{"hooks", "hooks.json", antigravity.HooksFormat},
		{"skill", "SKILL.md", antigravity.SkillFormat},
		{"rule", "rules/*.md", antigravity.RuleFormat},
		{"workflow", "workflows/*.md", antigravity.WorkflowFormat},
		{"agent", "agents/*.md", antigravity.AgentFormat},
		{"sidecar", "sidecar.json", antigravity.SidecarFormat},
		{"plugin", "plugin.json", antigravity.PluginFormat},
		{"mcp_config", "mcp_config.json", antigravity.MCPFormat},
		{"registry", "skills.json and the other registries", antigravity.RegistryFormat},
		{"cli-settings", "~/.gemini/antigravity-cli/settings.json", antigravity.CLISettingsFormat},
		{"user-config", "~/.gemini/config/config.json", antigravity.UserConfigFormat},
		{"agent-test-suites", suite.ManifestName, suite.ManifestFormat},
		{"aglint", ".aglint.yaml", config.Format(rules.All())},
		{"agtest", "*.agtest.yaml", agtest.Format()},
	}
}

// files returns the content of each generated file, by its path from the top of the repository.
func files() (map[string]string, error) {
	all := map[string]string{"docs/reference.md": reference(), "docs/rules.md": ruleIndex()}
	for _, d := range formats() {
		content, err := schemaFile(d)
		if err != nil {
			return nil, err
		}
		all["schemas/"+d.schema+".schema.json"] = content
	}
	return all, nil
}
