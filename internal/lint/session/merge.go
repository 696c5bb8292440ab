package session

import (
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
)

// MergeSeenTwice gives one finding for a fault that was both read in a script and shown by a probe: the probe's,
// with the script's line as a related place. An editor does without this, so that the line keeps its mark.
func MergeSeenTwice(results []*Result) []*Result {
	merged := slices.Clone(results)
	edit := func(i int) *Result {
		if merged[i] == results[i] {
			own := *results[i]
			own.Findings, merged[i] = slices.Clone(own.Findings), &own
		}
		return merged[i]
	}
	for i, r := range results {
		if len(r.Findings) == 0 || len(r.File.Traces()) == 0 {
			continue
		}
		lines := text.NewLines(r.File.Text)
		for _, read := range r.Findings {
			place := lint.Related{
				Path: r.File.Path, Span: read.Span, Message: read.Message,
				From: lines.Position(read.Span.Start, text.CodePoints), To: lines.Position(read.Span.End, text.CodePoints),
			}
			file := slices.IndexFunc(results, func(r *Result) bool { return read.Probed != nil && r.File.Path == read.Probed.Path })
			if file < 0 {
				continue
			}
			if index := probedToo(merged[file].Findings, &read, place); index >= 0 {
				absorb(&edit(file).Findings[index], &read, place)
			} else if probedToo(results[file].Known, &read, place) < 0 { // a baseline that hides the one finding hides the fault
				continue
			}
			script := edit(i)
			script.Findings = slices.DeleteFunc(script.Findings, func(f lint.Finding) bool { return f.Probed == read.Probed })
		}
	}
	return merged
}

// probedToo returns the index of the finding in which a probe shows the same fault, or -1.
func probedToo(findings []lint.Finding, read *lint.Finding, place lint.Related) int {
	want := read.Probed
	return slices.IndexFunc(findings, func(f lint.Finding) bool {
		isSame := f.Rule == want.Rule && strings.Contains(f.Message, want.Words) ||
			want.MayCrash && f.Rule == crashRule && slices.ContainsFunc(f.Related, onLineOf(place))
		return isSame && want.Command.Covers(f.Span) && f.Severity >= min(read.Severity, lint.Warning)
	})
}

const crashRule = "contract-crash"

func onLineOf(place lint.Related) func(lint.Related) bool {
	return func(r lint.Related) bool { return r.Path == place.Path && r.From.Line == place.From.Line }
}

func absorb(probed, read *lint.Finding, place lint.Related) {
	// A crash points at the whole line, and reading at the very word.
	isCrashLine := func(r lint.Related) bool {
		return probed.Rule == crashRule && onLineOf(place)(r) && r.Span.Covers(place.Span)
	}
	probed.Related = append(slices.DeleteFunc(slices.Clone(probed.Related), isCrashLine), place)
	// Reading may name a field or a word that the probe does not.
	_, quoted, _ := strings.Cut(read.Help, `"`)
	if word, _, _ := strings.Cut(quoted, `"`); !strings.Contains(probed.Help, word) {
		advice, commands, _ := strings.Cut(probed.Help, "\n")
		probed.Help = strings.TrimSuffix(advice+"; "+read.Help+"\n"+commands, "\n")
	}
}
