// Command generate writes the JSON Schemas, the reference and the rule index from the host table and the rules.
// Run it from the top of the repository: go run ./internal/generate
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/aglint/aglint/internal/caseformat"
	"github.com/aglint/aglint/internal/config"
	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/suite"
	"github.com/aglint/aglint/rules"
)

// described is a format under the names that people know it by.
type described struct {
	schema string // the schema's file name, without its ending
	title  string
	format *host.Format
}

func formats() []described {
	return []described{
		{"hooks", "hooks.json", host.HooksFormat},
		{"skill", "SKILL.md", host.SkillFormat},
		{"rule", "rules/*.md", host.RuleFormat},
		{"workflow", "workflows/*.md", host.WorkflowFormat},
		{"agent", "agents/*.md", host.AgentFormat},
		{"sidecar", "sidecar.json", host.SidecarFormat},
		{"plugin", "plugin.json", host.PluginFormat},
		{"mcp_config", "mcp_config.json", host.MCPFormat},
		{"registry", "skills.json and the other registries", host.RegistryFormat},
		{"cli-settings", "~/.gemini/antigravity-cli/settings.json", host.CLISettingsFormat},
		{"user-config", "~/.gemini/config/config.json", host.UserConfigFormat},
		{"agent-test-suites", suite.ManifestName, suite.ManifestFormat},
		{"aglint", ".aglint.yaml", config.Format(rules.All())},
		{"agtest", "*.agtest.yaml", caseformat.Format()},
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
