package agtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

const (
	mostParallel = 32  // keeps the copies of a step within the sandbox's limit on processes
	mostSteps    = 200 // each reads the payload that it shares with the others
)

// steps reads a case that lists steps. Its own setup comes before the first, and its expectations after the last.
func (p *parser) steps(c *model.Case) {
	steps := p.filled(c.Node.Get("steps"))
	if len(steps) > mostSteps {
		p.invalid(steps[mostSteps].Head(), fmt.Sprintf("a case can have at most %d steps", mostSteps), "split it")
		return
	}
	defaults := only(c.Node, "event", "hook", "tool", "args", "payload", "settings")
	for _, n := range steps {
		subject := cmp.Or(subjectOf(n), subjectOf(defaults))
		if subject == nil || !n.Is(tree.Object) {
			p.lacking(n, "the step does not say what to do", `give it "event", "run" or "sidecar"`)
			continue
		}
		if p.onlyKeysOf(subject, n); subject.kind != model.HookCase {
			c.Kind = model.RunCase
		}
		c.Steps = append(c.Steps, p.step(n, defaults))
	}
	if len(c.Steps) == 0 {
		return
	}
	first, last, own := c.Steps[0], c.Steps[len(c.Steps)-1], p.setup(c.Node)
	own.Env, own.Files, own.Mocks = append(own.Env, first.Setup.Env...), append(own.Files, first.Setup.Files...), append(own.Mocks, first.Setup.Mocks...)
	if first.Setup.History != nil {
		own.History = first.Setup.History
	}
	first.Setup = own
	if expect := c.Node.Get("expect"); expect != nil {
		if last.Event == nil {
			p.onlyKeysOf(subjectOf(last.Node), only(c.Node, "expect"))
		}
		last.Expect = append(last.Expect, p.expect(expect, last))
	}
}

// only returns an object with some of the members of n.
func only(n *tree.Node, keys ...string) *tree.Node {
	part := &tree.Node{Kind: tree.Object}
	for _, key := range keys {
		if m := n.Get(key); m != nil {
			part.Items = append(part.Items, m)
		}
	}
	return part
}

// step reads a step, or a case that is its own. The case that lists it, if any, gives defaults for an event.
func (p *parser) step(n, outer *tree.Node) *model.Step {
	s := &model.Step{Node: n, Parallel: 1, Setup: p.setup(n), Timeout: p.duration(n.Get("timeout"))}
	if outer != nil {
		s.Name = n.Get("name").Str()
	}
	if copies := p.count(n.Get("parallel"), 1, mostParallel); copies != nil {
		s.Parallel = *copies
	}
	s.Stdin = optionalText(n.Get("stdin"))
	switch {
	case n.Get("policy") != nil:
		s.Tool, s.Args = cmp.Or(p.word(n.Get("tool")), agtest.DefaultTool), n.Get("args")
	case n.Get("event") == nil && n.Get("run") != nil:
		s.Run = p.word(n.Get("run"))
		p.referToScripts(n.Get("run"))
	case n.Get("event") == nil && n.Get("sidecar") != nil:
		s.Sidecar = p.named(n.Get("sidecar"))
	default:
		p.event(s, outer)
	}
	if expect := n.Get("expect"); expect != nil {
		s.Expect = []*model.Expect{p.expect(expect, s)}
	}
	return s
}

func (p *parser) event(s *model.Step, outer *tree.Node) {
	get := func(key string) *tree.Node { return cmp.Or(s.Node.Get(key), outer.Get(key)) }
	s.Event, s.Hook, s.Payload = antigravity.EventNamed(get("event").Str()), p.named(get("hook")), get("payload")
	if s.Event == nil {
		return
	}
	if own := s.Node.Get("settings"); s.Event == antigravity.PreToolUse {
		s.Settings = p.settings(get("settings"))
	} else if own != nil {
		p.invalid(own.Key.Inner(), noUseForSettings, "use it with PreToolUse")
	}
	if s.Event.Grouped {
		s.Tool, s.Args = cmp.Or(p.word(get("tool")), s.Payload.Get("toolCall").Get("name").Str(), agtest.DefaultTool), get("args")
		return
	}
	for _, key := range []string{"tool", "args"} {
		if m := s.Node.Get(key); m != nil {
			p.invalid(m.Key.Inner(), fmt.Sprintf("%q has no effect, since %s is not about a tool call", key, s.Event.Name),
				`use PreToolUse or PostToolUse, or put earlier calls under "history"`)
		}
	}
}

