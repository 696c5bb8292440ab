package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/run/scheduler"
)

func (s *server) codeLenses(params *protocol.CodeLensParams) (any, error) {
	lenses := []protocol.CodeLens{}
	v, ok := s.view(params.TextDocument.URI)
	if !ok || s.hooks.mode == runNever {
		return lenses, nil
	}
	for _, lens := range ide.Lenses(v.Result) {
		at := protocol.Range{Start: v.position(lens.Span.Start), End: v.position(lens.Span.Start)}
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: command(s.lensTitle(v, lens), runChecksCommand, s.uriOf(v.File.Path), v.rangeOf(lens.Span))})
	}
	return lenses, nil
}

func (s *server) lensTitle(v view, lens ide.Lens) string {
	title, last := "Run case", ""
	if lens.Handler != nil {
		title, last = "Run checks", s.hooks.hookScheduler.Summary(v.File, lens.Handler)
	} else {
		last = s.hooks.hookScheduler.CaseSummary(v.File, lens.Case)
	}
	if last == "" {
		return title
	}
	return title + " (" + text.Printable(last) + ")"
}

func (s *server) refreshLenses() {
	if s.client.refreshesLenses {
		s.conn.call(protocol.MethodWorkspaceCodeLensRefresh, nil, nil)
	}
}

// runChecks returns at once; the results come as diagnostics.
func (s *server) runChecks(params *protocol.ExecuteCommandParams) error {
	if s.hooks.mode == runNever {
		return refusal(`aglint runs no hooks, because runHooks is "never"`)
	}
	if len(params.Arguments) == 0 {
		roots := s.runnableRoots()
		if len(roots) == 0 {
			s.tell(protocol.MessageTypeInfo, "aglint found no hook or hook case to run")
		}
		for _, root := range roots {
			s.submit(root, job{cause: requested})
		}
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

// runnableRoots returns the workspaces that have something to run.
func (s *server) runnableRoots() []string {
	var roots []string
	for _, r := range s.session.Results() {
		if !slices.Contains(roots, r.File.Workspace) && len(ide.Lenses(r)) > 0 {
			roots = append(roots, r.File.Workspace)
		}
	}
	return roots
}
