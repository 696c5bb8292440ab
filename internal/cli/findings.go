package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
)

// reportFlags are those of check and doctor, which report findings alike.
type reportFlags struct {
	baselineFlags
	format, failOn string
}

func (f *reportFlags) registerReport(cmd *cobra.Command) {
	formatFlag(cmd, &f.format, "json", "sarif", "github")
	choiceFlag(cmd, false, &f.failOn, "fail-on", "least severe finding that makes the exit status 1 (default error)", "", "error", "warning", "note")
	f.registerBaselines(cmd)
}

// status returns how a run ends. isBlocked says that a part of it found no sandbox.
func (f *reportFlags) status(results []*session.Result, isBlocked bool) error {
	failOn := lint.SeverityNamed(f.failOn)
	for _, r := range results {
		for i := range r.Findings {
			if r.Findings[i].Severity >= cmp.Or(failOn, r.Config.FailOn) {
				return exitFindings
			}
		}
	}
	if isBlocked {
		return exitBlocked
	}
	return nil
}

// pathsStart returns the folder that a format's paths start at. GitHub can place only a path from a repository's root.
func (a *app) pathsStart(format string, results []*session.Result) string {
	if format != "sarif" && format != "github" || len(results) == 0 {
		return a.dir
	}
	first := results[0].File
	for dir := a.dir; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) { // a submodule's files go by the repository that we are in
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && slices.ContainsFunc(results, func(r *session.Result) bool { return disk.Contains(dir, r.File.Path) }) {
			return dir
		}
	}
	if slices.ContainsFunc(results, func(r *session.Result) bool { return !disk.Contains(first.Repo, r.File.Path) }) {
		return a.dir
	}
	return first.Repo
}

// write prints a report. The lines say what running hooks did: they close text output, and go to standard error beside any other.
func (a *app) write(out io.Writer, format string, r *report.Report, lines []string) error {
	var err error
	if r.Statistics != nil && format != "json" {
		lines = append(r.StatisticsLines(), lines...)
	}
	switch format {
	case "json":
		out, err = a.stderr, output.JSON(out, r)
	case "sarif":
		out, err = a.stderr, report.SARIF(out, r)
	case "github":
		raw := out // annotations are workflow commands on purpose
		if inert, ok := out.(*output.Inert); ok {
			raw = inert.Out
		}
		lines, err = append(lines, r.Closing()), report.GitHub(raw, r)
	default:
		if lines = append(lines, r.Closing()); r.Statistics == nil {
			err = report.Text(out, r, a.palette())
		}
	}
	for _, line := range lines {
		if _, printErr := fmt.Fprintln(out, line); err == nil {
			err = printErr
		}
	}
	return err
}
