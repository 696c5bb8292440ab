//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters when root, in a container, fixes a user's files. Others may not give a file away, and need not.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
