package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/run/scheduler"
	"github.com/aglint/aglint/internal/run/trust"
)

// The one setting, and its values.
const (
	runHooksSetting = "runHooks"
	askFirst        = "ask"
	runAlways       = "always"
	runNever        = "never"
)

// configure takes {"runHooks": ...}, or that under "aglint", and returns the keys beside it.
func (s *server) configure(raw protocol.LSPAny) (unknown []string) {
	var settings map[string]any
	_ = protocol.Unmarshal(raw, &settings) // editors send null, [] or nothing for no settings
	if section, ok := settings[source].(map[string]any); ok {
		settings = section
	}
	switch mode := settings[runHooksSetting]; mode {
	case nil:
	case askFirst, runAlways, runNever:
		s.hooks.mode = mode.(string)
	default:
		s.hooks.mode = runNever
		s.tell(protocol.MessageTypeWarning, fmt.Sprintf("aglint runs no hooks: %s is %s, and must be %s", runHooksSetting,
			text.Quote(fmt.Sprint(mode)), text.QuoteList([]string{askFirst, runAlways, runNever}, "or")))
	}
	delete(settings, runHooksSetting)
	return slices.Sorted(maps.Keys(settings))
}

// didChangeConfiguration skips unknown keys, since some editors send the settings of all their servers.
func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	before := s.hooks.mode
	if s.configure(params.Settings); s.hooks.mode == before {
		return
	}
	if s.hooks.mode != runAlways {
		s.cancelRuns()
	}
	s.news.runs = true
}

// mayRun reads the trust record each time, so that aglint trust takes effect at once.
func (s *server) mayRun(root string) bool {
	if s.hooks.mode != askFirst {
		return s.hooks.mode == runAlways
	}
	_, trusted, err := trust.Lookup(root)
	if s.isNews("trust in "+root, errorText(err)) {
		s.log(protocol.MessageTypeWarning, err.Error())
	}
	return trusted || s.workspace(root).trustedUnsaved
}

// mayGoWithoutSandbox needs the user's own record, whatever the setting, and a system that has no sandbox.
func mayGoWithoutSandbox(ctx context.Context, root string) bool {
	record, trusted, _ := trust.Lookup(root)
	return trusted && record.NoSandbox && !sandbox.Available(ctx, root)
}

const yes, no = "Yes, trust and run", "Not now"

// askFor asks once for saves, and each time that the user asks for a run.
func (s *server) askFor(w *workspace, j job) {
	s.news.status = true
	switch {
	case s.hooks.mode == runNever, j.cause == changedOutside:
	case j.cause == saved && w.asked:
		w.missed = true
	default:
		s.ask(w, func(granted bool) {
			if granted && w.missed {
				j.scope, w.missed = scheduler.Options{}, false // all checks, rather than a list of what was missed
			}
			if granted {
				s.submit(w.root, j)
			}
		})
	}
}

// ask puts the question even if an earlier one is open: editors hide it after a while, and the answer may never come.
func (s *server) ask(w *workspace, then func(granted bool)) {
	w.asked = true
	question := &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: notice("Do you trust " + w.root + "? aglint would check its Antigravity hooks on each save, by running them in a sandbox."),
		Actions: []protocol.MessageActionItem{{Title: yes}, {Title: no}},
	}
	s.conn.call(protocol.MethodWindowShowMessageRequest, question, func(response *jsonrpc2.Response) {
		var choice protocol.MessageActionItem
		granted := protocol.Unmarshal(response.Result(), &choice) == nil && choice.Title == yes && s.phase == serving && s.hooks.mode != runNever
		if granted {
			s.grant(w)
		}
		s.news.status = true
		then(granted)
	})
}

var errNever = refusal(`aglint runs no hooks, because runHooks is "never"`)

// whenTrusted answers a request with work that runs programs of a workspace, once the user allows that. The work has a goroutine
// of its own, and returns what is left to do on the server's. It ends with the request, and when runHooks changes.
func (s *server) whenTrusted(root string, work func(ctx context.Context, noSandbox bool) (finish func() any, err error)) later {
	return func(ctx context.Context, reply func(any, error)) {
		start := func() {
			if s.hooks.needed == nil {
				s.hooks.needed = map[string]bool{}
			}
			ctx, cancel := context.WithCancel(ctx)
			r := &run{root: root, cancel: cancel}
			s.hooks.requests = append(s.hooks.requests, r)
			s.hooks.all.Go(func() {
				var finish func() any
				err := guarded(func() (err error) {
					finish, err = work(ctx, mayGoWithoutSandbox(ctx, root))
					return err
				})
				s.post(func() {
					s.hooks.requests = slices.DeleteFunc(s.hooks.requests, func(other *run) bool { return other == r })
					switch {
					case ctx.Err() != nil:
						reply(nil, errCancelled)
					case err != nil:
						reply(nil, refusal("%v", err))
					default:
						reply(finish(), nil)
					}
				})
			})
		}
		switch {
		case s.mayRun(root):
			start()
		case s.hooks.mode == runNever:
			reply(nil, errNever)
		default:
			s.ask(s.workspace(root), func(granted bool) {
				if granted {
					start()
				} else {
					reply(nil, refusal("nothing was run, because %s is not trusted", root))
				}
			})
		}
	}
}

// askTrust is for a client that is about to start aglint itself. It gives the workspace root, once hooks may run there.
func (s *server) askTrust(params *commandParams) (any, error) {
	var place uri.URI
	if err := readOptional(params, 0, &place); err != nil {
		return nil, err
	}
	root, err := s.rootFor(place)
	return s.whenTrusted(root, func(context.Context, bool) (func() any, error) {
		return func() any { return s.uriOf(root) }, nil
	}), err
}

// revokeTrust covers every workspace root that is open.
func (s *server) revokeTrust(*commandParams) error {
	roots := s.runnableRoots()
	for _, f := range s.folders {
		roots = append(roots, f.path)
	}
	s.cancelRuns()
	s.news.status = true
	var revoked []string
	for _, root := range slices.Concat(roots, slices.Sorted(maps.Keys(s.hooks.workspaces))) {
		_, was, err := trust.Revoke(root)
		if err != nil {
			return refusal("%v", err)
		}
		if w := s.workspace(root); was || w.trustedUnsaved {
			w.trustedUnsaved, revoked = false, append(revoked, root)
		}
	}
	message := "aglint no longer trusts " + text.List(revoked, "and") + "."
	if len(revoked) == 0 {
		message = "aglint has not been told to trust any open folder."
	}
	if s.hooks.mode == runAlways {
		message += ` Hooks still run, because runHooks is "always".`
	}
	s.tell(protocol.MessageTypeInfo, message)
	return nil
}

func (s *server) grant(w *workspace) {
	if _, trusted, _ := trust.Lookup(w.root); trusted {
		return // aglint trust came first, and its record may say more
	}
	if _, err := trust.Grant(w.root, false); err != nil {
		w.trustedUnsaved = true
		s.tell(protocol.MessageTypeWarning, "aglint trusts this folder until the editor closes: "+text.Printable(err.Error()))
	}
}

func untrustedMessage(root string) string {
	return "Hooks are not checked, because " + text.Printable(root) + " is not trusted. Run the checks to be asked."
}
