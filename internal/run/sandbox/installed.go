package sandbox

import (
	"errors"
	"os/exec"
)

// Installed reports whether this machine has a program, by its name on PATH or by its path. It starts nothing.
func Installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || errors.Is(err, exec.ErrDot)
}
