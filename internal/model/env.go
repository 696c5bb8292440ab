package model

import (
	"io/fs"
	"path/filepath"
	"runtime"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// MaxFileSize is the most that is read of any file.
const MaxFileSize = 4 << 20

// Env is all that a parser or a rule may know beyond its own file.
type Env struct {
	FS     FS
	Target *antigravity.Target
	Home   string // the user's home folder, or ""
	Start  string // for rules, with --global: the folder whose workspace meets the user's own files

	HasBaseline bool // the command line names one, so that of the settings is not read
}

// FS reads unsaved buffers before the disk. It records each call as a dependency, so that
// the file which asked is checked again when the answer changes. Paths are absolute and clean.
type FS interface {
	Stat(path string) Entry
	List(dir string) []string // sorted names, not to be changed; none when it cannot be read
	Read(path string) (string, error)
	Ignored(path string) bool // whether git would ignore it, checked from the ignore files alone
}

// Presence is what is known of a path. Only Missing is ever reported.
type Presence uint8

// Unknown covers a path with a variable in it, and one that could not be examined.
const (
	Unknown Presence = iota
	Present
	Missing
)

// Entry is what a path leads to.
type Entry struct {
	Presence Presence
	Mode     fs.FileMode
}

// Exists reports whether something is there.
func (e Entry) Exists() bool { return e.Presence == Present }

// IsDir reports whether a folder is there.
func (e Entry) IsDir() bool { return e.Mode.IsDir() }

// LacksExecBit reports whether a file is there that nobody may execute. Windows cannot tell.
func (e Entry) LacksExecBit() bool {
	return e.Exists() && e.Mode.IsRegular() && e.Mode&0o111 == 0 && runtime.GOOS != antigravity.Windows
}

// Reference is a path that a file names.
type Reference struct {
	Entry
	Role    ReferenceRole
	Span    text.Span // the path alone
	Written string    // the path with its quoting and escapes removed
	Base    string    // the folder that it is resolved from
	Path    string    // absolute; "" when it cannot be known

	// Rewrite returns the edit that puts another slash-separated path for Written, quoted as its place requires.
	// It is nil where that cannot be done.
	Rewrite func(path string) text.Edit
}

// ReferenceRole says what a referenced path is for.
type ReferenceRole uint8

// A script is run; a link or an include is read; any other path is loaded.
const (
	PathReference ReferenceRole = iota
	ScriptReference
	LinkReference
	IncludeReference
)

// Resolve looks Written up from base.
func (r *Reference) Resolve(files FS, base string) {
	r.Base, r.Path = base, disk.Abs(base, filepath.FromSlash(r.Written))
	r.Entry = files.Stat(r.Path)
}
