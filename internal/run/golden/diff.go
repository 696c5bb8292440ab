package golden

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/aglint/aglint/internal/base/text"
)

const (
	maxDiffLines = 80
	maxDiffWidth = 300
)

// unified returns the start of a diff, with credentials masked and nothing in it that a terminal would obey.
func unified(want, got string) string {
	want, got = withoutCommonEnd(want, got)
	diff, err := udiff.ToUnified("golden", "output", want, firstEdits(want, udiff.Lines(want, got)), udiff.DefaultContextLines)
	if err != nil {
		return "no diff: " + err.Error()
	}
	lines := strings.SplitN(strings.TrimSuffix(diff, "\n"), "\n", maxDiffLines+1)
	if len(lines) > maxDiffLines {
		lines[maxDiffLines] = "… (the rest of the diff is not shown)"
	}
	showDifferences(lines)
	return text.PrintableLines(text.Mask(strings.Join(lines, "\n")))
}

// withoutCommonEnd drops the shared lines at the end that are not needed for context.
func withoutCommonEnd(a, b string) (string, string) {
	different, _ := trimCommon(a, b)
	end := a[commonPrefix(a, b)+len(different):]
	unneeded := len(end) - len(firstLines(end))
	return a[:len(a)-unneeded], b[:len(b)-unneeded]
}

// firstEdits drops what would lie beyond the lines that are shown, and so spares formatting it.
func firstEdits(before string, edits []udiff.Edit) []udiff.Edit {
	edits = edits[:min(len(edits), maxDiffLines)]
	for i, edit := range edits {
		edits[i].End, edits[i].New = edit.Start+len(firstLines(before[edit.Start:edit.End])), firstLines(edit.New)
	}
	return edits
}

func firstLines(s string) string {
	lines := strings.SplitAfterN(s, "\n", maxDiffLines+1)
	return strings.Join(lines[:min(len(lines), maxDiffLines)], "")
}

// showDifferences cuts each long line down to the part where it departs from its counterpart on the other side.
func showDifferences(lines []string) {
	from := make([]int, len(lines))
	var removed []int
	for i, line := range lines[2:] {
		switch {
		case strings.HasPrefix(line, "-"):
			removed = append(removed, i+2)
		case strings.HasPrefix(line, "+") && len(removed) > 0:
			same := commonPrefix(lines[removed[0]][1:], line[1:])
			from[removed[0]], from[i+2] = same, same
			removed = removed[1:]
		case !strings.HasPrefix(line, `\`):
			removed = nil
		}
	}
	for i, line := range lines {
		if len(line) > maxDiffWidth {
			lines[i] = line[:1] + excerpt(line[1:], from[i])
		}
	}
}

// excerpt masks a wider part than it shows, since a secret that is cut first may not be recognized.
func excerpt(s string, at int) string {
	const lead, margin = 60, 4096
	start, wide := runeStart(s, max(0, at-lead)), runeStart(s, max(0, at-margin))
	masked := []rune(text.Mask(s[wide:runeStart(s, min(len(s), at+margin))]))
	shown := text.Shorten(string(masked[min(len(masked), len([]rune(s[wide:start]))):]), maxDiffWidth)
	if start > 0 {
		return "…" + shown
	}
	return shown
}
