package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
)

// action is a code action, before it is put as the editor can take it.
type action struct {
	title      string
	kind       protocol.CodeActionKind
	diagnostic *protocol.Diagnostic
	preferred  bool

	edits   []fileEdit
	move    *ide.Move
	command protocol.Command // carried out after the edits
}

func commandAction(title, name string, arguments ...any) action {
	return action{title: title, command: command(title, name, arguments...)}
}

func (s *server) codeActions(params *protocol.CodeActionParams) (any, error) {
	literals, plain := []protocol.CodeAction{}, []protocol.Command{}
	for _, a := range s.actionsAt(params) {
		switch at := value(a.diagnostic).Range; {
		case s.client.takesActions:
			literals = append(literals, s.literal(a))
		case len(a.edits) == 0:
			plain = append(plain, a.command)
		default:
			plain = append(plain, command(a.title, applyActionCommand, params.TextDocument.URI, at, a.title))
		}
	}
	if s.client.takesActions {
		return literals, nil
	}
	return plain, nil
}

func (s *server) actionsAt(params *protocol.CodeActionParams) (actions []action) {
	v, ok := s.view(params.TextDocument.URI)
	if ok && isWanted(protocol.CodeActionKindQuickFix, params.Context.Only) {
		actions = s.quickFixes(v, v.findingsAt(params))
	}
	if ok && isWanted(fixAllKind, params.Context.Only) {
		actions = append(actions, s.fixAll(v)...)
	}
	return actions
}

func (s *server) literal(a action) protocol.CodeAction {
	literal := protocol.CodeAction{Title: a.title, Kind: &a.kind, Command: a.command}
	if a.preferred {
		literal.IsPreferred = new(true)
	}
	if a.diagnostic != nil {
		literal.Diagnostics = []protocol.Diagnostic{*a.diagnostic}
	}
	if len(a.edits) > 0 {
		literal.Edit = s.workspaceEdit(a.edits...)
	} else if a.move != nil {
		literal.Edit = &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{s.renameFile(*a.move)}}
	}
	return literal
}

// applyAction carries out an action for an editor that takes only commands. It works the action out afresh, so it is never stale.
func (s *server) applyAction(params *protocol.ExecuteCommandParams) error {
	var asked protocol.CodeActionParams
	var title string
	if err := readArguments(params, &asked.TextDocument.URI, &asked.Range, &title); err != nil {
		return err
	}
	for _, a := range s.actionsAt(&asked) {
		if a.title == title && value(a.diagnostic).Range == asked.Range && len(a.edits) > 0 {
			return s.apply(title, a.edits, func() {
				if a.command.Command != "" {
					_, _ = s.executeCommand(&commandParams{Command: a.command.Command, Arguments: a.command.Arguments}) // it only moves the cursor
				}
			})
		}
	}
	return errGone
}

func isWanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
		return wanted == "" || strings.HasPrefix(string(kind)+".", string(wanted)+".")
	})
}

// findingsAt returns the findings that a request touches or names, but no more than a menu can hold.
func (v view) findingsAt(params *protocol.CodeActionParams) []lint.Finding {
	const most = 50
	named := map[text.Span]bool{}
	for _, d := range params.Context.Diagnostics {
		if from, _ := d.Source.Get(); from == source {
			named[v.spanOf(d.Range)] = true
		}
	}
	asked := v.spanOf(params.Range)
	var findings []lint.Finding
	for _, f := range v.Findings {
		isOnFirstLine := f.Span == text.Span{} // it has no character of its own
		if named[f.Span] || f.Span.Start <= asked.End && asked.Start <= f.Span.End || isOnFirstLine && params.Range.Start.Line == 0 {
			if findings = append(findings, f); len(findings) == most {
				break
			}
		}
	}
	return findings
}

// quickFixes lists what fixes the findings first, and then what hides or explains them.
func (s *server) quickFixes(v view, findings []lint.Finding) []action {
	var fixing, inBulk, others []action
	explained := map[string]bool{}
	for i, diagnostic := range s.diagnostics(v, findings) {
		f := &findings[i]
		add := func(to *[]action, actions ...action) {
			for _, a := range actions {
				a.title, a.kind, a.diagnostic = text.Printable(a.title), protocol.CodeActionKindQuickFix, &diagnostic
				*to = append(*to, a)
			}
		}
		for n, fix := range f.Fixes {
			if v.canApply(fix) {
				add(&fixing, action{title: fix.Title, edits: []fileEdit{editOf(v.File, fix)}, preferred: n == 0 && fix.Safe})
			}
		}
		for _, remedy := range f.Actions {
			if s.writableRoot(v.File, remedy.Path, remedy.To) != "" {
				add(&fixing, s.remedy(v, remedy))
			}
		}
		add(&fixing, s.completions(v, f)...)
		add(&others, s.suppression(v, f)...)
		if !explained[f.Rule] {
			explained[f.Rule] = true
			add(&inBulk, s.bulkFixes(v, f, len(explained) == 1)...)
			add(&others, s.turnOffActions(v, f)...)
			add(&others, commandAction("Explain "+f.Rule, explainCommand, f.Rule))
		}
	}
	return slices.Concat(fixing, inBulk, others)
}

// canApply is false for a fix of a byte order mark that the editor hides.
func (v view) canApply(fix lint.Fix) bool { return !fix.DropsBOM || v.markWidth > 0 }

// remedy is a command where an edit will not do: no edit sets a file's mode, and not every editor moves files.
func (s *server) remedy(v view, remedy lint.Action) action {
	file, target, name := s.uriOf(v.File.Path), s.uriOf(remedy.Path), disk.Display(v.File.Workspace, remedy.Path)
	switch remedy.Kind {
	case lint.CreateScript:
		return commandAction("Create "+name, createScriptCommand, file, target)
	case lint.MakeExecutable:
		return commandAction("Make "+name+" executable", makeExecutableCommand, file, target)
	}
	title := "Move " + name + " to " + disk.Display(v.File.Workspace, remedy.To)
	if !s.client.renamesFiles || !s.client.takesActions {
		return commandAction(title, moveCommand, file, target)
	}
	return action{title: title, move: &ide.Move{From: remedy.Path, To: remedy.To}}
}

// completions are the remedies that only an editor can offer, since they leave something for the user to write.
func (s *server) completions(v view, f *lint.Finding) (actions []action) {
	file := s.uriOf(v.File.Path)
	if ref := s.missingLink(v, f); ref != nil && len(f.Actions) == 0 {
		actions = append(actions, commandAction("Create "+disk.Display(v.File.Workspace, ref.Path), createFileCommand, file, s.uriOf(ref.Path)))
	}
	if move, _, ok := s.sidecarMove(v.File); ok && f.Rule == "file-misplaced" {
		actions = append(actions, commandAction("Move the sidecar into a plugin, as "+disk.Display(v.File.Workspace, move.To), moveSidecarCommand, file))
	}
	if title, change, ok := ide.CompleteTrigger(v.File, f); ok {
		actions = append(actions, s.changeAction(title, change))
	}
	return actions
}

// changeAction edits a file, and then selects what the user is to replace.
func (s *server) changeAction(title string, change ide.Change) action {
	a := action{title: title, edits: []fileEdit{{change.Path, change.BOM, change.Before, lint.Fix{Edits: []text.Edit{change.Edit}}}}}
	if s.client.showsDocuments {
		a.command = command(title, selectCommand, s.uriOf(change.Path), s.mapper(change.Path, change.After()).rangeOf(change.Selection()))
	}
	return a
}
