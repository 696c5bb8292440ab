package script

import (
	"cmp"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

func checkSyntax(t *traced) {
	for _, unread := range t.Unread {
		if unread.Reason != model.BadSyntax || t.pass.Conflict.Len() > 0 {
			continue
		}
		f := lint.Finding{
			Message: "the script has a syntax error: " + causeOf(unread), Help: "nothing else in the script is checked until this is fixed",
			Probed: t.probedAs("contract-crash", ""),
		}
		if t.Event == antigravity.PreToolUse {
			f.Help = "a PreToolUse hook that fails blocks the tool call; " + f.Help
		}
		t.report(unread.Site, "", f)
	}
}

func causeOf(unread model.UnreadScript) string {
	return text.Printable(text.Shorten(unread.Cause, 120))
}

var scriptUnread = &lint.Rule{
	Name: "script-unread", Summary: "a hook's script could not be read", Severity: lint.Note, Kinds: model.KindScript | model.KindHooks,
	Run: func(p *lint.Pass) {
		reportNotText(p)
		if p.Kind == model.KindHooks {
			reportMissingPython(p)
			return
		}
		for _, trace := range p.Traces() {
			if message, details := whyUnread(trace, p.Path); message != "" && p.Conflict.Len() == 0 {
				p.Report(lint.Finding{Message: message, Details: details, Help: "aglint --run-hooks still checks what the script does when it runs"})
				return
			}
		}
	},
}

func whyUnread(trace *model.Trace, path string) (message string, details []string) {
	for _, unread := range trace.Unread {
		if unread.File == path && unread.Reason == model.BeyondReader {
			return "the script could not be read, so nothing in it was checked", []string{"cause: " + causeOf(unread)}
		}
	}
	if trace.TooLong && slices.Index(trace.Files, path) == 0 {
		return "the script is too much to follow, so only part of it was checked", nil
	}
	return "", nil
}

// reportNotText speaks where such a script is started.
func reportNotText(p *lint.Pass) {
	reported := map[model.Site]bool{}
	for _, trace := range p.Traces() {
		for _, unread := range trace.Unread {
			if unread.Reason == model.NotText && unread.Path == p.Path && !reported[unread.Site] {
				reported[unread.Site] = true
				p.Report(lint.Finding{
					Span: unread.Span, Message: text.Quote(unread.Cause) + " holds zero bytes, as UTF-16 does, so it was not checked", Help: "save it as UTF-8",
				})
			}
		}
	}
}

func reportMissingPython(p *lint.Pass) {
	var first *model.Trace
	unread := map[model.UnreadScript]bool{}
	for _, trace := range p.Traces() {
		for _, one := range trace.Unread {
			if one.Reason == model.NoPython {
				if first = cmp.Or(first, trace); one.File != "" {
					one.Site = model.Site{}
				}
				unread[one] = true
			}
		}
	}
	if first != nil {
		p.Report(lint.Finding{
			Span: first.Command.Span, Message: "Python 3 was not found, so " + text.Count(len(unread), "Python script") + " of these hooks went unread",
			Help: "put python3 on PATH: aglint uses it to parse the scripts, and never to run them",
		})
	}
}
