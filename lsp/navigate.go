package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/ide"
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

// nameAt returns the name of a hook, a skill or a sidecar under the cursor, with all the places that have it.
func (s *server) nameAt(params *protocol.TextDocumentPositionParams) (name ide.Name, places []ide.Name) {
	if v, ok := s.view(params.TextDocument.URI); ok {
		if name, ok = ide.NameAt(v.File, v.offset(params.Position)); ok {
			return name, ide.PlacesOf(name, s.neighbours(v.File))
		}
	}
	return name, nil
}

func (s *server) definition(params *protocol.TextDocumentPositionParams) (any, error) {
	var declared []protocol.Location
	_, places := s.nameAt(params)
	for _, place := range places {
		if place.Declares {
			declared = append(declared, s.location(place.File, place.Span()))
		}
	}
	if len(declared) > 0 {
		return declared, nil
	}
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

// references finds what uses the name or the path under the cursor, or else the file that the cursor is in.
func (s *server) references(params *protocol.ReferenceParams) (any, error) {
	locations := []protocol.Location{}
	if _, places := s.nameAt(&params.TextDocumentPositionParams); len(places) > 0 {
		for _, place := range places {
			if !place.Declares || params.Context.IncludeDeclaration {
				locations = append(locations, s.location(place.File, place.Span()))
			}
		}
		return locations, nil
	}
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
