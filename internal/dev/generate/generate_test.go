package generate

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/aglint/aglint/internal/base/text"
	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/lint/scaffold"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	all, err := files()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range all {
		file := filepath.Join("..", "..", "..", path)
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(file); string(got) != want {
			t.Errorf("%s is stale; run: go test ./internal/dev/generate -update", path)
		}
	}
}

func validates(t *testing.T, d described, value any) bool {
	content, err := schemaFile(d)
	if err != nil {
		t.Fatal(err)
	}
	loader := gojsonschema.NewSchemaLoader()
	loader.Validate = true // against the draft's own schema, which the library embeds
	compiled, err := loader.Compile(gojsonschema.NewStringLoader(content))
	if err != nil {
		t.Fatalf("%s: %v", d.schema, err)
	}
	result, err := compiled.Validate(gojsonschema.NewGoLoader(value))
	if err != nil {
		t.Fatal(err)
	}
	return result.Valid()
}

func TestEachSchemaAcceptsItsSkeletonAndRefusesAList(t *testing.T) {
	for _, d := range formats() {
		src := scaffold.PlainSnippet(d.format.Skeleton)
		block := text.Span{End: len(src)}
		if d.format.Syntax == antigravity.Frontmatter {
			block.Start = text.NextLine(src, 0)
			for block.End = block.Start; text.LineAt(src, block.End).In(src) != "---"; {
				block.End = text.NextLine(src, block.End)
			}
		}
		if !validates(t, d, tree.ParseYAML(src, block).Root.Value()) || validates(t, d, []any{}) {
			t.Errorf("the %s schema refuses its skeleton, or accepts a list", d.schema)
		}
	}
}

func TestHooksSchemaRefusesWhatAntigravityDiscards(t *testing.T) {
	for _, src := range []string{
		`{"description": "guards"}`, `{"a": {"Stop": [{"hooks": []}]}}`, `{"a": {"Stop": [{"command": "x", "timeout": "5"}]}}`, `{"a": {"Stpo": []}}`,
	} {
		if validates(t, formats()[0], tree.ParseJSON(src).Root.Value()) {
			t.Errorf("the schema accepts %s", src)
		}
	}
}
