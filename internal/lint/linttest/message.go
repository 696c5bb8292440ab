package linttest

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var (
	messageLine = regexp.MustCompile(`(?m)^\S.*?: (?:error|warning|note): (.*)$`)
	usersText   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\(.*\)`)
)

// messagesAreShort holds each message to one sentence that fits a line of an editor. What it quotes, or has in brackets, is not counted.
func messagesAreShort(t *testing.T, findings string) {
	const longest = 90
	for _, line := range messageLine.FindAllStringSubmatch(findings, -1) {
		own := usersText.ReplaceAllString(line[1], "…")
		if utf8.RuneCountInString(own) > longest || strings.Contains(own, "; ") || strings.Contains(own, ". ") {
			t.Errorf("this message is not one sentence of at most %d characters; move the rest into the help:\n%s", longest, line[1])
		}
	}
}
