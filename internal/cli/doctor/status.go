package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/engine/loader"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// Row is a line of the summary that follows the findings. One without a label goes on from the one before.
type Row struct{ Label, Text string }

func (r Row) String() string {
	if r.Label != "" {
		r.Label += ":"
	}
	return fmt.Sprintf("%-13s%s", r.Label, text.Printable(r.Text))
}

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
	if backups := matching(d.locate(antigravity.CLISettings + ".corrupted.*")); len(backups) > 0 {
		rows = append(rows, Row{"Settings", "the CLI once reset them; the old ones are in " + d.paths.Show(slices.Max(backups))})
	}
	if len(d.logs) > 0 {
		rows = append(rows, Row{"Logs", d.describeLogs()})
	}
	for _, cause := range d.unread {
		rows = append(rows, Row{"Logs", cause})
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
