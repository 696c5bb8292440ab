package sidecar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules/internal/shared"
)

var sidecarAgentapiMisused = sidecarRule("sidecar-agentapi-misused", "agentapi is called with a wrong subcommand or flag, or without a prompt", lint.Error, func(p *lint.Pass) {
	s := p.Sidecar()
	call := s.Agent
	if call == nil || p.Doc.Broken() || slices.ContainsFunc(s.Words, func(n *tree.Node) bool { return !n.Is(tree.String) }) {
		return
	}
	var names []string
	for _, c := range antigravity.AgentCommands {
		names = append(names, c.Name)
	}
	known, whole := "the known subcommands are "+text.QuoteList(names, "and"), cmp.Or(p.Tree().Get("args"), s.Words[0]).Head()
	switch sub := call.Subcommand; {
	case sub == nil:
		p.Report(lint.Finding{Span: whole, Message: "agentapi is given no subcommand", Help: known})
	case call.Command == nil:
		f := lint.Finding{Severity: lint.Warning, Span: sub.Inner(), Message: text.Quote(sub.Text) + " is not a known subcommand of agentapi", Help: known}
		shared.SuggestName(&f, sub, 0, len(sub.Text), names)
		p.Report(f)
	default:
		checkAgentOperands(p, call, whole, checkAgentFlags(p, call))
	}
})

// checkAgentFlags reports whether a flag is unknown, so that the operands cannot be counted.
func checkAgentFlags(p *lint.Pass, call *model.AgentCall) (unknown bool) {
	for _, flag := range call.Flags {
		at := len(flag.Node.Text) - len(strings.TrimLeft(flag.Node.Text, "-"))
		written := flag.Node.Text[:at+len(flag.Name)]
		f := lint.Finding{Severity: lint.Warning, Span: flag.Node.Sub(0, len(written)), Help: agentUsage(call)}
		switch {
		case strings.ContainsAny(written, " \n"):
			f.Message = text.Quote(flag.Node.Text) + " starts with a dash, so it is taken for one flag"
			f.Help = `put "--" before a prompt, and write a flag as --name=value`
			unknown = true
		case !slices.Contains(call.Command.Flags, flag.Name):
			f.Message, unknown = text.Quote(written)+" is not a known flag of "+call.Command.Name, true
			shared.SuggestName(&f, flag.Node, 0, len(written), dashed(call.Command.Flags))
		case flag.Value == nil:
			f.Message = text.Quote(written) + " has no value"
		case flag.Name != "model" || !isWrongTier(&f, flag):
			continue
		}
		p.Report(f)
	}
	return unknown
}

func dashed(flags []string) []string {
	written := make([]string, len(flags))
	for i, flag := range flags {
		written[i] = "--" + flag
	}
	return written
}

// isWrongTier fills f in for a model that is no tier, and lacks the version number of a model's id.
func isWrongTier(f *lint.Finding, flag model.AgentFlag) bool {
	node, value := flag.Value, flag.Value.Text[flag.ValueAt:]
	if slices.Contains(antigravity.AgentModelTiers, value) || strings.ContainsAny(value, "0123456789$") {
		return false
	}
	f.Span, f.Message = node.Sub(flag.ValueAt, len(node.Text)), text.Quote(value)+" is not a model tier, and does not look like a model's id"
	if !shared.SuggestName(f, node, flag.ValueAt, len(node.Text), antigravity.AgentModelTiers) {
		f.Severity, f.Help = lint.Note, "the tiers are "+text.QuoteList(antigravity.AgentModelTiers, "and")
	}
	return true
}

func agentUsage(call *model.AgentCall) string {
	return "the usage is: agentapi " + call.Command.Name + " " + call.Command.Usage
}

func checkAgentOperands(p *lint.Pass, call *model.AgentCall, whole text.Span, uncertain bool) {
	name, needed := call.Command.Name, call.Command.Operands
	for i, what := range needed {
		if i >= len(call.Operands) {
			if !uncertain {
				p.Report(lint.Finding{Span: whole, Message: fmt.Sprintf("%s is given no %s", name, text.List(needed[i:], "or")), Help: agentUsage(call)})
			}
			return
		}
		if !shared.IsSet(call.Operands[i]) {
			p.Report(lint.Finding{Span: call.Operands[i].Span, Message: fmt.Sprintf("the %s of %s is empty", what, name), Help: agentUsage(call)})
			return
		}
	}
	if len(call.Operands) > len(needed) && !uncertain {
		extra := call.Operands[len(needed)]
		p.Report(lint.Finding{
			Severity: lint.Warning, Span: extra.Inner(), Help: agentUsage(call),
			Message: fmt.Sprintf("%s is one argument too many: %s takes its %s as a single string", text.Quote(extra.Text), name, needed[len(needed)-1]),
		})
	}
}

