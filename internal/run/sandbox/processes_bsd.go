//go:build unix && !linux

package sandbox

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const watchInterval = 250 * time.Millisecond

// These systems cannot adopt orphans or limit another process, so commands are known by their process groups.
func adoptOrphans() error           { return nil }
func hasChildren() bool             { return false }
func limitProcess(int, limits)      {}
func privateMemory(p process) int64 { return p.resident }

func processTable() []process {
	ps := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "rss=")
	out, _ := ps.Output() // without a table, timeouts still kill the command's group
	var table []process
	for line := range strings.Lines(string(out)) {
		var p process
		if _, err := fmt.Sscan(line, &p.id, &p.parent, &p.group, &p.resident); err == nil && p.id != ps.Process.Pid {
			p.resident <<= 10
			table = append(table, p)
		}
	}
	return table
}
