// Package program holds the rules for the programs that hooks, MCP servers and sidecars start.
package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const runsPrograms = model.KindHooks | model.KindMCP | model.KindSidecar

// Rules lists the family.
var Rules = []*lint.Rule{
	{Name: "program-unavailable", Summary: "command needs a program that one of the platforms lacks", Severity: lint.Warning, Kinds: runsPrograms | model.KindScript, Run: checkPlatforms},
	{Name: "program-misspelt", Summary: "command names a well-known program with a typo", Severity: lint.Warning, Kinds: runsPrograms, Run: checkSpelling},
}

func callsOf(p *lint.Pass) (calls []model.Call) {
	switch {
	case p.Hooks() != nil, slices.ContainsFunc(p.Traces(), func(trace *model.Trace) bool { return trace.Enabled }):
		return p.Calls
	case p.Sidecar() != nil && !p.Tree().Get("disabled").True():
		return p.Sidecar().Calls
	case p.Servers() != nil:
		for _, server := range p.Servers().List {
			if !server.Disabled {
				calls = append(calls, server.Calls...)
			}
		}
	}
	return calls
}

func checkPlatforms(p *lint.Pass) {
	type use struct {
		script *model.File
		gap    *antigravity.Gap
	}
	target, reported := *p.Target, map[use]bool{}
	if p.Scope == model.Global && !target.PlatformsChosen { // the user's own files are for this machine alone
		target.Platforms = []string{antigravity.ThisSystem}
	}
	unix := target // a shell script that runs at all on Windows has Git's or WSL's tools
	unix.Platforms = slices.DeleteFunc(slices.Clone(target.Platforms), func(system string) bool { return system == antigravity.Windows })
	for _, call := range callsOf(p) {
		on, inScript := &target, call.Script != nil || p.Kind == model.KindScript
		if inScript {
			on = &unix
		}
		gap, system, level := gapOf(p, on, call)
		if gap == nil || gap.InBash && !call.IsBash || reported[use{call.Script, gap}] {
			continue
		}
		f := lint.Finding{
			Severity: lint.SeverityOf(level), Span: call.Span, Help: gap.Help,
			Message: "on " + antigravity.SystemName(system) + ", " + text.Quote(call.Name) + " " + cmp.Or(gap.Fact, "is missing, so the command fails there"),
		}
		reported[use{call.Script, gap}] = inScript // a script gets one finding for each gap
		if call.Script != nil {
			f.Message = "on " + antigravity.SystemName(system) + ", " + text.Quote(call.Name) + ", which this script uses, " + cmp.Or(gap.Fact, "is missing")
			f.Related = []lint.Related{p.Relate(call.Script, call.At, "it is used here")}
		}
		p.Report(f)
	}
}

// directScript is the gap of a server or a sidecar whose command is a script. For a hook, hook-command-windows says it.
var directScript = &antigravity.Gap{Fact: "cannot be started, since #! lines are not read", Help: `name its interpreter as the command, and put the script in "args"`}

func gapOf(p *lint.Pass, target *antigravity.Target, call model.Call) (*antigravity.Gap, string, tree.Level) {
	isScript := slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb"}, path.Ext(call.Name))
	if isScript && call.Arg == 0 && p.Kind != model.KindHooks && target.OnWindows() {
		return directScript, antigravity.Windows, tree.Warning
	} else if !call.IsBare && path.Ext(call.Name) == "" { // a path leads to a program of the user's choosing
		return nil, "", 0
	}
	return target.Gap(strings.ToLower(call.Name), call.Args)
}

func checkSpelling(p *lint.Pass) {
	if p.RunResults != nil {
		return // the probes show whether the program is there
	}
	for _, call := range callsOf(p) {
		if call.Script != nil || !call.IsBare || call.Name == "" {
			continue
		}
		if suggestion := model.SuggestProgram(call.Name); suggestion != "" {
			p.Report(lint.Finding{
				Span: call.Span, Message: text.Quote(call.Name) + " looks like a typo, so the command probably cannot start",
				Help: "did you mean " + text.Quote(suggestion) + "?", Fixes: lint.UnsafeFix("Change to "+text.Quote(suggestion), text.Edit{Span: call.Span, New: suggestion}),
			})
		}
	}
}
