// Package scaffold holds the first versions of files, for `aglint new` and the editor alike. It plans
// what to write, and writes nothing.
package scaffold

import (
	"cmp"
	"embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

//go:embed templates
var templates embed.FS

func template(name string) string {
	data, _ := templates.ReadFile("templates/" + name) // the tests read each one
	return string(data)
}

// The things that can be made. The first three are hooks.
const (
	Guard    = "guard"
	StopGate = "stop-gate"
	Notifier = "notifier"
	Skill    = "skill"
	Rule     = "rule"
	Sidecar  = "sidecar"
	Plugin   = "plugin"
)

// Kinds lists them.
var Kinds = []string{Guard, StopGate, Notifier, Skill, Rule, Sidecar, Plugin}

// sidecarPlugin holds a workspace's sidecars, since Antigravity is not known to start one that is in no plugin.
const sidecarPlugin = "scheduled"

// Request says what to make.
type Request struct {
	Kind, Name string
	Language   string // one of Languages, for a hook; "" picks one that works on all of the workspace's platforms
	Workspace  string // the workspace root
}

// Plan returns the changes that make the thing, the file to edit next first. The session must have loaded the workspace.
// Nothing is ever overwritten: a name that is taken is an error.
func Plan(s session.Session, r Request) ([]disk.Change, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	root := CustomizationFolder(s.FS(), r.Workspace)
	changes, err := r.files(s, root)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		if c.Old == nil && s.FS().Stat(c.Path).Exists() {
			return nil, fmt.Errorf("%s exists already; choose another name", disk.Display(r.Workspace, c.Path))
		}
	}
	return changes, nil
}

func (r Request) validate() error {
	if !slices.Contains(Kinds, r.Kind) {
		return fmt.Errorf("cannot make a %s; choose %s", text.Quote(r.Kind), text.List(Kinds, "or"))
	}
	return CheckName(r.Name)
}

// CheckName refuses a name that would not do as a file name, in a command, or for a skill.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(name) || len(name) > 64 {
		return fmt.Errorf("%s cannot be a name; use up to 64 small letters, digits and hyphens, as in no-push", text.Quote(name))
	}
	return nil
}

// WorkspaceOf returns the workspace root for a folder: the nearest one that has a customization folder, among those
// that Antigravity reads when it starts there. Without any, it is the root of the repository, or the folder itself.
func WorkspaceOf(files model.FS, dir string) string {
	for _, dir = range loader.Folders(files, dir) {
		if files.Stat(CustomizationFolder(files, dir)).IsDir() {
			break
		}
	}
	return dir
}

// CustomizationFolder returns the folder that a workspace keeps its customizations in, or should.
func CustomizationFolder(files model.FS, workspace string) string {
	i := slices.IndexFunc(antigravity.RootNames, func(name string) bool { return files.Stat(filepath.Join(workspace, name)).IsDir() })
	return filepath.Join(workspace, antigravity.RootNames[max(i, 0)])
}

func (r Request) files(s session.Session, root string) ([]disk.Change, error) {
	switch r.Kind {
	case Skill:
		if err := nameIsFree(s, r, model.KindSkill); err != nil {
			return nil, err
		}
		content := strings.Replace(PlainSnippet(antigravity.SkillFormat.Skeleton), "my-skill", tree.ScalarYAML(r.Name), 1)
		return []disk.Change{{Path: filepath.Join(root, "skills", r.Name, "SKILL.md"), New: content}}, nil
	case Rule:
		return []disk.Change{{Path: filepath.Join(root, "rules", r.Name+".md"), New: PlainSnippet(antigravity.RuleFormat.Skeleton)}}, nil
	case Plugin:
		return []disk.Change{manifest(root, r.Name, "")}, nameIsFree(s, r, model.KindPlugin)
	case Sidecar:
		folder, holder := SidecarPlace(s.FS(), r.Workspace, r.Name)
		return append([]disk.Change{{Path: filepath.Join(folder, "sidecar.json"), New: PlainSnippet(antigravity.SidecarFormat.Skeleton)}}, holder...), nil
	}
	return r.hookFiles(s, root)
}

// SidecarPlace returns the folder for a sidecar of a workspace, and the manifest of its plugin if that is yet to be written.
func SidecarPlace(files model.FS, workspace, name string) (folder string, holder []disk.Change) {
	root := CustomizationFolder(files, workspace)
	if change := manifest(root, sidecarPlugin, "Holds the sidecars of this workspace."); !files.Stat(change.Path).Exists() {
		holder = append(holder, change)
	}
	return filepath.Join(root, "plugins", sidecarPlugin, "sidecars", name), holder
}

func manifest(root, name, description string) disk.Change {
	const sample = "What it adds"
	fill := strings.NewReplacer("my-plugin", name, sample, cmp.Or(description, sample))
	return disk.Change{Path: filepath.Join(root, "plugins", name, "plugin.json"), New: fill.Replace(PlainSnippet(antigravity.PluginFormat.Skeleton))}
}

// nameIsFree looks for a file that is loaded under the name, whatever its folder is called.
func nameIsFree(s session.Session, r Request, kind model.Kind) error {
	for _, result := range s.Results() {
		if f := result.File; f.Kind == kind && f.Name == r.Name && f.Scope == model.Workspace && f.Workspace == r.Workspace {
			return fmt.Errorf("%s has the name %q already; choose another", disk.Display(r.Workspace, f.Path), r.Name)
		}
	}
	return nil
}

// BaselineName is the baseline that the first .aglint.yaml suggests.
const BaselineName = ".aglint-baseline.json"

// Config returns the first .aglint.yaml of a folder. It changes nothing until a line is taken out of its comment.
func Config(dir string) disk.Change {
	return disk.Change{Path: filepath.Join(dir, ".aglint.yaml"), New: `# Settings for aglint. Remove the # before a line to use it.
version: 1

# The systems that your team's hooks must work on.
# platforms: [linux, darwin, windows]

# Findings that are recorded in this file are hidden. Make it with aglint --write-baseline.
# baseline: ` + BaselineName + `

# Turn a rule off, or give it another severity. aglint rules lists them.
# rules: {skill-name-mismatch: "off"}
`}
}