var sidecarArgumentInvalid = sidecarRule("sidecar-argument-invalid", "placeholder has no argument, or an argument is declared wrongly", lint.Warning, func(p *lint.Pass) {
	if p.Doc.Broken() {
		return
	}
	s, declared := p.Sidecar(), declaredArguments(p)
	for _, problem := range p.SchemaErrors {
		if problem.Suggestion == "key" || problem.Suggestion == "arguments" || problem.Node.Name() == "arguments" || problem.Kind == tree.MissingKey {
			return // which keys there are is already in question
		}
	}
	const mostCompared = 20
	var keys []string
	for _, argument := range s.Arguments[:min(len(s.Arguments), mostCompared)] {
		keys = append(keys, argument.Get("key").Str())
	}
	check := func(node *tree.Node, isPrompt bool) {
		for use := range model.Placeholders(node) {
			if declared[use.Name] == nil && (use.Name != "HOME" || isPrompt || p.Plugin == "" && p.Scope == model.Global) {
				p.Report(undeclaredArgument(use, keys, isPrompt))
			}
		}
	}
	if s.Agent != nil {
		for _, operand := range s.Agent.Operands {
			check(operand, true)
		}
	}
	for _, uri := range s.WorkspaceURIs {
		check(uri, false)
	}
	for _, grant := range s.Grants.Elements() {
		check(grant, false)
	}
	checkSidecarEnv(p)
})

func checkSidecarEnv(p *lint.Pass) {
	for _, variable := range p.Tree().Get("env").Members() {
		for use := range model.Placeholders(variable) {
			p.Report(lint.Finding{
				Severity: lint.Note, Span: use.Span(), Message: text.Quote(use.In.In(variable.Text)) + ` is not known to be expanded in "env"`,
				Help: `placeholders are documented only for the prompt and "workspace_uris"; let the script read the value itself, above all a secret`,
			})
		}
	}
}

func declaredArguments(p *lint.Pass) map[string]*tree.Node {
	declared := map[string]*tree.Node{}
	for _, argument := range p.Sidecar().Arguments {
		key := argument.Get("key")
		if !key.Is(tree.String) {
			continue
		}
		isText, isWorkspace := shared.IsSet(cmp.Or(argument.Get("string_arg"), argument.Get("stringArg"))), shared.IsSet(cmp.Or(argument.Get("workspace_arg"), argument.Get("workspaceArg")))
		f := lint.Finding{Span: key.Inner(), Message: "the argument " + text.Quote(key.Text), Help: `give it one: "string_arg": {} or "workspace_arg": {}`}
		switch first := declared[key.Text]; {
		case first != nil:
			f.Message, f.Help, f.Related = f.Message+" is declared twice", "rename or remove one", []lint.Related{{Span: first.Inner(), Message: "it is first declared here"}}
			p.Report(f)
		case isText && isWorkspace:
			f.Message += " has two types"
			p.Report(f)
		case !isText && !isWorkspace:
			f.Message += " has no type"
			p.Report(f)
		}
		declared[key.Text] = key
	}
	return declared
}

func undeclaredArgument(use model.Placeholder, keys []string, isPrompt bool) lint.Finding {
	f := lint.Finding{
		Span: use.Span(), Message: text.Quote(use.In.In(use.Node.Text)) + ` is not among the sidecar's "arguments"`,
		Help: `declare it, as in {"key": ` + text.Quote(use.Name) + `, "string_arg": {}}`,
	}
	switch {
	case shared.SuggestName(&f, use.Node, use.In.Start+len("${"), use.In.End-len("}"), keys):
	case use.Name == "HOME" && !isPrompt:
		f.Help = "${HOME} is built in only for a plugin's sidecars; write the path out"
	case isPrompt && len(keys) == 0 && use.Name == strings.ToUpper(use.Name):
		f.Severity, f.Help = lint.Note, "no source says that environment variables are expanded here, so the agent may get this text as it is"
	}
	return f
}

var sidecarWorkspaceInvalid = sidecarRule("sidecar-workspace-invalid", "workspace is neither a file:/// URI nor a placeholder", lint.Warning, func(p *lint.Pass) {
	for _, uri := range p.Sidecar().WorkspaceURIs {
		if rest := strings.TrimPrefix(uri.Text, "file://"); !uri.Is(tree.String) || strings.HasPrefix(rest, "${") || strings.HasPrefix(uri.Text, "file:///") {
			continue
		}
		f := lint.Finding{Span: uri.Inner(), Message: text.Quote(uri.Text) + " is not an absolute file URI", Help: `write "file:///absolute/path", or "${key}" for a workspace argument`}
		if strings.HasPrefix(uri.Text, "/") {
			f.Fixes = lint.SafeFix(`Add "file://"`, uri.Replace(0, 0, "file://"))
		}
		p.Report(f)
	}
})
