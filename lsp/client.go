package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
)

// client is what the editor says that it can do.
type client struct {
	encoding protocol.PositionEncodingKind
	unit     text.Unit

	// Every editor knows the first 18 kinds of symbol and of completion. These may hold later ones.
	symbolKinds []protocol.SymbolKind
	itemKinds   []protocol.CompletionItemKind

	takesActions    bool // as code actions, and not only as commands
	appliesEdits    bool
	preparesRenames bool
	related         bool // shows a diagnostic's other places
	snippets        bool
	markdownItems   bool
	markdownHovers  bool
	nestsSymbols    bool
	versionedEdits  bool
	renamesFiles    bool
	watches         bool
	showsDocuments  bool
	showsProgress   bool
	refreshesLenses bool
	wantsStatus     bool
	hasViews        bool // hears of aglint/changed, and has the command that asks for a call to try
	fetchesPages    bool // can ask for a document that is no file
	linksRules      bool
}

func clientOf(c *protocol.ClientCapabilities) client {
	workspace, document, window := value(c.Workspace), value(c.TextDocument), value(c.Window)
	edits := value(workspace.WorkspaceEdit)
	items := value(value(document.Completion).CompletionItem)
	encoding, unit := chooseEncoding(value(c.General).PositionEncodings)
	var experimental struct {
		Status bool `json:"aglintStatus"`
		Views  bool `json:"aglintViews"`
	}
	_ = protocol.Unmarshal(c.Experimental, &experimental) // anything else there is not for us
	return client{
		encoding:        encoding,
		unit:            unit,
		symbolKinds:     value(value(document.DocumentSymbol).SymbolKind).ValueSet,
		itemKinds:       value(value(document.Completion).CompletionItemKind).ValueSet,
		takesActions:    value(document.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		appliesEdits:    value(workspace.ApplyEdit),
		preparesRenames: value(value(document.Rename).PrepareSupport),
		related:         value(value(document.PublishDiagnostics).RelatedInformation),
		snippets:        value(items.SnippetSupport),
		markdownItems:   slices.Contains(items.DocumentationFormat, protocol.MarkupKindMarkdown),
		markdownHovers:  slices.Contains(value(document.Hover).ContentFormat, protocol.MarkupKindMarkdown),
		nestsSymbols:    value(value(document.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		versionedEdits:  value(edits.DocumentChanges) || len(edits.ResourceOperations) > 0,
		renamesFiles:    slices.Contains(edits.ResourceOperations, protocol.ResourceOperationKindRename),
		watches:         value(value(workspace.DidChangeWatchedFiles).DynamicRegistration),
		showsDocuments:  value(window.ShowDocument).Support,
		showsProgress:   value(window.WorkDoneProgress),
		refreshesLenses: value(value(workspace.CodeLens).RefreshSupport),
		wantsStatus:     experimental.Status,
		hasViews:        experimental.Views,
		fetchesPages:    workspace.TextDocumentContent != nil,
		linksRules:      value(value(document.PublishDiagnostics).CodeDescriptionSupport),
	}
}

// value reads an optional part of the capabilities.
func value[T any](optional *T) (v T) {
	if optional != nil {
		v = *optional
	}
	return v
}

// chooseEncoding takes the editor's favourite.
func chooseEncoding(offered []protocol.PositionEncodingKind) (protocol.PositionEncodingKind, text.Unit) {
	for _, encoding := range offered {
		switch encoding {
		case protocol.PositionEncodingKindUTF8:
			return encoding, text.Bytes
		case protocol.PositionEncodingKindUTF16:
			return encoding, text.UTF16
		case protocol.PositionEncodingKindUTF32:
			return encoding, text.CodePoints
		}
	}
	return protocol.PositionEncodingKindUTF16, text.UTF16
}
