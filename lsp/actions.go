package lsp

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
)

const fixAllKind = protocol.CodeActionKindSourceFixAll + "." + source

func (s *server) codeActions(params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	v, ok := s.view(params.TextDocument.URI)
	if !ok {
		return actions, nil
	}
	if isWanted(protocol.CodeActionKindQuickFix, params.Context.Only) {
		actions = append(actions, s.quickFixes(v, v.findingsAt(params))...)
	}
	if isWanted(fixAllKind, params.Context.Only) {
		actions = append(actions, s.fixAll(v)...)
	}
	return actions, nil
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
func (s *server) quickFixes(v view, findings []lint.Finding) []protocol.CodeAction {
	var fixing, others []protocol.CodeAction
	explained := map[string]bool{}
	for i, diagnostic := range s.diagnostics(v, findings) {
		f := &findings[i]
		add := func(to *[]protocol.CodeAction, action protocol.CodeAction) {
			action.Kind, action.Diagnostics = new(protocol.CodeActionKindQuickFix), []protocol.Diagnostic{diagnostic}
			action.Title = text.Printable(action.Title)
			*to = append(*to, action)
		}
		for n, fix := range f.Fixes {
			if v.canApply(fix) {
				add(&fixing, protocol.CodeAction{Title: fix.Title, Edit: s.editOf(v, fix), IsPreferred: new(n == 0 && fix.Safe)})
			}
		}
		for _, remedy := range f.Actions {
			if s.writableRoot(v.File, remedy.Path, remedy.To) != "" {
				add(&fixing, s.remedy(v, remedy))
			}
		}
		if action, ok := s.suppression(v, f); ok {
			add(&others, action)
		}
		if !explained[f.Rule] {
			explained[f.Rule] = true
			add(&others, commandAction("Explain "+f.Rule, explainCommand, f.Rule))
		}
	}
	return append(fixing, others...)
}

// canApply is false for a fix of a byte order mark that the editor hides.
func (v view) canApply(fix lint.Fix) bool { return !fix.DropsBOM || v.markWidth > 0 }

func (s *server) editOf(v view, fix lint.Fix) *protocol.WorkspaceEdit {
	edits := v.edits(fix.Edits)
	if fix.DropsBOM {
		edits = slices.Insert(edits, 0, protocol.TextEdit{Range: protocol.Range{End: v.position(0)}})
	}
	return s.workspaceEdit(map[string][]protocol.TextEdit{v.File.Path: edits})
}

func commandAction(title, name string, arguments ...any) protocol.CodeAction {
	return protocol.CodeAction{Title: title, Command: command(title, name, arguments...)}
}

// remedy is a command where an edit will not do: no edit sets a file's mode, and not every editor moves files.
func (s *server) remedy(v view, remedy lint.Action) protocol.CodeAction {
	file, target, name := s.uriOf(v.File.Path), s.uriOf(remedy.Path), disk.Display(v.File.Workspace, remedy.Path)
	switch remedy.Kind {
	case lint.CreateScript:
		return commandAction("Create "+name, createScriptCommand, file, target)
	case lint.MakeExecutable:
		return commandAction("Make "+name+" executable", makeExecutableCommand, file, target)
	}
	title := "Move " + name + " to " + disk.Display(v.File.Workspace, remedy.To)
	if !s.client.renamesFiles {
		return commandAction(title, moveCommand, file, target)
	}
	edit := &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{s.renameFile(ide.Move{From: remedy.Path, To: remedy.To})}}
	return protocol.CodeAction{Title: title, Edit: edit}
}

// suppression is an edit where it changes an open file, and else a command that saves the settings.
func (s *server) suppression(v view, f *lint.Finding) (protocol.CodeAction, bool) {
	suppression, ok := ide.Suppress(v.File, v.Config, s.session.FS(), f)
	title := "Suppress " + f.Rule + " in " + disk.Display(v.File.Workspace, suppression.Path)
	switch {
	case !ok:
		return protocol.CodeAction{}, false
	case suppression.IsComment:
		title = "Suppress " + f.Rule + " for this line"
	case s.documents[suppression.Path] == nil:
		action := commandAction(title, suppressCommand, s.uriOf(v.File.Path), f.Rule, v.rangeOf(f.Span))
		return action, s.writableRoot(v.File, suppression.Path) != ""
	}
	edits := s.mapper(suppression.Path, suppression.Before).edits([]text.Edit{suppression.Edit})
	return protocol.CodeAction{Title: title, Edit: s.workspaceEdit(map[string][]protocol.TextEdit{suppression.Path: edits})}, true
}

// fixAll gives what aglint --fix would: the safe fixes, applied until none is left.
func (s *server) fixAll(v view) []protocol.CodeAction {
	fix, n := lint.Merge(v.src, v.Findings, false)
	if n == 0 {
		return nil
	}
	saved, _ := s.session.Fixed(v.File.Path, false)
	mark, fixed := text.CutBOM(saved)
	fix.DropsBOM = mark == "" && v.markWidth > 0
	switch {
	case fixed == v.src && !fix.DropsBOM:
		return nil
	case text.Apply(v.src, fix.Edits) != fixed: // it took several rounds
		fix.Edits = []text.Edit{difference(v.src, fixed)}
	}
	return []protocol.CodeAction{{Title: "Apply all safe aglint fixes", Kind: new(fixAllKind), Edit: s.editOf(v, fix)}}
}

// difference returns the shortest single edit that turns before into after, on whole characters.
func difference(before, after string) text.Edit {
	start, tail := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start > 0 && start < len(before) && !utf8.RuneStart(before[start]) {
		start--
	}
	for tail < min(len(before), len(after))-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(before[len(before)-tail]) {
		tail--
	}
	return text.Edit{Span: text.Span{Start: start, End: len(before) - tail}, New: after[start : len(after)-tail]}
}