func (p *parser) setup(n *tree.Node) model.Setup {
	var setup model.Setup
	for _, m := range n.Get("env").Members() {
		if m.Name() == "" || strings.ContainsAny(m.Name(), "=\x00") || strings.Contains(m.Text, "\x00") {
			p.invalid(m.Key.Inner(), text.Quote(m.Name())+" cannot be an environment variable", "a name has no =, and neither part a NUL")
		}
		setup.Env = append(setup.Env, m.Name()+"="+m.Str())
	}
	for _, m := range n.Get("files").Members() {
		setup.Files = append(setup.Files, model.FileSetup{Path: p.sandboxPath(m.Key), Content: optionalText(m)})
	}
	for _, m := range n.Get("mocks").Members() {
		setup.Mocks = append(setup.Mocks, model.Mock{Program: p.program(m.Key), Answers: p.answers(m)})
	}
	if history := n.Get("history"); history.Is(tree.Array) {
		setup.History = []model.PastCall{}
		for _, call := range history.Items {
			setup.History = append(setup.History, model.PastCall{Tool: call.Get("tool").Str(), Args: call.Get("args"), Node: call})
		}
	}
	return setup
}

func (p *parser) answers(mock *tree.Node) []model.MockAnswer {
	var answers []model.MockAnswer
	for _, n := range oneOrMore(mock) {
		answer := model.MockAnswer{Stdout: n.Get("stdout").Str(), Stderr: n.Get("stderr").Str()}
		if exit := p.count(n.Get("exit"), 0, mostExit); exit != nil {
			answer.Exit = *exit
		}
		answers = append(answers, answer)
	}
	return answers
}

func (p *parser) program(key *tree.Node) string {
	name := key.Text
	if name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\\\"%\r\n\x00") {
		p.invalid(key.Inner(), text.Quote(name)+" cannot be mocked", "give a program's name alone, as it is found on PATH")
	}
	return name
}

func (p *parser) expect(n *tree.Node, s *model.Step) *model.Expect {
	e := &model.Expect{
		Node: n, Decisions: p.words(n.Get("decision")), Verdicts: p.words(n.Get("verdict")),
		Broken: n.Get("broken").True(), Exit: p.count(n.Get("exit"), 0, mostExit),
		Reason: p.textMatch(n.Get("reason")), Reply: p.textMatch(n.Get("reply")),
		Stdout: p.textMatch(n.Get("stdout")), Stderr: p.textMatch(n.Get("stderr")),
	}
	for _, m := range p.filled(n.Get("calls")) {
		p.filled(m)
		e.Calls = append(e.Calls, model.CallsExpect{
			Program: p.program(m.Key), Node: m, Times: p.bounds(m.Get("times")), Args: p.textMatch(m.Get("args")), Stdin: p.textMatch(m.Get("stdin")),
		})
	}
	for _, m := range p.filled(n.Get("files")) {
		files := model.FilesExpect{Pattern: p.glob(m.Key, p.sandboxPath(m.Key)), Node: m, Count: p.bounds(m.Get("count"))}
		if m.Get("count") == nil || len(m.Items) > 1 {
			files.Content = p.textMatch(m)
		}
		e.Files = append(e.Files, files)
	}
	p.decision(n, s)
	return e
}

// decision refuses an outcome that the step cannot have.
func (p *parser) decision(expect *tree.Node, s *model.Step) {
	var possible []string
	of := "a policy"
	if s.Event != nil {
		of = s.Event.Name
	}
	switch {
	case s.Event == antigravity.PreToolUse:
		possible = []string{"deny", "deny_unless_prior_grant", "force_ask", "ask", "auto_approve", "allow", "none"}
	case s.Event == antigravity.Stop:
		possible = []string{"continue", "stop"}
	case s.Node.Get("policy") != nil:
		possible = []string{"allow", "deny", "ask"}
	case s.Event == nil:
		return
	}
	for _, m := range expect.Members() {
		switch key := m.Name(); {
		case p.mistyped[m]:
		case possible == nil && (key == "decision" || key == "reason"):
			p.invalid(m.Key.Inner(), fmt.Sprintf("%s has no %s", of, key), `expect "reply", "files" or "calls" instead`)
		case key == "verdict" && s.Event != nil && s.Event != antigravity.PreToolUse:
			p.invalid(m.Key.Inner(), of+" has no verdict", "only a PreToolUse call has one")
		case key == "decision":
			for _, item := range oneOrMore(m) {
				if !slices.Contains(possible, item.Text) {
					p.invalid(item.Inner(), fmt.Sprintf("%s is not a decision of %s", text.Quote(item.Text), of), "use "+text.QuoteList(possible, "or"))
				}
			}
		}
	}
}
