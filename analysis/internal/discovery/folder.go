package discovery

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/analysis/internal/discovery/gitignore"
	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/suite"
)

// folder is what the folders above a file say about it. A walk and a look at one named file both
// reach it by entering each folder in turn, so that they always agree.
type folder struct {
	path, real string
	parent     *folder
	scope      model.Scope
	workspace  string
	repo       string
	root       string
	plugin     string
	config     *config.Config
	ignores    *gitignore.Rules

	// The nearest customization folder or plugin is the container. Below it, section is the
	// first folder on the way down (skills, rules), and depth counts from the container's 0.
	container string
	section   string
	depth     int

	unread       *relocation // set where Antigravity does not look, though the layout is its own
	foreign      bool        // another tool's
	otherPlugin  bool        // holds another tool's plugin manifest
	inSkills     bool        // at or below any folder named skills
	inUserFolder bool        // at or below ~/.gemini
	suites       string      // the folder of the nearest agent-test manifest at or above it
}

func (d *folder) name() string { return filepath.Base(d.path) }

func (d *folder) child(name string) string { return disk.Child(d.path, name) }

// inPlugin reports whether the container is a plugin.
func (d *folder) inPlugin() bool { return d.plugin != "" && d.plugin == d.container }

// isItemOf reports whether d lies directly in that section of its container, as a skill or a plugin does.
func (d *folder) isItemOf(section string) bool {
	return d.container != "" && d.section == section && d.depth == 2
}

// marks are the names in a folder that change what it is.
type marks uint8

const (
	hasGit marks = 1 << iota
	hasRoot
	hasConfig
	hasIgnoreFile
	hasManifestFolder
	hasManifest
	hasOtherManifest
	hasSuites
)

const (
	manifestName = "plugin.json"
	suitesName   = suite.ManifestName
	skillName    = "SKILL.md"
)

func markOf(name string) marks {
	switch {
	case name == suitesName:
		return hasSuites
	case len(name) == len(manifestName) && strings.EqualFold(name, manifestName):
		return hasManifest
	case name[0] != '.' && name[0] != '_' && name[0] != 'g':
		return 0
	case name == ".git":
		return hasGit
	case name == config.FileName:
		return hasConfig
	case name == gitignore.FileName:
		return hasIgnoreFile
	case slices.Contains(antigravity.RootNames, name):
		return hasRoot
	case slices.Contains(antigravity.ManifestFolders, name):
		return hasManifestFolder
	case slices.Contains(antigravity.ForeignManifests, name):
		return hasOtherManifest
	}
	return 0
}

// probe finds the marks of a folder that is not being listed, since an ancestor may be huge or unreadable.
func (f *Finder) probe(dir string) (found marks) {
	names := slices.Concat([]string{".git", config.FileName, gitignore.FileName, manifestName, suitesName},
		antigravity.RootNames, antigravity.ManifestFolders, antigravity.ForeignManifests)
	for _, name := range names {
		if mark := markOf(name); found&mark == 0 && f.exists(disk.Child(dir, name)) {
			found |= mark
		}
	}
	return found
}

// step returns a subfolder as far as its name decides. settle completes it.
func (f *Finder) step(parent *folder, name string) *folder {
	d := *parent
	d.parent, d.path, d.depth, d.otherPlugin = parent, parent.child(name), parent.depth+1, false
	if d.real = d.path; parent.real != parent.path {
		d.real = disk.Child(parent.real, name)
	}
	if parent.depth == 0 {
		d.section = name
	}
	d.inSkills = d.inSkills || name == "skills"
	d.inUserFolder = d.inUserFolder || name == ".gemini" && parent.path == f.Home
	switch {
	case slices.Contains(antigravity.RootNames, name):
		d.becomeRoot(model.Workspace)
		if d.workspace = parent.path; parent.path == f.Home {
			d.scope = model.Global
		}
	case d.inUserFolder && d.container == "":
		f.stepInUserFolder(&d)
	case isForeign(parent, name):
		d.foreign = true
	default:
		relocate(&d, name)
		if parent.root == parent.path && parent.workspace == f.Home { // such as ~/.agent/skills
			f.retire(&d)
		}
	}
	return &d
}

