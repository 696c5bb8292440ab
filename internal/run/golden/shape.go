package golden

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aglint/aglint/internal/base/text"
)

// A Shape describes a JSON value by keys and types. An object may have keys besides those listed.
type Shape struct {
	Type  string           // string, number, integer, boolean, array, object, null or any
	Keys  map[string]Shape // required in an object
	Items *Shape           // of every element of an array
}

// Check returns the ways in which output is not JSON of this shape: the first few, and then a count.
func (s Shape) Check(output string) []string {
	decoder := json.NewDecoder(strings.NewReader(text.Unix(output)))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
		return []string{"the output is empty"}
	} else if err != nil {
		return []string{"the output is not JSON: " + err.Error() + errorLine(text.Unix(output), err)}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return []string{"the output is not JSON: there is more text after its first value"}
	}
	const listed = 10
	var problems []string
	count := 0
	s.check(value, "", func(problem string) {
		if count++; count <= listed {
			problems = append(problems, problem)
		}
	})
	if count > listed {
		problems = append(problems, fmt.Sprintf("and %d more", count-listed))
	}
	return problems
}

func errorLine(s string, err error) string {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return ""
	}
	return fmt.Sprintf(" (line %d)", 1+strings.Count(s[:max(0, min(int(syntax.Offset)-1, len(s)))], "\n"))
}

func (s Shape) check(value any, at string, report func(string)) {
	if actual := typeOf(value); s.Type != "any" && s.Type != actual && (s.Type != "integer" || !isInteger(value)) {
		if at == "" {
			at = "the output"
		}
		report(fmt.Sprintf("%s has type %s, not %s", at, actual, s.Type))
		return
	}
	if items, ok := value.([]any); ok && s.Items != nil {
		for i, item := range items {
			s.Items.check(item, fmt.Sprintf("%s[%d]", at, i), report)
		}
	}
	members, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(s.Keys)) {
		place := strings.TrimPrefix(at+"."+key, ".")
		if member, ok := members[key]; ok {
			s.Keys[key].check(member, place, report)
		} else {
			report(place + " is missing")
		}
	}
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

func isInteger(value any) bool {
	number, ok := value.(json.Number)
	return ok && !strings.ContainsAny(string(canonicalNumber(number)), ".eE")
}
