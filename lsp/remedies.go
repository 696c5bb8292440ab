package lsp

import (
	"cmp"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/model"
)

// The commands here write only what a present finding offers.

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
		if len(remedy.With) > 0 {
			return s.apply(remedy.With[0].Title, []fileEdit{editOf(f, remedy.With[0])}, func() { s.open(remedy.Path) })
		}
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

// missingLink returns the link or the include that a finding is about, if its file may be created.
func (s *server) missingLink(v view, f *lint.Finding) *model.Reference {
	for _, ref := range ide.References(v.File) {
		isRead := ref.Role == model.LinkReference || ref.Role == model.IncludeReference
		if isRead && ref.Presence == model.Missing && f.Span.Covers(ref.Span) && filepath.Ext(ref.Path) != "" && s.writableRoot(v.File, ref.Path) != "" {
			return ref
		}
	}
	return nil
}

func (s *server) createFile(params *commandParams) error {
	var file, target uri.URI
	if err := readArguments(params, &file, &target); err != nil {
		return err
	}
	v, ok := s.view(file)
	path, _ := pathOf(target)
	for i := 0; ok && i < len(v.Findings); i++ {
		if ref := s.missingLink(v, &v.Findings[i]); ref != nil && ref.Path == path {
			err := s.write(s.writableRoot(v.File, path), disk.Change{Path: path})
			if err == nil {
				s.open(path)
			}
			return err
		}
	}
	return errGone
}

// sidecarMove returns the move that puts a workspace's sidecar into a plugin, and the manifest that the plugin still needs.
func (s *server) sidecarMove(f *model.File) (move lint.Action, manifest []disk.Change, ok bool) {
	if f.Kind != model.KindSidecar || f.Misplaced == nil || f.Misplaced.To != "" || f.Plugin != "" || f.Scope == model.Global {
		return move, nil, false
	}
	to, manifest := scaffold.SidecarPlace(s.session.FS(), f.Workspace, filepath.Base(f.Dir()))
	return lint.Action{Kind: lint.Move, Path: f.Dir(), To: to}, manifest, !s.session.FS().Stat(to).Exists() && !disk.Contains(f.Dir(), to)
}

func (s *server) moveSidecar(params *commandParams) error {
	var file uri.URI
	if err := readArguments(params, &file); err != nil {
		return err
	}
	v, ok := s.view(file)
	if !ok {
		return errGone
	}
	move, manifest, ok := s.sidecarMove(v.File)
	if !ok {
		return errGone
	}
	if err := s.perform(v.File.Workspace, v.File, move); err != nil {
		return err
	}
	return s.write(v.File.Workspace, manifest...)
}

// create writes what aglint new would, and opens the file to edit next.
func (s *server) create(params *commandParams) (err error) {
	var request scaffold.Request
	var place uri.URI
	if err := readOptional(params, 2, &request.Kind, &request.Name, &request.Language, &place); err != nil {
		return err
	}
	if request.Workspace, err = s.rootFor(place); err != nil {
		return err
	}
	changes, err := scaffold.Plan(s.session, request)
	if err != nil {
		return refusal("%v", err)
	}
	if err := s.write(request.Workspace, changes...); err != nil {
		return err
	}
	if !s.mayRun(request.Workspace) && slices.Contains(s.hooks.hookScheduler.Touched(changes[0].Path), request.Workspace) {
		s.askFor(s.workspace(request.Workspace), job{cause: saved})
	}
	if s.open(changes[0].Path); !s.client.showsDocuments {
		s.tell(protocol.MessageTypeInfo, "aglint wrote "+disk.Display(request.Workspace, changes[0].Path))
	}
	return nil
}
