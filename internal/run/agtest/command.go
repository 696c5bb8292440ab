package agtest

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/sandbox"
)

const defaultTimeout = 30 * time.Second

// startCommand readies one copy of a step that runs a command or a sidecar.
func (s *stage) startCommand(ctx context.Context, step *model.Step, _ int) (action, error) {
	command, subject := sandbox.Command{Shell: s.expand(step.Run), Dir: s.workspace.root}, "the command"
	if step.Sidecar != nil {
		file, err := s.sidecar(step.Sidecar)
		if err != nil {
			return nil, err
		}
		if command, err = s.sidecarCommand(ctx, file); err != nil {
			return nil, err
		}
		subject = "the sidecar " + text.Quote(step.Sidecar.Text)
	}
	command.Env, command.Timeout = append(command.Env, s.env...), s.stretched(cmp.Or(step.Timeout, defaultTimeout))
	if step.Stdin != nil {
		command.Stdin = []byte(s.expand(*step.Stdin))
	}
	return func() (outcome, error) {
		result, err := s.view.Run(ctx, command)
		if err != nil {
			return outcome{}, err
		}
		own, _ := s.ownComplaints(result)
		answer := contract.AnswerOf(result, command.Timeout)
		s.noteTimeout(&answer)
		answer.BlockedBy, err = s.view.Blocker(ctx, own, command.Dir)
		return s.checkCommand(step, subject, &answer), err
	}, nil
}

// checkCommand requires a command to succeed, unless the step expects another exit status.
func (s *stage) checkCommand(step *model.Step, subject string, answer *model.Answer) outcome {
	o := outcome{stdout: answer.Stdout, blocker: answer.BlockedBy, subject: subject}
	var wantsExit, readsStdout, readsStderr bool
	for _, expect := range step.Expect {
		wantsExit, readsStdout, readsStderr = wantsExit || expect.Exit != nil, readsStdout || expect.Stdout != nil, readsStderr || expect.Stderr != nil
	}
	if !readsStdout {
		o.context = excerpt("stdout", lastLines(answer.Stdout))
	}
	o.context = append(o.context, excerpt("stderr", lastLines(answer.Stderr))...)
	if isCutShort := answer.TimedOut > 0 || answer.Flooded || answer.Signal != ""; isCutShort || answer.Failed() && !wantsExit {
		o.stopped, o.misses = answer.BlockedBy != nil, []miss{{message: subject + " " + answer.Failure()}}
		return o
	}
	for _, expect := range step.Expect {
		s.checkOutput(&o, expect, answer)
	}
	if s.Kind == model.GoldenCase && s.Golden.Output == "" && answer.StdoutCut {
		o.inDoubt = "the output"
	}
	// A missing interpreter fails too, so the expected failure must be known by its words.
	isRecognised := (readsStdout || readsStderr) && len(o.misses) == 0
	o.stopped = answer.Failed() && answer.BlockedBy != nil && answer.BlockedBy.Kind == model.Lacking && !isRecognised
	return o
}

// sidecar finds the workspace's sidecar by its folder's name, or by PLUGIN/NAME.
func (s *stage) sidecar(name *tree.Node) (*model.File, error) {
	results, err := s.workspace.files()
	if err != nil {
		return nil, err
	}
	var found []*model.File
	var names []string
	for _, r := range results {
		sidecar := r.File.Sidecar()
		if sidecar == nil || r.File.Scope == model.Global || r.File.Workspace != s.workspace.root {
			continue
		}
		if names = append(names, sidecar.Name); sidecar.Name == name.Text || sidecar.ID == name.Text {
			found = append(found, r.File)
		}
	}
	if hasID := func(f *model.File) bool { return f.Sidecar().ID == name.Text }; slices.ContainsFunc(found, hasID) {
		found = slices.DeleteFunc(found, func(f *model.File) bool { return !hasID(f) })
	}
	var paths []string
	for _, f := range found {
		paths = append(paths, disk.Display(s.options.Dir, f.Path))
	}
	switch {
	case len(found) == 0:
		return nil, absent(name, "sidecar", names)
	case len(found) > 1:
		details := append(excerpt("found", strings.Join(paths, "\n")), "help: write PLUGIN/NAME")
		return nil, &absentError{miss{cause: name, message: "several sidecars are named " + text.Quote(name.Text), details: details}}
	case found[0].Doc.Broken() || len(found[0].Sidecar().Words) == 0:
		return nil, &absentError{miss{cause: name, message: paths[0] + " gives no command to run", details: []string{"help: run aglint to see the mistake in that file"}}}
	}
	return found[0], nil
}

func absent(name *tree.Node, noun string, names []string) error {
	m := miss{cause: name, message: "the workspace has no " + noun + " named " + text.Quote(name.Text)}
	if suggestion, _ := text.Nearest(name.Text, names); suggestion != "" {
		m.details = []string{"help: did you mean " + text.Quote(suggestion) + "?"}
	}
	return &absentError{m}
}

// sidecarCommand is one run as Antigravity starts it: no shell, in its own folder, with a folder for its data.
func (s *stage) sidecarCommand(ctx context.Context, file *model.File) (sandbox.Command, error) {
	sidecar := file.Sidecar()
	data := filepath.Join(s.home, ".gemini", "antigravity", "sidecar_data", filepath.FromSlash(sidecar.ID), "data")
	command := sandbox.Command{Args: sidecar.Argv(), Dir: file.Dir(), Env: []string{"ANTIGRAVITY_EXECUTABLE_DATA_DIR=" + data}}
	for _, name := range slices.Sorted(maps.Keys(sidecar.Env)) {
		command.Env = append(command.Env, name+"="+sidecar.Env[name])
	}
	var defaults []string
	for _, argument := range sidecar.Arguments {
		if value := argument.Get("string_arg").Get("default_value"); value.IsText() {
			defaults = append(defaults, "${"+argument.Get("key").Str()+"}", value.Text)
		}
	}
	withDefaults := strings.NewReplacer(defaults...)
	for i, arg := range command.Args {
		command.Args[i] = withDefaults.Replace(arg)
	}
	// The sandbox makes a folder only on the way to a file.
	placeholder := filepath.Join(data, ".aglint")
	if err := s.view.WriteFile(ctx, placeholder, nil); err != nil {
		return command, err
	}
	return command, s.view.Remove(ctx, placeholder)
}
