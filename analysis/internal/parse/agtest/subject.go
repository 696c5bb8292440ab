package agtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// subject is a key that says what a case or a step tests, with the keys that go with it.
type subject struct {
	key     string
	kind    model.CaseKind
	keys    string   // besides "name" and "expect", between spaces
	expects string   // under "expect"
	usual   []string // the expectations to suggest
}

const (
	setupKeys      = " env files mocks "
	hookKeys       = " event hook tool args payload settings stdin history parallel each" + setupKeys
	commandKeys    = " stdin timeout" + setupKeys
	commandExpects = " exit stdout stderr calls files "
	hookExpects    = " decision verdict reason reply broken" + commandExpects
	goldenKeys     = " output normalize "
	goldenExpects  = " golden tolerance shape "
)

// subjects are in order of precedence: of two in one case, the later is the one that does not belong.
var subjects = []subject{
	{"steps", model.HookCase, " steps event hook tool args payload settings history each" + setupKeys, hookExpects, []string{"decision", "files", "calls"}},
	{"event", model.HookCase, hookKeys, hookExpects, []string{"decision", "reply", "files", "calls"}},
	{"policy", model.PolicyCase, " policy tool args each env files ", " decision ", []string{"decision"}},
	{"transcript", model.TranscriptCase, " transcript root ", " never-ran never-attempted used in-order skills never-skills writes-within " +
		"max-steps max-tool-calls max-tokens min-subagents said ", []string{"never-ran", "used", "writes-within"}},
	{"suite", model.SuiteCase, " suite ", " target max-age ", []string{"target", "max-age"}},
	{"run", model.RunCase, " run parallel" + commandKeys, commandExpects, []string{"exit", "stdout", "files", "calls"}},
	{"sidecar", model.RunCase, " sidecar parallel" + commandKeys, commandExpects, []string{"exit", "stdout", "files", "calls"}},
	{"output", model.GoldenCase, goldenKeys, goldenExpects, []string{"golden", "shape"}},
}

func subjectKeys() []string {
	keys := make([]string, len(subjects))
	for i, s := range subjects {
		keys[i] = s.key
	}
	return keys
}

func subjectOf(n *tree.Node) *subject {
	i := slices.IndexFunc(subjects, func(s subject) bool { return n.Get(s.key) != nil })
	if i < 0 {
		return nil
	}
	found := subjects[i]
	if found.kind == model.RunCase && isGolden(n) {
		found.kind, found.usual = model.GoldenCase, []string{"golden", "shape"}
		found.keys, found.expects = " "+found.key+" retries"+goldenKeys+commandKeys, goldenExpects+commandExpects
	}
	return &found
}

func isGolden(n *tree.Node) bool {
	expect := n.Get("expect")
	return n.Get("output") != nil || expect.Get("golden") != nil || expect.Get("shape") != nil || expect.Get("tolerance") != nil
}

func has(keys, key string) bool { return strings.Contains(keys, " "+key+" ") }

// onlyKeysOf refuses the keys that are in the format, but would be ignored beside this subject.
func (p *parser) onlyKeysOf(s *subject, n *tree.Node) {
	for _, m := range n.Members() {
		if key := m.Name(); key != "name" && key != "expect" && !has(s.keys, key) {
			p.misplaced(m, s, func(other subject) bool { return has(other.keys, key) })
		}
	}
	for _, m := range n.Get("expect").Members() {
		if !has(s.expects, m.Name()) {
			p.misplaced(m, s, func(other subject) bool { return has(other.expects, m.Name()) })
		}
	}
}

func (p *parser) misplaced(m *tree.Node, s *subject, takes func(subject) bool) {
	if p.mistyped[m] {
		return
	}
	var homes []string
	for _, other := range subjects[1:] {
		if takes(other) {
			homes = append(homes, other.key)
		}
	}
	help := "it goes with " + text.QuoteList(homes, "or")
	switch key := m.Name(); {
	case slices.Contains(subjectKeys(), key):
		help = `a case tests one thing; make two, or put events and commands under "steps"`
	case key == "retries" || key == "normalize":
		help = `it is for a command whose output is compared with "golden" or "shape"`
	case s.key == "steps" && m.Parent.Key == nil:
		help = "put it on a step"
	}
	p.invalid(m.Key.Inner(), fmt.Sprintf("%s has no effect beside %q", text.Quote(m.Name()), s.key), help)
}
