// Package golden compares a program's output with a recorded copy, or with a JSON shape. It does no I/O.
package golden

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Options say how strict a comparison is.
type Options struct {
	Patterns []model.Replacement
	// Tolerance is the share of characters, from 0 to 1, that may differ. Numbers must match whatever it is.
	Tolerance float64
}

// A Mismatch says how output differs from its golden file.
type Mismatch struct {
	Reason string
	Diff   string // unified, from the golden text to the output, both normalized; or advice, where that would be unreadable

	Golden, Output string // the two that Diff is of, with nothing masked
}

// Compare returns nil if output matches the golden text. When both are JSON, key order and layout do not count.
func Compare(golden, output string, options Options) *Mismatch {
	if golden == output {
		return nil
	}
	got := Normalize(output, options.Patterns)
	if got == text.Unix(golden) { // Normalizing twice with the user's patterns may change a text again.
		return nil
	}
	if reason := encodingMismatch(golden, output); reason != "" {
		return &Mismatch{Reason: reason, Diff: "help: save both as UTF-8"}
	}
	want := Normalize(golden, options.Patterns)
	if wantJSON, ok := canonicalJSON(want); ok {
		if gotJSON, ok := canonicalJSON(got); ok {
			want, got = wantJSON, gotJSON
		}
	}
	reason := mismatchReason(want, got, options.Tolerance)
	if reason == "" {
		return nil
	}
	return &Mismatch{Reason: reason, Diff: unified(want, got), Golden: want, Output: got}
}

// encodingMismatch explains texts whose diff would show only bytes.
func encodingMismatch(golden, output string) string {
	encodingOf := func(s string) string {
		if wide := text.WideEncoding(s); wide != "" {
			return wide
		} else if !utf8.ValidString(s) {
			return "something other than UTF-8"
		}
		return "UTF-8"
	}
	if want, got := encodingOf(golden), encodingOf(output); want != got {
		return "the golden file is saved as " + want + ", and the output as " + got
	}
	return ""
}

func mismatchReason(want, got string, tolerance float64) string {
	switch {
	case want == got:
		return ""
	case tolerance == 0 && strings.TrimRight(want, "\n") == strings.TrimRight(got, "\n"):
		return "only the line breaks at the end differ"
	case tolerance == 0:
		return "the text differs"
	}
	if reason := changedNumber(want, got); reason != "" {
		return reason + ", and numbers must match under any tolerance"
	}
	share, exact := difference(want, got)
	if share <= tolerance {
		return ""
	}
	bound := ""
	if !exact {
		bound = "up to "
	}
	return fmt.Sprintf("%s%.3g%% of the text differs, and the tolerance is %.3g%%", bound, 100*share, 100*tolerance)
}

// changedNumber compares the numbers in order: "3 passed, 0 failed" is not "0 passed, 3 failed".
func changedNumber(want, got string) string {
	const shown = 40
	for i, j := 0, 0; ; {
		var a, b string
		a, i = nextNumber(want, i)
		b, j = nextNumber(got, j)
		switch {
		case a == "" && b == "":
			return ""
		case a == b:
		case a == "":
			return fmt.Sprintf("the number %.*s is new", shown, b)
		case b == "":
			return fmt.Sprintf("the number %.*s is gone", shown, a)
		default:
			return fmt.Sprintf("the output has %.*s where the golden file has %.*s", shown, b, shown, a)
		}
	}
}

// nextNumber returns the first number at or after s[from], with its sign and separators, and where it ends.
func nextNumber(s string, from int) (number string, end int) {
	start := from
	for start < len(s) && digitWidth(s[start:]) == 0 {
		start++
	}
	for end = start; end < len(s); {
		if width := digitWidth(s[end:]); width > 0 {
			end += width
		} else if (s[end] == '.' || s[end] == ',') && isDigit(byteAt(s, end+1)) {
			end++
		} else {
			break
		}
	}
	if start == end {
		return "", end
	}
	for _, mark := range []string{".", "-", "−"} {
		at := start - len(mark)
		if before := byteAt(s, at-1); strings.HasSuffix(s[:start], mark) && !isLetter(before) && !isDigit(before) {
			start = at
		}
	}
	return s[start:end], end
}

// digitWidth returns the size of the digit, in any script, that starts s, or 0.
func digitWidth(s string) int {
	if s[0] < utf8.RuneSelf && !isDigit(s[0]) {
		return 0
	}
	if c, width := utf8.DecodeRuneInString(s); unicode.IsDigit(c) {
		return width
	}
	return 0
}
