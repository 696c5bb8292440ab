package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
)

// A scratchFolder holds a runner's copies. A process of its own makes and removes it, so that it goes even when
// aglint is killed.
type scratchFolder struct {
	path   string
	remove func()
}

func newScratchFolder() (*scratchFolder, error) {
	parent, err := chooseFolder(tempFolders())
	if err != nil {
		return nil, err
	}
	cmd, err := selfCommand(None, roleSweep, parent)
	if err != nil {
		return nil, err
	}
	input, output, err := startPiped(cmd)
	if err != nil {
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	folder := &scratchFolder{remove: sync.OnceFunc(func() { closeAndWait(input, cmd) })}
	line, err := bufio.NewReader(output).ReadString(0)
	if err != nil {
		folder.remove()
		return nil, fmt.Errorf("making a folder for the sandbox: %s", line)
	}
	folder.path = strings.TrimSuffix(line, "\x00")
	return folder, nil
}

func closeAndWait(input io.Closer, cmd *exec.Cmd) {
	input.Close()
	_ = cmd.Wait() // nobody can act on a failure to tidy up
}

// sweep makes a folder, prints its path and a NUL, and removes it once standard input closes.
func sweep(parent string) int {
	survivePoliteSignals()
	dir, err := os.MkdirTemp(parent, reservedName+"-")
	if err != nil {
		fmt.Print(err)
		return 1
	}
	fmt.Print(dir, "\x00")
	_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, the runner is gone
	// Supervisors may still be ending their commands.
	for range 50 {
		if removeTree(dir) == nil {
			return 0
		}
		time.Sleep(100 * time.Millisecond)
	}
	return 1
}

// removeTree is os.RemoveAll for a tree in which a command may have taken permissions away.
func removeTree(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error { // RemoveAll reports what is left
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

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
