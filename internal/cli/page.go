package cli

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
)

// page lays out titled sections for a person.
type page struct {
	out     strings.Builder
	palette output.Palette
}

func (p *page) section(title string, lines []string) {
	if len(lines) > 0 {
		p.out.WriteString("\n" + p.palette.Bold(title) + "\n")
	}
	for _, line := range lines {
		p.line("  " + text.Printable(line))
	}
}

func (p *page) line(s string) { p.out.WriteString(s + "\n") }

// alignColumns puts a label to the left and its numbers to the right.
func alignColumns(rows [][]string) []string {
	const widest = 80
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(widest, utf8.RuneCountInString(cell)))
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		lines[r] = fmt.Sprintf("%-*s", widths[0], row[0])
		for i, cell := range row[1:] {
			lines[r] += fmt.Sprintf("  %*s", widths[i+1], cell)
		}
	}
	return lines
}
