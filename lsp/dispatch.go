package lsp

import (
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// handler serves one method. What it returns for a notification is dropped, and an error logged.
type handler func(params jsonrpc2.RawMessage) (any, error)

func (s *server) requestHandler(method string) handler {
	switch method {
	case protocol.MethodInitialize:
		return s.initialize
	case protocol.MethodShutdown:
		return s.shutdown
	case protocol.MethodTextDocumentCodeAction:
		return request(s.codeActions)
	case protocol.MethodWorkspaceExecuteCommand:
		return request(s.executeCommand)
	case protocol.MethodTextDocumentCompletion:
		return request(s.complete)
	case protocol.MethodTextDocumentHover:
		return request(s.hover)
	case protocol.MethodTextDocumentInlayHint:
		return request(s.inlayHints)
	case protocol.MethodTextDocumentCodeLens:
		return request(s.codeLenses)
	case protocol.MethodTextDocumentDefinition:
		return request(s.definition)
	case protocol.MethodTextDocumentDocumentLink:
		return request(s.links)
	case protocol.MethodTextDocumentReferences:
		return request(s.references)
	case protocol.MethodTextDocumentDocumentSymbol:
		return request(s.symbols)
	case protocol.MethodTextDocumentPrepareRename:
		return request(s.prepareRename)
	case protocol.MethodTextDocumentRename:
		return request(s.rename)
	case protocol.MethodWorkspaceWillRenameFiles:
		return request(s.willRenameFiles)
	}
	return nil
}

func (s *server) notificationHandler(method string) handler {
	switch method {
	case protocol.MethodInitialized:
		return s.initialized
	case protocol.MethodTextDocumentDidOpen:
		return notification(s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return notification(s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return notification(s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return notification(s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return notification(s.didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return notification(s.didChangeConfiguration)
	case protocol.MethodWindowWorkDoneProgressCancel:
		return notification(s.cancelProgress)
	case protocol.MethodWorkspaceDidRenameFiles:
		return notification(s.didRenameFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return notification(s.didChangeFolders)
	}
	return nil
}

func request[P any](serve func(*P) (any, error)) handler {
	return func(raw jsonrpc2.RawMessage) (any, error) {
		var params P
		if err := decode(raw, &params); err != nil {
			return nil, err
		}
		return serve(&params)
	}
}

func notification[P any](serve func(*P)) handler {
	return request(func(params *P) (any, error) {
		serve(params)
		return nil, nil
	})
}

func decode(raw []byte, into any) error {
	if err := protocol.Unmarshal(raw, into); err != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters: %v", err)
	}
	return nil
}

// refusal is the error for a valid request that cannot be met. Editors show its message.
func refusal(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), format, args...)
}

func (s *server) dispatch(in incoming) {
	if n, ok := in.message.(*jsonrpc2.Notification); !ok || n.Method() != protocol.MethodTextDocumentDidChange {
		s.step(s.checkEdited)
	}
	switch m := in.message.(type) {
	case *jsonrpc2.Call:
		var result jsonrpc2.RawMessage
		var err error = jsonrpc2.NewError(jsonrpc2.InternalError, "aglsp crashed on this request; its log says where")
		s.step(func() { result, err = s.answer(m) })
		s.conn.write(jsonrpc2.NewResponse(m.ID(), result, err))
	case *jsonrpc2.Notification:
		s.step(func() { s.note(m) })
	case *jsonrpc2.Response:
		s.step(func() { s.conn.answered(m) })
	default:
		s.conn.write(jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, in.err))
	}
}

func (s *server) answer(call *jsonrpc2.Call) (jsonrpc2.RawMessage, error) {
	serve, isFirst := s.requestHandler(call.Method()), call.Method() == protocol.MethodInitialize
	switch {
	case !s.conn.begin(call.ID()):
		return nil, jsonrpc2.NewError(protocol.CodeRequestCancelled, "the request was cancelled")
	case s.phase == uninitialized && !isFirst:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case s.phase == serving && isFirst:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down; only exit may follow")
	case serve == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "aglsp has no method %q", call.Method())
	}
	result, err := serve(call.Params())
	if err != nil {
		return nil, err
	}
	return encode(result), nil
}

func (s *server) note(n *jsonrpc2.Notification) {
	switch serve := s.notificationHandler(n.Method()); {
	case n.Method() == protocol.MethodExit && s.phase == shutDown:
		s.phase = exited
	case n.Method() == protocol.MethodExit:
		s.phase = abandoned
	case s.phase == serving && serve != nil:
		if _, err := serve(n.Params()); err != nil {
			s.log(protocol.MessageTypeWarning, fmt.Sprintf("%s was ignored: %v", n.Method(), err))
		}
	}
}
