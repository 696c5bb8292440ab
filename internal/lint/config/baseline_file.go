package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/disk"
	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
)

const baselineVersion = 1

// String returns the stored form: sorted, a record to a line, so that it merges well.
func (b *Baseline) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		counts := map[record]int{}
		for _, r := range b.files[name] {
			counts[record{Rule: r.Rule, Hash: r.Hash}] += r.Count
		}
		for _, r := range slices.SortedFunc(maps.Keys(counts), func(x, y record) int { return cmp.Or(cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Hash, y.Hash)) }) {
			lines = append(lines, fmt.Sprintf("\n    {\"path\": %s, \"rule\": %s, \"hash\": %s, \"count\": %d}", tree.QuoteJSON(name), tree.QuoteJSON(r.Rule), tree.QuoteJSON(r.Hash), counts[r]))
		}
	}
	return fmt.Sprintf("{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", baselineVersion, strings.Join(lines, ","))
}

// ReadBaseline reads the baseline at path, which an error calls name.
func ReadBaseline(path, name string) (*Baseline, error) {
	content, err := disk.ReadOld(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, disk.Cause(err))
	} else if content == nil {
		return nil, fmt.Errorf("%s: no such baseline; make it with --write-baseline", name)
	}
	baseline, err := ParseBaseline(filepath.Dir(path), *content)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	baseline.Path = path
	return baseline, nil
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
			Path string `json:"path"`
			record
		} `json:"findings"`
	}
	if err := json.Unmarshal([]byte(content), &stored); err != nil {
		return nil, fmt.Errorf("1:1: %w", err)
	} else if stored.Version != baselineVersion {
		return nil, errors.New("1:1: this is not a baseline of a version that this aglint reads")
	}
	b := NewBaseline(dir)
	for _, f := range stored.Findings {
		if f.Count > 0 && f.Hash != "" {
			b.files[f.Path] = append(b.files[f.Path], f.record)
		}
	}
	return b, nil
}

func baselineFault(doc *tree.Doc) (text.Span, string) {
	if encoding := text.WideEncoding(doc.Source); encoding != "" {
		return text.Span{}, "the file is saved as " + encoding + "; save it as UTF-8"
	}
	if at := text.NotUTF8(doc.Source); at >= 0 {
		return text.Span{Start: at}, "this byte is not UTF-8; " + text.SaveAsUTF8
	}
	if markers := text.ConflictMarkers(doc.Source); len(markers) > 0 {
		return markers[0], text.HasConflict + "; keep one side, or delete the file and write it again"
	}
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
