package lsp

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// renamable returns the path under the cursor, if its file can be renamed.
func (s *server) renamable(params *protocol.TextDocumentPositionParams) (view, *model.Reference) {
	v, ref := s.referenceAt(params)
	if ref == nil || !ref.Exists() || ref.Rewrite == nil || !s.client.renamesFiles || s.writableRoot(v.File, ref.Path) == "" {
		return v, nil
	}
	return v, ref
}

func (s *server) prepareRename(params *protocol.TextDocumentPositionParams) (any, error) {
	if name, places := s.nameAt(params); slices.ContainsFunc(places, declares) {
		return &protocol.PrepareRenamePlaceholder{Range: s.location(name.File, name.Span()).Range, Placeholder: name.Text}, nil
	}
	v, ref := s.renamable(params)
	if ref == nil {
		return nil, nil
	}
	return &protocol.PrepareRenamePlaceholder{Range: v.rangeOf(ref.Span), Placeholder: ref.Written}, nil
}

func declares(n ide.Name) bool { return n.Declares }

// rename renames the name or the file under the cursor. A file's new name is a path, written from the same folder as the old.
func (s *server) rename(params *protocol.RenameParams) (any, error) {
	if name, places := s.nameAt(&params.TextDocumentPositionParams); slices.ContainsFunc(places, declares) {
		return s.renameName(name, places, params.NewName)
	}
	v, ref := s.renamable(&params.TextDocumentPositionParams)
	if ref == nil {
		return nil, refusal("only the name of a hook, a skill or a sidecar, or the path of a file in this workspace, can be renamed")
	}
	to := ide.Resolve(ref, params.NewName)
	switch {
	case to == ref.Path:
		return nil, nil
	case s.session.FS().Stat(to).Exists():
		return nil, refusal("%s exists already", text.Quote(params.NewName))
	case !filepath.IsAbs(to) || s.writableRoot(v.File, to) == "":
		return nil, refusal("%s is outside the workspace", text.Quote(params.NewName))
	}
	return s.editWithMoves(nil, "", ide.Move{From: ref.Path, To: to}), nil
}

// renameName renames the folder of a skill or a sidecar too, where that has the name.
func (s *server) renameName(name ide.Name, places []ide.Name, to string) (any, error) {
	if to == name.Text {
		return nil, nil
	} else if err := name.CheckNew(to, s.neighbours(name.File)); err != nil {
		return nil, refusal("%v", err)
	}
	var moves []ide.Move
	for _, place := range places {
		folder := place.Folder()
		switch move := (ide.Move{From: folder, To: filepath.Join(filepath.Dir(folder), to)}); {
		case folder == "":
		case !s.client.renamesFiles || s.writableRoot(name.File, folder) == "":
			return nil, refusal("its folder has that name too, and cannot be renamed from here")
		case s.session.FS().Stat(move.To).Exists():
			return nil, refusal("%s exists already", disk.Display(name.File.Workspace, move.To))
		default:
			moves = append(moves, move)
		}
	}
	return s.editWithMoves(places, to, moves...), nil
}

func (s *server) editWithMoves(places []ide.Name, to string, moves ...ide.Move) *protocol.WorkspaceEdit {
	edit := s.workspaceEdit(s.editsFor(places, to, moves)...)
	for _, move := range moves {
		edit.DocumentChanges = append(edit.DocumentChanges, s.renameFile(move))
	}
	return edit
}

func (s *server) renameFile(move ide.Move) *protocol.RenameFile {
	return &protocol.RenameFile{Kind: string(protocol.ResourceOperationKindRename), OldURI: s.uriOf(move.From), NewURI: s.uriOf(move.To)}
}

func (s *server) willRenameFiles(params *protocol.RenameFilesParams) (any, error) {
	if edits := s.editsFor(nil, "", movesOf(params)); len(edits) > 0 {
		return s.workspaceEdit(edits...), nil
	}
	return nil, nil
}

func movesOf(params *protocol.RenameFilesParams) []ide.Move {
	var moves []ide.Move
	for _, file := range params.Files {
		from, hasFrom := pathOf(file.OldURI)
		if to, hasTo := pathOf(file.NewURI); hasFrom && hasTo {
			moves = append(moves, ide.Move{From: from, To: to})
		}
	}
	return moves
}

// editsFor returns the edits that give some places a new name, and keep all paths and names right after some moves.
// Each file has the path that it had before the moves.
func (s *server) editsFor(places []ide.Name, to string, moves []ide.Move) (files []fileEdit) {
	results, onDisk := s.session.Results(), s.session.FS()
	renames := ide.Renames{}
	renames.Add(places, to)
	for _, r := range results {
		renames.AddMoved(r.File, moves, s.neighbours(r.File))
	}
	for _, r := range results {
		edits := ide.FollowMoves(r.File, moves, onDisk)
		for _, edit := range renames.In(r.File) {
			if !slices.ContainsFunc(edits, func(e text.Edit) bool { return e.Span.Start < edit.Span.End && edit.Span.Start < e.Span.End }) {
				edits = append(edits, edit)
			}
		}
		if len(edits) > 0 {
			files = append(files, editOf(r.File, lint.Fix{Edits: edits}))
		}
	}
	return files
}
