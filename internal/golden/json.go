package golden

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// canonicalJSON rewrites JSON or JSON Lines with sorted keys and one spelling for each string and number.
// It reports false for any other text.
func canonicalJSON(s string) (string, bool) {
	if start := strings.TrimSpace(s); byteAt(start, 0) != '{' && byteAt(start, 0) != '[' || !utf8.ValidString(s) {
		return "", false
	}
	decoder := json.NewDecoder(strings.NewReader(s))
	decoder.UseNumber()
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	for {
		if !decoder.More() {
			_, err := decoder.Token()
			return out.String(), errors.Is(err, io.EOF)
		}
		value, ok := readValue(decoder, 0)
		if !ok || encoder.Encode(value) != nil {
			return "", false
		}
	}
}

// Indenting costs the square of the depth, so deeper JSON is compared as text.
const maxDepth = 100

// readValue refuses a repeated key, one of whose values a map would hide.
func readValue(decoder *json.Decoder, depth int) (any, bool) {
	token, err := decoder.Token()
	if err != nil || depth > maxDepth {
		return nil, false
	}
	switch token {
	case json.Delim('['):
		items := []any{}
		for decoder.More() {
			item, ok := readValue(decoder, depth+1)
			if !ok {
				return nil, false
			}
			items = append(items, item)
		}
		_, err = decoder.Token()
		return items, err == nil
	case json.Delim('{'):
		members := map[string]any{}
		for decoder.More() {
			token, _ := decoder.Token()
			key, isKey := token.(string)
			_, repeated := members[key]
			value, ok := readValue(decoder, depth+1)
			if !isKey || repeated || !ok {
				return nil, false
			}
			members[key] = value
		}
		_, err = decoder.Token()
		return members, err == nil
	}
	if number, ok := token.(json.Number); ok {
		return canonicalNumber(number), true
	}
	return token, true
}

// canonicalNumber spells 1.50, 1.5 and 15e-1 alike. It does not round a long number to a float.
func canonicalNumber(number json.Number) json.Number {
	s := string(number)
	const exactDigits = 15
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		f, err := number.Float64()
		if err != nil || e > exactDigits || f == 0 {
			return number
		}
		s = strconv.FormatFloat(f, 'f', -1, 64)
	}
	if strings.Contains(s, ".") {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return json.Number(s)
}
