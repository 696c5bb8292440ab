package text

import (
	"strings"
	"unicode/utf8"
)

// SaveAsUTF8 is the advice for a byte that is not UTF-8.
const SaveAsUTF8 = "save it as UTF-8, not in an older encoding such as Windows-1252"

// NotUTF8 returns the offset of the first byte of s that is not UTF-8, or -1.
func NotUTF8(s string) int {
	if !utf8.ValidString(s) {
		for at, r := range s {
			if r == utf8.RuneError && !strings.HasPrefix(s[at:], "\uFFFD") {
				return at
			}
		}
	}
	return -1
}

// WideEncoding returns "UTF-16" or "UTF-32" for a file that was saved so, and otherwise "".
func WideEncoding(s string) string {
	switch {
	case strings.HasPrefix(s, "\xFF\xFE\x00\x00"), strings.HasPrefix(s, "\x00\x00\xFE\xFF"):
		return "UTF-32"
	case strings.HasPrefix(s, "\xFF\xFE"), strings.HasPrefix(s, "\xFE\xFF"),
		len(s) >= 4 && (s[0] == 0) != (s[1] == 0) && (s[0] == 0) == (s[2] == 0) && (s[1] == 0) == (s[3] == 0): // every other byte is zero
		return "UTF-16"
	}
	return ""
}

// ConflictMarkers returns the lines with which git opens and closes merge conflicts.
func ConflictMarkers(s string) (markers []Span) {
	if !strings.Contains(s, "<<<<<<<") && !strings.Contains(s, ">>>>>>>") {
		return nil
	}
	for at := 0; at < len(s); at = NextLine(s, at) {
		if strings.HasPrefix(s[at:], "<<<<<<< ") || strings.HasPrefix(s[at:], ">>>>>>> ") {
			markers = append(markers, LineAt(s, at))
		}
	}
	return markers
}

// The words for a merge conflict.
const (
	HasConflict     = "the file has an unresolved merge conflict"
	ResolveConflict = "keep one side, and remove the <<<<<<<, ======= and >>>>>>> lines"
)
