package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	watchInterval = 50 * time.Millisecond
	// threadsPerProcess turns the limit on processes into the kernel's limits, which count threads.
	threadsPerProcess = 8
)

// adoptOrphans makes the supervisor the parent of every detached process, so that none is lost from sight.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func hasChildren() bool {
	var info unix.Siginfo
	return unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil) == nil
}

// limitProcess sets the limits that the kernel can hold at once, without waiting for the next look at the table.
// They are not set on the supervisor, which a fork bomb would then leave unable to start a thread.
func limitProcess(id int, lim limits) {
	lower := func(resource int, value uint64) {
		// It fails if the process has ended, or has a lower limit already.
		_ = unix.Prlimit(id, resource, &unix.Rlimit{Cur: value, Max: value}, nil)
	}
	lower(unix.RLIMIT_FSIZE, uint64(lim.Disk))
	// This limit counts all of the user's threads, so it starts from the number that the system has.
	load, _ := os.ReadFile("/proc/loadavg")
	if _, rest, ok := strings.Cut(string(load), "/"); ok {
		lower(unix.RLIMIT_NPROC, uint64(leadingNumber(rest)+lim.Processes*threadsPerProcess))
	}
}

func processTable() []process {
	entries, _ := os.ReadDir("/proc") // checkLevel has seen that it is there
	var table []process
	for _, d := range entries {
		id, err := strconv.Atoi(d.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + d.Name() + "/stat") // empty if it has ended
		// The second field is a name in brackets, which may hold anything.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 21 {
			table = append(table, process{
				id: id, zombie: fields[0] == "Z", busy: fields[0] == "R" || fields[0] == "D",
				parent: leadingNumber(fields[1]), group: leadingNumber(fields[2]),
				resident: int64(leadingNumber(fields[21])) * int64(os.Getpagesize()),
			})
		}
	}
	return table
}

func privateMemory(p process) (size int64) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(p.id) + "/status") // empty if it has ended
	for line := range strings.Lines(string(status)) {
		if name, kilobytes, _ := strings.Cut(line, ":"); name == "RssAnon" || name == "RssShmem" {
			size += int64(leadingNumber(kilobytes)) << 10
		}
	}
	return size
}

// leadingNumber returns the first word of text as a number, or 0.
func leadingNumber(text string) int {
	for word := range strings.FieldsSeq(text) {
		n, _ := strconv.Atoi(word)
		return n
	}
	return 0
}
