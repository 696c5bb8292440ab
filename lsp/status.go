package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/run/scheduler"
	"github.com/aglint/aglint/rules"
)

const statusMethod = "aglint/status"

// status says whether hooks were checked.
type status struct {
	State   string `json:"state"`
	Message string `json:"message"`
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

func (s *server) report(state, message string) {
	if now := (status{state, message}); s.client.wantsStatus && now != s.hooks.status {
		s.hooks.status = now
		s.conn.notify(statusMethod, now)
	}
}

// reportAtRest gives the status when no run has just ended.
func (s *server) reportAtRest() {
	if !s.client.wantsStatus || len(s.hooks.underWay) > 0 {
		return
	}
	if s.hooks.mode == runNever {
		s.report(stateOff, `Hooks are not checked, because runHooks is "never".`)
		return
	}
	if now := statusOf(s.hooks.hookScheduler.Overview()); now.State == stateFailed {
		s.report(now.State, now.Message)
		return
	}
	for _, root := range s.runnableRoots() {
		if !s.mayRun(root) {
			s.report(stateUntrusted, untrustedMessage(root))
			return
		}
	}
	s.report(stateIdle, "Hooks are checked when one of their files is saved.")
}

func (s *server) outcome(report *scheduler.Report, err error) status {
	switch {
	case err != nil:
		return status{stateFailed, "Hooks could not be checked: " + err.Error()}
	case report.NotRun != nil:
		return status{stateNoSandbox, "Hooks were not run: " + report.NotRun.Error()}
	}
	result := statusOf(s.hooks.hookScheduler.Overview())
	if n := s.runNotes(); n > 0 {
		result.Message += " See " + text.Count(n, "note") + "."
	}
	if len(report.Skipped) > 0 {
		const mostNamed = 300
		result.Message += " Skipped for lack of time: " + text.Shorten(strings.Join(report.Skipped, ", "), mostNamed) + "."
	}
	return result
}

// statusOf names the first cause, since a count alone leads nowhere.
func statusOf(o scheduler.Overview) status {
	result := status{stateIncomplete, o.String() + "."}
	if len(o.Failed) > 0 {
		result.State = stateFailed
	} else if o.Checked() {
		result.State = stateChecked
	}
	if problems := slices.Concat(o.Failed, o.Unchecked); len(problems) > 0 {
		result.Message += " First, " + problems[0].Name + ": " + problems[0].Cause + "."
	}
	return result
}

// runNotes counts the notes that running hooks gave.
func (s *server) runNotes() (n int) {
	for _, r := range s.session.Results() {
		for i := range r.Findings {
			if f := &r.Findings[i]; f.Severity == lint.Note && isObserved(f) {
				n++
			}
		}
	}
	return n
}

func isObserved(f *lint.Finding) bool {
	return slices.ContainsFunc(rules.All(), func(r *lint.Rule) bool { return r.Stage == lint.OnRunResults && r.Name == f.Rule })
}

// progress is one run's progress bar. Nothing may be sent until the editor has accepted its token.
type progress struct {
	conn     *conn
	token    protocol.String
	accepted bool
	ending   *protocol.WorkDoneProgressEnd
}

func (s *server) beginProgress(token string) *progress {
	p := &progress{conn: s.conn, token: protocol.String(token)}
	if !s.client.showsProgress {
		return p
	}
	s.conn.call(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: p.token}, func(r *jsonrpc2.Response) {
		p.accepted = r.Err() == nil
		p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Checking hooks", Cancellable: new(true), Percentage: new(uint32(0))})
		if p.ending != nil {
			p.send(p.ending)
		}
	})
	return p
}

func (p *progress) send(value any) {
	if p.accepted {
		p.conn.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: encode(value)})
	}
}

func (p *progress) advance(to scheduler.Progress) {
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &to.Line, Percentage: new(uint32(100 * to.Done / to.Total))})
}

func (p *progress) end(message string) {
	p.ending = &protocol.WorkDoneProgressEnd{Kind: "end", Message: &message}
	p.send(p.ending)
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	for _, r := range s.hooks.underWay {
		if params.Token == r.progress.token {
			r.cancel()
		}
	}
}
