// Package lsp is aglsp: the Language Server Protocol on top of aglint's analysis.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
)

// Serve answers one editor, which writes to in and reads from out.
//
// It returns nil when the editor sends shutdown and exit, or closes in. It returns an error when the editor sends
// exit alone or its process ends, the connection breaks, or ctx ends.
// It closes neither stream, and one read of in may outlast it.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	home, _ := os.UserHomeDir() // without one, no file counts as the user's own
	return serve(ctx, in, out, session.Options{Home: home})
}

// server is the state of one connection. Only the goroutine of loop touches it, so messages take effect in order.
type server struct {
	ctx   context.Context
	stop  context.CancelCauseFunc
	conn  *conn
	phase phase

	requests map[string]handler // by method

	options session.Options
	session session.Session
	client  client
	folders []folder

	documents map[string]*document // the open files, by path
	edited    []*document          // those whose text the session has not seen yet
	shown     map[string]shown     // the files that have diagnostics in the editor
	warned    map[string]string    // the last warning on each subject
	disk      diskWatch
	hooks     *hookRuns
	pages     []*page           // the latest ones, in order
	marks     map[string][]mark // by the script that they are in
	news      news
}

var errEditorEnded = errors.New("the editor's process has ended")

type phase uint8

const (
	uninitialized phase = iota
	serving
	shutDown
	exited
	abandoned // exit came without shutdown
)

func serve(ctx context.Context, in io.Reader, out io.Writer, options session.Options) error {
	ctx, cancel := context.WithCancelCause(ctx)
	s := &server{
		ctx: ctx, stop: cancel, conn: newConn(in, out), options: options, hooks: newHookRuns(ctx),
		documents: map[string]*document{}, shown: map[string]shown{}, warned: map[string]string{}, marks: map[string][]mark{},
	}
	s.requests = s.requestHandlers()
	defer s.release()
	defer cancel(nil)
	go s.conn.receive(ctx)
	return s.loop()
}

func (s *server) loop() error {
	for s.phase < exited && s.conn.writeErr == nil {
		select {
		case m, open := <-s.conn.inbox:
			if !open {
				s.step(s.checkEdited)
				return s.conn.readErr
			}
			s.dispatch(m)
		case batch := <-s.disk.batches():
			s.step(s.checkEdited, func() { s.diskBatch(batch) })
		case task := <-s.hooks.tasks:
			s.step(s.checkEdited, task)
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		}
		// There is no timer: an edit is checked at once, unless a newer message is already waiting.
		if len(s.conn.inbox) == 0 {
			s.step(s.checkEdited, s.announce)
		}
	}
	if s.phase == abandoned {
		return errors.New("the editor sent exit without shutdown")
	}
	return s.conn.writeErr
}

// step does some work, and keeps a panic in it from ending the server.
func (s *server) step(work ...func()) {
	defer func() {
		if x := recover(); x != nil {
			s.log(protocol.MessageTypeError, fmt.Sprintf("aglsp crashed, and goes on: %v\n%s", x, debug.Stack()))
		}
	}()
	for _, do := range work {
		do()
	}
}

// release ends all work in the background.
func (s *server) release() {
	s.disk.close()
	s.endRuns()
}

func (s *server) log(level protocol.MessageType, message string) {
	s.conn.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: level, Message: text.Mask(message)})
}

func (s *server) tell(level protocol.MessageType, message string) {
	s.conn.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: level, Message: notice(message)})
}

// notice keeps a message plain text. VS Code would make a link of [words](command:name) in a user's text.
func notice(message string) string {
	return strings.ReplaceAll(text.PrintableLines(message), "](", "] (")
}

// isNews reports whether message is not empty, and not the last thing said on its subject.
func (s *server) isNews(subject, message string) bool {
	last := s.warned[subject]
	if s.warned[subject] = message; message == "" {
		delete(s.warned, subject)
	}
	return message != "" && message != last
}
