package generate

import (
	"cmp"
	"strings"

	"github.com/aglint/aglint/internal/base/output"
	"github.com/aglint/aglint/internal/base/tree"
)

// schema is the part of JSON Schema, draft 7, that a tree.Schema needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        any                `json:"type,omitempty"`
	Enum        []any              `json:"enum,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Examples    []string           `json:"examples,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Additional  any                `json:"additionalProperties,omitempty"`
}

func schemaFile(d described) (string, error) {
	s := schemaOf(d.format.Schema, tree.Warning)
	s.Dialect, s.Title, s.Description = "http://json-schema.org/draft-07/schema#", d.title, d.format.Doc
	var out strings.Builder
	err := output.JSON(&out, s)
	return out.String(), err
}

// schemaOf forbids an unknown key only where aglint would warn of it, and requires a key only where it gives an error.
func schemaOf(of *tree.Schema, unknown tree.Level) *schema {
	if of == nil {
		return &schema{}
	}
	unknown = cmp.Or(of.Unknown.Level, unknown)
	s := &schema{Type: typeOf(of)}
	for _, value := range of.EnumValues() {
		s.Enum = append(s.Enum, value)
	}
	if s.Enum != nil && !of.NotNull {
		s.Enum = append(s.Enum, nil)
	}
	if s.Enum != nil && of.Items != nil { // one value, or a list of them
		s.AnyOf, s.Enum = []*schema{{Enum: s.Enum}, {Type: "array"}}, nil
	}
	for _, hint := range of.Hints {
		s.Examples = append(s.Examples, hint.Value)
	}
	if of.Items != nil {
		s.Items = schemaOf(of.Items, unknown)
	}
	s.Properties = map[string]*schema{}
	for _, field := range of.Fields {
		for _, name := range append([]string{field.Name}, field.Aliases...) {
			s.Properties[name] = schemaOf(field.Schema, unknown)
			s.Properties[name].Description = meaning(field)
		}
		if field.Missing.Level == tree.Error && len(field.Aliases) == 0 {
			s.Required = append(s.Required, field.Name)
		}
	}
	if of.Values != nil {
		s.Additional = schemaOf(of.Values, unknown)
	} else if len(of.Fields) > 0 && !of.Open && unknown >= tree.Warning {
		s.Additional = false
	}
	return s
}

func meaning(field tree.Field) string {
	if field.Default == "" {
		return field.Doc
	}
	return strings.TrimSpace(sentence(field.Doc) + " Default: " + field.Default + ".")
}

func typeOf(of *tree.Schema) any {
	var names []string
	for i, name := range [...]string{"boolean", "number", "string", "array", "object"} {
		if of.Kinds&(tree.Bool<<i) == 0 {
			continue
		}
		if name == "number" && of.Integer {
			name = "integer"
		}
		names = append(names, name)
	}
	switch {
	case len(names) == 0:
		return nil
	case !of.NotNull || of.Kinds&tree.Null != 0:
		return append(names, "null")
	case len(names) == 1:
		return names[0]
	}
	return names
}

// sentence ends a phrase, such as a rule's summary, with a period.
func sentence(s string) string {
	if s == "" {
		return s
	}
	return strings.TrimSuffix(s, ".") + "."
}
