package disk

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// nameOf returns the name below the root of what path leads to, so that a link's target is replaced and not the link.
func (w *writer) nameOf(path string) (string, error) {
	name, err := filepath.Rel(w.Name(), RealPath(path))
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("it leads outside %s", w.Name())
	}
	isGits := InVersionControl(filepath.ToSlash(name))
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) { // git's folder may have any name
		isGits = isGits || w.has(dir, "HEAD") && w.has(dir, "objects") && w.has(dir, "refs")
	}
	if isGits {
		return "", errors.New("it leads into .git or its like, whose files name programs to run")
	}
	return name, nil
}

func (w *writer) has(dir, name string) bool {
	_, err := w.Lstat(filepath.Join(dir, name))
	return err == nil
}

// InVersionControl reports whether a relative, slash-separated path is in the own folder of git or a tool like it.
func InVersionControl(path string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path), "/"), func(name string) bool {
		return slices.Contains([]string{".git", ".hg", ".jj", ".svn"}, strings.TrimRight(name, ". ")) // Windows drops such an ending
	})
}

// AsOnDisk gives an absolute path the upper and lower case of the names on disk, which Windows lets a user type in any way.
func AsOnDisk(path string) string {
	if runtime.GOOS != "windows" {
		return path
	}
	if spelled := RealPath(path); strings.EqualFold(spelled, path) { // a link keeps its own name
		return spelled
	}
	return path
}

// RealPath resolves the links in as much of an absolute path as exists.
func RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}
