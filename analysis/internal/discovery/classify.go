package discovery

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/suite"
)

// verdict is what a file is taken for. The zero verdict says that it is not ours.
type verdict struct {
	kind      model.Kind
	misplaced *model.Misplaced
	outside   bool // it is not one of its container's components
}

const (
	hooksName   = "hooks.json"
	mcpName     = "mcp_config.json"
	sidecarName = "sidecar.json"

	misspeltConfig = ".aglint.yml"
)

// classify decides what a file is. named is true when the user named or opened it.
func (f *Finder) classify(d *folder, name string, named bool) (Found, bool) {
	if d.foreign || !mayBeOurs(name) {
		return Found{}, false
	}
	found := decide(f, func(f *Finder) *Found {
		if v := f.verdictOn(d, name, named); v.kind != 0 {
			if found, ok := f.found(d, d.child(name), v); ok {
				return &found
			}
		}
		return nil
	})
	if found == nil {
		return Found{}, false
	}
	return *found, true
}

func (f *Finder) verdictOn(d *folder, name string, named bool) verdict {
	v := f.ownFile(d, name, named)
	if v.kind == 0 {
		v.kind = f.publishingKind(d, name, named)
	}
	if v.kind == 0 && d.container != "" {
		v = f.component(d, name)
	}
	if v.kind == 0 && f.isSkillPage(d, name) {
		v.kind = model.KindSkillPage
	}
	if v.kind == 0 && d.container == "" && d.inUserFolder {
		v = f.userFile(d, name)
	}
	if v.kind == 0 {
		v = f.looseFile(d, name, named)
		v.outside = true
	}
	return v
}

// mayBeOurs is the quick test that the unrelated files of a large repository fail.
func mayBeOurs(name string) bool { return slices.Contains(extensions(), filepath.Ext(name)) }

