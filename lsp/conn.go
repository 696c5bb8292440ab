package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// conn is JSON-RPC for a server with one goroutine. jsonrpc2.Conn would close on a frame that is not JSON,
// drop the replies still owed when the input ends, and block a handler that asks the editor something.
type conn struct {
	stream jsonrpc2.Stream
	inbox  chan incoming // closed at the end of the input, after readErr is set

	readErr, writeErr error

	cancelled sync.Map // by the id of each request that is waiting: whether the editor has withdrawn it

	underWay sync.Map // by the id of each request that is answered later: what cancels it

	lastID  int64
	waiting map[jsonrpc2.ID]func(*jsonrpc2.Response)
}

// incoming is a message, or why a frame is none.
type incoming struct {
	message jsonrpc2.Message
	err     error
}

// frameReader is a stream that hands over a frame undecoded, so that a bad one need not end it.
type frameReader interface {
	ReadFrame(context.Context) ([]byte, int64, error)
}

type streams struct {
	io.Reader
	io.Writer
}

func (streams) Close() error { return nil }

func newConn(in io.Reader, out io.Writer) *conn {
	const backlog = 1024
	return &conn{
		stream:  jsonrpc2.NewStream(streams{in, out}),
		inbox:   make(chan incoming, backlog),
		waiting: map[jsonrpc2.ID]func(*jsonrpc2.Response){},
	}
}

// receive reads ahead of the server, so that a cancellation overtakes the request that it names.
func (c *conn) receive(ctx context.Context) {
	defer close(c.inbox)
	for {
		frame, _, err := c.stream.(frameReader).ReadFrame(ctx)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				c.readErr = fmt.Errorf("reading from the editor: %w", err)
			}
			return
		}
		message, err := jsonrpc2.DecodeMessage(bytes.Clone(frame)) // the stream reuses frame
		switch m := message.(type) {
		case *jsonrpc2.Call:
			c.cancelled.Store(m.ID(), false)
		case *jsonrpc2.Notification:
			if m.Method() == protocol.MethodCancelRequest {
				c.cancel(m.Params())
				continue
			}
		}
		select {
		case c.inbox <- incoming{message, err}:
		case <-ctx.Done():
			c.readErr = context.Cause(ctx)
			return
		}
	}
}

func (c *conn) cancel(raw jsonrpc2.RawMessage) {
	var params protocol.CancelParams
	_ = protocol.Unmarshal(raw, &params) // then it names nothing
	var id jsonrpc2.ID
	switch named := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(named))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(named))
	}
	c.cancelled.CompareAndSwap(id, false, true)
	if cancel, ok := c.underWay.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
}

// begin reports whether the editor still wants an answer to a request.
func (c *conn) begin(id jsonrpc2.ID) bool {
	cancelled, _ := c.cancelled.LoadAndDelete(id)
	return cancelled != true
}

func (c *conn) write(message jsonrpc2.Message) {
	if _, err := c.stream.Write(context.Background(), message); err != nil && c.writeErr == nil {
		c.writeErr = fmt.Errorf("writing to the editor: %w", err)
	}
}

// encode panics on a value that has no JSON, which only a mistake in this package can give.
func encode(value any) []byte {
	data, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func (c *conn) notify(method string, params any) { c.notifyEncoded(method, encode(params)) }

func (c *conn) notifyEncoded(method string, params []byte) {
	c.write(jsonrpc2.NewNotification(method, params))
}

// call asks the editor something, and does not wait. then, if not nil, gets the answer on the server's goroutine.
func (c *conn) call(method string, params any, then func(*jsonrpc2.Response)) {
	c.lastID++
	id := jsonrpc2.NewNumberID(c.lastID)
	if then != nil {
		c.waiting[id] = then
	}
	var raw jsonrpc2.RawMessage
	if params != nil {
		raw = encode(params)
	}
	c.write(jsonrpc2.NewCall(id, method, raw))
}

func (c *conn) answered(response *jsonrpc2.Response) {
	if then := c.waiting[response.ID()]; then != nil {
		delete(c.waiting, response.ID())
		then(response)
	}
}
