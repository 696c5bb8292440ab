package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
)

// tempFolders lists where temporary files may go, the user's own choice first.
func tempFolders() []string {
	folders := []string{os.TempDir()}
	if runtime.GOOS != "windows" {
		folders = append(folders, "/tmp", "/var/tmp", "/dev/shm")
	}
	if cache, err := os.UserCacheDir(); err == nil {
		folders = append(folders, cache)
	}
	return folders
}

// chooseFolder returns the first of some folders that can hold a copy of the workspace, and the stubs.
func chooseFolder(folders []string) (string, error) {
	var first error
	for _, dir := range folders {
		err := checkFolder(resolved(dir))
		if err == nil {
			return resolved(dir), nil
		} else if first == nil {
			first = err
		}
	}
	return "", &UnavailableError{
		Reason: "no temporary folder can hold the sandbox (" + folders[0] + ": " + disk.Cause(first) + ")",
		Remedy: "set TMPDIR to a folder in which programs may run",
	}
}

func checkFolder(dir string) error {
	// The stubs' folder goes on PATH, and the copy's path into commands that do not quote it.
	if strings.ContainsRune(dir, os.PathListSeparator) || runtime.GOOS != "windows" && strings.ContainsAny(dir, " \t\n'\"$`\\;&|<>()*?") {
		return errors.New("its name has a character that a shell would misread")
	}
	file, err := os.CreateTemp(dir, reservedName+"-*"+exeSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(file.Chmod(0o700), file.Close()); err != nil {
		return err
	}
	if _, err := exec.LookPath(file.Name()); err != nil { // the system answers for a noexec mount too
		return errors.New("programs may not run in it")
	}
	return nil
}
