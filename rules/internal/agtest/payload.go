package agtest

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
)

var casePayloadUnrealistic = &lint.Rule{
	Name:     "case-payload-unrealistic",
	Summary:  "case gives a hook input that Antigravity does not send",
	Severity: lint.Warning,
	Kinds:    model.KindCases,
	Run:      checkCasePayloads,
}

// caseInput checks what cases send. Steps share their case's defaults, and aliases their places,
// so it reads and reports each once.
type caseInput struct {
	*lint.Pass
	read     map[caseUse]bool
	reported map[text.Span]bool
}

// caseUse is a payload as one event gets it, or arguments as one tool does.
type caseUse struct {
	node *tree.Node
	by   string
}

// unread returns the members of n the first time that it is used this way.
func (in caseInput) unread(n *tree.Node, by string) []*tree.Node {
	if in.read[caseUse{n, by}] {
		return nil
	}
	in.read[caseUse{n, by}] = true
	return n.Members()
}

func checkCasePayloads(p *lint.Pass) {
	in := caseInput{p, map[caseUse]bool{}, map[text.Span]bool{}}
	for _, c := range p.Cases() {
		var tools []string
		for _, step := range c.Steps {
			if step.Event != nil {
				in.step(c, step)
			}
			if step.Event != nil && step.Tool != "" && !slices.Contains(tools, step.Tool) && antigravity.ToolNamed(step.Tool) != nil {
				tools = append(tools, step.Tool)
			}
		}
		if len(tools) == 1 {
			for _, args := range c.Each {
				in.args(tools[0], args)
			}
		}
	}
}

func (in caseInput) report(f lint.Finding) {
	if !in.reported[f.Span] {
		in.reported[f.Span] = true
		in.Report(f)
	}
}

func (in caseInput) step(c *model.Case, step *model.Step) {
	for _, call := range step.Setup.History {
		in.tool(call.Node.Get("tool"))
		in.args(call.Tool, call.Args)
	}
	if step.Event.Grouped {
		in.tool(cmp.Or(step.Node.Get("tool"), c.Node.Get("tool")))
	}
	if step.Stdin != nil {
		for _, key := range []string{"payload", "args"} {
			if m := step.Node.Get(key); m != nil {
				in.report(lint.Finding{Span: m.Key.Inner(), Message: fmt.Sprintf(`%q is never sent, because "stdin" replaces the payload`, key), Help: "remove one of the two"})
			}
		}
		return
	}
	in.args(step.Tool, step.Args)
	for _, m := range in.unread(step.Payload, step.Event.Name) {
		in.field(step.Event, m)
	}
	if step.Event.Grouped {
		in.args(step.Tool, step.Payload.Get("toolCall").Get("args"))
	}
}

func (in caseInput) tool(n *tree.Node) {
	name := n.Str()
	if name == "" || antigravity.ToolNamed(name) != nil || slices.Contains(in.Target.KnownTools, name) {
		return
	}
	// Any other name may be a newer tool.
	suggestion, _ := text.Nearest(name, antigravity.ToolNames())
	help := "did you mean " + text.Quote(suggestion) + "?"
	if foreign := antigravity.ForeignToolNamed(name); foreign != nil {
		suggestion, help = foreign.Ours[0], fmt.Sprintf("that is %s's name for %q", foreign.Product, foreign.Ours[0])
	}
	if suggestion != "" {
		in.report(lint.Finding{Span: n.Inner(), Message: "Antigravity has no tool named " + text.Quote(name), Help: help, Fixes: caseRename(n, suggestion)})
	}
}

// caseRename is unsafe: the hook under test may read the name as it is written.
func caseRename(n *tree.Node, to string) []lint.Fix {
	if n.Style == tree.Alias {
		return nil
	}
	return lint.UnsafeFix("Change to "+text.Quote(to), n.Set(to))
}

func (in caseInput) args(name string, args *tree.Node) {
	tool := antigravity.ToolNamed(name)
	if tool == nil || tool.Args == nil {
		return
	}
	for _, m := range in.unread(args, name) {
		if i := slices.IndexFunc(tool.Args, func(a antigravity.Arg) bool { return a.Name == m.Name() }); i >= 0 {
			in.kind(m, tool.Args[i].Kind)
		} else if m.Name() != "toolSummary" && m.Name() != "toolAction" {
			var names []string
			for _, a := range tool.Args {
				names = append(names, a.Name)
			}
			in.unknown(m, fmt.Sprintf("%s has no argument %s", name, text.Quote(m.Name())), counterpartArg(tool, m.Name()), names)
		}
	}
}

