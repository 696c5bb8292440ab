package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"
)

const (
	hangUpGrace   = time.Second // for a program to end by itself once its input has closed
	detachedGrace = 5 * time.Second
)

var lastConversation atomic.Int64

// Converse runs a command, and meanwhile calls talk with its standard input and output. The output ends when
// the command does, as at its timeout. When talk returns, the input is closed and the command is ended.
// c.Stdin is not sent, and the Result has no Stdout.
func (s *Session) Converse(ctx context.Context, c Command, talk func(stdin io.Writer, stdout io.Reader)) (Result, error) {
	id := int(lastConversation.Add(1))
	if _, err := s.call(ctx, request{Op: opOpenPipes, Pipes: id}); err != nil {
		return Result{}, err
	}
	var result Result
	ended := make(chan error, 1)
	go func() {
		var err error
		result, err = s.run(ctx, c, id)
		ended <- err
	}()
	line := &remotePipes{ctx: ctx, session: s, id: id}
	talk(line, line)
	_, _ = s.call(ctx, request{Op: opHangUp, Pipes: id}) // if it fails, so does the run
	err := <-ended
	return result, err
}

// remotePipes is the caller's end of a conversation.
type remotePipes struct {
	ctx     context.Context
	session *Session
	id      int
	unread  []byte
}

func (p *remotePipes) Write(data []byte) (int, error) {
	if _, err := p.session.call(p.ctx, request{Op: opSay, Pipes: p.id, Data: data}); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (p *remotePipes) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		reply, err := p.session.call(p.ctx, request{Op: opHear, Pipes: p.id})
		if err != nil {
			return 0, err
		} else if p.unread = reply.Data; len(p.unread) == 0 {
			return 0, io.EOF
		}
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

// pipes is the supervisor's end of a conversation.
type pipes struct {
	stdin, stdout *os.File // the command's ends
	say, hear     *os.File
	hungUp        chan struct{}
}

func (s *server) openPipes(id int) (err error) {
	p := &pipes{hungUp: make(chan struct{})}
	if p.stdin, p.say, err = os.Pipe(); err != nil {
		return err
	}
	if p.hear, p.stdout, err = os.Pipe(); err != nil {
		return errors.Join(err, p.stdin.Close(), p.say.Close())
	}
	s.conversations.Store(id, p)
	return nil
}

// pipesOf returns nil for a command that is no conversation, or one that has ended.
func (s *server) pipesOf(id int) *pipes {
	value, _ := s.conversations.Load(id)
	p, _ := value.(*pipes)
	return p
}

// converse serves one request of a conversation.
func (s *server) converse(ctx context.Context, req request) ([]byte, error) {
	p := s.pipesOf(req.Pipes)
	if p == nil {
		return nil, io.ErrClosedPipe
	}
	defer context.AfterFunc(ctx, p.close)() // nothing else ends a blocked read or write
	switch req.Op {
	case opSay:
		_, err := p.say.Write(req.Data)
		return nil, err
	case opHear:
		buffer := make([]byte, 64<<10)
		n, _ := p.hear.Read(buffer) // any failure is the end of the output
		return buffer[:n], nil
	}
	p.say.Close()
	close(p.hungUp)
	return nil, nil
}

// runConversation runs a command on the pipes, and answers once the caller has hung up.
func (s *server) runConversation(ctx context.Context, c *Command, id int) (Result, error) {
	p := s.pipesOf(id)
	defer s.conversations.Delete(id)
	defer p.close()
	result, err := s.run(ctx, c, p)
	p.stdin.Close()
	p.stdout.Close()
	// A detached child may hold the output open. By then the caller has read all that the command itself wrote.
	defer time.AfterFunc(detachedGrace, p.close).Stop()
	select {
	case <-p.hungUp:
	case <-ctx.Done():
	}
	return result, err
}

// killAfterHangUp ends a command that outlives its input.
func (p *pipes) killAfterHangUp(ctx context.Context, kill context.CancelCauseFunc) {
	select {
	case <-p.hungUp:
		time.AfterFunc(hangUpGrace, func() { kill(nil) })
		_, _ = io.Copy(io.Discard, p.hear) // lest its last words block it
	case <-ctx.Done():
	}
}

func (p *pipes) close() {
	for _, f := range []*os.File{p.stdin, p.stdout, p.say, p.hear} {
		f.Close()
	}
}
