// Package generate makes the JSON Schemas, the reference and the rule index from Antigravity's facts and the rules.
// Its test writes them: go test ./internal/dev/generate -update
package generate

import (
	"github.com/aglint/aglint/internal/lint/config"
	"github.com/aglint/aglint/internal/model"
	"github.com/aglint/aglint/internal/spec/antigravity"
	"github.com/aglint/aglint/rules"
)

// described is a format under the names that people know it by.
type described struct {
	schema string // the schema's file name, without its ending
	title  string
	format *antigravity.Format
}

// formats returns the kinds of file that have a schema.
func formats() (all []described) {
	for _, row := range model.Kinds() {
		if row.Schema != "" {
			all = append(all, described{row.Schema, row.Patterns[0], config.FormatOf(row.Kind, rules.All())})
		}
	}
	return all
}

// files returns the content of each generated file, by its path from the top of the repository.
func files() (map[string]string, error) {
	all := map[string]string{"docs/reference.md": reference(), "docs/rules.md": ruleIndex()}
	for _, d := range formats() {
		content, err := schemaFile(d)
		if err != nil {
			return nil, err
		}
		all["schemas/"+d.schema+".schema.json"] = content
	}
	return all, nil
}
