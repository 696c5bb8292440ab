package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/agtest"
	"github.com/aglint/aglint/internal/run/scheduler"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// askForCallCommand is the client's own: the protocol has no way to ask the user for text.
const askForCallCommand = "aglint.try"

func (s *server) codeLenses(params *protocol.CodeLensParams) (any, error) {
	if p := s.pageAt(params.TextDocument.URI); p != nil {
		return p.lenses(), nil
	}
	running, others := []protocol.CodeLens{}, []protocol.CodeLens{}
	v, ok := s.view(params.TextDocument.URI)
	if !ok || s.hooks.mode == runNever {
		return running, nil
	}
	for _, lens := range s.lensesOf(v.Result) {
		at := v.rangeOf(text.Span{Start: lens.Span.Start, End: lens.Span.Start})
		if lens.File != v.File {
			at = protocol.Range{}
		}
		for i, c := range s.lensCommands(lens, lens.File != v.File) {
			if i == 0 {
				running = append(running, protocol.CodeLens{Range: at, Command: c})
			} else {
				others = append(others, protocol.CodeLens{Range: at, Command: c})
			}
		}
	}
	if cases := v.File.Cases(); len(cases) > 1 {
		key := v.File.Tree().Get("cases").Key.Span
		others = append(others, protocol.CodeLens{Range: v.rangeOf(key), Command: command("Run all "+text.Count(len(cases), "case"), runCasesCommand, s.uriOf(v.File.Path))})
	}
	return append(running, others...), nil
}

// lensesOf gives a script those of the handlers that run it.
func (s *server) lensesOf(r *session.Result) (lenses []ide.Lens) {
	if r.File.Kind != model.KindScript {
		return ide.Lenses(r)
	}
	for _, trace := range r.File.Traces() {
		if hooks := s.session.Result(trace.Command.Path); hooks != nil {
			for _, lens := range ide.Lenses(hooks) {
				if lens.Handler != nil && lens.Handler.Command.Span == trace.Command.Span {
					lenses = append(lenses, lens)
				}
			}
		}
	}
	return lenses
}

// lensCommands gives the command that runs a handler or a case, and then any others.
func (s *server) lensCommands(lens ide.Lens, inScript bool) []protocol.Command {
	withResult := func(title, last string) string {
		if last == "" {
			return title
		}
		return title + " (" + last + ")"
	}
	at := s.location(lens.File, lens.Span)
	if lens.Case != nil {
		title := withResult("Run case", s.hooks.hookScheduler.CaseSummary(lens.File, lens.Case))
		if lens.Case.Kind != model.HookCase {
			return []protocol.Command{command(title, runCasesCommand, at.URI, []string{lens.Case.Name})}
		}
		return []protocol.Command{command(title, runChecksCommand, at.URI, at.Range)}
	}
	title, last := "Run checks", s.hooks.hookScheduler.Summary(lens.File, lens.Handler)
	if inScript { // VS Code would draw $(name) as an icon
		title = "Check " + strings.ReplaceAll(text.Quote(lens.Handler.Hook.Name), "$(", "$ (") + " on " + lens.Handler.Event.Name
	}
	commands := []protocol.Command{command(withResult(title, last), runChecksCommand, at.URI, at.Range)}
	if len(s.hooks.hookScheduler.Probes(lens.File, lens.Handler)) > 0 {
		commands = append(commands, command("Show probes", showProbesCommand, at.URI, at.Range))
	}
	if s.client.hasViews && lens.Handler.Event == antigravity.PreToolUse {
		commands = append(commands, command("Try a call", askForCallCommand))
	}
	return commands
}

// runChecks returns at once; the results come as diagnostics.
func (s *server) runChecks(params *commandParams) error {
	if s.hooks.mode == runNever {
		return errNever
	}
	if len(params.Arguments) == 0 {
		s.runAllChecks()
		return nil
	}
	var file uri.URI
	var at protocol.Range
	if err := readArguments(params, &file, &at); err != nil {
		return err
	}
	v, ok := s.view(file)
	if !ok {
		return refusal("that file has nothing to run")
	}
	s.submit(v.File.Workspace, job{requested, scheduler.Options{File: v.File.Path, At: v.spanOf(at)}})
	return nil
}

func (s *server) runAllChecks() {
	roots, o := s.runnableRoots(), s.hooks.hookScheduler.Overview()
	problems := slices.Concat(o.Failed, o.Unchecked)
	idle := slices.IndexFunc(problems, func(p scheduler.Problem) bool {
		r := s.session.Result(p.File.Path)
		return r != nil && !hasChecks(r)
	})
	if idle >= 0 {
		p := problems[idle]
		s.tell(protocol.MessageTypeWarning, "aglint can run nothing in "+disk.Display(p.File.Workspace, p.File.Path)+" until this is fixed: "+p.Cause)
	} else if len(roots) == 0 {
		s.tell(protocol.MessageTypeInfo, "aglint found no hook or hook case to run")
	}
	for _, root := range roots {
		s.submit(root, job{cause: requested})
	}
}

func hasChecks(r *session.Result) bool { return len(r.Handlers())+len(agtest.HookCases(r.File)) > 0 }

// runnableRoots returns the workspaces that have a handler or a hook case.
func (s *server) runnableRoots() []string {
	var roots []string
	for _, r := range s.session.Results() {
		if !slices.Contains(roots, r.File.Workspace) && hasChecks(r) {
			roots = append(roots, r.File.Workspace)
		}
	}
	return roots
}
