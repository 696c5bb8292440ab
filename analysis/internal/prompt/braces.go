package prompt

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/aglint/aglint/internal/glob"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/text"
)

func pattern(globs string, span text.Span) model.Pattern {
	p := model.Pattern{In: span, Text: span.In(globs)}
	p.Invalid = !doublestar.ValidatePattern(p.Text)
	p.Split = !p.Invalid && strings.Contains(p.Text, ",")
	const longestExpanded = 500
	if p.Split && len(p.Text) <= longestExpanded && !strings.Contains(p.Text, `\`) && glob.Validate(p.Text) == nil {
		p.Expanded = expand(p.Text)
	}
	return p
}

// expand writes out the braces of a valid pattern.
func expand(pattern string) []string {
	open := strings.IndexByte(pattern, '{')
	if open < 0 {
		return []string{pattern}
	}
	var choices []string
	start, depth := open+1, 0
	for i := start; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			choices, start = append(choices, pattern[start:i]), i+1
		case c == '}':
			var all []string
			for _, choice := range append(choices, pattern[start:i]) {
				all = append(all, expand(pattern[:open]+strings.TrimSpace(choice)+pattern[i+1:])...)
			}
			return all
		}
	}
	return []string{pattern}
}
