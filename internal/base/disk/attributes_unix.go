//go:build unix

package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func statOf(file *os.File) (stat unix.Stat_t) {
	_ = unix.Fstat(int(file.Fd()), &stat) // the file is open
	return stat
}

func hardLinks(file *os.File) int { return int(statOf(file).Nlink) }

// copyAttributes keeps the owner, which matters when root fixes a user's files, the mode and the extended attributes.
func copyAttributes(to, from *os.File) error {
	old := statOf(from)
	if to.Chown(int(old.Uid), int(old.Gid)) != nil && statOf(to).Uid != old.Uid {
		return errors.New("it belongs to another user, and would become yours")
	}
	if err := copyExtended(int(to.Fd()), int(from.Fd())); err != nil {
		return err
	}
	return to.Chmod(os.FileMode(old.Mode).Perm())
}
