package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/mcp"
	"github.com/aglint/aglint/internal/run/sandbox"
)

// Sandbox says which sandbox this machine offers, and how to get a better one.
func (d *Doctor) Sandbox(ctx context.Context) []Row {
	offered, err := sandbox.Offer(ctx, d.start)
	if err != nil {
		return []Row{{"Sandbox", "could not be started: " + err.Error()}}
	} else if offered.Advice == "" {
		return []Row{{"Sandbox", offered.Description}}
	}
	return []Row{{"Sandbox", offered.Description}, {Text: offered.Advice}}
}

// StartServers starts the local MCP servers, for Examine to report on. started is false if there is no sandbox.
func (d *Doctor) StartServers(ctx context.Context, results []*session.Result, options mcp.Options) (row Row, started bool, err error) {
	options.Start = d.start
	d.machine.Servers, err = mcp.StartAll(ctx, results, options)
	if _, isUnavailable := errors.AsType[*sandbox.UnavailableError](err); isUnavailable {
		return Row{"Servers", "not started, since there is no sandbox; --no-sandbox starts them without one"}, false, nil
	}
	counts := map[string]int{}
	var parts []string
	for _, run := range d.machine.Servers {
		switch {
		case run.State == model.Answered:
			parts = append(parts, text.Quote(run.Name)+" answered with "+text.Count(len(run.Tools), "tool"))
		case run.Server.URL != nil:
			counts["remote, so not contacted"]++
		case run.State == model.Unchecked:
			counts["not checked"]++
		case run.State == model.NotStarted:
			counts["not started"]++
		default:
			counts["failed"]++
		}
	}
	for _, label := range []string{"failed", "not started", "not checked", "remote, so not contacted"} {
		if counts[label] > 0 {
			parts = append(parts, text.Number(counts[label])+" "+label)
		}
	}
	if len(parts) == 0 {
		parts = []string{"none loads here"}
	}
	return Row{"Servers", strings.Join(parts, "; ")}, true, err
}

// ServersHint says that there are local servers which were not started, if there are.
func ServersHint(results []*session.Result) []Row {
	for _, r := range results {
		if r.File.Servers() != nil && r.Loaded.Active() && slices.ContainsFunc(r.File.Servers().List, func(s *model.Server) bool { return len(s.Words) > 0 && !s.Disabled }) {
			return []Row{{"Servers", "not started; add --start-servers to try them in the sandbox"}}
		}
	}
	return nil
}
