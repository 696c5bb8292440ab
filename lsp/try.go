package lsp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/lint/session"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/contract"
	"github.com/aglint/aglint/internal/run/verdict"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// listTools answers aglint/tools: those of today's agent that take a command or a path.
func (s *server) listTools(jsonrpc2.RawMessage) (any, error) {
	type entry struct {
		Name string `json:"name"`
		Doc  string `json:"doc"`
	}
	var commands, paths []entry
	for _, name := range antigravity.ToolNames() {
		switch tool := antigravity.ToolNamed(name); {
		case tool.Replaced != 0:
		case tool.Arg(antigravity.CommandArg) != "":
			commands = append(commands, entry{name, tool.Doc})
		case tool.Arg(antigravity.PathArg) != "":
			paths = append(paths, entry{name, tool.Doc})
		}
	}
	return append(commands, paths...), nil
}

// callOf puts what the user typed in a tool's command, or else in its path.
func callOf(name, typed string) (contract.Call, error) {
	tool := antigravity.ToolNamed(name)
	switch {
	case strings.TrimSpace(typed) == "":
		return contract.Call{}, refusal("give a command or a path to try")
	case tool == nil || tool.Arg(antigravity.CommandArg)+tool.Arg(antigravity.PathArg) == "":
		return contract.Call{}, refusal("%s is not a tool that takes a command or a path; aglint simulate can send any call", text.Quote(name))
	case tool.Arg(antigravity.CommandArg) != "":
		return contract.Call{Tool: name, Args: map[string]any{tool.Arg(antigravity.CommandArg): typed}}, nil
	}
	return contract.Call{Tool: name, Args: map[string]any{tool.Arg(antigravity.PathArg): contract.TypedPath(typed)}}, nil
}

// tryCall sends one call to the hooks that a case would reach, shows what came of it, and returns that text.
func (s *server) tryCall(params *commandParams) (any, error) {
	typed, tool, place := "", "run_command", uri.URI("")
	if err := readOptional(params, 1, &typed, &tool, &place); err != nil {
		return nil, err
	}
	call, err := callOf(tool, typed)
	if err != nil {
		return nil, err
	}
	root, err := s.rootFor(place)
	if err != nil {
		return nil, err
	}
	if err := s.requireSaved(root, ""); err != nil {
		return nil, err
	}
	target := s.session.TargetIn(root)
	trial := &verdict.Trial{Policy: verdict.NewPolicy(target, root, s.options.Home)}
	trial.Policy.Assumes = []string{"a new install; aglint simulate --global reads your own rules, mode and hooks"}
	files := contract.HookFiles(s.session.Results(), &model.FileInfo{Workspace: root})
	for _, r := range files {
		trial.Handlers = append(trial.Handlers, contract.HandlersOf(r)...)
	}
	return s.whenTrusted(root, func(ctx context.Context, noSandbox bool) (func() any, error) {
		defer trial.Close()
		trial.NoSandbox = noSandbox
		attempt, err := trial.Try(ctx, contract.Input{Event: antigravity.PreToolUse, Version: target.Version, Call: call, MakeFile: true})
		return func() any { return s.showPage("call", callPage(root, typed, call, files, attempt)) }, err
	}), nil
}

// requireSaved refuses while the hooks of a workspace depend on text that is not saved, other than that of one file.
func (s *server) requireSaved(root, except string) error {
	for _, path := range s.unsavedIn(root) {
		if r := s.session.Result(path); path != except && (r == nil || r.File.Kind != model.KindCases) {
			return refusal("%s", saveFirst(root, path))
		}
	}
	return nil
}

