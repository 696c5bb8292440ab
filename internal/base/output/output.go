// Package output writes for a terminal or another program: colours, widths and JSON.
package output

import (
	"strings"
	"unicode"
)

// Inert keeps a line of plain output from being taken for a workflow command, in its present or its older form.
func Inert(line string) string {
	return strings.ReplaceAll(strings.ReplaceAll(line, "::", ": :"), "##[", "## [")
}

// Columns returns how many cells of a terminal s takes.
func Columns(s string) int {
	n := 0
	for _, r := range s {
		switch {
		case r < 0x300:
			n++
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case isWide(r):
			n += 2
		default:
			n++
		}
	}
	return n
}

// isWide covers the East Asian scripts and emoji by block, which is exact enough to place an underline.
func isWide(r rune) bool {
	for _, block := range [...][2]rune{
		{0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},
		{0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD},
	} {
		if block[0] <= r && r <= block[1] {
			return true
		}
	}
	return false
}
