package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// reservedName is the argv[0] under which any binary that links this package works for the sandbox.
const reservedName = "aglint-sandbox"

const (
	roleSupervise = "supervise"
	roleSweep     = "sweep"
	roleMock      = "mock"
)

func init() {
	args := os.Args
	if len(args) < 2 || strings.TrimSuffix(filepath.Base(args[0]), exeSuffix) != reservedName {
		return
	}
	// Not os.Exit, which in a test binary runs the race detector's and the coverage tool's exit work.
	switch {
	case args[1] == roleSupervise:
		syscall.Exit(supervise())
	case args[1] == roleSweep && len(args) == 3:
		syscall.Exit(sweep(args[2]))
	case args[1] == roleMock && len(args) >= 4:
		syscall.Exit(actAsMock(args[2], args[3], args[4:]))
	}
}

// survivePoliteSignals leaves the closing of standard input as the only way to end. The signals are caught rather
// than ignored, because commands would inherit that.
func survivePoliteSignals() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
}

// An isolation is a level as the supervisor applies it.
type isolation interface {
	// freshView provides the workspace as it is on disk, and the other writable folders empty.
	freshView(ctx context.Context) error
	// start starts a confined command.
	start(cmd *exec.Cmd) error
	// failedConnections counts attempts to use the network, or is always 0 where that is not known.
	failedConnections() int
}

// server is the state of a supervisor process.
type server struct {
	// view is held for writing to change the fields below, and for reading to use them.
	view      sync.RWMutex
	setup     *setup
	isolation isolation
	processes *processes
	files     viewFiles
	used      atomic.Bool // the view is no longer fresh

	conversations sync.Map // number to *pipes
	cancels       sync.Map // request ID to context.CancelFunc
	replies       sync.Mutex
}

// supervise serves requests from standard input until it closes.
func supervise() int {
	survivePoliteSignals()
	var s server
	var handlers sync.WaitGroup
	all, cancelAll := context.WithCancel(context.Background())
	for decoder := json.NewDecoder(os.Stdin); ; {
		var req request
		if decoder.Decode(&req) != nil {
			break
		}
		if req.Op == opCancel || req.Op == opKill {
			s.cancel(req)
		}
		if req.Op != opCancel {
			ctx, cancel := context.WithCancel(all)
			s.cancels.Store(req.ID, cancel)
			handlers.Go(func() {
				defer cancel()
				s.answer(ctx, req)
			})
		}
	}
	cancelAll()
	handlers.Wait()
	s.shutDown()
	return 0
}

// cancel abandons the request with req's ID or, before a kill, all of them.
func (s *server) cancel(req request) {
	for id, cancel := range s.cancels.Range {
		if req.Op == opKill || id == req.ID {
			cancel.(context.CancelFunc)()
		}
	}
}

func (s *server) answer(ctx context.Context, req request) {
	r := reply{ID: req.ID}
	switch req.Op {
	case opSetup, opReset, opKill:
		r.setError(s.change(ctx, req))
	default:
		r.setError(s.use(ctx, req, &r))
	}
	s.cancels.Delete(req.ID)
	s.replies.Lock()
	defer s.replies.Unlock()
	_ = json.NewEncoder(os.Stdout).Encode(r) // if the runner is gone, standard input says so
}

func (s *server) change(ctx context.Context, req request) error {
	s.view.Lock()
	defer s.view.Unlock()
	if req.Op == opSetup {
		return s.setUp(ctx, req.Setup)
	}
	if err := s.processes.killAll(); err != nil {
		return err
	}
	if req.Op == opReset && s.used.Load() {
		return s.freshView(ctx)
	}
	return nil
}

func (s *server) use(ctx context.Context, req request, r *reply) (err error) {
	s.view.RLock()
	defer s.view.RUnlock()
	s.used.Store(true)
	switch req.Op {
	case opRun:
		if req.Pipes != 0 {
			r.Result, err = s.runConversation(ctx, req.Command, req.Pipes)
		} else {
			r.Result, err = s.run(ctx, req.Command, nil)
		}
	case opOpenPipes:
		err = s.openPipes(req.Pipes)
	case opSay, opHear, opHangUp:
		r.Data, err = s.converse(ctx, req)
	case opSettle:
		s.processes.settle(ctx)
	case opMock:
		err = s.mock(req.Name, req.Answers)
	case opCalls:
		r.Calls, err = s.calls()
	case opWrite:
		err = s.files.write(req.Name, req.Data)
	case opRemove:
		err = s.files.remove(req.Name)
	case opRead:
		r.Data, err = s.files.read(req.Name)
	case opGlob:
		r.Names, err = s.files.glob(ctx, req.Name)
	}
	return err
}

func (s *server) setUp(ctx context.Context, setup *setup) (err error) {
	s.setup = setup
	if s.isolation, err = isolate(setup); err != nil {
		return err
	}
	if s.processes, err = newProcesses(setup.Limits); err != nil {
		return err
	}
	return s.freshView(ctx)
}

func (s *server) freshView(ctx context.Context) (err error) {
	s.files.close()
	if err := s.isolation.freshView(ctx); err != nil {
		return fmt.Errorf("making a view of the workspace: %w", err)
	}
	for _, l := range s.setup.HomeLinks {
		// A link is only a convenience, and cannot be made below another one.
		makeLink(link{filepath.Join(s.setup.Paths.Home, l.Path), l.Target})
	}
	s.files, err = openViewFiles(s.setup.writable())
	s.used.Store(err != nil)
	return err
}

func (s *server) shutDown() {
	// There is nobody left to tell of a failure.
	if s.processes != nil {
		_ = s.processes.killAll()
	}
	s.files.close()
	if s.setup != nil && s.setup.Level != Namespaces {
		_ = removeTree(s.setup.Base)
	}
}

// copied is level None, and the view of the other levels that have no overlay.
type copied struct{ setup *setup }

func newCopied(s *setup) (copied, error) {
	if err := os.Mkdir(s.Base, 0o700); err != nil {
		return copied{}, err
	}
	if err := writeTools(s); err != nil {
		return copied{}, err
	}
	return copied{s}, linkProgram(s.Program, s.mockProgram())
}

func (c copied) freshView(ctx context.Context) error {
	for _, dir := range c.setup.writable()[1:] {
		if err := removeTree(dir); err != nil {
			return err
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	workspace := c.setup.Paths.Workspace
	return c.setup.Copy.restore(ctx, workspace, workspace)
}

func (copied) start(cmd *exec.Cmd) error { return cmd.Start() }
func (copied) failedConnections() int    { return 0 }
