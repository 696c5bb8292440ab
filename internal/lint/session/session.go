// Package session is the contract between the analysis and the two programs. It lives apart from
// package analysis so that it is not part of the permanent Go API.
package session

import (
	"context"
	"errors"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Options are fixed for the life of a session. Paths are absolute.
type Options struct {
	Dir           string              // the workspace root of a named file that lies in it and has no other
	Home          string              // the user's home folder, or ""
	Global        bool                // check the user's own folders too
	ConfigFile    string              // settings for every file, in place of the nearest .aglint.yaml
	TargetVersion antigravity.Version // in place of the settings'
	FindingsOnly  bool                // a skill keeps no model, and without findings only its FileInfo, which saves most of a large run's memory
	Incremental   bool                // record dependencies; without them, any change checks every file again
	InFixtures    bool                // walk folders of test inputs too, where case files may lie
	Rules         []*lint.Rule        // nil for all
	Only          []string            // the rules whose findings are kept; nil for all
	Baseline      *config.Baseline    // in place of the settings'

	// Watch, in an Incremental session, is called with the real path of each folder that results depend on, before it is
	// looked into. The folder may not exist. needed is false where a walk merely passes through. Calls are concurrent.
	Watch func(dir string, needed bool)
}

// Session holds the checked files of some folders and keeps them current. It is safe for concurrent use.
// Paths are absolute and clean. It starts none of the workspace's programs.
type Session interface {
	// Load checks these files and folders, in place of any given before. It fails only if ctx ends.
	Load(ctx context.Context, paths ...string) (Update, error)

	// SetBuffer gives the unsaved text of a file, which then counts as named, until DropBuffer.
	// Any file may have one: a script's is read by the hooks that run it.
	SetBuffer(path, text string) Update
	DropBuffer(path string) Update

	// Changed says that files or folders were created, changed or removed on disk.
	Changed(paths ...string) Update

	// Watch gives Options.Watch the folders of these paths too.
	Watch(paths ...string)

	// SetRunResults gives rules what running a file showed, or with nil takes it back. It has no effect
	// unless the file still has the text of the one that was run, and lapses when that changes.
	SetRunResults(ran *model.File, runResults *model.RunResults) Update

	// Result returns the result for one file, or nil if it is not ours.
	Result(path string) *Result

	// Results returns all results, sorted by path.
	Results() []*Result

	// ResultsFrom is Results, with each Loaded worked out for one session: that of user (a login name), started in start.
	ResultsFrom(start, user string) []*Result

	// TargetIn returns the target that holds in a folder, even if it has no file of ours.
	TargetIn(dir string) *antigravity.Target

	// Config returns the settings files in force, checked or not, so that a bad one can stop a run.
	Config() []*model.File

	// Fixed returns a file as it would be saved after its fixes were applied until none was left, and how many those were.
	// It changes nothing.
	Fixed(path string, unsafe bool) (text string, fixes int)

	// Draft returns a checked file as it would be parsed with another text. It changes nothing.
	Draft(path, text string) *model.File

	// FS reads buffers before the disk. It remembers listings, so it is not to be kept.
	FS() model.FS
}

// Result is a checked file. It never changes; a later check makes another.
type Result struct {
	File     *model.File
	Config   *config.Config
	Target   *antigravity.Target
	Loaded   *loader.Outcome // what Antigravity does with the file, in a session that starts in its workspace
	Findings []lint.Finding  // sorted, without the suppressed ones
	Known    []lint.Finding  // those that a baseline hides, which are not among Findings
	Crashes  []error         // of rules or parsers
}

// Handlers returns the handlers of a hooks file that Antigravity may run, now or once the file is installed.
func (r *Result) Handlers() []*model.Handler { return r.Loaded.Handlers(r.File) }

// Update is what one call to a session did.
type Update struct {
	Checked []*Result
	Removed []string // paths that no longer have a result
}

// ConfigError returns the faults of the settings in force, with paths relative to dir, or nil.
func ConfigError(s Session, dir string) error {
	var all []error
	for _, f := range s.Config() {
		all = append(all, f.Err(disk.Display(dir, f.Path)))
	}
	return errors.Join(all...)
}

// CrashError returns the crashes among results, or nil.
func CrashError(results []*Result) error {
	var all []error
	for _, r := range results {
		all = append(all, r.Crashes...)
	}
	return errors.Join(all...)
}
