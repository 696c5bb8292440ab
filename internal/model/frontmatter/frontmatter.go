// Package frontmatter finds the YAML block that opens a Markdown file.
package frontmatter

import (
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/model"
)

// Split returns the frontmatter of src, and the body after it.
func Split(src string) (model.Frontmatter, text.Span) {
	opening := text.LineAt(src, 0)
	state := model.HasFrontmatter
	if !isFence(opening.In(src)) {
		if opening = lateOpening(src); opening.Len() == 0 {
			return model.Frontmatter{}, text.Span{End: len(src)}
		}
		state = model.LateFrontmatter
	}
	first := text.NextLine(src, opening.End)
	keysEnd, inKeys := first, true
	for at := first; at < len(src); at = text.NextLine(src, at) {
		line := text.LineAt(src, at).In(src)
		if isFence(line) {
			return model.Frontmatter{State: state, Opening: opening, YAML: text.Span{Start: first, End: at}},
				text.Span{Start: text.NextLine(src, at), End: len(src)}
		}
		if inKeys = inKeys && (isKey(line) || line != "" && line[0] == ' '); inKeys {
			keysEnd = text.NextLine(src, at)
		}
	}
	if state == model.LateFrontmatter {
		return model.Frontmatter{}, text.Span{End: len(src)}
	}
	return model.Frontmatter{State: model.UnclosedFrontmatter, Opening: opening, YAML: text.Span{Start: first, End: keysEnd}},
		text.Span{Start: keysEnd, End: len(src)}
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "---") && strings.TrimRight(line, " \t") == "---"
}

func isKey(line string) bool {
	name, rest, found := strings.Cut(line, ":")
	return found && name != "" && 'a' <= name[0] && name[0] <= 'z' && !strings.ContainsAny(name, " \t*`") && !strings.HasPrefix(rest, "//")
}

// lateOpening finds a fence with a key right below it in the first few lines: frontmatter that a blank
// line, a comment or a title has pushed down.
func lateOpening(src string) text.Span {
	const linesSearched = 8
	at := 0
	for range linesSearched {
		line := text.LineAt(src, at)
		if at = text.NextLine(src, at); isFence(line.In(src)) && isKey(text.LineAt(src, at).In(src)) {
			return line
		}
	}
	return text.Span{}
}
