package model

import (
	"time"

	"github.com/aglint/aglint/internal/host"
	"github.com/aglint/aglint/internal/tree"
)

// Hooks is a hooks.json.
type Hooks struct {
	Named     []*Hook
	Handlers  []*Handler // every handler with a command under a real event, in file order, disabled ones too
	Discarded bool       // a mistake makes the target version load nothing from the file
}

// Hooks returns the file's hooks, or nil for another kind.
func (f *File) Hooks() *Hooks {
	hooks, _ := f.Content.(*Hooks)
	return hooks
}

// Hook is one top-level entry.
type Hook struct {
	Name    string
	Node    *tree.Node
	Enabled bool
}

// Handler is one command that an event runs.
type Handler struct {
	Hook    *Hook
	Event   *host.Event
	Matcher *Matcher // nil when it runs for every tool, or the event has no tools
	Node    *tree.Node
	Command *tree.Node // the string
	Timeout time.Duration
	Scripts []*Reference // the files that the command runs
}

// Matcher is the pattern of a group.
type Matcher struct {
	Node    *tree.Node
	Matches func(tool string) bool
}

// Matches reports whether the handler runs for a call to this tool.
func (h *Handler) Matches(tool string) bool { return h.Matcher == nil || h.Matcher.Matches(tool) }
