package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	exeSuffix    = ".exe"
	scriptSuffix = ".cmd"
	// killedStatus is the exit status given to processes that the supervisor ends.
	killedStatus = 137
)

func supervisorAttributes(Level) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func newCommand(c *Command, env []string) (*exec.Cmd, error) {
	if len(c.Args) == 0 {
		shell := filepath.Join(lastValue(env, "SystemRoot"), "System32", "cmd.exe")
		// cmd does not follow the usual quoting. With /s it strips the outer quotes and keeps the rest as written.
		return &exec.Cmd{Path: shell, Env: env, SysProcAttr: &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + c.Shell + `"`}}, nil
	}
	dirs := filepath.SplitList(lastValue(env, "PATH"))
	if filepath.IsAbs(c.Args[0]) {
		dirs = []string{""}
	} else if strings.ContainsAny(c.Args[0], `/\`) {
		dirs = []string{c.Dir}
	}
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, c.Args[0])); err == nil {
			return &exec.Cmd{Path: path, Args: c.Args, Env: env, SysProcAttr: &syscall.SysProcAttr{}}, nil
		}
	}
	return nil, errors.New(c.Args[0] + ": not found")
}

func signalName(*os.ProcessState) string    { return "" }
func wasKilled(state *os.ProcessState) bool { return state.ExitCode() == killedStatus }
func ownedByUser(string) bool               { return true }
func awaitInput()                           {}

// linkProgram copies, because a hard link to a running program could not be removed.
func linkProgram(program, path string) error { return copyFile(program, path) }

func mockScript(program, dir, name string) []byte {
	return []byte(`@"` + program + `" ` + roleMock + ` "` + dir + `" "` + name + "\" %*\r\n")
}

// processes keeps each command in a job object, which enforces the limits and ends with the supervisor.
type processes struct {
	limits limits
	mu     sync.Mutex
	jobs   []processGroup
}

type processGroup windows.Handle

func (g processGroup) kill() { _ = windows.TerminateJobObject(windows.Handle(g), killedStatus) } // it may be empty

func (g processGroup) empty() bool {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_                   [4]int64
		_, _, Active, Ended uint32
	}
	err := windows.QueryInformationJobObject(windows.Handle(g), windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
	return err != nil || accounts.Active == 0
}

func newProcesses(lim limits) (*processes, error) { return &processes{limits: lim}, nil }

func (p *processes) start(cmd *exec.Cmd, in isolation, _ context.CancelCauseFunc) (processGroup, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	p.jobs = append(p.jobs, processGroup(job))
	info := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{JobMemoryLimit: uintptr(p.limits.Memory)}
	info.BasicLimitInformation.ActiveProcessLimit = uint32(p.limits.Processes)
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_JOB_MEMORY | windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info))); err != nil {
		return 0, err
	}
	// It starts paused, or a child that it started at once would be outside the job.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := in.start(cmd); err != nil {
		return 0, err
	}
	if err := resumeIn(job, cmd.Process); err != nil {
		return 0, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return processGroup(job), nil
}

// resumeProcess is needed since os/exec keeps no handle of the first thread.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func resumeIn(job windows.Handle, process *os.Process) (err error) {
	noHandle := process.WithHandle(func(handle uintptr) {
		if err = windows.AssignProcessToJobObject(job, windows.Handle(handle)); err != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return errors.Join(noHandle, err)
}

func (*processes) finished(*exec.Cmd) {}

func (p *processes) settle(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	deadline := time.Now().Add(settleTime)
	for _, job := range p.jobs {
		for !job.empty() && ctx.Err() == nil && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// killAll is called only while no command is being started.
func (p *processes) killAll() (err error) {
	for _, job := range p.jobs {
		job.kill()
	}
	p.settle(context.Background())
	for _, job := range p.jobs {
		err = errors.Join(err, windows.CloseHandle(windows.Handle(job)))
	}
	p.jobs = nil
	return err
}
