package session

import (
	"errors"

	"github.com/aglint/aglint/internal/base/disk"
)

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
