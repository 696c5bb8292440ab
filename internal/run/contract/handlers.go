// Package contract runs hooks in the sandbox as Antigravity runs them: on complete payloads, one handler
// or a whole chain, and under the probes that need no test from the user.
package contract

import (
	"slices"

	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Handler is a handler with the file that it is in.
type Handler struct {
	*model.Handler
	File *model.File
}

// HandlersOf returns the handlers that Antigravity may run from a file, in file order.
func HandlersOf(r *session.Result) (handlers []Handler) {
	for _, h := range r.Handlers() {
		handlers = append(handlers, Handler{h, r.File})
	}
	return handlers
}

// HookFiles returns the hooks files that a case at this place is about: those of its workspace, never global ones.
// One that waits to be installed counts if the place is in its plugin, or the workspace has no hooks of its own.
// One that the user turned off counts only from inside its own plugin.
func HookFiles(results []*session.Result, from *model.FileInfo) []*session.Result {
	var files []*session.Result
	hasOwn := false
	for _, r := range results {
		if f := r.File; f.Kind == model.KindHooks && f.Workspace == from.Workspace && f.Scope != model.Global && f.Misplaced == nil {
			files, hasOwn = append(files, r), hasOwn || f.Scope == model.Workspace
		}
	}
	return slices.DeleteFunc(files, func(r *session.Result) bool {
		if from.Plugin != "" && from.Scope == model.NotInstalled {
			return r.File.Plugin != from.Plugin
		}
		return r.File.Scope == model.NotInstalled && hasOwn || r.File.Plugin != from.Plugin && r.Loaded.Chosen
	})
}

// Fires reports whether the handler runs for this event and, if the event has one, this tool.
func (h Handler) Fires(event *antigravity.Event, tool string) bool {
	return h.Event == event && (!event.Grouped || h.Matches(tool))
}
