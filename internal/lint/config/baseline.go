package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint"
	"github.com/aglint/aglint/internal/model"
)

const baselineVersion = 1

// Baseline is the findings that a team has accepted for now.
type Baseline struct {
	dir    string // paths start here
	counts map[recorded]int
}

// recorded identifies a finding by neither its line nor its message, so that it survives edits
// elsewhere in its file and new wording. Stored baselines depend on how it is made.
type recorded struct {
	Path string `json:"path"`
	Rule string `json:"rule"`
	Hash string `json:"hash"`
}

// NewBaseline returns an empty baseline that will be stored in dir.
func NewBaseline(dir string) *Baseline { return &Baseline{dir, map[recorded]int{}} }

// identify returns the record of each finding.
func (b *Baseline) identify(f *model.File, findings []lint.Finding) []recorded {
	if len(findings) == 0 {
		return nil
	}
	path, err := filepath.Rel(b.dir, f.Path)
	if err != nil {
		path = f.Path
	}
	records := make([]recorded, len(findings))
	for i, finding := range findings {
		records[i] = recorded{filepath.ToSlash(path), finding.Rule, Hash(f, &finding)}
	}
	return records
}

// Hash stands for the text that a finding underlines, with the keys that lead to it.
func Hash(f *model.File, finding *lint.Finding) string {
	hash := fnv.New64a()
	for n := f.Tree().At(finding.Span.Start); n != nil && finding.Span.End > 0; n = n.Parent {
		if n.Key != nil { // an index would change when an item is added above
			fmt.Fprintf(hash, "%s\x00", n.Name())
		}
	}
	if !overlapsSecret(f, finding.Span) {
		fmt.Fprint(hash, strings.Join(strings.Fields(finding.Span.In(f.Text)), " "))
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// overlapsSecret keeps a credential out of the hash, from which a weak one could be guessed.
func overlapsSecret(f *model.File, span text.Span) bool {
	return slices.ContainsFunc(f.Secrets, func(s text.Span) bool { return s.Start < span.End && span.Start < s.End })
}

// Add records the findings of a file.
func (b *Baseline) Add(f *model.File, findings []lint.Finding) {
	for _, record := range b.identify(f, findings) {
		b.counts[record]++
	}
}

// NewAmong returns the findings of a file that go beyond what was recorded.
func (b *Baseline) NewAmong(f *model.File, findings []lint.Finding) []lint.Finding {
	var fresh []lint.Finding
	seen := map[recorded]int{}
	for i, record := range b.identify(f, findings) {
		if seen[record]++; seen[record] > b.counts[record] {
			fresh = append(fresh, findings[i])
		}
	}
	return fresh
}

// String returns the stored form: sorted, a record to a line, so that it merges well.
func (b *Baseline) String() string {
	var lines []string
	for _, r := range slices.SortedFunc(maps.Keys(b.counts), func(x, y recorded) int {
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Hash, y.Hash))
	}) {
		lines = append(lines, fmt.Sprintf("\n    {\"path\": %s, \"rule\": %q, \"hash\": %q, \"count\": %d}", tree.QuoteJSON(r.Path), r.Rule, r.Hash, b.counts[r]))
	}
	return fmt.Sprintf("{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", baselineVersion, strings.Join(lines, ","))
}

// ParseBaseline reads a baseline that is stored in dir. An error starts with its line and column.
func ParseBaseline(dir, content string) (*Baseline, error) {
	_, content = text.CutBOM(content)
	doc := tree.ParseJSON(content)
	if len(doc.Errors) == 0 || doc.Errors[0].Code != tree.OverLimit { // a very large one is left to encoding/json
		if span, fault := baselineFault(doc); fault != "" {
			at := text.NewLines(content).Position(span.Start, text.CodePoints)
			return nil, fmt.Errorf("%d:%d: %s", at.Line+1, at.Column+1, fault)
		}
	}
	var stored struct {
		Version  int `json:"version"`
		Findings []struct {
			recorded
			Count int `json:"count"`
		} `json:"findings"`
	}
	if err := json.Unmarshal([]byte(content), &stored); err != nil {
		return nil, fmt.Errorf("1:1: %w", err)
	} else if stored.Version != baselineVersion {
		return nil, errors.New("1:1: this is not a baseline of a version that this aglint reads")
	}
	b := NewBaseline(dir)
	for _, f := range stored.Findings {
		b.counts[f.recorded] += f.Count
	}
	return b, nil
}

func baselineFault(doc *tree.Doc) (text.Span, string) {
	if len(doc.Errors) > 0 {
		return doc.Errors[0].Span, doc.Errors[0].Message
	}
	if version, ok := doc.Root.Get("version").Int(); ok && version != baselineVersion {
		return doc.Root.Get("version").Span, fmt.Sprintf("this aglint reads baselines of version %d, not %d", baselineVersion, version)
	}
	refused := tree.Consequence{Level: tree.Error, Text: "this is not a baseline that --write-baseline made"}
	required := func(name string, schema *tree.Schema) tree.Field {
		return tree.Field{Name: name, Schema: schema, Missing: refused}
	}
	record := &tree.Schema{Kinds: tree.Object, NotNull: true, Fields: []tree.Field{
		required("path", tree.AnyString), required("rule", tree.AnyString), required("hash", tree.AnyString), required("count", tree.AnyInteger),
	}}
	schema := &tree.Schema{Kinds: tree.Object, NotNull: true, Wrong: refused, Unknown: refused, Repeated: refused, Fields: []tree.Field{
		required("version", tree.AnyInteger), required("findings", &tree.Schema{Kinds: tree.Array, Items: record}),
	}}
	if problems := tree.Check(doc.Root, schema); len(problems) > 0 {
		return problems[0].Span(), problems[0].Message()
	}
	return text.Span{}, ""
}
