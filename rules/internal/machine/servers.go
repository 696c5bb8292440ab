package machine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/engine/permission"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

// ownRuns returns the runs of the file's servers.
func ownRuns(p *lint.Pass) []*model.ServerRun {
	return slices.DeleteFunc(slices.Clone(p.Machine.Servers), func(run *model.ServerRun) bool {
		return p.Servers() == nil || !slices.Contains(p.Servers().List, run.Server)
	})
}

// quoteServer quotes what a server printed, which may repeat its secrets.
func quoteServer(p *lint.Pass, said string) string {
	return fmt.Sprintf("%q", text.Shorten(p.MaskedLike(said), 200))
}

var serverBroken = rule("machine-server-broken", "MCP server fails before it has listed its tools", lint.Error, model.KindMCP, func(p *lint.Pass) {
	for _, run := range ownRuns(p) {
		var f lint.Finding
		switch said := quoteServer(p, run.Said); {
		case run.State == model.Ended:
			f = lint.Finding{Message: run.Ending + " before it lists its tools", Help: "run its command in a terminal to see all that it prints"}
			if run.Said != "" {
				f.Message = run.Ending + ", after printing " + said
			}
		case run.State == model.StrayOutput:
			f = lint.Finding{Message: "prints " + said + " on standard output, which breaks the connection", Help: "standard output is for MCP messages alone; print the rest on standard error"}
		case run.State == model.Refused:
			f = lint.Finding{Message: "answers with an error (" + said + ")", Help: "it must accept initialize and tools/list"}
		case run.State == model.TimedOut:
			f = lint.Finding{Message: fmt.Sprintf("times out after %g s, before it lists its tools", run.Waited.Seconds()), Help: `"timeoutSeconds" limits its start too; raise it, or find out what the server waits for`}
		case run.State == model.Silent:
			f = lint.Finding{Severity: lint.Warning, Message: fmt.Sprintf("did not list its tools within aglint's timeout of %g s", run.Waited.Seconds()),
				Help: "Antigravity waits longer, and a run with -p waits with it; check that the server answers on standard output, and flushes it"}
		case run.FailsDiscover:
			f = lint.Finding{Severity: lint.Warning, Message: `works only without "server/discover", which Antigravity sends first`, Help: "answer an unknown method with the error -32601, and keep running"}
		default:
			continue
		}
		if run.Waited > 0 && run.Said != "" {
			f.Details = []string{"stderr: " + quoteServer(p, run.Said)}
		}
		f.Span, f.Message = run.Server.Words[0].Inner(), "the server "+text.Quote(run.Server.Node.Name())+" "+f.Message
		p.Report(f)
	}
})

var serverUnchecked = rule("machine-server-unchecked", "MCP server could not be tried in the sandbox", lint.Note, model.KindMCP, func(p *lint.Pass) {
	for _, run := range ownRuns(p) {
		if run.State == model.Unchecked {
			p.Report(lint.Finding{
				Span: run.Server.Words[0].Inner(), Message: "the server " + text.Quote(run.Server.Node.Name()) + " was not checked (" + run.Said + ")",
				Help: "it may work under Antigravity; /mcp there shows whether it connects",
			})
		}
	}
})

var toolMissing = rule("machine-tool-missing", "MCP server has no tool of that name", lint.Warning,
	model.KindMCP|model.KindHooks|model.KindCLISettings|model.KindUserConfig|model.KindProject|model.KindSidecar, checkToolNames)

func checkToolNames(p *lint.Pass) {
	if len(p.Machine.Servers) == 0 || !p.Loaded.Active() {
		return
	}
	for _, run := range ownRuns(p) {
		for key, consequence := range map[string]string{"enabledTools": "so this enables nothing", "disabledTools": "so this hides nothing"} {
			for _, name := range run.Server.Node.Get(key).Elements() {
				reportTool(p, run, name, 0, len(name.Str()), consequence)
			}
		}
	}
	for _, r := range permission.RulesOf(p.File, permission.SystemOf(p.Target)) {
		name, tool, _ := strings.Cut(r.Target, "/")
		if run := serverFor(p, func(server string) bool { return server == name }); run != nil && r.Name == "mcp" && !r.Invalid() && r.Fault() == nil && tool != "*" {
			reportTool(p, run, r.Node, r.TargetAt+len(name)+1, r.TargetAt+len(r.Target), "so this rule matches nothing")
		}
	}
	if p.Hooks() != nil {
		for _, matcher := range p.Hooks().Matchers {
			checkMatcherTools(p, matcher)
		}
	}
}

func checkMatcherTools(p *lint.Pass, matcher *model.Matcher) {
	for _, part := range matcher.Alternatives {
		joined, isMCP := strings.CutPrefix(part.Text, antigravity.EagerMCPPrefix)
		run := serverFor(p, func(server string) bool { return strings.HasPrefix(joined, server+"_") })
		if isMCP && part.Literal && matcher.Hook.Enabled && run != nil && part.Span.Len() == len(part.Text) {
			reportTool(p, run, matcher.Node, part.Span.End-len(joined)+len(run.Name)+1, part.Span.End, "so this name matches no call")
		}
	}
}

// serverFor returns the server whose name fits, unless several do.
func serverFor(p *lint.Pass, fits func(name string) bool) *model.ServerRun {
	runs := slices.DeleteFunc(slices.Clone(p.Machine.Servers), func(run *model.ServerRun) bool { return !fits(run.Name) })
	if len(runs) != 1 {
		return nil
	}
	return runs[0]
}

// reportTool reports the name between two offsets of a string, if the server has listed its tools and that is not one.
func reportTool(p *lint.Pass, run *model.ServerRun, node *tree.Node, start, end int, consequence string) {
	const mostListed = 8
	if run.State != model.Answered || start >= end || slices.Contains(run.Tools, node.Text[start:end]) {
		return
	}
	f := lint.Finding{Span: node.Sub(start, end), Message: "the server " + text.Quote(run.Name) + " has no tool " + text.Quote(node.Text[start:end]) + ", " + consequence}
	switch {
	case shared.SuggestName(&f, node, start, end, run.Tools):
		f.Fixes = nil // doctor changes no file
	case len(run.Tools) == 0:
		f.Help = "it lists no tools"
	case len(run.Tools) <= mostListed:
		f.Help = "it has " + text.QuoteList(run.Tools, "and")
	default:
		f.Help = "/mcp in Antigravity lists its " + text.Count(len(run.Tools), "tool")
	}
	p.Report(f)
}
