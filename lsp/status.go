package lsp

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/scheduler"
)

// status says whether hooks were checked.
type status struct {
	State    string    `json:"state"`
	Message  string    `json:"message"`
	Label    string    `json:"label"`    // a few words, for a status bar; "" where there is no hook to speak of
	Problems []problem `json:"problems"` // those that failed come first
}

// problem is a handler, a case or a file that failed or was not checked.
type problem struct {
	Name     string            `json:"name"`
	Cause    string            `json:"cause"`
	Failed   bool              `json:"failed"`
	Location protocol.Location `json:"location"`
}

const (
	stateIdle       = "idle"
	stateRunning    = "running"
	stateChecked    = "checked"
	stateIncomplete = "incomplete"
	stateFailed     = "failed"
	stateUntrusted  = "untrusted"
	stateOff        = "off"
	stateNoSandbox  = "no-sandbox"
)

const notChecked = "Hooks not checked"

// news is what has changed since the editor was last told. It is told when no message is waiting, or before the next request.
type news struct {
	files  bool // the result of some file
	status bool // something that the status rests on
	runs   bool // the results of runs, which lenses show
}

func (s *server) announce() {
	n := s.news
	if s.news = (news{}); s.phase != serving {
		return
	}
	if n.runs && s.client.refreshesLenses {
		s.conn.call(protocol.MethodWorkspaceCodeLensRefresh, nil, nil)
	}
	if n.runs || n.status {
		s.report()
	}
	if (n.runs || n.files) && s.client.hasViews {
		s.conn.notify("aglint/changed", struct{}{})
	}
}

func (s *server) report() {
	if !s.client.wantsStatus {
		return
	}
	now := status{State: stateRunning, Message: "Checking hooks in a sandbox.", Label: "Checking hooks"}
	if len(s.hooks.underWay) == 0 {
		now = s.statusAtRest()
	}
	if !bytes.Equal(encode(now), encode(s.hooks.status)) {
		s.hooks.status = now
		s.conn.notify("aglint/status", now)
	}
}

func (s *server) statusAtRest() status {
	o := s.hooks.hookScheduler.Overview()
	roots := s.runnableRoots()
	if o.Checked() {
		o.Unchecked = s.unsavedProblems(roots)
	}
	now := s.statusOf(o)
	untrusted := slices.IndexFunc(roots, func(root string) bool { return !s.mayRun(root) })
	isWaiting := o.Handlers+o.Cases == 0 && !slices.ContainsFunc(o.Unchecked, func(p scheduler.Problem) bool { return !p.IsWaiting() })
	switch short := s.hooks.shortfall; {
	case s.hooks.mode == runNever:
		now.State, now.Label, now.Message = stateOff, "Hook checks off", `Hooks are not checked, because runHooks is "never".`
	case untrusted >= 0 && !slices.ContainsFunc(o.Failed, func(p scheduler.Problem) bool { return s.mayRun(p.File.Workspace) }):
		now.State, now.Message = stateUntrusted, untrustedMessage(roots[untrusted])
	case now.State == stateFailed:
	case short.State != "":
		now.State, now.Label, now.Message = short.State, cmp.Or(short.Label, now.Label), short.Message
	case isWaiting:
		now.State, now.Message = stateIdle, "Hooks are checked when one of their files is saved."
	}
	if o.Handlers+o.Cases+len(now.Problems) == 0 {
		now.Label = ""
	}
	return now
}

// unsavedProblems keeps a run of the text in a buffer from passing for one of the saved file.
func (s *server) unsavedProblems(roots []string) (problems []scheduler.Problem) {
	for _, root := range roots {
		for _, path := range s.unsavedIn(root) {
			file := &model.File{FileInfo: model.FileInfo{Path: path}}
			problems = append(problems, scheduler.Problem{File: file, Name: text.Printable(filepath.Base(path)), Cause: "it is not saved"})
		}
	}
	return problems
}

// statusOf names the first cause, since a count alone leads nowhere.
func (s *server) statusOf(o scheduler.Overview) status {
	const mostListed = 100
	now := status{State: stateIncomplete, Message: o.String() + ".", Problems: []problem{}}
	counted := o
	counted.OtherCases = 0
	if now.Label = counted.String(); len(o.Failed) > 0 {
		now.State = stateFailed
	} else if o.Checked() {
		now.State, now.Label = stateChecked, "Hooks checked"
	}
	if o.OtherCases > 0 {
		now.Label += ", " + text.Count(o.OtherCases, "other case") + " not run"
	}
	all := slices.Concat(o.Failed, o.Unchecked)
	for i, p := range all[:min(len(all), mostListed)] {
		now.Problems = append(now.Problems, problem{text.Printable(p.Name), text.Printable(p.Cause), i < len(o.Failed), s.causeOf(p)})
	}
	if len(all) > 0 {
		now.Message += " First, " + now.Problems[0].Name + ": " + now.Problems[0].Cause + "."
	}
	return now
}

// causeOf returns where to look: the line of a script that a handler's problem comes from, or else the problem's own place.
func (s *server) causeOf(p scheduler.Problem) protocol.Location {
	for _, trace := range p.File.Traces() {
		if !trace.Command.Span.Covers(p.Span) {
			continue
		}
		for _, script := range trace.Files {
			r := s.session.Result(script)
			if r == nil {
				continue
			}
			for _, f := range s.findingsIn(script) {
				isCause := func(m mark) bool { return m.finding.Message == p.Cause && m.isOnLineOf(f) }
				if f.Message == p.Cause || slices.ContainsFunc(s.marks[script], isCause) {
					return s.location(r.File, f.Span)
				}
			}
		}
	}
	return s.location(p.File, p.Span)
}

func (s *server) location(f *model.File, span text.Span) protocol.Location {
	return protocol.Location{URI: s.uriOf(f.Path), Range: s.mapper(f.Path, f.Text).rangeOf(span)}
}

// shortfallOf says why a run left something unchecked, or is zero.
func shortfallOf(report *scheduler.Report, err error) status {
	const mostNamed = 300
	switch {
	case err != nil:
		return status{State: stateFailed, Label: notChecked, Message: text.Printable("Hooks could not be checked: " + err.Error())}
	case report.NotRun != nil:
		return status{State: stateNoSandbox, Label: notChecked, Message: text.Printable("Hooks were not run: " + report.NotRun.Error())}
	case len(report.Skipped) > 0:
		return status{State: stateIncomplete, Message: "There was no time to check " + text.Shorten(strings.Join(report.Skipped, ", "), mostNamed) +
			". Run the checks to try without a time limit."}
	}
	return status{}
}
