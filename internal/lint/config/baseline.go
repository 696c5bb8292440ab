package config

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

// Baseline is the findings that a team has accepted for now. nil hides nothing.
type Baseline struct {
	Path  string              // where it was read from, or ""
	dir   string              // paths start here
	files map[string][]record // by slash-separated path
}

// record identifies findings by neither their line nor their message, so that it survives edits
// elsewhere in the file and new wording. Stored baselines depend on how it is made.
type record struct {
	Rule  string `json:"rule"`
	Hash  string `json:"hash"`
	Count int    `json:"count"`
}

// aboutWholeFile are the rules whose findings lie wherever a limit or a parser happens to stop.
var aboutWholeFile = []string{
	"skill-body-truncated", "rule-truncated", "rule-over-budget", "file-over-limit", "file-unreadable", "file-not-utf8", "json-syntax", "yaml-syntax",
}

// recordedAs returns the rules of which any record, whatever its hash, stands for a finding of this rule.
func recordedAs(rule string) []string {
	switch {
	case rule == "file-unreadable" || rule == "file-merge-conflict": // the first release saw only the broken syntax that these cause
		return []string{rule, "json-syntax", "yaml-syntax", "frontmatter-missing"}
	case slices.Contains(aboutWholeFile, rule):
		return []string{rule}
	}
	return nil
}

// NewBaseline returns an empty baseline that will be stored in dir.
func NewBaseline(dir string) *Baseline { return &Baseline{dir: dir, files: map[string][]record{}} }

// Hash stands for the text that a finding underlines, with the keys that lead to it.
func Hash(f *model.File, finding *lint.Finding) string {
	// A weak credential could be guessed from its hash.
	isSecret := slices.ContainsFunc(f.Secrets, func(s text.Span) bool { return s.Start < finding.Span.End && finding.Span.Start < s.End })
	return hash(f, finding.Span, !isSecret && !slices.Contains(aboutWholeFile, finding.Rule))
}

func hash(f *model.File, span text.Span, withText bool) string {
	sum := fnv.New64a()
	for n := f.Tree().At(span.Start); n != nil && span.End > 0; n = n.Parent {
		if n.Key != nil { // an index would change when an item is added above
			fmt.Fprintf(sum, "%s\x00", n.Name())
		}
	}
	if withText {
		fmt.Fprint(sum, strings.Join(strings.Fields(span.In(f.Text)), " "))
	}
	return fmt.Sprintf("%016x", sum.Sum64())
}

// Add records the findings of a file.
func (b *Baseline) Add(f *model.File, findings []lint.Finding) {
	name := disk.Relative(b.dir, f.Path)
	for i := range findings {
		b.files[name] = append(b.files[name], record{findings[i].Rule, Hash(f, &findings[i]), 1})
	}
}

// Split separates the findings of a file that go beyond what was recorded. Each known one uses up one record.
func (b *Baseline) Split(f *model.File, findings []lint.Finding) (fresh, known []lint.Finding) {
	if b == nil || len(findings) == 0 {
		return findings, nil
	}
	left := map[record]int{} // with no hash: all the records of a rule
	for _, r := range b.files[disk.Relative(b.dir, f.Path)] {
		left[record{Rule: r.Rule, Hash: r.Hash}] += r.Count
		left[record{Rule: r.Rule}] += r.Count
	}
	isKnown := make([]bool, len(findings))
	// Both hashes count, since releases differ in what they take for a secret.
	for _, withText := range []bool{true, false} {
		for i, finding := range findings {
			if all := (record{Rule: finding.Rule}); !isKnown[i] && left[all] > 0 {
				if one := (record{Rule: finding.Rule, Hash: hash(f, finding.Span, withText)}); left[one] > 0 {
					left[one], left[all], isKnown[i] = left[one]-1, left[all]-1, true
				}
			}
		}
	}
	for i, finding := range findings {
		for _, rule := range recordedAs(finding.Rule) {
			if all := (record{Rule: rule}); !isKnown[i] && left[all] > 0 {
				left[all], isKnown[i] = left[all]-1, true
			}
		}
		if isKnown[i] {
			known = append(known, finding)
		} else {
			fresh = append(fresh, finding)
		}
	}
	return fresh, known
}

// Select returns the records that pass a test of their absolute path and their rule, and how many findings they stand for.
func (b *Baseline) Select(passes func(path, rule string) bool) (selected *Baseline, count int) {
	selected = NewBaseline(b.dir)
	for name, records := range b.files {
		path := disk.Abs(b.dir, filepath.FromSlash(name))
		for _, r := range records {
			if passes(path, r.Rule) {
				selected.files[name], count = append(selected.files[name], r), count+r.Count
			}
		}
	}
	return selected, count
}
