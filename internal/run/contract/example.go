package contract

import (
	"cmp"

	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// ExamplePayload returns what a probe would send for an event and a tool, with invented folders. It runs nothing.
func ExamplePayload(event *antigravity.Event, tool string) any {
	folders := sandbox.Paths{Workspace: "/home/you/shop", Artifacts: "/home/you/.gemini/antigravity-cli/brain/ID"}
	view := View{Session: &sandbox.Session{Paths: folders}}
	return view.expandValue(view.payload(Input{Event: event, Version: antigravity.Newest, Call: Call{Tool: cmp.Or(tool, "run_command")}}))
}