var extensions = sync.OnceValue(func() (all []string) {
	for _, kind := range model.Kinds() {
		for _, pattern := range kind.Patterns {
			all = append(all, filepath.Ext(pattern))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
})

func (f *Finder) found(d *folder, path string, v verdict) (Found, bool) {
	info := model.FileInfo{
		Path: path, Real: path, Kind: v.kind, Scope: d.scope, Misplaced: f.softened(v.misplaced),
		Workspace: cmp.Or(d.workspace, d.path), Repo: d.repo, Root: d.root, Plugin: d.plugin,
	}
	if d.real != d.path {
		info.Real = d.real + path[len(d.path):]
	}
	if v.outside {
		info.Scope, info.Root, info.Plugin = model.NotInstalled, "", ""
	}
	return Found{FileInfo: info, Config: d.config}, !d.config.Excludes(path)
}

// ownFile recognises the files that are read by aglint or a test runner, wherever they are.
func (f *Finder) ownFile(d *folder, name string, named bool) verdict {
	switch {
	case name == config.FileName:
		return verdict{kind: model.KindConfig}
	case name == misspeltConfig:
		return unread(misplaced(tree.Warning, "aglint reads "+config.FileName+", not "+name, d.child(name), d.child(config.FileName)))
	case strings.HasSuffix(name, ".agtest.yaml"):
		return verdict{kind: model.KindCases}
	case name == suitesName:
		return verdict{kind: model.KindSuites}
	case strings.HasSuffix(name, ".py"):
		if (named || d.config.MayHoldPolicy(d.child(name))) && importsSDK(f.read(d.child(name))) {
			return verdict{kind: model.KindPolicy}
		}
	case !isMarkdown(name) || isReadme(name):
	case d.name() == suite.ReportsFolder:
		if _, isReport := suite.ParseReportName(name); (isReport || named) && f.hasSuites(d) {
			return verdict{kind: model.KindSuiteReport}
		}
	case d.suites != "" && d.root == "" && f.isSuiteCase(d, name):
		return verdict{kind: model.KindSuiteCase}
	}
	return verdict{}
}

func (f *Finder) hasSuites(reports *folder) bool {
	return reports.suites != "" || f.exists(filepath.Join(reports.parent.path, suite.ManifestDir, suitesName))
}

func isMarkdown(name string) bool { return strings.HasSuffix(name, ".md") }

func isReadme(name string) bool { return strings.EqualFold(name, "README.md") }

func isInstructions(name string) bool { return name == "AGENTS.md" || name == "GEMINI.md" }

// component recognises a file by its place in a customization folder or a plugin.
func (f *Finder) component(d *folder, name string) verdict {
	var v verdict
	switch section := d.section; {
	case d.depth == 0:
		v = f.topFile(d, name)
	case d.depth == 1 && name == section+".json" && slices.Contains(antigravity.RegistryNames, name) && f.isOurRegistry(d.child(name)):
		v = unread(misplaced(tree.Warning, "Antigravity does not read "+section+"/"+name, d.child(name), d.parent.child(name)))
	case section == "skills":
		v = f.skillsFile(d, name)
	case section == "rules":
		v = f.rulesFile(d, name)
	case section == "agents":
		v = f.agentsFile(d, name)
	case section == "workflows", section == "global_workflows" && d.scope == model.Global:
		v = f.workflowsFile(d, name)
	case section == "sidecars":
		v = f.sidecarsFile(d, name)
	case section == "commands" && d.inPlugin():
		v = f.misplacedCommand(d, name)
	case d.depth == 1:
		v = f.otherSectionsFile(d, name)
	}
	if v.kind != 0 && d.unread != nil {
		return f.relocated(d, name, v)
	}
	return v
}

func (f *Finder) otherSectionsFile(d *folder, name string) verdict {
	switch {
	case slices.Contains(antigravity.ManifestFolders, d.section) && d.inPlugin() && strings.EqualFold(name, manifestName):
		return f.manifest(d, name)
	case d.section == "projects" && d.container == f.globalRoot() && strings.HasSuffix(name, ".json"):
		return verdict{kind: model.KindProject}
	}
	return f.fileBelowTop(d, name)
}

func (f *Finder) topFile(d *folder, name string) verdict {
	switch {
	case name == hooksName && d.inPlugin() && d.otherPlugin && d.root == "" && f.isCursorHooks(d.child(name)):
		return verdict{}
	case name == hooksName:
		return verdict{kind: model.KindHooks}
	case name == mcpName:
		return verdict{kind: model.KindMCP}
	case slices.Contains(antigravity.RegistryNames, name):
		return verdict{kind: model.KindRegistry}
	case strings.EqualFold(name, manifestName) && d.inPlugin():
		return f.manifest(d, name)
	case name == "config.json" && d.path == f.globalRoot():
		return verdict{kind: model.KindUserConfig}
	case isInstructions(name) && !d.inPlugin():
		return verdict{kind: model.KindInstructions}
	}
	return f.misplacedTopFile(d, name)
}

func (f *Finder) skillsFile(d *folder, name string) verdict {
	switch {
	case name == skillName && d.depth == 2:
		return verdict{kind: model.KindSkill}
	case isMarkdown(strings.ToLower(name)):
		return f.misplacedSkill(d, name)
	}
	return verdict{}
}

func (f *Finder) rulesFile(d *folder, name string) verdict {
	switch {
	case d.depth > 1 || !isMarkdown(name):
		return f.misplacedRule(d, name)
	case isInstructions(name): // exempt from frontmatter in a plugin; for a workspace nobody knows
		return verdict{kind: model.KindInstructions}
	case isReadme(name) && !f.frontmatterHas(d.child(name), "trigger"):
		return verdict{}
	}
	return verdict{kind: model.KindRule}
}

func (f *Finder) agentsFile(d *folder, name string) verdict {
	if d.depth == 1 && isMarkdown(name) && !isReadme(name) && !isInstructions(name) || d.depth == 2 && name == "agent.md" {
		return verdict{kind: model.KindAgent}
	}
	return f.misplacedAgent(d, name)
}

func (f *Finder) workflowsFile(d *folder, name string) verdict {
	switch {
	case !isMarkdown(name) || isReadme(name):
		return verdict{}
	case d.depth > 1 || d.inPlugin():
		return f.misplacedWorkflow(d, name)
	}
	return verdict{kind: model.KindWorkflow}
}

func (f *Finder) sidecarsFile(d *folder, name string) verdict {
	if name == sidecarName && d.depth == 2 && (d.inPlugin() || d.scope == model.Global) {
		return verdict{kind: model.KindSidecar}
	}
	return f.misplacedSidecar(d, name)
}

// userFile recognises a file in ~/.gemini that is outside the customization folder there.
func (f *Finder) userFile(d *folder, name string) verdict {
	row, _ := f.userPlace(d.child(name))
	switch {
	case row == nil:
		return verdict{}
	case row.Path == antigravity.CLISettings:
		return verdict{kind: model.KindCLISettings}
	case row.Path == antigravity.GeminiSettings:
		return f.geminiSettings(d.child(name))
	case row.Retired == "":
		return verdict{kind: model.KindInstructions}
	}
	return f.retiredUserFile(d.child(name), row)
}
