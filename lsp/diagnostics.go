package lsp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
)

const source = "aglint"

// shown is what the editor was last told of a file that has findings.
type shown struct {
	uri    uri.URI
	digest [sha256.Size]byte
}

// show publishes what updates changed.
func (s *server) show(updates ...session.Update) {
	for _, update := range updates {
		for _, path := range update.Removed { // first, since the same file may return under another path
			s.publish(path, false)
			s.remark(path)
			s.news.files, s.news.status = true, true
		}
		for _, r := range update.Checked {
			s.publish(r.File.Path, false)
			s.logCrashes(r)
			s.news.files = true
			s.news.status = s.news.status || r.File.Kind.Is(model.KindHooks|model.KindCases|model.KindScript)
			s.news.runs = s.news.runs || r.File.Kind == model.KindCases && s.hooks.needed != nil
			s.news.runs = s.news.runs || r.File.Kind == model.KindHooks && r.File.Plugin != "" // its plugin may have been turned on or off
			if r.File.Kind == model.KindHooks {
				s.remark(r.File.Path)
			}
		}
	}
	s.warnOfUnseenSettings()
	if w := s.disk.watcher.Load(); w != nil {
		s.logWatchError(w.Err())
	}
}

// publish sends a file's diagnostics if they changed. An edited file of ours always gets an answer to its new version.
func (s *server) publish(path string, edited bool) {
	r := s.session.Result(path)
	before, wasShown := s.shown[path]
	findings := s.findingsIn(path)
	if !wasShown && (r == nil || !edited && len(findings) == 0) {
		return
	}
	params := protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: []protocol.Diagnostic{}}
	if doc := s.documents[path]; doc != nil {
		params.Version = protocol.NewOptional(doc.version)
	} else if wasShown {
		params.URI = before.uri
	}
	if wasShown && before.uri != params.URI { // the editor spells it another way, and might show both
		s.conn.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: before.uri, Diagnostics: params.Diagnostics})
	}
	delete(s.shown, path)
	if len(findings) > 0 {
		params.Diagnostics = s.diagnostics(s.viewOf(r), s.worthShowing(path, findings))
	}
	encoded := encode(&params)
	now := shown{params.URI, sha256.Sum256(encoded)}
	if len(params.Diagnostics) > 0 {
		s.shown[path] = now
	}
	if edited || now != before {
		s.conn.notifyEncoded(protocol.MethodTextDocumentPublishDiagnostics, encoded)
	}
}

// worthShowing keeps the most severe findings of a file that has more than an editor can bear.
func (s *server) worthShowing(path string, findings []lint.Finding) []lint.Finding {
	const most = 10_000
	if len(findings) <= most {
		return findings
	}
	message := fmt.Sprintf("Only %s findings in %s are shown; aglint lists them all", text.Number(most), text.Printable(path))
	if s.isNews("too many findings", message) {
		s.tell(protocol.MessageTypeInfo, message)
	}
	var kept []lint.Finding
	for severity := lint.Error; severity >= lint.Note; severity-- {
		for i := 0; i < len(findings) && len(kept) < most; i++ {
			if findings[i].Severity == severity {
				kept = append(kept, findings[i])
			}
		}
	}
	lint.Sort(kept)
	return kept
}

// forgetShown makes the next publish send a file's diagnostics even if they are the same.
func (s *server) forgetShown(path string) {
	if before, ok := s.shown[path]; ok {
		s.shown[path] = shown{uri: before.uri}
	}
}

func (s *server) diagnostics(v view, findings []lint.Finding) []protocol.Diagnostic {
	mappers := map[string]mapper{v.File.Path: v.mapper}
	diagnostics := make([]protocol.Diagnostic, len(findings))
	for i := range findings {
		f := &findings[i]
		diagnostics[i] = protocol.Diagnostic{
			Range:    v.rangeOf(f.Span),
			Severity: severityOf(f.Severity),
			Code:     protocol.String(f.Rule),
			Source:   protocol.NewOptional(source),
			Message:  protocol.String(s.message(v, f)),
		}
		if s.client.linksRules && s.client.fetchesPages {
			diagnostics[i].CodeDescription.Href = pageURI(rulePage(f.Rule))
		}
		if s.client.related {
			diagnostics[i].RelatedInformation = s.related(f.Related, mappers)
		}
	}
	return diagnostics
}

func severityOf(severity lint.Severity) protocol.DiagnosticSeverity {
	switch severity {
	case lint.Error:
		return protocol.DiagnosticSeverityError
	case lint.Warning:
		return protocol.DiagnosticSeverityWarning
	}
	return protocol.DiagnosticSeverityInformation
}

// message is plain text. Its first line is the command line's message.
func (s *server) message(v view, f *lint.Finding) string {
	lines := []string{f.Message}
	help, command, reproduces := strings.Cut(f.Help, "\nreproduce: ")
	if help != "" {
		lines = append(lines, "help: "+help)
	}
	if reproduces {
		lines = append(lines, "reproduce: "+command)
	}
	if slices.ContainsFunc(f.Fixes, func(fix lint.Fix) bool { return !v.canApply(fix) }) {
		lines = append(lines, `help: the editor hides the byte order mark; save the file as "UTF-8" without one`)
	}
	lines = append(lines, f.Details...)
	if !s.client.related {
		for _, other := range f.Related {
			lines = append(lines, fmt.Sprintf("see %s:%d: %s", disk.Display(v.File.Workspace, other.Path), other.From.Line+1, other.Message))
		}
	}
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func (s *server) related(places []lint.Related, mappers map[string]mapper) []protocol.DiagnosticRelatedInformation {
	var all []protocol.DiagnosticRelatedInformation
	for _, other := range places {
		m, known := mappers[other.Path]
		if !known {
			content, _ := s.session.FS().Read(other.Path) // what cannot be read is pointed at as a whole
			m = s.mapper(other.Path, strings.TrimPrefix(content, text.BOM))
			mappers[other.Path] = m
		}
		at := protocol.Location{URI: s.uriOf(other.Path), Range: m.rangeOf(other.Span)}
		all = append(all, protocol.DiagnosticRelatedInformation{Location: at, Message: text.Printable(other.Message)})
	}
	return all
}

func (s *server) logCrashes(r *session.Result) {
	if message := errorText(errors.Join(r.Crashes...)); s.isNews("crash in "+r.File.Path, message) {
		s.log(protocol.MessageTypeError, message)
	}
}

// warnOfUnseenSettings speaks for a bad settings file above the workspace folders, which has no diagnostics.
func (s *server) warnOfUnseenSettings() {
	for _, f := range s.session.Config() {
		if s.session.Result(f.Path) != nil {
			continue
		}
		if message := errorText(f.Err(f.Path)); s.isNews(f.Path, message) {
			s.tell(protocol.MessageTypeWarning, "aglint goes on without these settings: "+message)
		}
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
