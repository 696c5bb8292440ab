package hook

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/internal/spec/reply"
)

var hookReplyLiteral = hookRule("hook-reply-literal", "command prints a fixed reply that breaks the event's contract", lint.Error, func(p *lint.Pass) {
	if !p.Target.OnUnix() { // cmd.exe's echo keeps its quotes
		return
	}
	for _, h := range p.Hooks().All() {
		if h.Shell.Prints != nil {
			checkFixedReply(p, h, h.Shell.Prints, "the command ", lint.Error)
		} else if h.Shell.OnFailure != nil && h.Event == antigravity.PreToolUse { // elsewhere it does no more harm than the failure
			checkFixedReply(p, h, h.Shell.OnFailure, "the fallback ", lint.Warning)
		}
	}
})

func checkFixedReply(p *lint.Pass, h *model.Handler, out *model.Output, subject string, ceiling lint.Severity) {
	faults := reply.Decode(out.Text, h.Event, p.Target.Version).Faults
	if len(faults) == 0 {
		return
	}
	worst := slices.MaxFunc(faults, func(a, b reply.Fault) int { return int(a.Consequence.Level) - int(b.Consequence.Level) })
	reportInHook(p, h.Hook, lint.Finding{
		Severity: min(lint.SeverityOf(worst.Consequence.Level), ceiling), Span: h.Command.Sub(out.Span.Start, out.Span.End),
		Message: worst.Consequence.After(subject + worst.Fact), Help: worst.Help, Fixes: fixReply(h, out, worst),
	})
}

// fixReply puts Antigravity's word for another tool's decision, or a neutral one in an empty reply.
func fixReply(h *model.Handler, out *model.Output, fault reply.Fault) []lint.Fix {
	written := out.Span.In(h.Command.Text)
	switch {
	case fault.Kind == reply.UnknownDecision && fault.Key != "":
		if word := tree.ParseJSON(out.Text).Root.Get("decision").Str(); word != "" && strings.Count(written, word) == 1 {
			at := out.Span.Start + strings.Index(written, word)
			return lint.UnsafeFix("Change to "+text.Quote(fault.Key), h.Command.Replace(at, at+len(word), fault.Key))
		}
	case fault.Kind == reply.MissingDecision && slices.Contains([]string{"echo", "printf"}, strings.TrimRight(written, ` '"{}\n`)):
		return lint.UnsafeFix(`Answer "ask"`, h.Command.Replace(out.Span.Start, out.Span.End, `echo '{"decision":"ask"}'`))
	}
	return nil
}
