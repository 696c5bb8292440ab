package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/process"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/version"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// initializeParams holds URIs as strings, as other parameters here do: the library's type would respell them.
type initializeParams struct {
	ProcessID        int                         `json:"processId"`
	RootPath         string                      `json:"rootPath"`
	RootURI          string                      `json:"rootUri"`
	WorkspaceFolders []named                     `json:"workspaceFolders"`
	Capabilities     protocol.ClientCapabilities `json:"capabilities"`
	Options          protocol.LSPAny             `json:"initializationOptions"`
}

// named is a folder or a file, as the editor spells it.
type named struct {
	URI string `json:"uri"`
}

func (s *server) initialize(raw jsonrpc2.RawMessage) (any, error) {
	var params initializeParams
	if err := decode(raw, &params); err != nil {
		return nil, err
	}
	s.client = clientOf(&params.Capabilities)
	if params.ProcessID > 0 { // another program may hold the pipe open after the editor has ended
		process.OnEnd(s.ctx, params.ProcessID, func() { s.stop(errEditorEnded) })
	}
	switch {
	case len(params.WorkspaceFolders) > 0:
		s.addFolders(params.WorkspaceFolders...)
	case params.RootURI != "":
		s.addFolders(named{params.RootURI})
	case params.RootPath != "":
		s.addFolders(named{string(s.uriOf(params.RootPath))})
	}
	if s.options.Incremental = true; len(s.folders) > 0 {
		s.options.Dir = s.folders[0].path
	}
	s.options.Watch = s.disk.add
	s.session, s.phase = analysis.Open(s.options), serving
	s.hooks.hookScheduler = scheduler.New(s.session)
	if unknown := s.configure(params.Options); len(unknown) > 0 {
		s.tell(protocol.MessageTypeWarning, "aglint has no option "+text.QuoteList(unknown, "or")+"; its only one is "+text.Quote(runHooksSetting))
	}
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "aglsp", Version: protocol.NewOptional(version.String())},
	}, nil
}

// capabilities leaves out pull diagnostics: editors that get both kinds show each finding twice.
func (s *server) capabilities() protocol.ServerCapabilities {
	on := protocol.Boolean(true)
	anyFile := protocol.FileOperationRegistrationOptions{
		Filters: []protocol.FileOperationFilter{{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*"}}},
	}
	capabilities := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: &protocol.SaveOptions{},
		},
		CodeActionProvider:      on,
		ExecuteCommandProvider:  protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(s.commands()))},
		CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{`"`, "/", "|", "(", "=", ".", "'"}},
		HoverProvider:           on,
		InlayHintProvider:       on,
		CodeLensProvider:        &protocol.CodeLensOptions{},
		DefinitionProvider:      on,
		ReferencesProvider:      on,
		DocumentSymbolProvider:  on,
		WorkspaceSymbolProvider: on,
		DocumentLinkProvider:    &protocol.DocumentLinkOptions{},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: on},
			FileOperations:   &protocol.FileOperationOptions{WillRename: anyFile, DidRename: anyFile},
		},
	}
	if s.client.fetchesPages {
		capabilities.Workspace.TextDocumentContent = &protocol.TextDocumentContentOptions{Schemes: []string{pageScheme}}
	}
	if s.client.takesActions {
		capabilities.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAllKind}}
	}
	if capabilities.RenameProvider = on; s.client.preparesRenames {
		capabilities.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return capabilities
}

func (s *server) initialized(jsonrpc2.RawMessage) (any, error) {
	s.startWatching()
	s.load()
	return nil, nil
}

func (s *server) shutdown(jsonrpc2.RawMessage) (any, error) {
	s.phase = shutDown
	s.release()
	return nil, nil
}

func (s *server) addFolders(added ...named) {
	for _, one := range added {
		if path, ok := pathOf(one.URI); ok && !slices.ContainsFunc(s.folders, func(f folder) bool { return f.path == path }) {
			s.folders = append(s.folders, folder{path, one.URI})
		}
	}
}

type foldersChange struct {
	Event struct {
		Added   []named `json:"added"`
		Removed []named `json:"removed"`
	} `json:"event"`
}

func (s *server) didChangeFolders(params *foldersChange) {
	for _, removed := range params.Event.Removed {
		path, _ := pathOf(removed.URI)
		s.folders = slices.DeleteFunc(s.folders, func(f folder) bool { return f.path == path })
	}
	s.addFolders(params.Event.Added...)
	s.load()
}

// load checks the workspace folders afresh.
func (s *server) load() {
	paths := make([]string, len(s.folders))
	for i, f := range s.folders {
		paths[i] = f.path
	}
	if update, err := s.session.Load(s.ctx, paths...); err == nil { // else the server is ending
		s.show(update)
		s.news.status = true
	}
}
