// Package agtest parses *.agtest.yaml. The schema has already checked keys and types; this package
// checks which keys go together, and refuses whatever would let a case pass without testing anything.
package agtest

import (
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/agtest"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

type parser struct {
	*model.File
	*model.Env

	// mistyped holds the nodes that the schema has a problem with, and all above them.
	// What seems to be missing from one may only be misspelt.
	mistyped map[*tree.Node]bool
	reported map[model.Message]bool // a step's default or an alias is read once for each use

	settingsRead map[*tree.Node]*model.CaseSettings

	regexpCost, unknownTools int

	shellSpent int // bytes of commands parsed so far
}

// Parse builds the cases of a file.
func Parse(f *model.File, env *model.Env) {
	p := &parser{File: f, Env: env, mistyped: map[*tree.Node]bool{}, reported: map[model.Message]bool{}, settingsRead: map[*tree.Node]*model.CaseSettings{}}
	for _, problem := range f.SchemaErrors {
		for n := problem.Node; n != nil && !p.mistyped[n]; n = n.Parent {
			p.mistyped[n] = true
		}
	}
	root := f.Tree()
	if root == nil && len(f.Doc.Errors) == 0 {
		p.invalid(text.Span{}, "the file has no cases", `start it with "version: 1" and a list under "cases"`)
	}
	if version, ok := root.Get("version").Int(); ok && version != agtest.Version {
		p.invalid(root.Get("version").Span, fmt.Sprintf("version %d is not one that this aglint reads", version), "use version 1, or a newer aglint")
	}
	var cases []*model.Case
	for _, n := range p.filled(root.Get("cases")) {
		if c := p.parseCase(n); c != nil {
			cases = append(cases, c)
		}
	}
	f.Content = cases
	slices.SortStableFunc(f.Invalid, func(a, b model.Message) int { return a.Span.Start - b.Span.Start })
}

func (p *parser) invalid(span text.Span, message, help string) {
	if fault := (model.Message{Span: span, Text: message, Help: help}); !p.reported[fault] {
		p.reported[fault] = true
		p.Invalid = append(p.Invalid, fault)
	}
}

// lacking reports that n lacks something, unless a mistake in it may be the reason.
func (p *parser) lacking(n *tree.Node, message, help string) {
	if !p.mistyped[n] && !p.Doc.Broken() {
		p.invalid(title(n), message, help)
	}
}

// title is the span that stands for a case or a step.
func title(n *tree.Node) text.Span {
	if name := n.Get("name"); name.Str() != "" {
		return name.Inner()
	}
	return n.Head()
}

func (p *parser) parseCase(n *tree.Node) *model.Case {
	if !n.Is(tree.Object) {
		return nil
	}
	subject := subjectOf(n)
	if subject == nil {
		p.lacking(n, "the case does not say what to test", "give it "+text.QuoteList(subjectKeys(), "or"))
		return nil
	}
	c := &model.Case{Name: n.Get("name").Str(), Kind: subject.kind, Node: n}
	p.onlyKeysOf(subject, n)
	for _, args := range p.filled(n.Get("each")) {
		if args.Is(tree.Object) {
			c.Each = append(c.Each, args)
		}
	}
	switch {
	case subject.Key == "steps":
		p.steps(c)
	case c.Kind == model.TranscriptCase:
		c.Transcript = p.transcript(n)
	case c.Kind == model.SuiteCase:
		c.Suite = p.suite(n)
	case c.Kind == model.GoldenCase:
		p.golden(c)
	default:
		c.Steps = []*model.Step{p.step(n, nil)}
	}
	if c.Kind == model.PolicyCase {
		c.Policy = p.policy(n.Get("policy"))
	}
	p.unusedInput(c)
	p.needsExpectation(n, subject)
	return c
}

func (p *parser) needsExpectation(n *tree.Node, s *subject) {
	if !expectsSomething(n) {
		p.lacking(n, "the case expects nothing, so it could never fail", `add "expect" with `+text.QuoteList(s.usual, "or"))
		return
	}
	p.filled(n.Get("expect"))
	for _, step := range n.Get("steps").Elements() {
		p.filled(step.Get("expect"))
	}
}

func expectsSomething(n *tree.Node) bool {
	return len(n.Get("expect").Members()) > 0 || slices.ContainsFunc(n.Get("steps").Elements(), expectsSomething)
}

// unusedInput refuses arguments, and defaults for steps, that no step would use.
func (p *parser) unusedInput(c *model.Case) {
	hasSteps := c.Node.Get("steps") != nil
	if len(c.Steps) == 0 || p.mistyped[c.Node] || !hasSteps && c.Kind != model.HookCase {
		return
	}
	callsTool := slices.ContainsFunc(c.Steps, func(s *model.Step) bool { return s.Tool != "" })
	hasEvent := slices.ContainsFunc(c.Steps, func(s *model.Step) bool { return s.Event != nil })
	for _, m := range c.Node.Members() {
		switch key := m.Name(); {
		case !callsTool && (key == "each" || hasSteps && (key == "tool" || key == "args")):
			p.invalid(m.Key.Inner(), fmt.Sprintf("%q has no effect, since the case calls no tool", key), "use it with PreToolUse or PostToolUse")
		case key == "settings" && !slices.ContainsFunc(c.Steps, func(s *model.Step) bool { return s.Event == antigravity.PreToolUse }):
			p.invalid(m.Key.Inner(), noUseForSettings, "use it with PreToolUse")
		case !hasEvent && slices.Contains([]string{"event", "hook", "payload", "history"}, key):
			p.invalid(m.Key.Inner(), fmt.Sprintf("%q has no effect, since no step has an event", key), "remove it")
		}
	}
}
