package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// A variable of the script's own, such as MY_TOOL_WORKER, is seldom set when a hook runs. The branches behind it
// are followed, but plain text that is printed only there is taken to be meant for some other use of the script.

// fromSwitch marks such a variable, and the outcome of a test that comes about only if it is set.
const fromSwitch = "switch"

var someSwitch = value{{origin: origin{in: fromSwitch}}}

// isUsualVariable reports whether a variable may well be set: the system's, or one that holds a credential or a place.
func isUsualVariable(name string) bool {
	return hasWord(name, "HOME PATH USER SHELL TERM LANG OSTYPE TMPDIR KEY TOKEN SECRET URL WEBHOOK DIR ROOT FILE")
}

// isDebugSwitch reports whether a variable is one that is set only by hand, to try a script out.
func isDebugSwitch(name string) bool {
	return hasWord(name, "DEBUG VERBOSE TRACE DRY TEST SELFTEST FORMAT PLAIN MANUAL INTERACTIVE HARNESS")
}

func hasWord(name, words string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return text.Among(word, words) })
}

// switched returns the outcome of a test that goes one way only if a switch is set.
func switched(holds bool) value {
	return value{boolean(!holds, holds)[0], {kind: kindBool, text: strconv.FormatBool(holds), origin: origin{in: fromSwitch}}}
}

// needsSwitch reports whether a condition can go one way, but only if a switch is set.
func (m *machine) needsSwitch(v value, holds bool) bool {
	ways := v.where(func(t *thing) bool { return m.mayBe(t, holds) })
	return len(ways) > 0 && !slices.ContainsFunc(ways, func(t *thing) bool {
		return t.origin.in != fromSwitch || t.kind != kindBool && (t.kind != kindUnknown || !holds)
	})
}
