//go:build unix

package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	killTime      = 10 * time.Second
	longestSettle = 10 * time.Second
)

// processes tracks all that a session has started, and holds it to the limits on memory and number. It watches
// rather than set resource limits: a limit on address space breaks node, Go and the JVM, which reserve far more than
// they use, and root is exempt from the limit on processes.
type processes struct {
	limits  limits
	mu      sync.Mutex
	running map[int]context.CancelCauseFunc // by the command's process ID
	groups  map[int]bool                    // of commands that may have left something behind
}

// process is a row of the system's table.
type process struct {
	id, parent, group int
	zombie            bool
	busy              bool // it is using a processor or the disk, or waiting for one
	resident          int64
}

// A processGroup is a command, and those of its descendants that have not detached themselves.
type processGroup int

func (g processGroup) kill() { _ = unix.Kill(-int(g), unix.SIGKILL) } // it may have ended

func newProcesses(lim limits) (*processes, error) {
	if err := adoptOrphans(); err != nil {
		return nil, err
	}
	p := &processes{limits: lim, running: map[int]context.CancelCauseFunc{}, groups: map[int]bool{}}
	go func() {
		for range time.Tick(watchInterval) {
			p.enforceLimits()
		}
	}()
	return p, unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})
}

// start holds a command of newCommand back until its limits are set, since the kernel sets them only on a process that exists.
func (p *processes) start(cmd *exec.Cmd, in isolation, kill context.CancelCauseFunc) (processGroup, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held, release, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer release.Close()
	defer held.Close()
	cmd.ExtraFiles = []*os.File{held}
	if err := in.start(cmd); err != nil {
		return 0, err
	}
	id := cmd.Process.Pid
	limitProcess(id, p.limits)
	p.running[id], p.groups[id] = kill, true
	return processGroup(id), nil
}

func (p *processes) finished(cmd *exec.Cmd) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.running, cmd.Process.Pid)
}

// living returns the session's processes, and reaps the orphans that have ended. The caller holds mu.
func (p *processes) living() []process {
	for group := range p.groups {
		if unix.Kill(-group, 0) != nil {
			delete(p.groups, group) // before its number is used again
		}
	}
	if len(p.groups) == 0 && !hasChildren() {
		return nil
	}
	self := os.Getpid()
	children := map[int][]process{}
	for _, row := range processTable() {
		parent := row.parent
		if p.groups[row.group] {
			parent = self // even where orphans cannot be adopted
		}
		children[parent] = append(children[parent], row)
	}
	var living []process
	for queue := children[self]; len(queue) > 0; {
		row := queue[0]
		queue = append(queue[1:], children[row.id]...)
		delete(children, row.id)
		if row.zombie && row.parent == self && p.running[row.id] == nil {
			if id, _ := unix.Wait4(row.id, nil, unix.WNOHANG, nil); id == row.id {
				continue
			}
		}
		living = append(living, row)
	}
	return living
}

func (p *processes) enforceLimits() {
	p.mu.Lock()
	defer p.mu.Unlock()
	living := p.living()
	var exceeded Limit
	switch {
	case len(living) > p.limits.Processes:
		exceeded = ProcessLimit
	case usesMoreMemory(living, p.limits.Memory):
		exceeded = MemoryLimit
	default:
		return
	}
	for _, kill := range p.running {
		kill(exceededError(exceeded))
	}
	killEach(living)
}

func usesMoreMemory(living []process, limit int64) bool {
	var resident, private int64
	for _, row := range living {
		resident += row.resident
	}
	if resident <= limit {
		return false
	}
	// Resident sizes count a shared interpreter once for each process.
	for _, row := range living {
		private += privateMemory(row)
	}
	return private > limit
}

// killEach kills by group too, which also catches what was forked after the table was read.
func killEach(living []process) {
	own, _ := unix.Getpgid(0) // it cannot fail for the caller
	for _, row := range living {
		if row.group > 1 && row.group != own {
			processGroup(row.group).kill()
		}
		_ = unix.Kill(row.id, unix.SIGKILL) // it may have ended
	}
}

func (p *processes) killAll() error {
	if !p.awaitNone(context.Background(), killTime, killEach) {
		return errors.New("a process in the sandbox could not be ended")
	}
	return nil
}

// settle counts only the time in which nothing is busy, so that a loaded machine does not change what a case finds.
func (p *processes) settle(ctx context.Context) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	idle, last := time.Duration(0), time.Now()
	p.awaitNone(ctx, longestSettle, func(living []process) {
		if !slices.ContainsFunc(living, func(row process) bool { return row.busy }) {
			idle += min(time.Since(last), watchInterval)
		}
		if last = time.Now(); idle >= settleTime {
			giveUp()
		}
	})
}

func (p *processes) awaitNone(ctx context.Context, patience time.Duration, meanwhile func([]process)) bool {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, watchInterval) {
		p.mu.Lock()
		living := p.living()
		meanwhile(living)
		// The table is not read in one instant, so it can miss a process that forks and ends.
		none := len(living) == 0 && !hasChildren()
		p.mu.Unlock()
		if none || ctx.Err() != nil || time.Now().After(deadline) {
			return none
		}
		time.Sleep(pause)
	}
}
