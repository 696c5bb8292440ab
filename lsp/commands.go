package lsp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/rules"
)

// The names of commands are permanent. A command that writes does only what a present finding offers.
const (
	runChecksCommand      = "aglint.runChecks"      // nothing, or a file and a range
	explainCommand        = "aglint.explain"        // rule
	createScriptCommand   = "aglint.createScript"   // the finding's file, the script
	makeExecutableCommand = "aglint.makeExecutable" // the finding's file, the script
	moveCommand           = "aglint.move"           // the finding's file, what to move
	suppressCommand       = "aglint.suppress"       // the finding's file, its rule, its range
	applyActionCommand    = "aglint.applyAction"    // the finding's file, its range, the action's title
)

var commands = []string{runChecksCommand, explainCommand, createScriptCommand, makeExecutableCommand, moveCommand, suppressCommand, applyActionCommand}

var errGone = refusal("that finding is gone, so nothing was changed")

func command(title, name string, arguments ...any) protocol.Command {
	c := protocol.Command{Title: text.Printable(title), Command: name}
	for _, argument := range arguments {
		c.Arguments = append(c.Arguments, encode(argument))
	}
	return c
}

func readArguments(params *protocol.ExecuteCommandParams, into ...any) error {
	if len(params.Arguments) != len(into) {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes %s, not %d", params.Command, text.Count(len(into), "argument"), len(params.Arguments))
	}
	for i, argument := range params.Arguments {
		if err := decode(argument, into[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	switch params.Command {
	case runChecksCommand:
		return nil, s.runChecks(params)
	case explainCommand:
		return s.explain(params)
	case createScriptCommand:
		return nil, s.applyRemedy(params, lint.CreateScript)
	case makeExecutableCommand:
		return nil, s.applyRemedy(params, lint.MakeExecutable)
	case moveCommand:
		return nil, s.applyRemedy(params, lint.Move)
	case suppressCommand:
		return nil, s.suppress(params)
	case applyActionCommand:
		return nil, s.applyAction(params)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "aglsp has no command %q", params.Command)
}

// explain shows a rule's page, and returns it. An editor can only be asked to show a file, so the page goes into one.
func (s *server) explain(params *protocol.ExecuteCommandParams) (any, error) {
	var rule string
	if err := readArguments(params, &rule); err != nil {
		return nil, err
	}
	page, ok := rules.Explain(rule)
	if !ok {
		return nil, refusal("there is no rule named %s", text.Quote(rule))
	}
	cache, err := os.UserCacheDir()
	path := filepath.Join(cache, "aglint", "rules", rule+".md")
	old, _ := disk.ReadOld(path) // what cannot be read is not replaced
	if s.client.showsDocuments && err == nil && os.MkdirAll(cache, 0o700) == nil && disk.Apply(cache, disk.Change{Path: path, Old: old, New: page}) == nil {
		s.open(path)
	} else {
		s.tell(protocol.MessageTypeInfo, page)
	}
	return page, nil
}

func (s *server) open(path string) {
	if s.client.showsDocuments {
		s.conn.call(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: s.uriOf(path), TakeFocus: new(true)}, nil)
	}
}

// writableRoot returns the folder that a change to these paths may not leave, or "" if f has no business with them.
func (s *server) writableRoot(f *model.File, paths ...string) string {
	roots := []string{cmp.Or(f.Repo, f.Workspace)}
	if userFolder := filepath.Join(s.options.Home, ".gemini"); s.options.Home != "" && disk.Contains(userFolder, f.Path) {
		roots = append(roots, userFolder)
	}
	for _, root := range roots {
		if !slices.ContainsFunc(paths, func(path string) bool { return path != "" && !disk.Contains(root, path) }) {
			return root
		}
	}
	return ""
}

func (s *server) applyRemedy(params *protocol.ExecuteCommandParams, kind lint.ActionKind) error {
	var file, target uri.URI
	if err := readArguments(params, &file, &target); err != nil {
		return err
	}
	v, ok := s.view(file)
	if !ok {
		return errGone
	}
	path, _ := pathOf(target)
	for _, f := range v.Findings {
		for _, remedy := range f.Actions {
			if root := s.writableRoot(v.File, remedy.Path, remedy.To); remedy.Kind == kind && remedy.Path == path && root != "" {
				return s.perform(root, v.File, remedy)
			}
		}
	}
	return errGone
}

func (s *server) perform(root string, f *model.File, remedy lint.Action) error {
	for path, doc := range s.documents {
		if remedy.Kind == lint.Move && disk.Contains(remedy.Path, path) && !doc.isSaved() {
			return refusal("save %s first, or its changes would be left behind", text.Printable(disk.Display(f.Workspace, path)))
		}
	}
	if err := changeDisk(root, f, remedy); err != nil {
		return refusal("cannot change %s: %s", text.Printable(disk.Display(f.Workspace, remedy.Path)), disk.Cause(err))
	}
	s.changedOnDisk(changedOutside, remedy.Path, cmp.Or(remedy.To, remedy.Path))
	switch remedy.Kind {
	case lint.CreateScript:
		s.open(remedy.Path)
	case lint.Move:
		s.followMove(remedy.Path, remedy.To)
	}
	return nil
}

// followMove opens moved files at their new place. The old buffers count again only if they are edited.
func (s *server) followMove(from, to string) {
	for path := range s.documents {
		if rel, isMoved := disk.Inside(from, path); isMoved {
			s.show(s.session.DropBuffer(path))
			s.open(filepath.Join(to, rel))
		}
	}
}

func changeDisk(root string, f *model.File, remedy lint.Action) error {
	switch remedy.Kind {
	case lint.MakeExecutable:
		return disk.MakeExecutable(root, remedy.Path)
	case lint.Move:
		return disk.Move(root, remedy.Path, remedy.To)
	}
	return disk.Apply(root, disk.Change{Path: remedy.Path, New: scaffold.Script(f, remedy.Path), Executable: true})
}

func (s *server) suppress(params *protocol.ExecuteCommandParams) error {
	var file uri.URI
	var rule string
	var at protocol.Range
	if err := readArguments(params, &file, &rule, &at); err != nil {
		return err
	}
	v, ok := s.view(file)
	if !ok {
		return errGone
	}
	i := slices.IndexFunc(v.Findings, func(f lint.Finding) bool { return f.Rule == rule && v.rangeOf(f.Span) == at })
	if i < 0 {
		return errGone
	}
	suppression, ok := ide.Suppress(v.File, v.Config, s.session.FS(), &v.Findings[i])
	root := s.writableRoot(v.File, suppression.Path)
	if !ok || root == "" || suppression.IsComment || s.documents[suppression.Path] != nil {
		return refusal("the settings have changed meanwhile; ask for the action again")
	}
	change := disk.Change{Path: suppression.Path, New: suppression.BOM + text.Apply(suppression.Before, []text.Edit{suppression.Edit})}
	if s.session.FS().Stat(change.Path).Exists() {
		change.Old = new(suppression.BOM + suppression.Before)
	}
	if err := disk.Apply(root, change); err != nil {
		return refusal("cannot write %s: %s", text.Printable(suppression.Path), disk.Cause(err))
	}
	s.changedOnDisk(changedOutside, suppression.Path)
	s.open(suppression.Path) // the reason is still to be written
	return nil
}
