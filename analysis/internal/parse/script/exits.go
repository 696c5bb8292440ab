package script

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aglint/aglint/analysis/internal/syntax/neutral"
)

// unknownFailure is the status of an error that nothing catches.
var unknownFailure = value{{kind: kindNumber, text: "1"}}

// asStatus turns a value into exit statuses, each of which remembers what was printed before it.
func (m *machine) asStatus(v value, at site) value {
	return v.each(func(t *thing) value {
		status := &thing{kind: kindNumber, text: "0", at: at, printed: m.printed.value, said: m.said.value}
		_, notNumber := strconv.Atoi(t.text)
		switch {
		case t.printed != nil || t == unknownFailure[0]:
			return value{t}
		case t.kind == kindNull:
		case t.isKnown() && notNumber == nil:
			status.text = t.text
		case t.kind == kindText && !m.inShell(): // Python prints it, and fails
			status.text, status.said = "1", value{t}
		default:
			return unknown
		}
		return value{status}
	})
}

func (m *machine) evalExit(n *neutral.Node) value {
	status := m.asStatus(m.eval(n.Kid(0)), m.siteOf(n))
	if m.markObjections(status); n.Text == neutral.AtEnd {
		m.set(m.status, status)
		return null
	} else if n.Kid(0) == nil {
		status = m.status.value
	}
	return m.exit(status)
}

// markObjections marks the outputs that only some paths print, if the script may now choose to fail. Which of those paths fail is
// lost where they join, as in "return 1 if problems else 0".
func (m *machine) markObjections(status value) {
	for _, t := range status {
		printed := t.printed
		if printed == nil {
			printed = m.printed.value
		}
		if t.text != "0" && !m.onError && !t.at.onError && slices.ContainsFunc(printed, isClean) {
			for _, o := range printed {
				o.output.mayObject = o.output.mayObject || o.output.text != nil && !o.output.isReply() && !isCalm(o.output.text.text)
			}
		}
	}
}

// isCalm reports whether a message opens with a word of progress or approval, after which a script goes on.
func isCalm(message string) bool {
	words := strings.FieldsFunc(strings.ToUpper(message), func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) > 0 && hasWord(words[0], "OK PASS PASSED APPROVED ALLOWED RUNNING CHECKING VALIDATING SKIPPING INFO WARNING")
}

// isClean reports whether all that a path has printed is one reply, or nothing.
func isClean(printed *thing) bool {
	o := printed.output
	return o.text == nil || o.isReply() && !slices.ContainsFunc(o.before, func(t *thing) bool { return t.output.text != nil })
}

func isFailure(t *thing) bool { return t.kind == kindNumber && t.text != "0" }

// exit ends the process or the subshell. What was printed only on the way to a failure is dropped, as Antigravity drops it.
func (m *machine) exit(status value) value {
	if m.ended {
		return nil
	}
	var failing, passing value
	for _, t := range status {
		if isFailure(t) {
			failing = join(failing, t.printed)
			m.noteExit(t)
		} else {
			passing = join(passing, t.printed)
		}
	}
	left := m.printed.value.where(func(t *thing) bool {
		return t == failed[0] || !slices.Contains(failing, t) || slices.Contains(passing, t)
	})
	if len(left) == 0 || len(status.where(isFailure)) == len(status) {
		m.set(m.printed, failed)
	} else if m.set(m.printed, left); m.inShell() && !m.onError {
		m.runTrap()
	}
	return m.jump(m.exitTo, status.each(settled))
}

// runTrap follows what the present shell or subshell is sure to run as it ends.
func (m *machine) runTrap() {
	trap := m.scope.assignable(neutral.OnExit)
	if handlers := trap.value; len(handlers) == 1 && handlers.has(kindFunction) {
		m.set(trap, null)
		m.call(handlers, arguments{})
	}
}

// settled returns a status whose output has been dealt with, so that passing it on drops no more.
func settled(status *thing) value {
	if status.printed == nil {
		return value{status}
	}
	passedOn := *status
	passedOn.printed = failed
	return value{&passedOn}
}

// failed stands for the output of a path that has failed, which counts as neither a reply nor silence.
var failed = value{{kind: kindOutput, output: &output{delivered: true}}}
