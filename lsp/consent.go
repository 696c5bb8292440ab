package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/run/sandbox"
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
	s.refreshLenses()
	s.reportAtRest()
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

// ask puts the question once for saves, and again only when the user asks for a run. The answer may never come.
func (s *server) ask(w *workspace, j job) {
	if s.hooks.mode == runNever {
		return
	}
	s.report(stateUntrusted, untrustedMessage(w.root))
	switch {
	case w.awaiting != nil:
		w.awaiting = &job{cause: saved} // all checks, rather than a list of what was missed
		return
	case j.cause == changedOutside, j.cause == saved && w.asked:
		return
	}
	w.asked, w.awaiting = true, &j
	question := &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: "Do you trust " + text.Printable(w.root) + "? aglint would check its Antigravity hooks on each save, by running them in a sandbox.",
		Actions: []protocol.MessageActionItem{{Title: yes}, {Title: no}},
	}
	s.conn.call(protocol.MethodWindowShowMessageRequest, question, func(response *jsonrpc2.Response) {
		j := *w.awaiting
		w.awaiting = nil
		var choice protocol.MessageActionItem
		if protocol.Unmarshal(response.Result(), &choice) == nil && choice.Title == yes && s.phase == serving {
			s.grant(w)
			s.submit(w.root, j)
		}
	})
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
	return "Hooks are not checked, because " + text.Printable(root) + " is not trusted. Run the checks to be asked, or run aglint trust there."
}
