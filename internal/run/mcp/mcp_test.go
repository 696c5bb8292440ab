package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/aglint/aglint/analysis"
	"github.com/aglint/aglint/internal/base/testenv"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/sandbox/sandboxtest"
)

// TestMain turns the test program into a server on the official SDK, when it is started as "serve TOOL...".
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	if address := os.Getenv("DATABASE"); address != "" {
		if _, err := net.Dial("tcp", address); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	if newServer(os.Args[2:]...).Run(context.Background(), &sdk.StdioTransport{}) != nil {
		os.Exit(1)
	}
}

func newServer(tools ...string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "almanac", Version: "1"}, &sdk.ServerOptions{PageSize: 2})
	for _, name := range tools {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			panic("no tool may be called")
		})
	}
	return server
}

func TestBothHandshakesListEveryPageOfTheOfficialServer(t *testing.T) {
	for _, want := range [][]string{{"dig", "prune", "reap", "sow", "water"}, nil} {
		for _, discover := range []bool{true, false} {
			ours, theirs := net.Pipe()
			served, err := newServer(want...).Connect(t.Context(), &sdk.IOTransport{Reader: theirs, Writer: theirs}, nil)
			if err != nil {
				t.Fatal(err)
			}
			if got, failed := newClient(ours, ours).handshake(discover); failed != nil || !slices.Equal(got, want) {
				t.Errorf("with discover %v: got %v, %v; want %v", discover, got, failed, want)
			}
			_, _ = ours.Close(), served.Close()
		}
	}
}

func TestWhatAServerPrints(t *testing.T) {
	const unknown, hello = `{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"no"}}`, `{"jsonrpc":"2.0","id":2,"result":{"capabilities":{"tools":{}}}}`
	for output, want := range map[string]string{
		unknown + "\r\n\n" + `{"jsonrpc":"2.0","id":"a","method":"ping"}{"jsonrpc":"2.0","method":"notifications/message"}` + hello +
			`{"jsonrpc":"2.0","id":3,"result":{"tools":[{"name":"sow"}]}}`: "[sow] <nil>",
		"Ready\n" + unknown:                        fmt.Sprint("[] ", &failure{model.StrayOutput, "Ready"}),
		"2026-11-26 started\n":                     fmt.Sprint("[] ", &failure{model.StrayOutput, "2026-11-26 started"}),
		unknown + "\n" + `{"level":30}` + "\nmore": fmt.Sprint("[] ", &failure{model.StrayOutput, `{"level":30}`}),
		unknown + hello[:20]:                       fmt.Sprint("[] ", &failure{model.Ended, ""}),
		unknown + hello + strings.Replace(unknown, `"id":1`, `"id":3`, 1): fmt.Sprint("[] ", &failure{model.Refused, "tools/list: no"}),
	} {
		if tools, failed := newClient(io.Discard, strings.NewReader(output)).handshake(true); fmt.Sprint(tools, failed) != want {
			t.Errorf("%q gave %v %v, want %s", output, tools, failed, want)
		}
	}
}

func TestAServerThatPrintsTooMuchHasNotEnded(t *testing.T) {
	c := newClient(io.Discard, strings.NewReader(strings.Repeat(`{"jsonrpc":"2.0","method":"notifications/message"}`, 100)))
	c.limit.N = 1000
	if _, failed := c.handshake(true); failed == nil || failed.state != model.Unchecked {
		t.Errorf("got %v", failed)
	}
}

