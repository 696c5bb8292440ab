package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
)

const (
	separator = string(filepath.Separator)
	maxLinks  = 40 // as Linux allows in one path
)

// relativeTo returns path as seen from dir, if it is dir or lies below it. Both must be clean.
func relativeTo(dir, path string) (string, bool) {
	rel, ok := disk.Inside(dir, path)
	return filepath.FromSlash(rel), ok
}

func withinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return disk.Contains(dir, path) })
}

func holdsAny(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return disk.Contains(dir, path) })
}

// resolved returns path absolute and without links, as far as it exists.
func resolved(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return disk.RealPath(path)
}

// followLinks resolves an absolute path like filepath.EvalSymlinks, and also returns the links on the way.
func followLinks(path string) (target string, links []link, ok bool) {
	split := func(path string) (root string, names []string) {
		volume := filepath.VolumeName(path)
		return volume + separator, strings.Split(path[len(volume):], separator)
	}
	target, pending := split(path)
	for len(pending) > 0 {
		next := filepath.Join(target, pending[0])
		pending = pending[1:]
		info, err := os.Lstat(next)
		if err != nil || len(links) > maxLinks {
			return "", nil, false
		}
		if info.Mode().Type() != fs.ModeSymlink {
			target = next
			continue
		}
		text, err := os.Readlink(next)
		if err != nil {
			return "", nil, false
		}
		links = append(links, link{next, text})
		root, names := split(text)
		if pending = append(names, pending...); filepath.IsAbs(text) {
			target = root
		}
	}
	return target, links, true
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// folderName is the name for a copy of dir: its own, since scripts often report it.
func folderName(dir string) string {
	if name := filepath.Base(dir); name != separator {
		return name
	}
	return "root"
}

// makeLink may fail: a missing link only hides something.
func makeLink(l link) {
	if os.MkdirAll(filepath.Dir(l.Path), 0o755) == nil {
		_ = os.Symlink(l.Target, l.Path)
	}
}

// Installed reports whether this machine has a program, by its name on PATH or by its path. It starts nothing.
func Installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || errors.Is(err, exec.ErrDot)
}
