//go:build unix

package disk

import (
	"os"
	"syscall"
)

// errImpossiblePath is the error for a path that leads through a file.
const errImpossiblePath = syscall.ENOTDIR

// Open opens a file for reading.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0) // a pipe would wait for a writer
}
