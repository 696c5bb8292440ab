package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	defaultTimeout = 30 * time.Second
	settleTime     = time.Second
	// outputGrace is how long a background process may keep a finished command's output open.
	outputGrace = 500 * time.Millisecond
)

var errTimedOut = errors.New("timed out")

// exceededError is the cause of killing a command at a limit.
type exceededError Limit

func (e exceededError) Error() string { return "too much of: " + string(e) }

// capture keeps the start of a stream.
type capture struct {
	keep    int
	flood   int
	onFlood func()
	data    []byte
	total   int
}

func (c *capture) Write(p []byte) (int, error) {
	c.data = append(c.data, p[:min(len(p), c.keep-len(c.data))]...)
	c.total += len(p)
	if c.onFlood != nil && c.total > c.flood {
		c.onFlood()
	}
	return len(p), nil
}

// run uses the pipes of a conversation for standard input and output, unless they are nil.
func (s *server) run(parent context.Context, c *Command, p *pipes) (Result, error) {
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return Result{}, fmt.Errorf("the sandbox does not show the folder %s", c.Dir)
	}
	ctx, kill := context.WithCancelCause(parent)
	defer kill(nil)
	lim := s.setup.Limits
	stdout := &capture{keep: lim.Output, flood: lim.Flood, onFlood: func() { kill(exceededError(OutputLimit)) }}
	stderr := new(*stdout)

	cmd, err := newCommand(c, s.environment(c.Env))
	if err != nil {
		return Result{Exit: 127, Stderr: []byte(err.Error() + "\n")}, nil
	}
	cmd.Dir, cmd.WaitDelay = c.Dir, outputGrace
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.Stdin), stdout, stderr
	if p != nil {
		cmd.Stdin, cmd.Stdout = p.stdin, p.stdout
		go p.killAfterHangUp(ctx, kill)
	}

	failedBefore, began := s.isolation.failedConnections(), time.Now()
	group, err := s.processes.start(cmd, s.isolation, kill)
	if err != nil {
		return Result{}, fmt.Errorf("starting a command in the sandbox: %w", err)
	}
	timeout := c.Timeout
	if timeout <= 0 {
		timeout = defaultTimeout
	}
	defer time.AfterFunc(timeout, func() { kill(errTimedOut) }).Stop()
	spare := context.AfterFunc(ctx, group.kill)
	err = cmd.Wait()
	if spare(); p != nil {
		group.kill() // what it left in the background would hold the output open
	}
	s.processes.finished(cmd)
	if cmd.ProcessState == nil {
		return Result{}, fmt.Errorf("waiting for a command in the sandbox: %w", err)
	}

	result := Result{
		Stdout: stdout.data, Stderr: stderr.data, StdoutCut: stdout.total > lim.Output, StderrCut: stderr.total > lim.Output,
		Exit: cmd.ProcessState.ExitCode(), Signal: signalName(cmd.ProcessState),
		TriedNetwork: s.isolation.failedConnections() > failedBefore,
		Duration:     time.Since(began),
	}
	var exceeded exceededError
	if cause := context.Cause(ctx); errors.As(cause, &exceeded) {
		result.Exceeded = Limit(exceeded)
	} else {
		// The timer may also fire while only a background process is being waited for.
		result.TimedOut = errors.Is(cause, errTimedOut) && wasKilled(cmd.ProcessState)
	}
	return result, parent.Err()
}

// environment adds a command's own variables to the session's, and puts mocks and stubs first on PATH.
func (s *server) environment(extra []string) []string {
	env := slices.Concat(s.setup.Env, extra)
	path := []string{s.setup.mocksBin(), s.setup.stubsBin()}
	if rest := lastValue(env, "PATH"); rest != "" {
		path = append(path, rest)
	}
	return append(env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
}

func lastValue(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
