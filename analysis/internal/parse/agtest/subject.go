package agtest

import (
	"fmt"
	"slices"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/agtest"
)

// subject is what a case or a step tests.
type subject struct {
	agtest.Subject
	kind  model.CaseKind
	usual []string // the expectations to suggest
}

var subjects = map[string]subject{
	"steps":      {kind: model.HookCase, usual: []string{"decision", "files", "calls"}},
	"event":      {kind: model.HookCase, usual: []string{"decision", "reply", "files", "calls"}},
	"policy":     {kind: model.PolicyCase, usual: []string{"decision"}},
	"transcript": {kind: model.TranscriptCase, usual: []string{"never-ran", "used", "writes-within"}},
	"suite":      {kind: model.SuiteCase, usual: []string{"target", "max-age"}},
	"run":        {kind: model.RunCase, usual: []string{"exit", "stdout", "files", "calls"}},
	"sidecar":    {kind: model.RunCase, usual: []string{"exit", "stdout", "files", "calls"}},
	"output":     {kind: model.GoldenCase, usual: []string{"golden", "shape"}},
}

func subjectKeys() (keys []string) {
	for _, s := range agtest.Subjects {
		keys = append(keys, s.Key)
	}
	return keys
}

func subjectOf(n *tree.Node) *subject {
	format, ok := agtest.SubjectOf(func(key string) bool { return n.Get(key) != nil }, isGolden(n))
	if !ok {
		return nil
	}
	found := subjects[format.Key]
	if found.kind == model.RunCase && isGolden(n) {
		found = subjects["output"]
	}
	found.Subject = format
	return &found
}

func isGolden(n *tree.Node) bool {
	expect := n.Get("expect")
	return n.Get("output") != nil || expect.Get("golden") != nil || expect.Get("shape") != nil || expect.Get("tolerance") != nil
}

// onlyKeysOf refuses the keys that are in the format, but would be ignored beside this subject.
func (p *parser) onlyKeysOf(s *subject, n *tree.Node) {
	for _, m := range n.Members() {
		if key := m.Name(); !s.Takes(key) {
			p.misplaced(m, s, func(other agtest.Subject) bool { return other.Takes(key) })
		}
	}
	for _, m := range n.Get("expect").Members() {
		if !s.Expects(m.Name()) {
			p.misplaced(m, s, func(other agtest.Subject) bool { return other.Expects(m.Name()) })
		}
	}
}

func (p *parser) misplaced(m *tree.Node, s *subject, takes func(agtest.Subject) bool) {
	if p.mistyped[m] {
		return
	}
	var homes []string
	for _, other := range agtest.Subjects[1:] {
		if takes(other) {
			homes = append(homes, other.Key)
		}
	}
	help := "it goes with " + text.QuoteList(homes, "or")
	switch key := m.Name(); {
	case slices.Contains(subjectKeys(), key):
		help = `a case tests one thing; make two, or put events and commands under "steps"`
	case key == "retries" || key == "normalize":
		help = `it is for a command whose output is compared with "golden" or "shape"`
	case s.Key == "steps" && m.Parent.Key == nil:
		help = "put it on a step"
	}
	p.invalid(m.Key.Inner(), fmt.Sprintf("%s has no effect beside %q", text.Quote(m.Name()), s.Key), help)
}
