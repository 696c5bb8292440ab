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

// Loads reports whether Antigravity takes hooks from a file.
func Loads(file *model.File) bool {
	return file.Hooks() != nil && !file.Hooks().Discarded && file.Misplaced == nil
}

// HandlersOf returns the handlers that Antigravity would run from a file, in file order.
func HandlersOf(file *model.File) []Handler {
	if !Loads(file) {
		return nil
	}
	var handlers []Handler
	for _, h := range file.Hooks().Handlers {
		if h.Hook.Enabled {
			handlers = append(handlers, Handler{h, file})
		}
	}
	return handlers
}

// HookFiles returns the hooks files that a case at this place is about: those of its workspace, never global ones.
// One that waits to be installed counts if the place is in its plugin, or the workspace has no hooks of its own.
func HookFiles(results []*session.Result, from *model.FileInfo) []*model.File {
	var files []*model.File
	hasOwn := false
	for _, r := range results {
		if f := r.File; f.Kind == model.KindHooks && f.Workspace == from.Workspace && f.Scope != model.Global && f.Misplaced == nil {
			files, hasOwn = append(files, f), hasOwn || f.Scope == model.Workspace
		}
	}
	return slices.DeleteFunc(files, func(f *model.File) bool {
		if from.Plugin != "" && from.Scope == model.NotInstalled {
			return f.Plugin != from.Plugin
		}
		return f.Scope == model.NotInstalled && hasOwn || f.Plugin != from.Plugin && InDisabledPlugin(results, f)
	})
}

// InDisabledPlugin reports whether a file is in an installed plugin whose manifest turns it off.
// The user's own settings can turn it on again, but a workspace's checks must not depend on those.
func InDisabledPlugin(results []*session.Result, file *model.File) bool {
	return file.Plugin != "" && file.Scope == model.Workspace && slices.ContainsFunc(results, func(r *session.Result) bool {
		return r.File.Kind == model.KindPlugin && r.File.Plugin == file.Plugin && r.File.Tree().Get("disabled").True()
	})
}

// Fires reports whether the handler runs for this event and, if the event has one, this tool.
func (h Handler) Fires(event *antigravity.Event, tool string) bool {
	return h.Event == event && (!event.Grouped || h.Matches(tool))
}