// counterpartArg returns the tool's own name for what another tool, or Claude Code, calls this.
func counterpartArg(tool *antigravity.Tool, name string) string {
	for _, a := range tool.Args {
		if lower := strings.ToLower(name); slices.Contains(antigravity.ClaudeArgs(a.Role), lower) || a.Role == antigravity.CommandArg && lower == "cmd" {
			return a.Name
		}
	}
	for i := range antigravity.Tools {
		for _, a := range antigravity.Tools[i].Args {
			if a.Name == name && a.Role != 0 {
				return tool.Arg(a.Role)
			}
		}
	}
	return ""
}

func (in caseInput) unknown(m *tree.Node, message, suggestion string, names []string) {
	const mostSearched = 100
	f := lint.Finding{Span: m.Key.Inner(), Message: message, Help: "it sends " + text.QuoteList(names, "and")}
	if suggestion == "" {
		suggestion, _ = text.Nearest(m.Name(), names)
	}
	if suggestion != "" {
		if f.Help = "did you mean " + text.Quote(suggestion) + "?"; len(m.Parent.Items) <= mostSearched && m.Parent.Get(suggestion) == nil {
			f.Fixes = caseRename(m.Key, suggestion)
		}
	}
	in.report(f)
}

// kind lets a null pass, which removes the key.
func (in caseInput) kind(m *tree.Node, sent tree.Kind) {
	if sent != 0 && m.Kind != tree.Invalid && !m.Is(sent|tree.Null) {
		in.report(lint.Finding{
			Span: m.Head(), Message: fmt.Sprintf("Antigravity sends %s as %s, not %s", text.Quote(m.Name()), sent, m.Kind),
			Help: `to test malformed input on purpose, write it under "stdin"`,
		})
	}
}

func (in caseInput) field(event *antigravity.Event, m *tree.Node) {
	name := m.Name()
	isIt := func(f antigravity.PayloadField) bool { return f.Name == name }
	fields, newest := event.Payload(in.Target.Version), event.Payload(antigravity.Newest)
	message := fmt.Sprintf("Antigravity sends no %s with %s", text.Quote(name), event.Name)
	if i := slices.IndexFunc(fields, isIt); i >= 0 {
		in.kind(m, fields[i].Kind)
		in.value(m)
	} else if i := slices.IndexFunc(newest, isIt); i >= 0 {
		in.report(lint.Finding{Span: m.Key.Inner(), Message: message + " before " + newest[i].Since.String(), Help: "the target version is " + in.Target.Version.String()})
	} else if help := foreignPayloadHelp(name); help != "" {
		in.report(lint.Finding{Span: m.Key.Inner(), Message: message, Help: help})
	} else {
		var names []string
		for _, f := range fields {
			names = append(names, f.Name)
		}
		in.unknown(m, message, "", names)
	}
}

func (in caseInput) value(m *tree.Node) {
	switch {
	case m.Name() == "toolCall":
		parts := []string{"name", "args", "id"}
		for _, part := range m.Members() {
			if !slices.Contains(parts, part.Name()) {
				in.unknown(part, "Antigravity sends no "+text.Quote(part.Name())+` in "toolCall"`, "", parts)
			}
		}
		in.tool(m.Get("name"))
	case m.Name() == "terminationReason" && m.Is(tree.String) && m.Text != strings.ToUpper(m.Text):
		// There are more reasons than the documented ones, but all are in capitals.
		in.report(lint.Finding{
			Span: m.Inner(), Message: "Antigravity is not known to send the termination reason " + text.Quote(m.Text),
			Help: fmt.Sprintf("a normal end is %q", antigravity.TerminationReasons[0]),
		})
	case m.Name() == "continuationActive" && m.True():
		in.report(lint.Finding{
			Span: m.Span, Message: `Antigravity never sends "continuationActive" as true`,
			Help: `it stays false even after a hook sent the agent back; test "executionNum" for more than 0 instead`,
		})
	}
}

// foreignPayloadHelp explains a field of Claude Code's payloads.
func foreignPayloadHelp(name string) string {
	switch name {
	case "tool_name", "tool_input":
		return `that is Claude Code's field; Antigravity sends "toolCall", which "tool" and "args" fill in`
	case "tool_response":
		return "that is Claude Code's field; Antigravity does not give a hook the tool's output"
	case "session_id":
		return `that is Claude Code's name for "conversationId"`
	case "prompt":
		return `that is Claude Code's name for "lastUserInput"`
	case "stop_hook_active":
		return `that is Claude Code's field; test "executionNum" for more than 0`
	}
	return ""
}
