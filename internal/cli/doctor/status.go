package doctor

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/mcp"
	"github.com/aglint/aglint/internal/run/sandbox"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Status says what is installed and what loads. target is the version that the files were checked for.
func (d *Doctor) Status(results []*session.Result, target antigravity.Version) []Row {
	rows := []Row{{"Antigravity", d.describeSurfaces(target)}}
	if d.trust != "" {
		rows = append(rows, Row{"Folder", d.trust})
	}
	rows = append(rows, Row{"Loading", describeLoading(results)})
	if root := d.rootAbove(); root != "" {
		rows = append(rows, Row{Text: d.paths.Show(root) + " is not read from here: outside a git repository, parent folders do not count"})
	}
	if backups := d.find(antigravity.CLISettings + ".corrupted.*"); len(backups) > 0 {
		rows = append(rows, Row{"Settings", "the CLI once reset them; the old ones are in " + d.paths.Show(slices.Max(backups))})
	}
	if len(d.logs) > 0 {
		rows = append(rows, Row{"Logs", d.describeLogs()})
	}
	if n := len(d.unread); n > 1 {
		rows = append(rows, Row{"Logs", d.unread[0] + "; nor could " + text.Number(n-1) + " more"})
	} else if n == 1 {
		rows = append(rows, Row{"Logs", d.unread[0]})
	}
	return rows
}

func (d *Doctor) describeSurfaces(target antigravity.Version) string {
	found := strings.Join(d.versions, ", ")
	switch {
	case found == "":
		found = "not installed here, or never started"
	case target == d.machine.Version && target > antigravity.Newest:
		return found + "; the CLI is newer than " + antigravity.Newest.String() + ", the last that aglint knows"
	case target == d.machine.Version:
		return found
	}
	return found + "; files were checked for CLI " + target.String()
}

func describeLoading(results []*session.Result) string {
	counts := map[loader.Status]int{}
	for _, r := range results {
		for _, item := range r.Loaded.Items {
			counts[item.Status]++
		}
	}
	return loader.Tally(counts) + "; aglint list --global shows each"
}

func (d *Doctor) describeLogs() string {
	read := "read " + text.Count(len(d.logs), "log")
	if !slices.ContainsFunc(d.logs, func(l *logFile) bool { return l.isOfStart || !l.namesWorkspaces }) {
		return read + ", none of a session in this folder"
	}
	return read + "; Antigravity does not log everything that it skips"
}

// rootAbove returns a customization folder above the start folder that would count in a git repository, or "".
func (d *Doctor) rootAbove() string {
	if folders := loader.Folders(d.files, d.start); d.files.Stat(filepath.Join(folders[len(folders)-1], ".git")).Exists() {
		return ""
	}
	for dir := filepath.Dir(d.start); dir != d.paths.Home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range antigravity.RootNames {
			if root := filepath.Join(dir, name); d.files.Stat(root).IsDir() {
				return root
			}
		}
	}
	return ""
}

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

// NeedsServers reports whether a rule can find something only after StartServers.
func NeedsServers(rule *lint.Rule) bool {
	return strings.HasPrefix(rule.Name, "machine-server-") || rule.Name == "machine-tool-missing"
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
