package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"

	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
)

// The editor in these tests has types and arithmetic of its own, so that a mistake cannot cancel itself out.

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type region struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string
	Range region
}

type diagnostic struct {
	Range    region `json:"range"`
	Severity int    `json:"severity"`
	Code     string `json:"code"`
	Source   string `json:"source"`
	Message  string `json:"message"`
	Related  []struct {
		Location location
		Message  string
	} `json:"relatedInformation,omitempty"`
}

type publication struct {
	URI         string
	Version     *int
	Diagnostics []diagnostic
}

// sent is a request or a notification from the server.
type sent struct {
	method string
	params []byte
}

// setup is how an editor starts. Its zero value is a minimal client on one folder.
type setup struct {
	files        map[string]string
	root         string // in place of files
	capabilities string // JSON
	settings     any
	params       object // more parameters of initialize
	options      session.Options
	answer       func(method string) any // to the server's requests; null without it
}

type editor struct {
	setup
	t        testing.TB
	stream   jsonrpc2.Stream
	input    *io.PipeWriter
	inbox    chan jsonrpc2.Message
	ended    chan error
	lastID   int64
	encoding string

	buffers   map[string]string // by URI, as are the next two
	versions  map[string]int
	published map[string]publication
	sent      []sent // all but publications
	publishes int
}

// connect starts a server, and sends it nothing.
func connect(t testing.TB, s setup) *editor {
	t.Helper()
	if s.root == "" {
		s.root = testenv.Dir(t, s.files)
	}
	serverIn, input := io.Pipe()
	output, serverOut := io.Pipe()
	e := &editor{
		setup: s, t: t, stream: jsonrpc2.NewStream(streams{output, input}), input: input,
		inbox: make(chan jsonrpc2.Message, 1<<14), ended: make(chan error, 1),
		buffers: map[string]string{}, versions: map[string]int{}, published: map[string]publication{},
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		e.ended <- serve(context.Background(), serverIn, serverOut, s.options)
		serverOut.Close()
		serverIn.Close()
	}()
	go e.receive()
	t.Cleanup(func() {
		input.Close()
		<-done
	})
	return e
}

func (e *editor) receive() {
	defer close(e.inbox)
	for {
		frame, _, err := e.stream.(frameReader).ReadFrame(context.Background())
		if err != nil {
			return
		}
		message, err := jsonrpc2.DecodeMessage(bytes.Clone(frame))
		if err != nil || !json.Valid(frame) {
			e.t.Errorf("the server sent %q", frame)
			return
		}
		e.inbox <- message
	}
}

// start returns an editor whose server has checked the workspace.
func start(t testing.TB, s setup) *editor {
	t.Helper()
	e := connect(t, s)
	params := object{"processId": nil, "rootUri": e.uri(""), "capabilities": object{"workspace": object{"applyEdit": true}}, "initializationOptions": s.settings}
	if s.capabilities != "" {
		params["capabilities"] = json.RawMessage(s.capabilities)
	}
	for key, value := range s.params {
		params[key] = value
	}
	var result struct {
		Capabilities struct{ PositionEncoding string }
	}
	e.request("initialize", params, &result)
	e.encoding = result.Capabilities.PositionEncoding
	e.notify("initialized", object{})
	e.sync()
	return e
}

func (e *editor) path(name string) string { return filepath.Join(e.root, filepath.FromSlash(name)) }

// uri takes a name in the workspace, or a URI.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return fileURI(e.path(name))
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (e *editor) marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		e.t.Fatal(err)
	}
	return data
}

func (e *editor) unmarshal(data []byte, into any) {
	e.t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		e.t.Fatalf("%v in %s", err, data)
	}
}

func (e *editor) write(message jsonrpc2.Message) {
	e.t.Helper()
	if _, err := e.stream.Write(context.Background(), message); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) notify(method string, params any) {
	e.write(jsonrpc2.NewNotification(method, e.marshal(params)))
}

func (e *editor) send(method string, params any) jsonrpc2.ID {
	e.lastID++
	id := jsonrpc2.NewNumberID(e.lastID)
	e.write(jsonrpc2.NewCall(id, method, e.marshal(params)))
	return id
}

