//go:build linux || darwin

package disk

import (
	"fmt"
	"strings"

	"golang.org/x/sys/unix"
)

// copyExtended copies extended attributes, which on Linux include access lists.
func copyExtended(to, from int) error {
	size, err := unix.Flistxattr(from, nil)
	if err != nil || size <= 0 { // not every file system has them
		return nil
	}
	names := make([]byte, size)
	size, _ = unix.Flistxattr(from, names)
	for name := range strings.FieldsFuncSeq(string(names[:max(size, 0)]), func(r rune) bool { return r == 0 }) {
		size, _ := unix.Fgetxattr(from, name, nil)
		value := make([]byte, max(size, 0))
		if _, err = unix.Fgetxattr(from, name, value); err == nil {
			err = unix.Fsetxattr(to, name, value, 0)
		}
		// The system gives a new file its own labels, and may refuse to change them.
		if err != nil && !strings.HasPrefix(name, "security.") && !strings.HasPrefix(name, "com.apple.") {
			return fmt.Errorf("its attribute %q cannot be kept: %w", name, err)
		}
	}
	return nil
}
