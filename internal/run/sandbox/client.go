package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// stopGrace is how long a supervisor gets to clean up after itself.
const stopGrace = 30 * time.Second

// supervisor is the runner's end of a supervisor process.
type supervisor struct {
	paths   Paths
	process *os.Process
	input   io.WriteCloser
	done    chan struct{}
	failure error // why it ended; set before done is closed

	sending sync.Mutex
	mu      sync.Mutex
	lastID  int
	waiting map[int]chan reply
}

// selfCommand starts the running binary in one of its reserved roles, with an empty environment, and out of reach
// of the terminal's Ctrl-C, so that it can clean up when its input closes.
func selfCommand(level Level, args ...string) (*exec.Cmd, error) {
	path := "/proc/self/exe" // right even after an upgrade has replaced the file
	if runtime.GOOS != "linux" {
		var err error
		if path, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	return &exec.Cmd{
		Path: path, Args: append([]string{reservedName}, args...), Env: []string{},
		SysProcAttr: supervisorAttributes(level),
	}, nil
}

func startSupervisor(level Level, paths Paths) (*supervisor, error) {
	cmd, err := selfCommand(level, roleSupervise)
	if err != nil {
		return nil, err
	}
	complaints := &capture{keep: 300}
	cmd.Stderr = complaints
	input, output, err := startPiped(cmd)
	if err != nil {
		if level == Namespaces {
			return nil, &refusedError{"user namespaces are refused"}
		}
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	s := &supervisor{paths: paths, process: cmd.Process, input: input, done: make(chan struct{}), waiting: map[int]chan reply{}}
	go func() {
		s.receive(output)
		input.Close()
		_ = cmd.Wait() // ProcessState says more
		firstLine, _, _ := strings.Cut(string(complaints.data), "\n")
		s.failure = fmt.Errorf("the sandbox has ended (%s)", strings.TrimSpace(cmd.ProcessState.String()+" "+firstLine))
		close(s.done)
	}()
	return s, nil
}

func startPiped(cmd *exec.Cmd) (io.WriteCloser, io.Reader, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		input.Close()
		return nil, nil, err
	}
	return input, output, cmd.Start()
}

func (s *supervisor) receive(output io.Reader) {
	for decoder := json.NewDecoder(output); ; {
		var r reply
		if decoder.Decode(&r) != nil {
			return
		}
		s.mu.Lock()
		if waiter, ok := s.waiting[r.ID]; ok {
			delete(s.waiting, r.ID)
			waiter <- r
		}
		s.mu.Unlock()
	}
}

// call sends a request and waits for its reply. When ctx ends it still waits, briefly, for the work to be abandoned.
func (s *supervisor) call(ctx context.Context, req request) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	answer := make(chan reply, 1)
	s.mu.Lock()
	s.lastID++
	req.ID = s.lastID
	s.waiting[req.ID] = answer
	s.mu.Unlock()

	s.send(req)
	defer context.AfterFunc(ctx, func() { s.send(request{ID: req.ID, Op: opCancel}) })()
	select {
	case r := <-answer:
		if err := ctx.Err(); err != nil {
			return reply{}, err
		}
		return r, r.err()
	case <-s.done:
		return reply{}, s.failure
	}
}

func (s *supervisor) send(req request) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = json.NewEncoder(s.input).Encode(req) // it fails only when the supervisor has ended, which done reports
}

func (s *supervisor) stop() {
	s.input.Close()
	select {
	case <-s.done:
	case <-time.After(stopGrace):
		_ = s.process.Kill() // it may have just ended
		<-s.done
	}
}