// next takes in one message, and returns it if it is a response.
func (e *editor) next(awaited string) *jsonrpc2.Response {
	e.t.Helper()
	var message jsonrpc2.Message
	select {
	case message = <-e.inbox:
	case <-time.After(time.Minute):
	}
	switch m := message.(type) {
	case nil:
		e.t.Fatalf("no %s came; the diagnostics are %+v, and the other messages %s", awaited, e.published, e.sent)
	case *jsonrpc2.Response:
		return m
	case *jsonrpc2.Call:
		e.sent = append(e.sent, sent{m.Method(), m.Params()})
		var result any
		if m.Method() == "workspace/applyEdit" {
			var params struct{ Edit workspaceEdit }
			e.unmarshal(m.Params(), &params)
			e.apply(&params.Edit)
			result = object{"applied": true}
		} else if e.answer != nil {
			result = e.answer(m.Method())
		}
		e.write(jsonrpc2.NewResponse(m.ID(), e.marshal(result), nil))
	case *jsonrpc2.Notification:
		if m.Method() != "textDocument/publishDiagnostics" {
			e.sent = append(e.sent, sent{m.Method(), m.Params()})
			break
		}
		var p publication
		if e.unmarshal(m.Params(), &p); p.Diagnostics == nil {
			e.t.Errorf("diagnostics are null in %s", m.Params())
		}
		e.published[p.URI] = p
		e.publishes++
	}
	return nil
}

func (e *editor) response(id jsonrpc2.ID) *jsonrpc2.Response {
	e.t.Helper()
	for {
		if r := e.next("response"); r != nil && r.ID() == id {
			return r
		}
	}
}

func (e *editor) request(method string, params, result any) {
	e.t.Helper()
	r := e.response(e.send(method, params))
	if r.Err() != nil {
		e.t.Fatalf("%s: %v; the server also sent %s", method, r.Err(), e.sent)
	}
	if result != nil {
		e.unmarshal(r.Result(), result)
	}
}

// wantError requires that a request fails, and says why.
func (e *editor) wantError(id jsonrpc2.ID, why string) {
	e.t.Helper()
	r := e.response(id)
	var failure *jsonrpc2.Error
	if !errors.As(r.Err(), &failure) || !strings.Contains(fmt.Sprint(failure.Code, " ", failure.Message), why) {
		e.t.Fatalf("got %s, %v; want an error with %q", r.Result(), r.Err(), why)
	}
}

// sync returns when the server has dealt with all that was sent so far.
func (e *editor) sync() {
	e.t.Helper()
	e.response(e.send("test/sync", nil))
}

func (e *editor) until(awaited string, holds func() bool) {
	e.t.Helper()
	for !holds() {
		e.next(awaited)
	}
}

// got returns the parameters of each message of one method.
func (e *editor) got(method string) []string {
	var all []string
	for _, m := range e.sent {
		if m.method == method {
			all = append(all, string(m.params))
		}
	}
	return all
}

func (e *editor) hasGot(method, part string) bool {
	return slices.ContainsFunc(e.got(method), func(params string) bool { return strings.Contains(params, part) })
}

func (e *editor) diagnostics(name string) []diagnostic { return e.published[e.uri(name)].Diagnostics }

func (e *editor) codes(name string) []string {
	var codes []string
	for _, d := range e.diagnostics(name) {
		codes = append(codes, d.Code)
	}
	return codes
}

// want requires that a file now has findings of exactly these rules.
func (e *editor) want(name string, codes ...string) {
	e.t.Helper()
	if e.sync(); !slices.Equal(e.codes(name), codes) {
		e.t.Fatalf("%s has %+v, want %q; the server also sent %s", name, e.diagnostics(name), codes, e.sent)
	}
}

// await is want for what happens in the background.
func (e *editor) await(name string, codes ...string) {
	e.t.Helper()
	e.until(name+" with "+strings.Join(codes, ", "), func() bool { return slices.Equal(e.codes(name), codes) })
}
