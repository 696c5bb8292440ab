package policy

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

//go:embed dump.py
var dumpProgram string

const (
	oldestMinor = 8                // earlier trees do not say where a node ends
	patience    = 10 * time.Second // for starting, and for each source
)

var errNoPython = errors.New("no python3 of version 3.8 or later was found on PATH outside the workspace")

// greeting is the first line that dump.py prints.
type greeting struct {
	Minor      int
	Executable string
}

// dump is what it prints of one source. All is zero when the source ended the process.
type dump struct {
	Nodes        []row
	Deep         bool
	Error        string
	Line, Column int
	minor        int
}

// untrusted is the folders whose content must have no say in which program runs.
type untrusted []string

func (u untrusted) holds(path string) bool {
	if !filepath.IsAbs(path) {
		return true
	}
	path = filepath.Clean(path)
	target, err := filepath.EvalSymlinks(path)
	return err != nil || slices.ContainsFunc(u, func(dir string) bool { return disk.Contains(dir, path) || disk.Contains(dir, target) })
}

// emptyFolder is made outside the workspace, because a version manager looks in every folder above it.
func (u untrusted) emptyFolder() (string, error) {
	cache, _ := os.UserCacheDir()
	for _, parent := range []string{os.TempDir(), "/tmp", cache} {
		if !u.holds(parent) {
			if dir, err := os.MkdirTemp(parent, "aglint-python-"); err == nil {
				return dir, nil
			}
		}
	}
	return "", errors.New("no temporary folder for python3 could be made outside the workspace")
}

func (u untrusted) searchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), u.holds)
}

func (u untrusted) interpreters() []string {
	names := []string{"python3"}
	if runtime.GOOS == antigravity.Windows {
		names = []string{"python3.exe", "python.exe"}
	}
	var found []string
	for _, dir := range u.searchPath() {
		for _, name := range names {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !u.holds(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

// environment is what a version manager's shim needs, and nothing that chooses a version or loads code.
func (u untrusted) environment() []string {
	env := []string{"PATH=" + strings.Join(u.searchPath(), string(filepath.ListSeparator))}
	if home := os.Getenv("HOME"); !u.holds(home) {
		env = append(env, "HOME="+home)
	}
	return env
}

// dumpAll returns a dump for each source. It takes one process, and another after each source that ends one.
func (r *reader) dumpAll(u untrusted, sources []string) ([]dump, error) {
	dir, err := u.emptyFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var dumps []dump
	for _, found := range u.interpreters() {
		for len(dumps) < len(sources) {
			program := r.behindShim[found]
			if u.holds(program) {
				program = found
			}
			hello, more := runDump(program, dir, u.environment(), sources[len(dumps):])
			if hello.Minor < oldestMinor {
				break
			}
			r.behindShim[found] = hello.Executable
			if dumps = append(dumps, more...); len(dumps) < len(sources) {
				dumps = append(dumps, dump{})
			}
		}
	}
	if len(dumps) < len(sources) {
		return nil, errNoPython
	}
	return dumps, nil
}

// runDump returns all that one process printed before it ended or fell silent.
func runDump(program, dir string, env, sources []string) (hello greeting, dumps []dump) {
	var input bytes.Buffer
	for _, source := range sources {
		line, _ := json.Marshal(source) // a string always encodes
		input.Write(append(line, '\n'))
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	cmd := exec.CommandContext(ctx, program, "-I", "-S", "-c", dumpProgram)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = dir, env, &input, time.Second
	output, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return hello, nil
	}
	watchdog := time.AfterFunc(patience, func() { _ = output.Close() })
	defer watchdog.Stop()
	lines := json.NewDecoder(output)
	for ok := lines.Decode(&hello) == nil && hello.Minor >= oldestMinor; ok && len(dumps) < len(sources); {
		watchdog.Reset(patience)
		d := dump{minor: hello.Minor}
		if ok = lines.Decode(&d) == nil; ok {
			dumps = append(dumps, d)
		}
	}
	stop()
	_ = cmd.Wait() // what it printed is all that counts
	return hello, dumps
}