func callPage(root, typed string, call contract.Call, files []*session.Result, attempt *verdict.Attempt) *page {
	p, chain, report := &page{root: root}, attempt.Chain, verdict.ReportOf(attempt.Verdict, root)
	if attempt.Unavailable == nil && chain.Broken() == nil && chain.Hindered() == nil && len(chain.Runs) > 0 {
		p.offer(scaffold.Case{
			Name:  fmt.Sprintf("%s gets %s on %s", text.Shorten(typed, 60), strings.Replace(chain.Decision, antigravity.NoDecision, contract.NoOpinion, 1), call.Tool),
			Event: antigravity.PreToolUse.Name, Tool: call.Tool, Args: call.Args, Expect: scaffold.OneLine{"decision": chain.Decision},
		})
	}
	p.add(call.Tool, ": ", text.Mask(typed))
	p.add()
	p.add("Verdict: ", report.String())
	for _, line := range report.Details() {
		p.add("  ", line)
	}
	for _, run := range chain.Runs {
		p.add()
		p.add(handlerName(root, run.Handler.File, run.Handler.Handler), ": ", contract.Outcome(&run.Answer))
		p.addAnswer(&run.Answer)
	}
	for _, r := range files {
		if r.Loaded.Stopped() {
			p.add()
			p.add("Antigravity does not load ", disk.Display(root, r.File.Path), ": ", r.Loaded.Reason)
		}
	}
	switch p.add(); {
	case attempt.Unavailable != nil:
		p.add("The hooks were not run: ", attempt.Unavailable.Error())
	case len(chain.Runs) == 0:
		p.add("No hook fires for ", call.Tool, ".")
	default:
		var payload bytes.Buffer
		_ = json.Indent(&payload, attempt.Stdin, "", "  ") // it was written as JSON
		p.add("The payload that each hook was sent")
		p.addStream("standard input:", payload.String())
	}
	return p
}

func handlerName(root string, f *model.File, h *model.Handler) string {
	line := strings.Count(f.Text[:h.Command.Span.Start], "\n") + 1
	return fmt.Sprintf("Hook %s (%s:%d)", text.Quote(h.Hook.Name), disk.Display(root, f.Path), line)
}

func (p *page) addAnswer(a *model.Answer) {
	if a.BlockedBy != nil {
		p.add("  it may answer otherwise under Antigravity: ", text.Mask(a.BlockedBy.Cause))
	}
	if a.Failed() {
		p.add("  it ", a.Failure())
	}
	for _, fault := range a.Reply.Faults {
		p.add("  ", text.Mask(fault.Consequence.After("it "+fault.Fact)+"; "+fault.Help))
	}
	p.addStream("reply:", a.Stdout)
	p.addStream("standard error:", a.Stderr)
}

// showProbes shows what a handler was last sent and what it answered, and returns that text. It runs nothing.
func (s *server) showProbes(params *commandParams) (any, error) {
	var file uri.URI
	var at protocol.Range
	if err := readArguments(params, &file, &at); err != nil {
		return nil, err
	}
	if v, ok := s.view(file); ok {
		for _, h := range v.Handlers() {
			if probes := s.hooks.hookScheduler.Probes(v.File, h); len(probes) > 0 && h.Node.Span.Covers(v.spanOf(at)) {
				return s.showPage("probes", probesPage(v.File, h, probes)), nil
			}
		}
	}
	return nil, refusal("this hook has not run since it last changed; run its checks first")
}

// probesPage puts broken answers first, and then the rarest outcomes: those are what people look for.
func probesPage(f *model.File, h *model.Handler, probes []*model.Probe) *page {
	p, counts := &page{root: f.Workspace}, map[string]int{}
	for _, probe := range probes {
		if probe.Broken() == "" {
			counts[contract.Outcome(&probe.Answer)]++
		}
	}
	p.add(handlerName(p.root, f, h), " on ", h.Event.Name, " was sent ", text.Count(len(probes), "probe"), ".")
	p.add("A probe is an input that aglint makes up, to see how the hook answers.")
	for _, probe := range slices.SortedStableFunc(slices.Values(probes), func(a, b *model.Probe) int {
		x, y := contract.Outcome(&a.Answer), contract.Outcome(&b.Answer)
		return cmp.Or(counts[x]-counts[y], strings.Compare(x, y))
	}) {
		p.add()
		if c := scaffold.CaseOf(h, probe); probe.Sent.Complete && probe.BlockedBy == nil {
			if c.Name = fmt.Sprintf("%s gives %s to %s", h.Hook.Name, contract.Outcome(&probe.Answer), probe.Input); probe.Broken() != "" {
				c.Name, c.Expect = h.Hook.Name+" answers "+probe.Input, scaffold.OneLine{"exit": 0} // any broken answer fails a case
			}
			p.offer(c)
		}
		p.add(text.Mask(probe.Input), ": ", contract.Outcome(&probe.Answer))
		p.addAnswer(&probe.Answer)
		if probe.Broken() != "" {
			p.add("  reproduce: ", probe.Reproduce)
		}
	}
	return p
}
