package agtest

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

//go:embed policy_driver.py
var policyDriver string

// policyAnswer is what the driver prints. One of its first four fields is set.
type policyAnswer struct {
	Decision string
	Fault    string
	NoSDK    string
	NoModule string

	Message  string // the SDK's own
	Confined bool   // workspace_only covers the tool
}

// runPolicy puts the case's call through the user's installed SDK.
func (j *job) runPolicy(ctx context.Context) ([]Result, error) {
	s, err := j.openStage(ctx)
	if err != nil {
		return nil, err
	}
	defer s.view.Close()
	if err := s.prepare(ctx, j.Steps[0].Setup); err != nil {
		return nil, err
	}
	result, err := s.askPolicy(ctx)
	return []Result{result}, err
}

func (s *stage) askPolicy(ctx context.Context) (Result, error) {
	step, file := s.Steps[0], filepath.FromSlash(s.expand(s.Policy.File))
	if !filepath.IsAbs(file) {
		file = filepath.Join(s.view.Workspace, file)
	}
	if _, err := s.view.ReadFile(ctx, file); errors.Is(err, fs.ErrNotExist) {
		return s.failed(s.Node.Get("policy"), "the workspace has no file "+text.Quote(s.Policy.File), "help: the path starts at the workspace root, "+s.workspace.root), nil
	} else if err != nil {
		return s.failed(s.Node.Get("policy"), "cannot read "+text.Quote(s.Policy.File)+": "+disk.Cause(err)), nil
	}
	request, err := json.Marshal(map[string]any{"file": file, "name": s.Policy.Name, "tool": step.Tool, "args": s.members(step.Args, s.variant)})
	if err != nil {
		return Result{}, err
	}
	python, shown := s.python()
	ran, err := s.view.Run(ctx, sandbox.Command{Args: []string{python, "-B", "-c", policyDriver}, Dir: s.workspace.root, Stdin: request, Env: s.env, Timeout: defaultTimeout})
	if err != nil {
		return Result{}, err
	}
	var answer policyAnswer
	if json.Unmarshal(ran.Stdout, &answer) != nil {
		return s.unanswered(ran, shown), nil
	}
	result := s.checkPolicy(answer, shown)
	if result.Status != model.CaseFailed {
		return result, nil
	}
	result.Details = append(result.Details, excerpt("stderr", lastLines(string(ran.Stderr)))...)
	if answer.Fault != "" {
		ran.Exit = 1 // as it would be, had the driver not caught the exception
	}
	blocker, err := s.view.Blocker(ctx, ran, s.workspace.root)
	if blocker != nil {
		result = s.blocked("the policy could not be tried: "+blocker.Cause, append([]string{result.Message}, result.Details...)...)
	}
	return result, err
}

// python returns the interpreter of the workspace's virtual environment, else the one on PATH, and how to call it in a message.
func (s *stage) python() (program, shown string) {
	inEnvironment, onPath := "bin/python", "python3"
	if runtime.GOOS == antigravity.Windows {
		inEnvironment, onPath = "Scripts/python.exe", "python"
	}
	configs, _ := fs.Glob(os.DirFS(s.workspace.root), "*/pyvenv.cfg") // the pattern is valid
	for _, usual := range []string{"venv/pyvenv.cfg", ".venv/pyvenv.cfg"} {
		if slices.Contains(configs, usual) {
			configs = slices.Insert(configs, 0, usual)
		}
	}
	if len(configs) == 0 {
		return onPath, onPath
	}
	shown = strings.TrimSuffix(configs[0], "pyvenv.cfg") + inEnvironment
	return s.view.Path(filepath.Join(s.workspace.root, shown)), shown
}

func (s *stage) unanswered(ran sandbox.Result, python string) Result {
	const cannotExecute, notFound = 126, 127
	stderr := excerpt("stderr", lastLines(string(ran.Stderr)))
	switch {
	case ran.Exit == cannotExecute || ran.Exit == notFound:
		return s.blocked("cannot start "+python, append(stderr, "help: install Python 3, and google-antigravity in a virtual environment at .venv")...)
	case ran.Exceeded != "":
		return s.blocked("the policy went over the sandbox's limit on "+string(ran.Exceeded), stderr...)
	case ran.TimedOut:
		return s.failed(nil, fmt.Sprintf("the policy gave no decision in %s", defaultTimeout), stderr...)
	}
	return s.failed(nil, python+" ended before the policy gave a decision", stderr...)
}

func (s *stage) checkPolicy(answer policyAnswer, python string) Result {
	switch {
	case answer.NoSDK != "":
		help := "help: run " + python + " -m pip install google-antigravity"
		if !strings.Contains(python, "/") {
			help = "help: run " + python + " -m venv .venv, and install google-antigravity there with pip"
		}
		return s.blocked(python+" cannot import the Antigravity SDK; install google-antigravity", append(excerpt("error", answer.NoSDK), help)...)
	case answer.NoModule != "":
		return s.blocked("the policy imports "+text.Quote(answer.NoModule)+", which "+python+" cannot find", "help: install it, or add its folder to PYTHONPATH under env")
	case answer.Decision == "":
		const longest = 300
		return s.failed(s.Node.Get("policy"), text.Shorten(text.Mask(answer.Fault), longest))
	}
	for _, expect := range s.Steps[0].Expect {
		if expect.Decisions == nil || slices.Contains(expect.Decisions, answer.Decision) {
			continue
		}
		if slices.Contains(expect.Decisions, antigravity.Deny) && answer.Confined {
			return s.blocked("only workspace_only could deny this call, and the SDK applies it only in a running agent")
		}
		return s.checked([]miss{unequal(expect.Node.Get("decision"), "the decision", expect.Decisions, answer.Decision, excerpt("SDK", answer.Message)...)})
	}
	result := s.passed()
	if strings.HasPrefix(answer.Message, "Policy evaluation failed") {
		result.Message = "denied only because a predicate raised an exception: " + text.Mask(answer.Message)
	}
	return result
}
