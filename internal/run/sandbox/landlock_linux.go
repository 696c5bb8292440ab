package sandbox

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The Landlock versions that brought what the sandbox uses. The calls are made directly, because the rules must
// apply to one thread and go-landlock applies them to all.
const (
	abiRefer       = 2 // before it, no file could be moved to another folder
	abiTruncate    = 3
	abiScopes      = 6
	abiUnixSockets = 9
)

const (
	readRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	// fileRights are those that a rule on something other than a folder may grant.
	fileRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

// landlockABI returns the kernel's version of Landlock, or 0.
func landlockABI() int {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(abi)
}

func handledRights(abi int) uint64 {
	rights := uint64(unix.LANDLOCK_ACCESS_FS_REFER<<1 - 1) // every right up to that one
	if abi >= abiTruncate {
		rights |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if abi >= abiUnixSockets {
		rights |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	return rights
}

func newRuleset(s *setup, abi int) (int, error) {
	all := handledRights(abi)
	attr := unix.LandlockRulesetAttr{Handled_access_fs: all}
	if s.Level == Landlock && abi >= abiScopes { // namespaces do the same
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return -1, errno
	}
	ruleset := int(fd)
	err := errors.Join(
		allow(ruleset, readRights, s.Readable...),
		allow(ruleset, readRights, "/proc", s.toolsDir(), s.mockProgram()),
		allow(ruleset, all&fileRights, devices()...),
	)
	for _, dir := range s.writable() {
		rights := all &^ (unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK)
		if holdsAny(dir, s.Readable) {
			// A real folder mounted below inherits the rule, and being read-only does not close its sockets.
			rights &^= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
		}
		err = errors.Join(err, allow(ruleset, rights, dir))
	}
	if s.Level == Namespaces {
		// Its folders hold only what is shown, and some tools list every parent of the workspace.
		err = errors.Join(err, allow(ruleset, unix.LANDLOCK_ACCESS_FS_READ_DIR, "/"))
	}
	if err != nil {
		unix.Close(ruleset)
		return -1, err
	}
	return ruleset, nil
}

func allow(ruleset int, rights uint64, paths ...string) error {
	for _, path := range paths {
		fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			continue // what cannot be opened stays forbidden
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
		var info unix.Stat_t
		if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFDIR {
			rule.Allowed_access &= fileRights
		}
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), unix.LANDLOCK_RULE_PATH_BENEATH,
			uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		unix.Close(fd)
		if errno != 0 {
			return fmt.Errorf("%s: %w", path, errno)
		}
	}
	return nil
}
