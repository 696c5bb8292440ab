package sandbox

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data. Those of the arguments are of their low halves, on a little-endian machine.
const (
	offsetNumber       = 0
	offsetArchitecture = 4
	offsetFirstArg     = 16
	offsetSecondArg    = 24

	x32Calls       = 0x40000000 // on amd64, a second set of numbers for the same calls
	socketTypeMask = 0xf
)

// auditArchitecture returns 0 where the filter's assumptions have not been checked.
func auditArchitecture() uint32 {
	switch runtime.GOARCH {
	case "amd64":
		return unix.AUDIT_ARCH_X86_64
	case "arm64":
		return unix.AUDIT_ARCH_AARCH64
	case "riscv64":
		return unix.AUDIT_ARCH_RISCV64
	}
	return 0
}

type filter []unix.SockFilter

func (f filter) load(offset uint32) filter {
	return append(f, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset})
}

func (f filter) mask(bits uint32) filter {
	return append(f, unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: bits})
}

// when runs then, which must return, if the loaded value passes the test.
func (f filter) when(test uint16, value uint32, then filter) filter {
	return append(append(f, unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(then))}), then...)
}

func (f filter) whenAny(values []uint32, then filter) filter {
	for _, value := range values {
		f = f.when(unix.BPF_JEQ, value, then)
	}
	return f
}

func (f filter) permit() filter {
	return append(f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
}

func (f filter) refuse(errno unix.Errno) filter {
	return append(f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)})
}

// systemCallFilter closes what Landlock and namespaces leave open.
func systemCallFilter(level Level, abi int) filter {
	var none filter
	forbidden := []uint32{
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, // the user's keyring
		unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MOUNT, unix.SYS_OPEN_BY_HANDLE_AT,
		unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
	}
	// A filter cannot see into these. Their users fall back on older calls.
	opaque := []uint32{unix.SYS_IO_URING_SETUP, unix.SYS_CLONE3}

	var families, pairTypes []uint32
	if level == Namespaces {
		families = []uint32{unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK} // they reach only its own loopback
	} else {
		forbidden = append(forbidden, unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND,
			unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_SEMGET, unix.SYS_SEMCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK)
	}
	pairTypes = []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} // half of a datagram pair can send to any address
	if abi >= abiUnixSockets {
		families, pairTypes = append(families, unix.AF_UNIX), append(pairTypes, unix.SOCK_DGRAM)
	}

	calls := none.load(offsetNumber).
		when(unix.BPF_JGE, x32Calls, none.refuse(unix.ENOSYS)).
		whenAny(forbidden, none.refuse(unix.EPERM)).
		whenAny(opaque, none.refuse(unix.ENOSYS)).
		when(unix.BPF_JEQ, unix.SYS_CLONE,
			none.load(offsetFirstArg).when(unix.BPF_JSET, unix.CLONE_NEWUSER, none.refuse(unix.EPERM)).permit()).
		// "Network is unreachable" tells the reader of a hook's error what happened, as "Permission denied" would not.
		when(unix.BPF_JEQ, unix.SYS_SOCKET,
			none.load(offsetFirstArg).whenAny(families, none.permit()).refuse(unix.ENETUNREACH)).
		when(unix.BPF_JEQ, unix.SYS_SOCKETPAIR,
			none.load(offsetSecondArg).mask(socketTypeMask).whenAny(pairTypes, none.permit()).refuse(unix.EPERM)).
		permit()
	return none.load(offsetArchitecture).when(unix.BPF_JEQ, auditArchitecture(), calls).refuse(unix.ENOSYS)
}

// applyFilter filters the calling thread, and all that it starts.
func applyFilter(f []unix.SockFilter) error {
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("applying seccomp: %w", errno)
	}
	return nil
}
