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
		for _, read := range r.Findings {
			file, index := probedToo(merged, &read)
			if file >= 0 {
				absorb(&edit(file).Findings[index], &read, r)
			}
			if file >= 0 || isKnown(results, &read) {
				script := edit(i)
				script.Findings = slices.DeleteFunc(script.Findings, func(f lint.Finding) bool { return f.Probed == read.Probed })
			}
		}
	}
	return merged
}

// probedToo returns the indexes of the file and the finding in which a probe shows the same fault, or -1.
func probedToo(results []*Result, read *lint.Finding) (file, index int) {
	want := read.Probed
	if want == nil {
		return -1, -1
	}
	if file = slices.IndexFunc(results, func(r *Result) bool { return r.File.Path == want.Path }); file >= 0 {
		index = slices.IndexFunc(results[file].Findings, sameFault(read))
	}
	if file < 0 || index < 0 {
		return -1, -1
	}
	return file, index
}

// isKnown reports whether a baseline hides the probe's finding of the same fault.
func isKnown(results []*Result, read *lint.Finding) bool {
	return read.Probed != nil && slices.ContainsFunc(results, func(r *Result) bool {
		return r.File.Path == read.Probed.Path && slices.ContainsFunc(r.Known, sameFault(read))
	})
}

func sameFault(read *lint.Finding) func(probed lint.Finding) bool {
	want := read.Probed
	return func(f lint.Finding) bool {
		return f.Rule == want.Rule && want.Command.Covers(f.Span) && f.Severity >= read.Severity && strings.Contains(f.Message, want.Words)
	}
}

func absorb(probed, read *lint.Finding, script *Result) {
	lines := text.NewLines(script.File.Text)
	probed.Related = append(slices.Clip(probed.Related), lint.Related{
		Path: script.File.Path, Span: read.Span, Message: read.Message,
		From: lines.Position(read.Span.Start, text.CodePoints), To: lines.Position(read.Span.End, text.CodePoints),
	})
	// Reading may name a field or a word that the probe does not.
	_, quoted, _ := strings.Cut(read.Help, `"`)
	if word, _, _ := strings.Cut(quoted, `"`); !strings.Contains(probed.Help, word) {
		advice, commands, _ := strings.Cut(probed.Help, "\n")
		probed.Help = strings.TrimSuffix(advice+"; "+read.Help+"\n"+commands, "\n")
	}
}
