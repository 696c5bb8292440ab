package instructions

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/aglint/aglint/internal/base/glob"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/model"
)

// patterns splits the globs of a rule at the commas that are outside braces.
func patterns(globs string) []model.Pattern {
	var all []model.Pattern
	start, depth := 0, 0
	for i := 0; i <= len(globs); i++ {
		switch {
		case i == len(globs) || globs[i] == ',' && depth == 0:
			if span := text.Trim(globs, text.Span{Start: start, End: i}); span.Len() > 0 {
				all = append(all, pattern(globs, span))
			}
			start = i + 1
		case globs[i] == '{':
			depth++
		case globs[i] == '}' && depth > 0:
			depth--
		}
	}
	return all
}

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

// repairListOfGlobs gives the right fix to a list that is not even valid YAML, such as [*.ts, *.js] or
// "*.ts", "*.js". Quoting it whole, which fixes other values, would make patterns of its punctuation.
func repairListOfGlobs(f *model.File, globs *tree.Node) bool {
	if globs == nil || len(f.Doc.Errors) == 0 {
		return false
	}
	value := text.Span{Start: globs.Key.Span.End + len(":"), End: f.Frontmatter.YAML.End}
	if i := globs.Index() + 1; i < len(globs.Parent.Items) {
		value.End = globs.Parent.Items[i].Whole().Start
	}
	i := slices.IndexFunc(f.Doc.Errors, func(e tree.SyntaxError) bool { return value.Covers(e.Span) })
	if i < 0 || strings.Contains(value.In(f.Text), "#") {
		return false
	}
	value.End = text.Trim(f.Text, value).End
	items := listItems(strings.TrimSpace(value.In(f.Text)))
	if len(items) == 0 {
		return false
	}
	joined := tree.QuoteJSON(strings.Join(items, ", "))
	f.Doc.Errors[i].Help = "write the patterns as one string in quotes, separated by commas"
	f.Doc.SetRepair(i, &tree.Repair{Title: "Join them into one string", Safe: true, Edits: []text.Edit{{Span: value, New: " " + joined}}})
	return true
}

// listItems returns the patterns of what was meant as a list, or nil if it was not.
func listItems(written string) []string {
	inner, isFlow := strings.CutPrefix(written, "[")
	if inner, isClosed := strings.CutSuffix(inner, "]"); isFlow && isClosed {
		written = inner
	} else if !strings.HasPrefix(written, "- ") && !strings.HasPrefix(written, `"`) && !strings.HasPrefix(written, "'") {
		return nil
	}
	var items []string
	for line := range strings.Lines(written) {
		for _, p := range patterns(strings.TrimPrefix(strings.TrimSpace(line), "- ")) {
			item := strings.Trim(p.Text, `"'`)
			if item == "" || strings.ContainsAny(item, `"':`) {
				return nil
			}
			items = append(items, item)
		}
	}
	return items
}
