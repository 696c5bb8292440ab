package agtest

import (
	"slices"
	"strings"
)

// Subject is a key that says what a case or a step tests, with the keys that go with it.
type Subject struct {
	Key     string
	keys    string // besides "name" and "expect", between spaces
	expects string // under "expect"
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

// Subjects are in order of precedence: of two in one case, the later is the one that does not belong.
var Subjects = []Subject{
	{"steps", " steps event hook tool args payload settings history each" + setupKeys, hookExpects},
	{"event", hookKeys, hookExpects},
	{"policy", " policy tool args each env files ", " decision "},
	{"transcript", " transcript root ", " never-ran never-attempted used in-order skills never-skills writes-within " +
		"max-steps max-tool-calls max-tokens min-subagents said "},
	{"suite", " suite ", " target max-age "},
	{"run", " run parallel" + commandKeys, commandExpects},
	{"sidecar", " sidecar parallel" + commandKeys, commandExpects},
	{"output", goldenKeys, goldenExpects},
}

// SubjectOf returns the subject of a case with these keys. golden says that a command's output is compared.
func SubjectOf(has func(key string) bool, golden bool) (Subject, bool) {
	i := slices.IndexFunc(Subjects, func(s Subject) bool { return has(s.Key) })
	if i < 0 {
		return Subject{}, false
	}
	s := Subjects[i]
	if golden && s.expects == commandExpects {
		s.keys, s.expects = " "+s.Key+" retries"+goldenKeys+commandKeys, goldenExpects+commandExpects
	}
	return s, true
}

// Takes reports whether a key has an effect beside the subject.
func (s Subject) Takes(key string) bool {
	return key == "name" || key == "expect" || strings.Contains(s.keys, " "+key+" ")
}

// Expects reports whether a key has an effect under its "expect".
func (s Subject) Expects(key string) bool { return strings.Contains(s.expects, " "+key+" ") }
