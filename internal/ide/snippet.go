package ide

import (
	"fmt"
	"strings"

	"github.com/aglint/aglint/internal/base/tree"
	"github.com/aglint/aglint/internal/spec/antigravity"
)

// literal escapes text for a snippet.
func literal(s string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`).Replace(s)
}

// stops numbers the tab stops of one snippet.
type stops int

func (s *stops) next(placeholder string) string {
	if *s++; placeholder == "" {
		return fmt.Sprintf("$%d", *s)
	}
	return fmt.Sprintf("${%d:%s}", *s, placeholder)
}

func (s *stops) choice(values []string) string {
	*s++
	return fmt.Sprintf("${%d|%s|}", *s, strings.Join(values, ","))
}

// jsonValue returns a snippet for a value of this schema, with the keys that it cannot do without.
func (s *stops) jsonValue(schema *tree.Schema, field *tree.Field, indent string) string {
	const mostChoices = 8
	switch {
	case schema == nil || schema.Kinds == 0:
		return s.next("null")
	case len(schema.Enum) > 0 && len(schema.Enum) <= mostChoices:
		return `"` + s.choice(schema.EnumValues()) + `"`
	case schema.Role == tree.MatcherRole:
		return `"` + s.next("run_command") + `"`
	case schema.Kinds&tree.String != 0:
		return `"` + s.next("") + `"`
	case schema.Kinds&tree.Bool != 0 && field != nil && field.Default == "true":
		return s.choice([]string{"false", "true"})
	case schema.Kinds&tree.Bool != 0:
		return s.choice([]string{"true", "false"})
	case schema.Kinds&tree.Number != 0 && field != nil && field.Default != "" && strings.Trim(field.Default, "0123456789") == "":
		return s.next(field.Default)
	case schema.Kinds&tree.Number != 0:
		return s.next("0")
	case schema.Kinds&tree.Object != 0:
		return s.jsonObject(schema, indent)
	case schema.Items == antigravity.GroupSchema:
		return "[\n" + indent + "\t" + s.jsonObject(schema.Items, indent+"\t") + "\n" + indent + "]"
	}
	return "[" + s.jsonValue(schema.Items, nil, indent) + "]"
}

func (s *stops) jsonObject(schema *tree.Schema, indent string) string {
	var members []string
	for i := range schema.Fields {
		if f := &schema.Fields[i]; f.Missing.Level != 0 || f.Schema != nil && f.Schema.Role == tree.MatcherRole {
			members = append(members, `"`+literal(f.Name)+`": `+s.jsonValue(f.Schema, f, indent+"\t"))
		}
	}
	switch len(members) {
	case 0:
		return "{" + s.next("") + "}"
	case 1:
		return "{" + members[0] + "}"
	}
	return "{\n" + indent + "\t" + strings.Join(members, ",\n"+indent+"\t") + "\n" + indent + "}"
}

// yamlValue returns what follows a new key. It stays on the line, since clients indent further lines differently.
func yamlValue(field *tree.Field, inFlow bool) string {
	// YAML takes a leading star for an alias, and brackets and commas in a pattern for its own.
	switch schema := field.Schema; {
	case field.Name == "globs" || field.Name == "matches" || field.Name == "pattern":
		return `: '$1'`
	case field.Name == "exclude" || field.Name == "paths" || field.Name == "policies":
		return ": ['$1']"
	case schema == nil || schema.Kinds&^(tree.Array|tree.Object) != 0 || schema.Kinds == 0:
		return ": "
	case schema.Kinds == tree.Array && (inFlow || schema.Items == nil || schema.Items.Kinds != tree.Object):
		return ": [$1]"
	case inFlow:
		return ": {$1}"
	}
	return ":"
}
