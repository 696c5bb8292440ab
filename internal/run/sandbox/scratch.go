package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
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
