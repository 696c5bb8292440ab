// Command generate writes the JSON Schemas, the reference and the rule index from the host table and the rules.
// Run it from the top of the repository: go run ./internal/dev/generate
package main

import (
	"fmt"
	"os"
	"path/filepath"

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

func write() error {
	all, err := files()
	if err != nil {
		return err
	}
	for path, content := range all {
		if err := os.WriteFile(filepath.FromSlash(path), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}
