package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/run/scheduler"
)

const (
	clearScreen  = "\x1b[H\x1b[2J"
	watchingLine = "Watching for changes. Ctrl-C stops."
)

// watchScreen prints one round for each save: all present findings, then those that running hooks adds.
// It ignores failed writes: a closed pipe ends the process anyway.
type watchScreen struct {
	*app
	session    session.Session
	scope      scope
	shown      map[string]bool // the findings of this round
	progressed []string
}

// begin starts a round. With a bad .aglint.yaml it says so instead, and returns false.
func (s *watchScreen) begin(changed []string) bool {
	switch {
	case s.shown == nil:
	case isScreen(s.stdout):
		fmt.Fprint(s.stdout, clearScreen)
	default:
		fmt.Fprintln(s.stdout)
	}
	if s.shown != nil {
		fmt.Fprintf(s.stdout, "%s %s\n\n", s.palette().Dim(time.Now().Format(time.TimeOnly)), s.describe(changed))
	}
	s.shown, s.progressed = map[string]bool{}, nil
	if err := session.ConfigError(s.session, s.dir); err != nil {
		s.printError(err)
		s.note(watchingLine)
		return false
	}
	s.findings(s.session.Results(), false)
	return true
}

func (s *watchScreen) describe(changed []string) string {
	const mostNamed = 3
	var names []string
	for _, path := range changed[:min(len(changed), mostNamed)] {
		names = append(names, text.Printable(disk.Display(s.dir, path)))
	}
	if more := len(changed) - len(names); more > 0 {
		names = append(names, text.Number(more)+" more")
	} else if len(names) == 0 {
		names = []string{"Many files"}
	}
	return text.List(names, "and") + " changed"
}

// findings prints those that this round has not shown yet. One that a probe may show too waits for the round's end.
func (s *watchScreen) findings(results []*session.Result, isEnd bool) {
	var fresh []*session.Result
	for _, r := range session.MergeSeenTwice(results) {
		rest := *r
		rest.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f lint.Finding) bool {
			return f.Probed != nil && !isEnd || !s.isNew(findingKey(r, &f))
		})
		fresh = append(fresh, &rest)
	}
	_ = report.Text(s.stdout, report.New(s.dir, fresh), s.palette())
}

func (s *watchScreen) isNew(key string) bool {
	isNew := !s.shown[key]
	s.shown[key] = true
	return isNew
}

func findingKey(r *session.Result, f *lint.Finding) string {
	return fmt.Sprintln(r.File.Path, f.Span, f.Rule, f.Severity, f.Message)
}

func (s *watchScreen) progress(p scheduler.Progress) {
	if p.Line != "" {
		line := text.Printable(p.Line)
		s.progressed = append(s.progressed, line)
		fmt.Fprintln(s.stdout, s.palette().Dim(fmt.Sprintf("[%d/%d]", p.Done, p.Total)), line)
	}
}

// hookReport prints the lines that progress has not already given.
func (s *watchScreen) hookReport(r *scheduler.Report) {
	for _, line := range r.Lines(s.dir) {
		if !slices.ContainsFunc(s.progressed, func(said string) bool { return strings.HasSuffix(line, said) }) {
			fmt.Fprintln(s.stdout, line)
		}
	}
}

func (s *watchScreen) note(line string) { fmt.Fprintln(s.stdout, s.palette().Dim(line)) }

func (s *watchScreen) conclude() {
	results := s.session.Results()
	s.findings(results, true)
	if err := session.CrashError(results); err != nil {
		s.printError(err)
	}
	r := report.New(s.dir, session.MergeSeenTwice(results))
	r.Summary.Stale = s.scope.stale(results, nil)
	fmt.Fprintln(s.stdout, r.Closing())
	s.note(watchingLine)
}