func (d *folder) becomeRoot(scope model.Scope) {
	d.scope, d.root, d.plugin = scope, d.path, ""
	d.container, d.section, d.depth = d.path, "", 0
	d.foreign, d.inSkills, d.unread = false, false, nil
}

func isForeign(parent *folder, name string) bool {
	switch {
	case name[0] == '.':
		return slices.Contains(antigravity.ForeignFolders, name)
	case name == "hooks":
		return parent.otherPlugin && parent.plugin != parent.path
	case name == "skills": // dozens of tools keep theirs in .<tool>/skills
		tool := parent.name()
		return tool[0] == '.' && parent.container != parent.path && parent.path != parent.workspace &&
			!slices.Contains(antigravity.ManifestFolders, tool)
	}
	return false
}

// settle completes a folder from the marks that it holds.
func (f *Finder) settle(d *folder, found marks) {
	if found&hasGit != 0 {
		f.startRepository(d)
	}
	inContainer := d.root != "" || d.inUserFolder
	if found&hasRoot != 0 && d.path != f.Home && !inContainer || d.workspace == "" && slices.Contains(f.Anchors, d.path) {
		d.workspace = d.path
	}
	if found&hasConfig != 0 {
		d.config = f.Config(d.child(config.FileName))
	}
	if found&hasIgnoreFile != 0 {
		d.ignores = d.ignores.With(d.path, f.read(d.child(gitignore.FileName)))
	}
	if found&hasSuites != 0 {
		d.suites = d.path
	}
	d.otherPlugin = found&hasOtherManifest != 0
	if found&(hasManifest|hasManifestFolder) == 0 {
		return
	}
	if before := *d; decide(f, func(f *Finder) bool { return f.isPlugin(&before, found) }) {
		d.becomePlugin()
	}
}

func (f *Finder) startRepository(d *folder) {
	d.repo, d.ignores = d.path, gitignore.OfRepository(f.FS, d.path)
	if d.root == "" { // a skill or a plugin that was cloned into a customization folder stays part of it
		d.workspace, d.config, d.suites = d.path, f.Config(""), ""
		d.foreign, d.inSkills = false, false
		if !d.inUserFolder {
			d.container, d.plugin, d.unread = "", "", nil
		}
	}
}

func (f *Finder) isPlugin(d *folder, found marks) bool {
	switch {
	case d.foreign || d.root == d.path || slices.Contains(antigravity.ManifestFolders, d.name()):
		return false
	case found&hasManifestFolder != 0 && f.manifestIn(d.path) != "":
		return true
	case found&hasManifest == 0:
		return false
	}
	return d.root != "" && d.section == "plugins" && !d.inPlugin() || f.isOurManifest(d)
}

func (d *folder) becomePlugin() {
	if d.root != "" && !d.isItemOf("plugins") && d.unread == nil {
		if d.scope = model.NotInstalled; !d.inPlugin() && (d.section == "plugins" || d.depth == 1 && d.section != "skills") {
			d.unread = &relocation{
				from: d.path, to: filepath.Join(d.root, "plugins", d.name()), once: true,
				why: "Antigravity loads only the plugins directly inside " + text.Quote("plugins/"),
			}
		}
	}
	d.workspace = cmp.Or(d.workspace, d.path)
	d.plugin, d.container, d.section, d.depth, d.inSkills = d.path, d.path, "", 0, false
}

// manifestIn returns the manifest of a plugin that takes precedence, or "".
func (f *Finder) manifestIn(dir string) string {
	for _, sub := range append(slices.Clone(antigravity.ManifestFolders), ".") {
		if path := filepath.Join(dir, sub, manifestName); f.exists(path) {
			return path
		}
	}
	return ""
}
