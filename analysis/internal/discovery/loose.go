package discovery

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// looseFile recognises a file by its name and content, where its place says nothing.
func (f *Finder) looseFile(d *folder, name string, named bool) verdict {
	switch {
	case name == hooksName:
		return f.looseHooks(d, named)
	case name == mcpName:
		return f.looseServers(d, named)
	case name == skillName && (d.unread == nil || !d.unread.shared):
		return verdict{kind: model.KindSkill}
	case isInstructions(name) && (named || d.isTop()):
		return verdict{kind: model.KindInstructions}
	case name == sidecarName && (named || f.isOurSidecar(d.child(name), d.parent != nil && d.parent.name() == "sidecars")):
		return verdict{kind: model.KindSidecar}
	case name == "config.json" && d.name() == ".gemini" && strings.Contains(f.read(d.child(name)), "personal_customization_dir"):
		return verdict{kind: model.KindRepoConfig}
	case !d.isTop():
	case name == "ANTIGRAVITY.md":
		return f.unreadInstructions(d, name)
	case slices.Contains(antigravity.RegistryNames, name) && f.isOurRegistry(d.child(name)):
		return unread(f.outsideRoot(d, name))
	}
	return verdict{}
}

func (d *folder) isTop() bool { return d.path == d.workspace || d.path == d.repo }

func (f *Finder) looseHooks(d *folder, named bool) verdict {
	mayBeOthers := d.otherPlugin || d.name() == "hooks" && d.parent.otherPlugin
	return f.looseJSON(d, hooksName, model.KindHooks, f.isOurHooks(d.child(hooksName)), named && !mayBeOthers)
}

func (f *Finder) looseServers(d *folder, named bool) verdict {
	return f.looseJSON(d, mcpName, model.KindMCP, (d.isTop() || !isWindsurfs(d)) && f.isOurMCP(d.child(mcpName), d.isTop()), named)
}

// looseJSON takes a file that is plainly Antigravity's, or that the user asked about. At the top of a workspace
// it was probably meant to load there; further down it is a sample, or waits to be installed.
func (f *Finder) looseJSON(d *folder, name string, kind model.Kind, isPlainlyOurs, named bool) verdict {
	switch {
	case isPlainlyOurs && d.isTop():
		return verdict{kind: kind, misplaced: f.outsideRoot(d, name)}
	case isPlainlyOurs || named:
		return verdict{kind: kind}
	}
	return verdict{}
}
