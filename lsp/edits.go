package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// fileEdit is a change to the text of one file.
type fileEdit struct {
	path        string
	bom, before string // its byte order mark and its text
	fix         lint.Fix
}

func editOf(f *model.File, fix lint.Fix) fileEdit { return fileEdit{f.Path, f.BOM, f.Text, fix} }

// workspaceEdit names each version where it can, so that a late edit is refused.
func (s *server) workspaceEdit(files ...fileEdit) *protocol.WorkspaceEdit {
	var result protocol.WorkspaceEdit
	if !s.client.versionedEdits {
		result.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, file := range files {
		m := s.mapper(file.path, file.before)
		edits := m.edits(file.fix.Edits)
		if file.fix.DropsBOM && m.markWidth > 0 {
			edits = slices.Insert(edits, 0, protocol.TextEdit{Range: protocol.Range{End: m.position(0)}})
		}
		if !s.client.versionedEdits {
			result.Changes[s.uriOf(file.path)] = edits
			continue
		}
		var change protocol.TextDocumentEdit
		change.TextDocument.URI = s.uriOf(file.path)
		if doc := s.documents[file.path]; doc != nil {
			change.TextDocument.Version = new(doc.version)
		}
		for _, edit := range edits {
			change.Edits = append(change.Edits, &edit)
		}
		result.DocumentChanges = append(result.DocumentChanges, &change)
	}
	return &result
}

// apply has the editor make the edits as one step that can be undone, and calls then once it has.
// For an editor that cannot, the saved files are changed.
func (s *server) apply(label string, files []fileEdit, then func()) error {
	if !s.client.appliesEdits {
		err := s.applyOnDisk(files)
		if err == nil {
			then()
		}
		return err
	}
	params := &protocol.ApplyWorkspaceEditParams{
		Label: &label, Edit: *s.workspaceEdit(files...),
		Metadata: &protocol.WorkspaceEditMetadata{IsRefactoring: new(true)}, // VS Code then saves the files, if they are several
	}
	s.conn.call(protocol.MethodWorkspaceApplyEdit, params, func(response *jsonrpc2.Response) {
		var result protocol.ApplyWorkspaceEditResult
		if protocol.Unmarshal(response.Result(), &result) == nil && result.Applied {
			then()
			return
		}
		s.tell(protocol.MessageTypeWarning, "The editor did not make aglint's edit: "+cmp.Or(value(result.FailureReason), "a file may have changed meanwhile"))
	})
	return nil
}

func (s *server) applyOnDisk(files []fileEdit) error {
	var roots []string
	byRoot := map[string][]disk.Change{}
	for _, file := range files {
		r := s.session.Result(file.path)
		if r == nil {
			return errGone
		}
		root, old := s.writableRoot(r.File, file.path), &model.File{BOM: file.bom, Text: file.before}
		if root == "" {
			return refusal("%s is outside the workspace, so nothing was changed", file.path)
		} else if byRoot[root] == nil {
			roots = append(roots, root)
		}
		byRoot[root] = append(byRoot[root], disk.Change{Path: file.path, Old: new(old.Saved()), New: file.fix.Apply(old)})
	}
	for _, root := range roots {
		if err := s.write(root, byRoot[root]...); err != nil {
			return err
		}
	}
	return nil
}

// write changes saved files, all or none.
func (s *server) write(root string, changes ...disk.Change) error {
	var paths []string
	for _, change := range changes {
		if doc := s.documents[change.Path]; doc != nil && change.Old != nil && !doc.isSaved() {
			return refusal("save %s first, since aglint has to change it", disk.Display(root, change.Path))
		}
		paths = append(paths, change.Path)
	}
	if err := disk.Apply(root, changes...); err != nil {
		return refusal("nothing was written: %v", err)
	}
	s.changedOnDisk(changedOutside, paths...)
	return nil
}
