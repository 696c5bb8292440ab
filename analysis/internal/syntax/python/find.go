package python

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
)

// untrusted is the folders whose content must have no say in which program runs.
type untrusted []string

// distrust returns the folders, each also by its real path.
func distrust(folders []string) untrusted {
	var all untrusted
	for _, dir := range folders {
		if target, err := filepath.EvalSymlinks(dir); dir != "" && err == nil {
			all = append(all, dir, target)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (u untrusted) holds(path string) bool {
	if !filepath.IsAbs(path) {
		return true
	}
	path = filepath.Clean(path)
	target, err := filepath.EvalSymlinks(path)
	return err != nil || slices.ContainsFunc(u, func(dir string) bool { return disk.Contains(dir, path) || disk.Contains(dir, target) })
}

// emptyFolder is made outside the workspace, because a version manager looks in every folder above it.
func (u untrusted) emptyFolder() (string, error) {
	cache, _ := os.UserCacheDir()
	for _, parent := range []string{os.TempDir(), "/tmp", cache} {
		if !u.holds(parent) {
			if dir, err := os.MkdirTemp(parent, "aglint-python-"); err == nil {
				return dir, nil
			}
		}
	}
	return "", errors.New("no temporary folder for python3 could be made outside the workspace")
}

func (u untrusted) searchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), u.holds)
}

func (u untrusted) interpreters() []string {
	names := []string{"python3"}
	if runtime.GOOS == "windows" {
		names = []string{"python3.exe", "python.exe"}
	}
	var found []string
	for _, dir := range u.searchPath() {
		for _, name := range names {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !u.holds(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

// environment is what a version manager's shim needs, and nothing that chooses a version or loads code.
func (u untrusted) environment() []string {
	env := []string{"PATH=" + strings.Join(u.searchPath(), string(filepath.ListSeparator))}
	if home := os.Getenv("HOME"); !u.holds(home) {
		env = append(env, "HOME="+home)
	}
	return env
}
