package sandbox

import (
	"errors"
	"io/fs"
	"path/filepath"
)

// namespaceBase is the supervisor's own folder inside its mount namespace.
const namespaceBase = "/run/aglint"

type operation int

const (
	opSetup operation = iota
	opReset
	opKill
	opCancel
	opRun
	opSettle
	opMock
	opCalls
	opWrite
	opRemove
	opRead
	opGlob
	opOpenPipes
	opSay
	opHear
	opHangUp
)

// A request goes to a supervisor as a line of JSON. Replies carry its ID, and come in any order.
type request struct {
	ID      int
	Op      operation
	Setup   *setup   `json:",omitempty"`
	Command *Command `json:",omitempty"`
	Name    string   `json:",omitempty"`
	Data    []byte   `json:",omitempty"`
	Answers []Answer `json:",omitempty"`
	Pipes   int      `json:",omitempty"` // the number of a conversation
}

type reply struct {
	ID      int
	Error   string   `json:",omitempty"`
	Missing bool     `json:",omitempty"`
	Refused bool     `json:",omitempty"`
	Result  Result   `json:",omitzero"`
	Data    []byte   `json:",omitempty"`
	Names   []string `json:",omitempty"`
	Calls   []Call   `json:",omitempty"`
}

// refusedError says that this system does not offer a level.
type refusedError struct{ reason string }

func (e *refusedError) Error() string { return e.reason }

type missingError struct{ message string }

func (e *missingError) Error() string { return e.message }
func (e *missingError) Unwrap() error { return fs.ErrNotExist }

func (r *reply) setError(err error) {
	if err != nil {
		var refusal *refusedError
		r.Error, r.Missing, r.Refused = err.Error(), errors.Is(err, fs.ErrNotExist), errors.As(err, &refusal)
	}
}

func (r *reply) err() error {
	switch {
	case r.Refused:
		return &refusedError{r.Error}
	case r.Missing:
		return &missingError{r.Error}
	case r.Error != "":
		return errors.New(r.Error)
	}
	return nil
}

// setup is all that a supervisor knows. It reads neither the environment nor any settings.
type setup struct {
	Level     Level
	Base      string   // the supervisor's own folder: stubs, and the view beneath it
	Source    string   // the overlay's lower layer
	Copy      copyPlan // the view's content in the other levels
	Program   string   // the running binary, which mocks start
	Pyenv     string   // the root of the pyenv whose shims get shortcuts, or ""
	Paths     Paths
	Readable  []string // real paths, without links
	Links     []link   // the links through which they are reached
	HomeLinks []link   // relative to the scratch home
	Env       []string
	Limits    limits
}

type link struct{ Path, Target string }

func (s *setup) inView(name string) string { return filepath.Join(s.Base, "view", name) }
func (s *setup) mocksDir() string          { return s.inView("mocks") }
func (s *setup) mocksBin() string          { return filepath.Join(s.mocksDir(), "bin") }
func (s *setup) toolsDir() string          { return filepath.Join(s.Base, "tools") }
func (s *setup) stubsBin() string          { return filepath.Join(s.toolsDir(), "stubs") }
func (s *setup) shortcutsBin() string      { return filepath.Join(s.toolsDir(), "shortcuts") }
func (s *setup) gitConfig() string         { return filepath.Join(s.toolsDir(), "gitconfig") }
func (s *setup) mockProgram() string       { return filepath.Join(s.toolsDir(), reservedName+exeSuffix) }

func (s *setup) writable() []string {
	return []string{s.Paths.Workspace, s.Paths.Home, s.Paths.Tmp, s.Paths.Artifacts, s.mocksDir()}
}

// limits are fixed: only this package's tests set others.
type limits struct {
	Output    int   // bytes kept of each stream
	Flood     int   // bytes of one stream at which the command is killed
	Memory    int64 // bytes in use by all of a session's processes
	Processes int
	Disk      int64 // bytes of one file, and in level Namespaces of everything written
	CopyBytes int64
	CopyFiles int
}

func defaultLimits() limits {
	return limits{
		Output: 4 << 20, Flood: 64 << 20, Memory: 2 << 30, Processes: 512, Disk: 512 << 20,
		CopyBytes: 1 << 30, CopyFiles: 100_000,
	}
}
