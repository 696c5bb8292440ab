package lsp

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/ide"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// referenceAt returns the path under the cursor, if something is there.
func (s *server) referenceAt(params *protocol.TextDocumentPositionParams) (view, *model.Reference) {
	v, ok := s.view(params.TextDocument.URI)
	if !ok {
		return v, nil
	}
	return v, ide.ReferenceAt(v.File, v.offset(params.Position))
}

func (s *server) definition(params *protocol.TextDocumentPositionParams) (any, error) {
	if v, ok := s.view(params.TextDocument.URI); ok {
		if target := ide.Definition(v.File, v.offset(params.Position), s.session.FS()); target != "" {
			return []protocol.Location{{URI: s.uriOf(target)}}, nil
		}
	}
	return nil, nil
}

func (s *server) links(params *protocol.DocumentLinkParams) (any, error) {
	links := []protocol.DocumentLink{}
	if v, ok := s.view(params.TextDocument.URI); ok {
		for _, ref := range ide.References(v.File) {
			if target := ide.Target(ref, s.session.FS()); target != "" {
				links = append(links, protocol.DocumentLink{Range: v.rangeOf(ref.Span), Target: new(s.uriOf(target))})
			}
		}
	}
	return links, nil
}

// references finds what uses the path under the cursor, or else the file that the cursor is in.
func (s *server) references(params *protocol.ReferenceParams) (any, error) {
	locations := []protocol.Location{}
	target, ok := pathOf(params.TextDocument.URI)
	if !ok {
		return locations, nil
	}
	if _, ref := s.referenceAt(&params.TextDocumentPositionParams); ref != nil {
		target = ref.Path
	}
	for _, r := range s.session.Results() {
		if uses := ide.Uses(r.File, target); len(uses) > 0 {
			v := s.viewOf(r)
			for _, span := range uses {
				locations = append(locations, protocol.Location{URI: s.uriOf(r.File.Path), Range: v.rangeOf(span)})
			}
		}
	}
	return locations, nil
}

func (s *server) symbols(params *protocol.DocumentSymbolParams) (any, error) {
	v, ok := s.view(params.TextDocument.URI)
	switch {
	case !ok:
		return nil, nil
	case s.client.nestsSymbols:
		return s.nested(v, ide.Symbols(v.File)), nil
	}
	return s.flatten(v, []protocol.SymbolInformation{}, ide.Symbols(v.File), nil), nil
}

func (s *server) nested(v view, symbols []ide.Symbol) []protocol.DocumentSymbol {
	converted := make([]protocol.DocumentSymbol, len(symbols))
	for i, symbol := range symbols {
		converted[i] = protocol.DocumentSymbol{
			Name: symbol.Name, Kind: s.client.symbolKind(symbol.Kind),
			Range: v.rangeOf(symbol.Span), SelectionRange: v.rangeOf(symbol.Head), Children: s.nested(v, symbol.Children),
		}
	}
	return converted
}

func (s *server) flatten(v view, all []protocol.SymbolInformation, symbols []ide.Symbol, container *string) []protocol.SymbolInformation {
	for _, symbol := range symbols {
		all = append(all, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: s.client.symbolKind(symbol.Kind), ContainerName: container},
			Location:              protocol.Location{URI: s.uriOf(v.File.Path), Range: v.rangeOf(symbol.Span)},
		})
		all = s.flatten(v, all, symbol.Children, &symbol.Name)
	}
	return all
}

func (c client) symbolKind(kind ide.SymbolKind) protocol.SymbolKind {
	if kind == ide.EventSymbol && !slices.Contains(c.symbolKinds, protocol.SymbolKindEvent) {
		return protocol.SymbolKindMethod
	}
	return [...]protocol.SymbolKind{
		ide.ValueSymbol:   protocol.SymbolKindProperty,
		ide.GroupSymbol:   protocol.SymbolKindModule,
		ide.ListSymbol:    protocol.SymbolKindArray,
		ide.EventSymbol:   protocol.SymbolKindEvent,
		ide.CommandSymbol: protocol.SymbolKindFunction,
		ide.HeadingSymbol: protocol.SymbolKindString,
	}[kind]
}

// renamable returns the path under the cursor, if its file can be renamed.
func (s *server) renamable(params *protocol.TextDocumentPositionParams) (view, *model.Reference) {
	v, ref := s.referenceAt(params)
	if ref == nil || !ref.Exists() || ref.Rewrite == nil || !s.client.renamesFiles || s.writableRoot(v.File, ref.Path) == "" {
		return v, nil
	}
	return v, ref
}

func (s *server) prepareRename(params *protocol.TextDocumentPositionParams) (any, error) {
	v, ref := s.renamable(params)
	if ref == nil {
		return nil, nil
	}
	return &protocol.PrepareRenamePlaceholder{Range: v.rangeOf(ref.Span), Placeholder: ref.Written}, nil
}

// rename renames the file under the cursor. The new name is a path, written from the same folder as the old.
func (s *server) rename(params *protocol.RenameParams) (any, error) {
	v, ref := s.renamable(&params.TextDocumentPositionParams)
	if ref == nil {
		return nil, refusal("only the path of a file in this workspace can be renamed")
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
	move := ide.Move{From: ref.Path, To: to}
	edit := s.workspaceEdit(s.editsFor(move)...)
	edit.DocumentChanges = append(edit.DocumentChanges, s.renameFile(move))
	return edit, nil
}

func (s *server) renameFile(move ide.Move) *protocol.RenameFile {
	return &protocol.RenameFile{Kind: string(protocol.ResourceOperationKindRename), OldURI: s.uriOf(move.From), NewURI: s.uriOf(move.To)}
}

func (s *server) willRenameFiles(params *protocol.RenameFilesParams) (any, error) {
	if edits := s.editsFor(movesOf(params)...); len(edits) > 0 {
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

// editsFor returns the edits that keep all references right, by the path that each file has before the moves.
func (s *server) editsFor(moves ...ide.Move) (files []fileEdit) {
	for _, r := range s.session.Results() {
		if edits := ide.FollowMoves(r.File, moves); len(edits) > 0 {
			files = append(files, editOf(r.File, lint.Fix{Edits: edits}))
		}
	}
	return files
}
