// Package disk reads files without ever blocking on a pipe or a device, and replaces them so that an interruption
// or a full disk leaves the old content whole.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Entry is one name in a folder.
type Entry struct {
	Name string
	Type fs.FileMode // the type bits alone, not following a link
}

// ErrTooLarge says that a file is longer than the limit given to Read.
var ErrTooLarge = errors.New("the file is too large")

// notRegular describes what is where a file was expected.
func notRegular(mode fs.FileMode) error {
	what := "special file"
	switch {
	case mode.IsDir():
		what = "folder"
	case mode&fs.ModeNamedPipe != 0:
		what = "named pipe"
	case mode&fs.ModeSocket != 0:
		what = "socket"
	case mode&fs.ModeDevice != 0:
		what = "device"
	}
	return fmt.Errorf("it is a %s, not a regular file", what)
}

// IsAbsent reports whether err says that nothing is at a path, rather than that it could not be examined.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errImpossiblePath)
}

// Cause returns the words of err without the operation and the path.
func Cause(err error) string {
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, syscall.ELOOP):
		return "its symbolic links form a loop"
	case errors.As(err, &pathErr):
		return pathErr.Err.Error()
	}
	return err.Error()
}

// Child joins a clean folder and one name, without the cost of cleaning again.
func Child(dir, name string) string {
	if strings.HasSuffix(dir, string(filepath.Separator)) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// Inside returns the slash-separated path of path below dir, or "." for dir itself. Both must be clean.
func Inside(dir, path string) (rel string, ok bool) {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	switch {
	case !ok || dir == "":
		return "", false
	case path == dir:
		return ".", true
	case rest == "" || rest[0] != filepath.Separator:
		return "", false
	}
	return filepath.ToSlash(rest[1:]), true
}

// Contains reports whether path is dir or lies below it.
func Contains(dir, path string) bool {
	_, ok := Inside(dir, path)
	return ok
}

// Abs returns the clean path that path leads to from the folder dir.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	} else if path != "" && os.IsPathSeparator(path[0]) { // on Windows, from the top of dir's drive
		return filepath.Join(filepath.VolumeName(dir), path)
	}
	return filepath.Join(dir, path)
}

// Relative returns the slash-separated way from dir to path, or path itself where there is none.
func Relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Display returns path as output shows it: with slashes, and relative to dir when inside it.
func Display(dir, path string) string {
	if rel, ok := Inside(dir, path); ok {
		return rel
	}
	return filepath.ToSlash(path)
}

// IsLink reports whether path itself is a symbolic link.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
