// Package model is what the parsers produce and what rules, editor features and runners read.
// A File does not change once it is parsed, so goroutines share it freely.
package model

import (
	"path/filepath"

	"github.com/aglint/aglint/internal/base/tree"
)

// Scope says on whose behalf Antigravity loads a file.
type Scope uint8

// A plugin that lies in no customization folder is NotInstalled, as is all that it holds.
const (
	NotInstalled Scope = iota // where Antigravity does not look, presumably to be installed from
	Workspace                 // in a workspace's customization folder, or named by one of its registries
	Global                    // in the user's ~/.gemini or ~/.agents
)

// FileInfo is what discovery knows of a file without parsing it. All paths are absolute and clean.
type FileInfo struct {
	Path      string
	Real      string // Path with its links resolved
	Kind      Kind
	Scope     Scope
	Workspace string     // the workspace root; never empty
	Repo      string     // the repository root, or ""
	Root      string     // the customization folder that it is in or was named by, or ""
	Plugin    string     // the plugin's folder, or ""
	Misplaced *Misplaced // set when Antigravity does not read a file here
}

// Dir returns the folder that holds the file.
func (p *FileInfo) Dir() string { return filepath.Dir(p.Path) }

// Misplaced says why a file or folder is not loaded from where it is.
type Misplaced struct {
	Level   tree.Level
	Message string
	Help    string // when moving it is not the answer
	Move    string // what to move: the file, or the folder that it stands for
	To      string // where that belongs, or ""
	Layout  bool   // the fault is something that the folder lacks, not its place
}

// DeclaredPath is a file's claim that Antigravity, or a runner, loads another path: a registry's entry,
// a manifest's extra skills, an agent's hooks. It overrides what discovery made of that path.
type DeclaredPath struct {
	Path string // a file; or a folder, for KindPlugin (the plugin) and for no kind (a customization folder)
	Kind Kind

	// Excluded reverses the claim: a registry would load the file, and leaves it out by name.
	Excluded bool
}
