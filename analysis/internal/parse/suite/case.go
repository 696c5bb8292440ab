package suite

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

var bracketed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("<[A-Za-z](?:[^<>=\"`@:]|: ){1,120}>") })

const htmlTags = `br hr details summary div img script svg table button input form textarea select dialog`

// ParseCase finds the leftover placeholders and the literal credentials of a case.
func ParseCase(f *model.File, _ *model.Env) {
	c := &model.SuiteCaseText{}
	f.Content, f.Secrets = c, credentials(f.Text)
	blocks := f.Blocks()
	inInstructions, headings := false, blocks.Headings
	for at := f.Body.Start; at < len(f.Text); at = text.NextLine(f.Text, at) {
		for ; len(headings) > 0 && headings[0].Line.Start <= at; headings = headings[1:] {
			if headings[0].Level <= 2 {
				inInstructions = headings[0].Title == "Instructions" // its stock text keeps a few on purpose
			}
		}
		line := text.LineAt(f.Text, at).In(f.Text)
		if _, inCode := blocks.CodeAt(at); !inCode && !inInstructions && !strings.HasPrefix(line, "## ") && strings.Contains(line, "<") {
			c.Placeholders = append(c.Placeholders, placeholders(line, at)...)
		}
	}
	closed := closedTags(f.Text)
	c.Placeholders = slices.DeleteFunc(c.Placeholders, func(s text.Span) bool { return closed[strings.Trim(s.In(f.Text), "<>")] })
}

// closedTags returns the names in closing tags. Prompts mark their parts with tags of their own, such as <context>.
func closedTags(src string) map[string]bool {
	closed := map[string]bool{}
	for rest := range strings.SplitSeq(src, "<") {
		if name, _, ok := strings.Cut(rest, ">"); ok && strings.HasPrefix(name, "/") {
			closed[name[1:]] = true
		}
	}
	return closed
}

func placeholders(line string, offset int) (found []text.Span) {
	const mostOnALine = 20
	for _, m := range bracketed().FindAllStringIndex(line, mostOnALine) {
		if isLeftover(line[:m[0]], line[m[0]+1:m[1]-1], line[m[1]:]) {
			found = append(found, text.Span{Start: m[0], End: m[1]}.Shift(offset))
		}
	}
	return found
}

// isLeftover tells a blank that nobody filled in from a tag, or from a stand-in that the text explains, such as a port in a URL.
func isLeftover(before, words, after string) bool {
	if text.Among(strings.TrimRight(strings.TrimSuffix(words, " open"), " /"), htmlTags) {
		return false
	}
	inCode := strings.Count(before, "`")%2 == 1
	if inCode && (!strings.HasSuffix(before, "`") || !strings.HasPrefix(after, "`")) {
		return false
	}
	lead := strings.TrimRight(before, " `*")
	opensItem := !strings.ContainsFunc(lead, unicode.IsLetter)
	lower := strings.ToLower(words)
	switch {
	case strings.Trim(after, " `*.") == "" && (opensItem || strings.HasSuffix(lead, ":")):
		return true // it is the whole value
	case strings.HasSuffix(lower, "url") || strings.HasSuffix(lower, "urls") || strings.HasSuffix(lower, " name"):
		return true
	}
	// In code, two words may well stand for a value that the run supplies.
	return strings.Count(words, " ") > 1 || !inCode && strings.Contains(words, " ")
}

// credentials finds tokens, and values given to a secret's name that look like neither words nor a variable.
func credentials(src string) []text.Span {
	spans := append(text.Tokens(src), slices.DeleteFunc(text.Secrets(src), func(s text.Span) bool {
		value := strings.Trim(s.In(src), "`*.")
		return len(value) < 8 || text.IsPlaceholder(value) || strings.ContainsAny(value, " /") ||
			!strings.ContainsFunc(value, unicode.IsDigit) || !strings.ContainsFunc(value, unicode.IsLower)
	})...)
	slices.SortFunc(spans, func(a, b text.Span) int { return a.Start - b.Start })
	end := -1
	return slices.DeleteFunc(spans, func(s text.Span) bool {
		overlaps := s.Start < end
		end = max(end, s.End)
		return overlaps
	})
}
