package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/version"
	"github.com/aglint/aglint/internal/model"
)

// Antigravity sends server/discover, then initialize with the older version, then tools/list. Evidence: measured on
// CLI 1.5.14. What follows a server/discover that succeeds is taken from the protocol's official Go client.
const (
	discoverVersion   = "2026-07-28"
	initializeVersion = "2025-11-25"

	mostOutput     = 32 << 20 // bytes
	mostPages      = 200      // of tools
	methodNotFound = -32601
)

type object = map[string]any

// failure is why a handshake did not finish. Its state is Ended if the output just stopped.
type failure struct {
	state model.ServerState
	said  string
}

type message struct {
	JSONRPC string
	ID      json.RawMessage
	Method  string
	Result  json.RawMessage
	Error   *struct{ Message string }
}

// client is the least of an MCP client that can list tools.
type client struct {
	in       *json.Encoder
	out      *json.Decoder
	limit    *io.LimitedReader // below out
	lastID   int
	answered bool // at least once
}

func newClient(stdin io.Writer, stdout io.Reader) *client {
	limit := &io.LimitedReader{R: stdout, N: mostOutput}
	return &client{in: json.NewEncoder(stdin), out: json.NewDecoder(limit), limit: limit}
}

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	_ = c.in.Encode(m) // a server that has stopped reading shows that in its output, or by its timeout
}

func (c *client) receive() (m message, _ *failure) {
	var raw json.RawMessage
	err := c.out.Decode(&raw)
	if err == nil && json.Unmarshal(raw, &m) == nil && m.JSONRPC == "2.0" {
		return m, nil
	}
	if c.limit.N == 0 {
		return m, &failure{model.Unchecked, "it prints more than the 32 MiB that aglint reads"}
	}
	rest, _ := io.ReadAll(c.out.Buffered()) // it is in memory
	line, _, _ := bytes.Cut(bytes.TrimSpace(append(raw, rest...)), []byte("\n"))
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); err != nil && !isSyntax {
		return m, &failure{state: model.Ended}
	}
	return m, &failure{model.StrayOutput, strings.TrimSpace(string(line))}
}

// call sends a request and decodes its result. Meanwhile it answers the server's own requests.
func (c *client) call(method string, params object, result any) *failure {
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	for {
		m, failed := c.receive()
		switch isOurs := string(m.ID) == strconv.Itoa(c.lastID); {
		case failed != nil:
			return failed
		case m.Method != "":
			c.answer(m)
		case m.Error != nil && (isOurs || string(m.ID) == "null"):
			c.answered = true
			return &failure{model.Refused, method + ": " + m.Error.Message}
		case isOurs:
			if c.answered = true; json.Unmarshal(m.Result, result) != nil {
				return &failure{model.Refused, method + ": its result does not have the form that MCP defines"}
			}
			return nil
		}
	}
}

func (c *client) answer(request message) {
	switch result, isKnown := map[string]object{"ping": {}, "roots/list": {"roots": []any{}}}[request.Method]; {
	case request.ID == nil:
	case isKnown:
		c.send(object{"id": request.ID, "result": result})
	default:
		c.send(object{"id": request.ID, "error": object{"code": methodNotFound, "message": "method not found"}})
	}
}

// greeting is what both server/discover and initialize answer.
type greeting struct {
	SupportedVersions []string
	Capabilities      struct{ Tools *struct{} }
}

// handshake returns the names of the server's tools.
func (c *client) handshake(discover bool) ([]string, *failure) {
	info := object{"name": "aglint", "version": version.String()}
	var hello greeting
	if discover {
		const key = "io.modelcontextprotocol/"
		params := object{"_meta": object{key + "protocolVersion": discoverVersion, key + "clientInfo": info, key + "clientCapabilities": object{}}}
		if failed := c.call("server/discover", params, &hello); failed != nil && failed.state != model.Refused {
			return nil, failed
		} else if slices.Contains(hello.SupportedVersions, discoverVersion) {
			return c.listTools(hello, params)
		}
	}
	if failed := c.call("initialize", object{"protocolVersion": initializeVersion, "clientInfo": info, "capabilities": object{}}, &hello); failed != nil {
		return nil, failed
	}
	c.send(object{"method": "notifications/initialized", "params": object{}})
	return c.listTools(hello, object{})
}

func (c *client) listTools(hello greeting, params object) (names []string, _ *failure) {
	for range mostPages {
		var page struct {
			Tools      []struct{ Name string }
			NextCursor string
		}
		if failed := c.call("tools/list", params, &page); failed != nil && failed.state == model.Refused && hello.Capabilities.Tools == nil {
			return nil, nil // it offers only prompts or resources
		} else if failed != nil {
			return nil, failed
		}
		for _, tool := range page.Tools {
			names = append(names, tool.Name)
		}
		if params["cursor"] = page.NextCursor; page.NextCursor == "" {
			return names, nil
		}
	}
	return nil, &failure{model.Refused, "tools/list: its pages never end"}
}
