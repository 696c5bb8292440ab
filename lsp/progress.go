package lsp

import (
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/aglint/aglint/internal/run/scheduler"
)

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
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(notice(to.Line)), Percentage: new(uint32(100 * to.Done / to.Total))})
}

func (p *progress) end(message string) {
	p.ending = &protocol.WorkDoneProgressEnd{Kind: "end", Message: new(notice(message))}
	p.send(p.ending)
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	for _, r := range s.hooks.underWay {
		if params.Token == r.progress.token {
			r.cancel()
		}
	}
}
