package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/cli/report"
	"github.com/aglint/aglint/internal/lint"
)

// With the rows, either number of findings fills about 30 lines.
const mostInFull, mostInBrief = 3, 8

// Row is a line of the summary that follows the findings. One without a label goes on from the one before.
type Row struct{ Label, Text string }

// Lines lays out rows in two columns.
func Lines(rows []Row) (lines []string) {
	for _, row := range rows {
		if row.Label != "" {
			row.Label += ":"
		}
		lines = append(lines, fmt.Sprintf("%-13s%s", row.Label, text.Printable(row.Text)))
	}
	return lines
}

// Screen returns the findings, the worst first, and then the rows. Unless all is set, it shows no more than fit on one screen.
func Screen(r *report.Report, rows []Row, all bool, p output.Palette) string {
	shown := report.Report{Findings: slices.Clone(r.Findings)}
	if !all {
		shown.Findings = mostTelling(shown.Findings)
		shown.Brief = len(shown.Findings) > mostInFull
	}
	if rest := len(r.Findings) - len(shown.Findings); rest > 0 {
		rows = append(rows, Row{"Not shown", text.Count(rest, "finding") + "; add --all to see each in full"})
	}
	slices.SortStableFunc(shown.Findings, func(a, b report.Finding) int {
		return cmp.Or(worstFirst(a, b), cmp.Compare(a.Path, b.Path), a.Start.Line-b.Start.Line, a.Start.Column-b.Start.Column)
	})
	var out strings.Builder
	_ = report.Text(&out, &shown, p)            // a Builder takes everything
	totals := report.Report{Summary: r.Summary} // with no word of --fix, which doctor lacks
	return out.String() + strings.Join(append(Lines(rows), totals.Closing()), "\n") + "\n"
}

func worstFirst(a, b report.Finding) int {
	return cmp.Compare(lint.SeverityNamed(b.Severity), lint.SeverityNamed(a.Severity))
}

// mostTelling takes one finding of each rule before a second of any, so that a common mistake cannot hide a rare one.
// What only doctor can find comes first. Notes come last, and those of a plain check are left out.
func mostTelling(findings []report.Finding) (chosen []report.Finding) {
	var ofMachine, ofCheck, notes []report.Finding
	slices.SortStableFunc(findings, worstFirst)
	for _, f := range findings {
		switch isOfMachine, isNote := strings.HasPrefix(f.Rule, "machine-"), f.Severity == lint.Note.String(); {
		case isOfMachine && isNote:
			notes = append(notes, f)
		case isOfMachine:
			ofMachine = append(ofMachine, f)
		case !isNote:
			ofCheck = append(ofCheck, f)
		}
	}
	rounds, seen := make([][]report.Finding, mostInBrief), map[string]int{}
	for _, f := range append(ofMachine, ofCheck...) {
		if n := seen[f.Rule]; n < mostInBrief {
			rounds[n], seen[f.Rule] = append(rounds[n], f), n+1
		}
	}
	chosen = append(slices.Concat(rounds...), notes...)
	return chosen[:min(len(chosen), mostInBrief)]
}