func FuzzHandshake(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"result":{"supportedVersions":["2026-07-28"]}}{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"a"}],"nextCursor":"b"}}`)
	f.Fuzz(func(t *testing.T, output string) {
		if tools, failed := newClient(io.Discard, strings.NewReader(output)).handshake(true); failed != nil && tools != nil {
			t.Errorf("got both %v and %v", tools, failed)
		}
	})
}

// start returns the run of each server of a file, by its name.
func start(t *testing.T, top, name string, patience time.Duration, servers object) map[string]*model.ServerRun {
	t.Helper()
	sandboxtest.Require(t)
	config, err := json.Marshal(object{"mcpServers": servers})
	if err != nil {
		t.Fatal(err)
	}
	work := filepath.Join(top, "work")
	testenv.Write(t, top, map[string]string{name: string(config), "work/.git/HEAD": ""})
	s := analysis.Open(session.Options{Dir: work, Home: filepath.Join(top, "home"), Global: true})
	if _, err := s.Load(t.Context(), work); err != nil {
		t.Fatal(err)
	}
	runs, err := StartAll(t.Context(), s.ResultsFrom(work, ""), Options{Start: work, Patience: patience})
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]*model.ServerRun{}
	for _, run := range runs {
		byName[run.Name] = run
	}
	return byName
}

func self(t *testing.T) string {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestTheOfficialServerInTheSandbox(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	top := testenv.Dir(t, map[string]string{"home/.gemini/config/plugins/kit/plugin.json": `{"name": "kit"}`})
	runs := start(t, top, "home/.gemini/config/plugins/kit/mcp_config.json", time.Minute, object{
		"good":   object{"command": self(t), "args": []string{"serve", "sow", "reap", "dig"}},
		"online": object{"command": self(t), "args": []string{"serve"}, "env": object{"DATABASE": listener.Addr().String()}},
		"remote": object{"serverUrl": "http://" + listener.Addr().String()},
		"off":    object{"command": self(t), "disabled": true},
	})
	if good := runs["kit_good"]; good.State != model.Answered || good.FailsDiscover || !slices.Equal(good.Tools, []string{"dig", "reap", "sow"}) {
		t.Errorf("the good server gave %+v", good)
	}
	if online := runs["kit_online"]; online.State != model.Unchecked || !strings.Contains(online.Said, "network") {
		t.Errorf("the server that needs the network gave %+v", online)
	}
	if runs["kit_remote"].State != model.NotStarted || runs["kit_off"] != nil {
		t.Errorf("a remote or disabled server was started: %+v", runs)
	}
}

func TestAServerStartsWhereAndHowAntigravityStartsIt(t *testing.T) {
	t.Setenv("GARDEN_TOKEN", "x")
	tell := func(script string, more ...string) object {
		return object{"command": "sh", "args": append([]string{"-c", script + " >&2; exit 1"}, more...), "env": object{"BED": "${PLUGIN_ROOT}/bed ${HOME}"}}
	}
	top := testenv.Dir(t, map[string]string{"work/.agents/plugins/kit/plugin.json": `{"name": "kit"}`, "work/.agents/plugins/kit/tools/a": "", "outside/run.sh": ""})
	moved, gone := tell("echo ${PWD##*/}"), tell("true")
	moved["cwd"], gone["cwd"] = "${PLUGIN_ROOT}/tools", "nowhere"
	runs := start(t, top, "work/.agents/plugins/kit/mcp_config.json", time.Minute, object{
		"folder": tell("echo ${PWD##*/}"), "moved": moved, "gone": gone,
		"words":   tell(`test -d "$PLUGIN_DATA" && echo "${0##*/plugins/} ${BED##*/plugins/} ${PLUGIN_ROOT##*/}"`, "${PLUGIN_ROOT}/a"),
		"secret":  tell("echo set GARDEN_TOKEN"),
		"outside": object{"command": "sh", "args": []string{filepath.Join(top, "outside", "run.sh")}},
	})
	for name, want := range map[string]model.ServerRun{
		"folder": {State: model.Ended, Said: "kit"}, "moved": {State: model.Ended, Said: "tools"}, "gone": {State: model.Ended},
		"secret": {State: model.Unchecked, Said: "does not pass on"}, "outside": {State: model.Unchecked, Said: "outside the sandbox"},
	} {
		if got := runs["kit_"+name]; got.State != want.State || !strings.HasSuffix(got.Said, want.Said) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if got := runs["kit_words"]; got.Said != "kit/a kit/bed ${HOME} kit" {
		t.Errorf("the plugin's folders gave %+v", got)
	}
}

func TestASilentServerIsLeftAfterAWhile(t *testing.T) {
	const patience = 300 * time.Millisecond
	runs := start(t, testenv.Dir(t, nil), "work/.agents/mcp_config.json", patience, object{"mute": object{"command": "sleep", "args": []string{"600"}}})
	if got := runs["mute"]; got.State != model.Silent || got.Waited != patience {
		t.Errorf("got %+v", got)
	}
}

func TestAGlobalServerSeesItsOwnProject(t *testing.T) {
	top := testenv.Dir(t, map[string]string{"home/notes/dist/run.sh": `cat "${0%/*}/../words" >&2; exit 1`, "home/notes/words": "no such table"})
	runs := start(t, top, "home/.gemini/config/mcp_config.json", time.Minute, object{
		"notes":    object{"command": "sh", "args": []string{filepath.Join(top, "home", "notes", "dist", "run.sh")}},
		"relative": object{"command": "sh", "args": []string{"run.sh"}},
	})
	if got := runs["notes"]; got.State != model.Ended || got.Said != "no such table" {
		t.Errorf("got %+v", got)
	}
	if got := runs["relative"]; got.State != model.Unchecked {
		t.Errorf("a relative script gave %+v", got)
	}
}
