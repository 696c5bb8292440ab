package text

import (
	"slices"
	"strings"
	"unicode"
)

// longestName keeps the quadratic comparison away from text that is no name.
const longestName = 128

// Fold reduces a name to its lower-case letters and digits, so that pre_tool_use and PreToolUse compare equal.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Nearest returns the candidate that name is most likely a typo for, or "" when none is close.
// unambiguous is true when no other candidate is as close, so that the author can have meant only this one.
func Nearest(name string, candidates []string) (nearest string, unambiguous bool) {
	if len(name) > longestName {
		return "", false
	}
	folded := Fold(name)
	best := typosAllowed(folded) + 1
	for _, c := range candidates {
		if len(c) > longestName || folded == "" {
			continue
		}
		switch d := distance(folded, Fold(c), best); {
		case d < best:
			nearest, unambiguous, best = c, true, d
		case d == best && c != nearest:
			unambiguous = false
		}
	}
	return nearest, unambiguous
}

// typosAllowed grows with the name: among short words, one change already makes another word.
func typosAllowed(name string) int {
	switch {
	case len(name) < 3:
		return 0
	case len(name) < 8:
		return 1
	}
	return 2
}

// distance counts insertions, deletions, substitutions and swaps of neighbours. Above limit it is not exact.
func distance(a, b string, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	width := len(b) + 1
	rows := slices.Grow(make([]int, 0, 96), 3*width)[:3*width] // most fit on the stack
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		least := i
		for j := 1; j <= len(b); j++ {
			d := previous[j-1]
			if a[i-1] != b[j-1] {
				d = min(d, previous[j], current[j-1]) + 1
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d = min(d, older[j-2]+1)
			}
			current[j], least = d, min(least, d)
		}
		if least > limit {
			return limit + 1
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
