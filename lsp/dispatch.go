package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// handler serves one method. What it returns for a notification is dropped, and an error logged.
type handler func(params jsonrpc2.RawMessage) (any, error)

// later is the result of a handler that answers once some work is done. It calls reply once, on the server's goroutine.
// ctx ends if the editor withdraws the request.
type later func(ctx context.Context, reply func(any, error))

func (s *server) requestHandlers() map[string]handler {
	return map[string]handler{
		protocol.MethodInitialize:                   s.initialize,
		protocol.MethodShutdown:                     s.shutdown,
		protocol.MethodTextDocumentCodeAction:       request(s.codeActions),
		protocol.MethodWorkspaceExecuteCommand:      request(s.executeCommand),
		protocol.MethodTextDocumentCompletion:       request(s.complete),
		protocol.MethodTextDocumentHover:            request(s.hover),
		protocol.MethodTextDocumentInlayHint:        request(s.inlayHints),
		protocol.MethodTextDocumentCodeLens:         request(s.codeLenses),
		protocol.MethodTextDocumentDefinition:       request(s.definition),
		protocol.MethodTextDocumentDocumentLink:     request(s.links),
		protocol.MethodTextDocumentReferences:       request(s.references),
		protocol.MethodTextDocumentDocumentSymbol:   request(s.symbols),
		protocol.MethodTextDocumentPrepareRename:    request(s.prepareRename),
		protocol.MethodTextDocumentRename:           request(s.rename),
		protocol.MethodWorkspaceWillRenameFiles:     request(s.willRenameFiles),
		protocol.MethodWorkspaceSymbol:              request(s.workspaceSymbols),
		protocol.MethodWorkspaceTextDocumentContent: request(s.pageContent),
		"aglint/loaded":                             s.listLoaded,
		"aglint/cases":                              s.listCases,
		"aglint/tools":                              s.listTools,
	}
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
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), notice(fmt.Sprintf(format, args...)))
}

func (s *server) dispatch(in incoming) {
	if n, ok := in.message.(*jsonrpc2.Notification); !ok || n.Method() != protocol.MethodTextDocumentDidChange {
		s.step(s.checkEdited, s.announce)
	}
	switch m := in.message.(type) {
	case *jsonrpc2.Call:
		s.respond(m)
	case *jsonrpc2.Notification:
		s.step(func() { s.note(m) })
	case *jsonrpc2.Response:
		s.step(func() { s.conn.answered(m) })
	default:
		s.conn.write(jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, in.err))
	}
}

func (s *server) respond(call *jsonrpc2.Call) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.conn.underWay.Store(call.ID(), cancel)
	reply := func(result any, err error) {
		var encoded jsonrpc2.RawMessage
		if err == nil {
			encoded = encode(result)
		}
		s.conn.underWay.Delete(call.ID())
		cancel()
		s.conn.write(jsonrpc2.NewResponse(call.ID(), encoded, err))
	}
	crashed := true
	s.step(func() {
		result, err := s.answer(call)
		if work, isLater := result.(later); isLater && err == nil {
			work(ctx, reply)
		} else {
			reply(result, err)
		}
		crashed = false
	})
	if crashed {
		reply(nil, jsonrpc2.NewError(jsonrpc2.InternalError, "aglsp crashed on this request; its log says where"))
	}
}

var errCancelled = jsonrpc2.NewError(protocol.CodeRequestCancelled, "the request was cancelled")

func (s *server) answer(call *jsonrpc2.Call) (any, error) {
	serve, isFirst := s.requests[call.Method()], call.Method() == protocol.MethodInitialize
	switch {
	case !s.conn.begin(call.ID()):
		return nil, errCancelled
	case s.phase == uninitialized && !isFirst:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case s.phase == serving && isFirst:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down; only exit may follow")
	case serve == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "aglsp has no method %q", call.Method())
	}
	return serve(call.Params())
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
