package sandbox

import (
	"context"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

// Paths are a view's writable folders, as commands see them. They may differ from session to session.
type Paths struct {
	Workspace string
	Home      string
	Tmp       string
	Artifacts string
}

// A Command is a program to run in a view.
type Command struct {
	Shell   string        // run by `sh -c`, or by `cmd /c` on Windows
	Args    []string      // used when not empty: a program, looked for on the view's PATH, and its arguments
	Dir     string        // relative to the workspace, or absolute; a real path in the workspace leads into the view
	Stdin   []byte        // followed by the end of input
	Env     []string      // NAME=value, over the allow-listed environment; mocks stay first on PATH
	Timeout time.Duration // 30 seconds when not positive
}

// A Limit is something of which a command used too much.
type Limit string

// The limits, other than time, at which a command is killed.
const (
	OutputLimit  Limit = "output"
	MemoryLimit  Limit = "memory"
	ProcessLimit Limit = "processes"
)

// OutputCut says why a Result holds only the start of a stream.
const OutputCut = "longer than the 4 MiB that the sandbox keeps"

// A Result is what a command did. A program that is not found gives exit status 127, as in a shell.
type Result struct {
	Stdout, Stderr       []byte
	Exit                 int    // -1 after a signal
	Signal               string // such as "SIGSEGV"; "SIGKILL" after a timeout or a limit
	TimedOut             bool
	Exceeded             Limit // the limit at which it was killed, if any
	StdoutCut, StderrCut bool  // the stream holds only its start
	TriedNetwork         bool  // a connection from the session failed meanwhile; known only in level Namespaces
	Duration             time.Duration
}

// An Answer is what a mocked program does when called.
type Answer struct {
	Stdout, Stderr string
	Exit           int
}

// A Call is one recorded use of a mock or a stub.
type Call struct {
	Program string
	Args    []string
	Stdin   string // read only when an argument asks for it, as in `curl -d @-`
	Stubbed bool   // answered by a default stub, with silence and success, rather than by a mock
	Unheard bool   // its standard output was the null device, so no answer could matter
}

// A Session is one throw-away view, whose state lasts from command to command. It is safe for concurrent use.
//
// Its file methods take a path relative to the workspace, with either kind of slash, or an absolute one under one of
// its Paths. They never follow a link out of that folder.
type Session struct {
	Paths
	runner     *Runner
	supervisor *supervisor
	closed     atomic.Bool
}

// Path returns where commands find the file that has this real path: in the view, if it is part of the workspace.
func (s *Session) Path(path string) string {
	return s.runner.exposure.viewPath(path, s.Workspace)
}

// Run runs a command to its end. What it leaves in the background goes on until the session is reset or closed.
// An error means that the command could not be tried, or that ctx ended; the command's own failure is in the Result.
func (s *Session) Run(ctx context.Context, c Command) (Result, error) { return s.run(ctx, c, 0) }

func (s *Session) run(ctx context.Context, c Command, pipes int) (Result, error) {
	if filepath.IsAbs(c.Dir) {
		c.Dir = s.Path(c.Dir)
	} else {
		c.Dir = filepath.Join(s.Workspace, c.Dir)
	}
	if e := s.runner.exposure; s.Workspace != e.workspace && e.showsWholeWorkspace() {
		c.Shell = replacePath(c.Shell, e.workspace, s.Workspace)
	}
	reply, err := s.call(ctx, request{Op: opRun, Command: &c, Pipes: pipes})
	return reply.Result, err
}

// replacePath points a command that spells out the workspace's real path at the copy.
func replacePath(command, from, to string) string {
	const before, after = " \t\"'=:;&|(<>", " \t\"':;&|)/\\"
	var out strings.Builder
	for done := 0; ; {
		i := strings.Index(command[done:], from)
		if i < 0 {
			return out.String() + command[done:]
		}
		start, end := done+i, done+i+len(from)
		out.WriteString(command[done:start])
		whole := (start == 0 || strings.IndexByte(before, command[start-1]) >= 0) &&
			(end == len(command) || strings.IndexByte(after, command[end]) >= 0)
		if whole && !strings.HasPrefix(command[start:], to) {
			out.WriteString(to)
		} else {
			out.WriteString(from)
		}
		done = end
	}
}

// Settle waits until what commands left in the background has ended, or has been idle for a second. Call it before
// checking files or calls, so that `curl ... &` counts.
func (s *Session) Settle(ctx context.Context) error {
	_, err := s.call(ctx, request{Op: opSettle})
	return err
}

// Mock puts a program first on PATH. It gives one answer for each call and then repeats the last; with none, it
// succeeds in silence. Mocking a name again starts its answers anew.
func (s *Session) Mock(ctx context.Context, program string, answers ...Answer) error {
	_, err := s.call(ctx, request{Op: opMock, Name: program, Answers: answers})
	return err
}

// Calls returns, in order, every call of a mock or a stub since the view was fresh.
func (s *Session) Calls(ctx context.Context) ([]Call, error) {
	reply, err := s.call(ctx, request{Op: opCalls})
	return reply.Calls, err
}

// WriteFile writes a file, and makes its folders. An existing file keeps its mode; a new one that starts with "#!"
// is executable.
func (s *Session) WriteFile(ctx context.Context, path string, data []byte) error {
	_, err := s.call(ctx, request{Op: opWrite, Name: path, Data: data})
	return err
}

// Remove removes a file or a whole folder. It is no error if there is none.
func (s *Session) Remove(ctx context.Context, path string) error {
	_, err := s.call(ctx, request{Op: opRemove, Name: path})
	return err
}

// ReadFile reads a regular file of up to 16 MiB. For a missing one, the error matches [io/fs.ErrNotExist].
func (s *Session) ReadFile(ctx context.Context, path string) ([]byte, error) {
	reply, err := s.call(ctx, request{Op: opRead, Name: path})
	return reply.Data, err
}

// Glob returns the sorted files, not folders, that match a pattern, in which `**` crosses folders. They are relative
// to the workspace and slash-separated if the pattern is relative, and otherwise absolute.
func (s *Session) Glob(ctx context.Context, pattern string) ([]string, error) {
	reply, err := s.call(ctx, request{Op: opGlob, Name: pattern})
	return reply.Names, err
}

// Reset makes the view fresh, at the same Paths: no process, file, mock or call remains. No command may be running.
func (s *Session) Reset(ctx context.Context) error {
	_, err := s.call(ctx, request{Op: opReset})
	return err
}

// Close ends the session's processes and gives up its view.
func (s *Session) Close() {
	if s.closed.Swap(true) {
		return
	}
	if _, err := s.supervisor.call(context.Background(), request{Op: opKill}); err != nil {
		s.supervisor.stop()
		s.runner.release(nil)
		return
	}
	s.runner.release(s.supervisor)
}

func (s *Session) call(ctx context.Context, req request) (reply, error) {
	if s.closed.Load() {
		return reply{}, errClosed
	}
	return s.supervisor.call(ctx, req)
}
