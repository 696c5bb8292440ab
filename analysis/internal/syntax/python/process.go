package python

import (
	_ "embed"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"time"
)

//go:embed dump.py
var dumpProgram string

const (
	oldestMinor = 8                // earlier trees do not say where a node ends
	patience    = 10 * time.Second // for starting, and for each source
)

// greeting is the first line that dump.py prints.
type greeting struct {
	Minor      int
	Executable string
}

// dump is what it prints of one source.
type dump struct {
	Words        []string
	Numbers      []int
	Deep         bool
	Error        string
	Line, Column int
}

// process is a running dump.py. It ends by itself when this program does, since its input is then closed.
type process struct {
	greeting
	cmd    *exec.Cmd
	input  io.WriteCloser
	output io.ReadCloser
	lines  *json.Decoder
}

// start returns nil unless program is a Python that is new enough.
func start(program, dir string, env []string) *process {
	p := &process{cmd: exec.Command(program, "-I", "-S", "-c", dumpProgram)}
	p.cmd.Dir, p.cmd.Env = dir, env
	var err error
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return nil
	}
	if p.output, err = p.cmd.StdoutPipe(); err != nil || p.cmd.Start() != nil {
		return nil
	}
	p.lines = json.NewDecoder(p.output)
	if !p.inTime(func() error { return p.lines.Decode(&p.greeting) }) || p.Minor < oldestMinor {
		p.stop()
		return nil
	}
	return p
}

// dump reports false if the source ended the process, or took too long.
func (p *process) dump(source string) (d dump, ok bool) {
	ok = p.inTime(func() error {
		if err := json.NewEncoder(p.input).Encode(source); err != nil {
			return err
		}
		return p.lines.Decode(&d)
	})
	return d, ok
}

func (p *process) inTime(talk func() error) bool {
	watchdog := time.AfterFunc(patience, p.hangUp)
	defer watchdog.Stop()
	return talk() == nil
}

func (p *process) hangUp() {
	_ = p.cmd.Process.Signal(os.Kill) // it may have ended already
	_ = p.input.Close()
	_ = p.output.Close()
}

func (p *process) stop() {
	p.hangUp()
	_ = p.cmd.Wait() // what it printed is all that counts
}
