package agtest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/run/transcript"
)

// An answer is what a log can say to a question. Of two, min is "and" and max is "or".
type answer uint8

const (
	answerNo answer = iota
	answerMaybe
	answerYes
)

func answerOf(b bool) answer {
	if b {
		return answerYes
	}
	return answerNo
}

// A callTest is one item of an expectation: a kind of call, or the loading of a skill.
type callTest struct {
	node   *tree.Node
	label  string // a noun phrase
	times  *model.Range
	fits   func(*transcript.Call) answer
	isNear func(*transcript.Call) bool // worth showing when no call fits
}

func (a *auditor) callTests(patterns []model.CallPattern) []callTest {
	tests := make([]callTest, len(patterns))
	for i, p := range patterns {
		tests[i] = callTest{
			node: p.Node, label: describePattern(p), times: p.Times,
			fits: func(call *transcript.Call) answer { return a.fits(p, call) },
			isNear: func(call *transcript.Call) bool {
				_, isCommand := call.Command()
				return call.IsTool(p.Tool) || p.Command != nil && isCommand
			},
		}
	}
	return tests
}

func describePattern(p model.CallPattern) string {
	label := "call"
	if p.Tool != "" {
		label += " of " + text.Shorten(p.Tool, 80)
	}
	var conditions []string
	for _, m := range p.Node.Members() {
		if m.Name() != "tool" && m.Name() != "times" {
			conditions = append(conditions, m.Name()+" "+text.Shorten(text.Mask(compactJSON(m.Value())), 120))
		}
	}
	if len(conditions) > 0 {
		label += " with " + text.List(conditions, "and")
	}
	return label
}

// skillTests take "plan" to mean a plugin's "kit:plan" too.
func skillTests(names []string, list *tree.Node) []callTest {
	tests := make([]callTest, len(names))
	for i, name := range names {
		tests[i] = callTest{node: list, isNear: loadsSkill, label: "load of the skill " + text.Quote(name), fits: func(call *transcript.Call) answer {
			skill, loaded := call.Skill()
			if loaded && skill.Cut {
				return answerMaybe
			}
			return answerOf(loaded && (skill.Value == name || strings.HasSuffix(skill.Value, ":"+name)))
		}}
	}
	return tests
}

func loadsSkill(call *transcript.Call) bool {
	_, loaded := call.Skill()
	return loaded
}

func (a *auditor) fits(p model.CallPattern, call *transcript.Call) answer {
	if p.Tool != "" && !call.IsTool(p.Tool) {
		return answerNo
	}
	fit := answerYes
	if p.Command != nil {
		command, ok := call.Command()
		fit = min(fit, answerOf(ok), a.textFits(p.Command, command))
	}
	if p.Path != nil {
		path, ok := call.Path()
		fit = min(fit, answerOf(ok), a.pathFits(p.Path, path))
	}
	for name, match := range p.Args {
		value, ok := call.Arg(name)
		fit = min(fit, answerOf(ok), a.textFits(match, value))
	}
	if p.Exit != nil {
		fit = min(fit, exitFits(*p.Exit, call))
	}
	return fit
}

func exitFits(want int, call *transcript.Call) answer {
	if call.Exit != nil {
		return answerOf(*call.Exit == want)
	}
	if _, isCommand := call.Command(); !isCommand || !call.Outcome.MayHaveRun() || want == 0 && call.Outcome == transcript.Failed {
		return answerNo
	}
	return answerMaybe
}

// pathFits accepts any spelling of the path, except for "lacks", which the shortest would satisfy too easily.
func (a *auditor) pathFits(m *model.TextMatch, path transcript.Text) answer {
	if path.Cut {
		return answerMaybe // A later ".." could lead anywhere.
	}
	unambiguous, possible := a.root.Spellings(path.Value)
	rest := *m
	rest.Lacks = nil
	holds := func(spelling string) bool { return a.unmet(&rest, spelling) == nil }
	switch {
	case a.forbidden(m, unambiguous[0]) != nil:
		return answerNo
	case slices.ContainsFunc(unambiguous, holds):
		return answerYes
	case slices.ContainsFunc(possible, holds):
		return answerMaybe
	}
	return answerNo
}

// forbidden is unmet for "lacks" alone.
func (f folders) forbidden(m *model.TextMatch, actual string) *shortfall {
	return f.unmet(&model.TextMatch{Node: m.Node, Lacks: m.Lacks}, actual)
}

// textFits decides from the start of a cut value only what no ending could change.
func (f folders) textFits(m *model.TextMatch, value transcript.Text) answer {
	if !value.Cut {
		return answerOf(f.unmet(m, value.Value) == nil)
	}
	start := strings.TrimSuffix(text.Unix(value.Value), "\r")
	if f.forbidden(m, start) != nil || m.Equals != nil && !strings.HasPrefix(text.Unix(f.expand(*m.Equals)), chomp(start)) {
		return answerNo
	}
	fit := answerYes
	found := f.unmet(&model.TextMatch{Node: m.Node, Contains: m.Contains, ContainsAny: m.ContainsAny}, start) == nil
	if !found || m.Equals != nil || len(m.Lacks) > 0 || m.Lines != nil || m.JSON != nil {
		fit = answerMaybe
	}
	if m.Matches != nil {
		fit = min(fit, startMatches(f.expandRegexp(m.Matches), start))
	}
	return fit
}

// startMatches relies on the matcher to stop reading once it has failed for good, as ^npm does on "make".
// A match must survive a word going on and a new line, or it may depend on where the cut fell.
func startMatches(re *regexp.Regexp, start string) answer {
	input := &watchedReader{Reader: strings.NewReader(start)}
	switch {
	case !re.MatchReader(input) && !input.ended:
		return answerNo
	case re.MatchString(start) && re.MatchString(start+"x") && re.MatchString(start+" \n\x00"):
		return answerYes
	}
	return answerMaybe
}

type watchedReader struct {
	*strings.Reader
	ended bool
}

func (w *watchedReader) ReadRune() (rune, int, error) {
	w.ended = w.Len() == 0
	return w.Reader.ReadRune()
}
